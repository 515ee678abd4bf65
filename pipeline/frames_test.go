package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/pipeline"
)

func TestFramesAreNotPutTogetherWrongly(t *testing.T) {
	const flat = `{"0":1,"1":-1,"2":0,"3":0,"4":1,"5":0,"6":-1,"7":0,"8":1}`
	var rows, want []string
	for row := range 10 {
		rows = append(rows, fmt.Sprintf(`"%d":%s`, row, flat))
		want = append(want, fmt.Sprintf("%d:1 tictactoe XO..X.O.X", row+1))
	}
	square := slices.Clone(rows[:9])
	square[0] = strings.Replace(square[0], `"0":1,"1":-1`, `"0":-1,"1":1`, 1)
	checkFiles(t, []fileCase{
		{"the orient index with numbered columns", "{" + strings.Join(rows, ",") + "}", pipeline.Input{}, strings.Join(want, "|")},
		{"columns whose keys differ", `{"id":{"0":"a","1":"b"},"board":{"1":"XO..X.O.X","0":"XXXOO...."}}`, keeping("id"), "0:1 damaged_file"},
		{"boards both in rows and in columns", "{" + strings.Join(square, ",") + "}", pipeline.Input{}, "0:1 ambiguous_puzzle"},
	})
}
