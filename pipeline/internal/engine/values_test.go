package engine

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

// A countingReader counts the values that the fast path left to it.
type countingReader struct {
	solver.Reader
	parsed int
}

func (r *countingReader) Parse(text []byte) solver.Item {
	r.parsed++
	return r.Reader.Parse(text)
}

// solveValues returns a line for each value, and how many were parsed.
func solveValues(config Config, texts [][]byte) (results []string, parsed int) {
	var v values
	for _, text := range texts {
		v.add(text)
	}
	p := config.Stated
	t := &task{run: &run{Engine: New(config)}}
	rows := t.newRows(p)
	reader := &countingReader{Reader: p.Format.NewReader(solver.Source{Cells: config.Cells})}
	s := t.newValueSolver(new(worker), reader, rows)
	results = make([]string, len(texts))
	for i := 0; i < v.len(); i++ {
		var fault *solver.Fault
		i, fault = s.solve(&v, i)
		if fault != nil {
			results[i] = fault.Message
		}
	}
	for row, i := range rows.Batch.Lines {
		results[i] += puzzletest.Row(rows.Batch, row)
	}
	return results, reader.parsed
}

// solveAlone returns what solveValues must return, from one value at a time.
func solveAlone(config Config, texts [][]byte) (results []string) {
	p := config.Stated
	for _, text := range texts {
		item := p.Format.NewReader(solver.Source{Cells: config.Cells}).Parse(text)
		if item.Fault != nil {
			results = append(results, item.Fault.Message)
			continue
		}
		rows := solver.NewBatch(p.Columns)
		p.Variants[0].New().Solve(item.Board, rows)
		results = append(results, puzzletest.Row(rows, 0))
	}
	return results
}

func boardTexts(p *solver.Puzzle, seed uint64, size, n int) (texts [][]byte) {
	for _, b := range puzzletest.Generate(&p.Kinds[0], seed, size, n) {
		texts = append(texts, p.Format.Append(nil, b))
	}
	return texts
}

func TestCleanValuesTakeTheFastPath(t *testing.T) {
	for _, p := range all.Puzzles() {
		if _, ok := p.Variants[0].New().(solver.CleanSolver); !ok {
			continue
		}
		texts := boardTexts(p, 1, min(10, p.MaxSize), 300)
		texts[7] = append(texts[7], '\n')
		got, parsed := solveValues(stating(p), texts)
		if diff := cmp.Diff(solveAlone(stating(p), texts), got); diff != "" || parsed > 0 {
			t.Errorf("%s: %d values were parsed, and the results differ by %q", p.Name, parsed, diff)
		}
	}
}

func TestValuesWithOwnCells(t *testing.T) {
	p, err := all.Puzzles().Find("tictactoe")
	if err != nil {
		t.Fatal(err)
	}
	config := stating(p)
	config.Cells = map[string]string{"X": "O", "O": "X"}
	texts := boardTexts(p, 1, 0, 50)
	got, _ := solveValues(config, texts)
	if diff := cmp.Diff(solveAlone(config, texts), got); diff != "" {
		t.Error(diff)
	}
}

func TestEachValueIsSolvedAsIfAlone(t *testing.T) {
	for _, p := range all.Puzzles() {
		t.Run(p.Name, func(t *testing.T) {
			rapid.Check(t, func(r *rapid.T) {
				size := rapid.IntRange(p.MinSize, min(p.MaxSize, p.MinSize+6)).Draw(r, "size")
				texts := boardTexts(p, rapid.Uint64().Draw(r, "seed"), size, 12)
				for n := range rapid.IntRange(1, 3).Draw(r, "changes") {
					texts = changeValue(r, fmt.Sprint(n), texts)
				}
				got, _ := solveValues(stating(p), texts)
				if diff := cmp.Diff(solveAlone(stating(p), texts), got); diff != "" {
					r.Fatalf("%q\n%s", texts, diff)
				}
			})
		})
	}
}

// The boards that are kept beside a fast path must be those that the reader gives.
func TestKeptBoardsEqualTheReaders(t *testing.T) {
	for _, p := range all.Puzzles() {
		want := puzzletest.Generate(&p.Kinds[0], 7, 0, 200)
		if _, ok := p.Variants[0].New().(solver.CleanSolver); !ok {
			continue
		}
		text := puzzletest.Text(p, want)
		forms := map[string][]byte{
			"the judge's text": text,
			"CRLF and blanks":  bytes.ReplaceAll(text, newline, []byte(" \t\r\n")),
			"blank lines":      fmt.Appendf(nil, "%s\n", bytes.Join(boardTexts(p, 7, 0, 200), []byte("\n\n \n"))),
			"lower case":       bytes.ToLower(text),
			"CSV":              fmt.Appendf(nil, "board\n\"%s\"\n", bytes.Join(boardTexts(p, 7, 0, 200), []byte("\"\n\""))),
		}
		for name, text := range forms {
			config := stating(p)
			config.KeepBoards = true
			var got []solver.Board
			err := New(config).Run(t.Context(), []Span{{File: inMemory(text)}}, func(rows *Rows) (func() error, error) {
				return func() error {
					for _, b := range rows.Boards {
						got = append(got, b.Clone())
					}
					return nil
				}, nil
			})
			if diff := cmp.Diff(want, got, cmp.Comparer(bytes.Equal)); diff != "" || err != nil {
				t.Errorf("%s as %s: %v %.500s", p.Name, name, err, diff)
			}
		}
	}
}

// changeValue joins two values, cuts one in two, ends one with a blank line, or puts a byte into one.
func changeValue(r *rapid.T, label string, texts [][]byte) [][]byte {
	i := rapid.IntRange(0, len(texts)-2).Draw(r, "value "+label)
	switch rapid.IntRange(0, 3).Draw(r, "change "+label) {
	case 3:
		texts[i] = slices.Concat(texts[i], []byte("\n \n"))
		return texts
	case 0:
		return slices.Replace(texts, i, i+2, bytes.Join(texts[i:i+2], []byte{'\n'}))
	case 1:
		first, rest, _ := bytes.Cut(texts[i], []byte{'\n'})
		return slices.Replace(texts, i, i+1, first, rest)
	}
	at := rapid.IntRange(0, len(texts[i])).Draw(r, "at "+label)
	c := rapid.SampledFrom([]byte("\n\r /013H.XW")).Draw(r, "byte "+label)
	texts[i] = slices.Concat(texts[i][:at], []byte{c}, texts[i][at:])
	return texts
}
