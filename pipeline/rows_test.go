package pipeline_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
	"github.com/boardmill/boardmill/solver/stones"
)

func TestRowsKnowTheirSources(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("WB\nBW\n"), 0o666), os.WriteFile("b", []byte("B.\n"), 0o666))
	var got []string
	in := pipeline.Input{Puzzles: all.Puzzles(), Puzzle: "stones", Paths: []string{"a", "b"}}
	_, err := pipeline.Stream(t.Context(), in, func(rows *pipeline.Rows) (func() error, error) {
		return func() error {
			for row, source := range rows.All() {
				got = append(got, source+" "+rows.Source(row)+" "+string(rows.Boards[row].Cells))
			}
			return nil
		}, nil
	})
	if want := []string{"a a WB", "a a BW", "b b B."}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestARejectSaysWhichLinesItCovers(t *testing.T) {
	damaged := strings.Replace(fiveRows, "1", "?", 1)
	for _, c := range []struct {
		puzzle, text   string
		line, lastLine int64
		suffix         string
	}{
		{"omok", fiveRows + "\n" + damaged + "\n\n" + fiveRows, 7, 11, " (lines 7-11)"},
		{"omok", fiveRows + "\n" + strings.TrimSpace(damaged), 7, 11, " (lines 7-11)"},
		{"omok", strings.ReplaceAll(fiveRows+damaged+fiveRows, "\n", "\r\n"), 6, 10, " (lines 6-10)"},
		{"tictactoe", "XOXOXOXOX\nXOXO?OXOX\n\nXOXOXOXOX\n", 2, 2, ""},
	} {
		var got []pipeline.Reject
		in := pipeline.Input{Puzzle: c.puzzle, Stdin: strings.NewReader(c.text), OnReject: func(r pipeline.Reject) { got = append(got, r) }}
		outcome(t, "", in)
		if len(got) != 1 || got[0].Line != c.line || got[0].LastLine != c.lastLine {
			t.Fatalf("%q: got %#v", c.text, got)
		}
		if message := got[0].Message; !strings.HasSuffix(message, c.suffix) || c.suffix == "" && strings.Contains(message, "(lines") {
			t.Errorf("%q: got %q", c.text, message)
		}
	}
}

func TestStrictReturnsTheRejectForEveryOutput(t *testing.T) {
	for _, output := range []string{"-", filepath.Join(t.TempDir(), "x.csv"), t.TempDir() + "/"} {
		in := pipeline.Input{Puzzles: all.Puzzles(), Stdin: strings.NewReader("XOXOXOXOX\nXOXO?OXOX\n"), Strict: true}
		_, err := pipeline.Run(t.Context(), pipeline.Job{Input: in, Output: output, Stdout: io.Discard})
		if reject, ok := errors.AsType[pipeline.Reject](err); !ok || reject.Line != 2 {
			t.Errorf("to %s: got %#v", output, err)
		}
	}
}

type faultySolver struct{}

func (faultySolver) Solve(solver.Board, *solver.Batch) { panic("a caller's bug") }

type faultyFormat struct{ solver.Format }

func (faultyFormat) NewReader(solver.Source) solver.Reader { panic("a caller's bug") }

func faultyConsumer(*pipeline.Rows) (func() error, error) { panic("a caller's bug") }

func TestACallersPanicKeepsItsStack(t *testing.T) {
	withSolver, withFormat := *stones.Puzzle(), *stones.Puzzle()
	withSolver.Variants = []solver.Variant{{Name: "faulty", New: func() solver.Solver { return faultySolver{} }}}
	withFormat.Format = faultyFormat{withFormat.Format}
	file := filepath.Join(t.TempDir(), "f")
	must(t, os.WriteFile(file, []byte("WB\n"), 0o666))
	for function, p := range map[string]*solver.Puzzle{
		"faultySolver.Solve": &withSolver, "faultyFormat.NewReader": &withFormat, "faultyConsumer": stones.Puzzle(),
	} {
		for _, path := range []string{file, "-"} {
			in := pipeline.Input{Puzzles: solver.Registry{p}, Paths: []string{path}, Stdin: strings.NewReader("WB\n")}
			_, err := pipeline.Stream(t.Context(), in, faultyConsumer)
			if err == nil || !strings.HasPrefix(err.Error(), "panic: a caller's bug\n") || !strings.Contains(err.Error(), function) {
				t.Errorf("%s, reading %s: got %v", function, path, err)
			}
		}
	}
}
