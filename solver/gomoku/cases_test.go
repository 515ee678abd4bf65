package gomoku_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

const casesFolder = "../../../shared/cases/gomoku"

// solveCase solves real records as the command does, and fails on a reject. It returns each row by column name.
func solveCase(t *testing.T, path string, options solver.Options) ([]map[string]string, pipeline.Summary) {
	t.Helper()
	if _, err := os.Stat(casesFolder); err != nil {
		t.Skipf("the real records are not part of the project, and are not here: %v", err)
	}
	var out bytes.Buffer
	summary, err := pipeline.Run(t.Context(), pipeline.Job{
		Input: pipeline.Input{
			Puzzles: all.Puzzles(), Paths: []string{filepath.Join(casesFolder, path)}, Options: options, Strict: true,
		},
		Stdout: &out, Format: "csv",
	})
	if err != nil {
		t.Fatal(err)
	}
	table, err := csv.NewReader(&out).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var rows []map[string]string
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, name := range table[0] {
			row[name] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows, summary
}

// expectCounts fails unless the rows, grouped by the columns, have those counts.
func expectCounts(t *testing.T, rows []map[string]string, columns string, want map[string]int) {
	t.Helper()
	got := map[string]int{}
	for _, row := range rows {
		var key []string
		for column := range strings.FieldsSeq(columns) {
			key = append(key, row[column])
		}
		got[strings.TrimSpace(strings.Join(key, " "))]++
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s:\n%s", columns, diff)
	}
}

func TestGomocup2024(t *testing.T) {
	rows, summary := solveCase(t, "gomocup2024.zip", nil)
	expectCounts(t, rows, "winner ending agrees", map[string]int{
		"black five true": 788, "white five true": 754, "draw full_board true": 41, "none unfinished": 1,
	})
	if len(summary.Skipped) != 2 {
		t.Errorf("skipped %q; want the two side files", summary.Skipped)
	}
	if diff := cmp.Diff(map[string]int64{"verdicts that disagree with their records": 0}, summary.Notes); diff != "" {
		t.Error(diff)
	}
	rows, _ = solveCase(t, "gomocup2024.zip", solver.Options{"rule": "standard"})
	expectCounts(t, rows, "ending agrees", map[string]int{"five true": 788 + 754 - 27, "full_board true": 41, "unfinished": 1 + 27})
}

func TestGomocupOfOtherYears(t *testing.T) {
	rows, _ := solveCase(t, "other-years/2023", nil)
	expectCounts(t, rows, "rule ending agrees", map[string]int{"caro five true": 2})
	// Each holds a blocked five, which would have won sooner.
	unblocked, _ := solveCase(t, "other-years/2023", solver.Options{"rule": "standard"})
	for i, row := range rows {
		if early := unblocked[i]; early["ending"] != "five" || len(early["move_list"]) >= len(row["move_list"]) {
			t.Errorf("%s has no five before its last", row["source"])
		}
	}
	rows, _ = solveCase(t, "other-years/2022", nil)
	expectCounts(t, rows, "rule ending agrees", map[string]int{"renju five true": 2, "renju unfinished": 3})
	rows, _ = solveCase(t, "other-years/2008", nil)
	expectCounts(t, rows, "size rule ending recorded_winner", map[string]int{"20 freestyle unfinished": 2})
	rows, _ = solveCase(t, "other-years", nil)
	expectCounts(t, rows, "rule", map[string]int{"freestyle": 3, "standard": 3, "caro": 2, "renju": 5})
	expectCounts(t, rows, "agrees", map[string]int{"true": 6, "": 7})
}

func TestCollectedMoveLists(t *testing.T) {
	rows, _ := solveCase(t, "move-lists.txt", nil)
	text, err := os.ReadFile(filepath.Join(casesFolder, "move-lists.txt"))
	if err != nil {
		t.Fatal(err)
	}
	games := strings.Split(strings.TrimSpace(string(text)), "\n")
	expectCounts(t, rows, "size", map[string]int{"15": len(games)})
	for i, row := range rows {
		if row["line"] != strconv.Itoa(i+1) || !strings.HasPrefix(games[i], row["move_list"]) {
			t.Errorf("line %d, %q, gives %v", i+1, games[i], row)
		}
	}
}

func TestCollectedOpeningTrees(t *testing.T) {
	rows, _ := solveCase(t, "sgf", nil)
	expectCounts(t, rows, "moves ending recorded_winner", map[string]int{"2 unfinished": 1, "16 unfinished": 1, "11 unfinished": 1, "3 unfinished": 1})
}
