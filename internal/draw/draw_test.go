package draw

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver/all"
)

func TestEveryBoardFitsTheScreenAndThePage(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, p := range all.Puzzles() {
		boards := append(puzzletest.Generate(&p.Kinds[0], 1, 0, 10), puzzletest.Generate(&p.Kinds[0], 1, min(p.MaxSize, 700), 1)...)
		for _, b := range boards {
			rows, err := p.Solve(b, "")
			if err != nil {
				t.Fatal(err)
			}
			plain := string(Screen{Width: 40}.AppendBoard(nil, "a\x1b[31m", p, b, rows, 0))
			coloured := string(Screen{Width: 40, Colour: true}.AppendBoard(nil, "a", p, b, rows, 0))
			if strings.Contains(plain, "\x1b") || strings.Count(plain, "]") != strings.Count(coloured, "48;5;35;") {
				t.Fatalf("the marks differ:\n%s\n%s", plain, coloured)
			}
			for _, text := range []string{plain, escapes.ReplaceAllString(coloured, "")} {
				lines := strings.Split(text, "\n")
				for _, line := range lines[:len(lines)-2] { // the caption may wrap
					if utf8.RuneCountInString(line) > 40 {
						t.Fatalf("too wide:\n%s", text)
					}
				}
			}

			image := string(Figure(p, b, rows, 0).Image)
			for decoder := xml.NewDecoder(strings.NewReader(image)); err == nil; {
				_, err = decoder.Token()
			}
			if !errors.Is(err, io.EOF) || strings.Contains(image, "%!") {
				t.Fatalf("%v in %.500s", err, image)
			}
		}
	}
}
