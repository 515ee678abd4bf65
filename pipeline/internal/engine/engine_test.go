package engine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/packtest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

func inMemory(text []byte) input.File { return input.File{Name: "f", Named: true}.InMemory(text) }

func piped(text []byte) input.File {
	return input.File{Name: "f", Named: true, Size: -1, Open: func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(iotest.HalfReader(bytes.NewReader(text))), nil
	}}
}

// describe runs spans, and returns a line for each board and each reject, in their order.
func describe(t rapid.TB, config Config, spans ...Span) []string {
	var lines []string
	err := New(config).Run(context.Background(), spans, func(rows *Rows) (func() error, error) {
		return func() error {
			row := 0
			records, boardLines := rows.Numbers()
			upTo := func(end int) {
				for ; row < end; row++ {
					lines = append(lines, fmt.Sprint(records[row], ":", boardLines[row], " ", puzzletest.Row(rows.Batch, row)))
				}
			}
			for _, r := range rows.Rejects {
				upTo(r.Before)
				lines = append(lines, fmt.Sprint(r.Record, ":", r.Line, " ", r.Code))
			}
			upTo(rows.Len())
			return nil
		}, nil
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return lines
}

func stating(p *solver.Puzzle) Config {
	return Config{Settings: detect.Settings{Puzzles: solver.Registry{p}, Stated: p}}
}

// drawText returns boards as text or as a table, saved in some way and perhaps damaged.
func drawText(t *rapid.T, p *solver.Puzzle) []byte {
	var r solver.Rand
	r.Seed(rapid.Uint64().Draw(t, "seed"), 0)
	form := rapid.SampledFrom([]string{"text", "text", "separated", "csv", "jsonl"}).Draw(t, "form")
	text := []byte(map[string]string{"csv": "id,board\n"}[form])
	for range r.Between(1, 4) {
		boards := puzzletest.Generate(&p.Kinds[0], uint64(r.Below(1000)), r.Between(p.MinSize, min(p.MaxSize, 12)), r.Between(1, 25))
		for i, b := range boards {
			switch board := p.Format.Append(nil, b); form {
			case "separated":
				text = append(append(text, board...), "\n\n"...)
			case "csv":
				text = fmt.Appendf(text, "%d,\"%s\"\n", i, board)
			case "jsonl":
				text = fmt.Appendf(text, "{\"board\":%s}\n", tabular.AppendQuoted(nil, board))
			}
		}
		if form == "text" {
			text = append(text, puzzletest.Text(p, boards)...)
		}
	}
	text = bytes.ReplaceAll(text, []byte("\n"), []byte(rapid.SampledFrom([]string{"\n", "\n", "\r\n", " \n", "\r"}).Draw(t, "line end")))
	for range rapid.IntRange(0, 4).Draw(t, "changes") {
		at := r.Below(len(text))
		text = slices.Replace(text, at, min(at+r.Below(3)*r.Below(12), len(text)), []byte([]string{"\n", "?", "\n7\n", `"`, "\nTitle\n"}[r.Below(5)])...)
	}
	return text
}

func TestRowsDoNotDependOnHowTheTextIsCut(t *testing.T) {
	for _, p := range all.Puzzles() {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, func(t *rapid.T) {
				text, config := drawText(t, p), stating(p)
				plain := *p
				plain.Variants = slices.Clone(p.Variants)
				plain.Variants[0].MaxCells = math.MaxInt // a variant with a limit takes no fast path
				want := describe(t, stating(&plain), Span{File: inMemory(text)})
				config.KeepBoards, config.Workers = rapid.Bool().Draw(t, "keep"), rapid.IntRange(1, 8).Draw(t, "workers")
				config.ChunkSize = int64(rapid.IntRange(max(7, len(text)/40), len(text)/2+7).Draw(t, "chunk"))
				for name, got := range map[string][]string{
					"in chunks": describe(t, config, Span{File: inMemory(text), To: math.MaxInt64}),
					"piped":     describe(t, config, Span{File: piped(text)}),
					"in spans":  inSeparateRuns(t, config, text),
				} {
					if !slices.Equal(want, got) {
						t.Fatalf("%s: %s\n%q", name, cmp.Diff(want, got), text)
					}
				}
			})
		})
	}
}

func inSeparateRuns(t rapid.TB, config Config, text []byte) (lines []string) {
	var from Cursor
	for _, to := range []int64{int64(len(text)/3 + 1), int64(len(text)/2 + 2), 0} {
		lines = append(lines, describe(t, config, Span{File: inMemory(text), From: from, To: to, Done: func(end Cursor) error {
			from = end
			return nil
		}})...)
	}
	return lines
}

func TestItemsLargerThanAChunk(t *testing.T) {
	p, _ := all.Puzzles().Find("stones")
	long := strings.Repeat(".", 2*guessReach) + "W\n"
	text := []byte("3\n.B\n" + long + ".W\n")
	for _, file := range []input.File{inMemory(text), piped(text)} {
		got := describe(t, stating(p), Span{File: file})
		if len(got) != 3 || !strings.HasPrefix(got[1], fmt.Sprintf("2:3 length=%d winner=white value=%d ", len(long)-1, len(long)-2)) || !strings.HasPrefix(got[2], "3:4 length=2 ") {
			t.Errorf("got %q", got)
		}
	}
}

func TestALineBeyondAllLimitsCostsOneBoard(t *testing.T) {
	p, _ := all.Puzzles().Find("tictactoe")
	text := []byte("XOXOXOXOX\n" + strings.Repeat("X", 30<<20) + "\r\nXOXOXOXOX\n")
	for _, file := range []input.File{inMemory(text), piped(text)} {
		if got := describe(t, stating(p), Span{File: file}); len(got) != 3 || got[1] != "2:2 too_large" || !strings.HasPrefix(got[2], "3:3 valid=true") {
			t.Errorf("got %q", got)
		}
	}
}

func TestACutOffStreamKeepsItsWholeBoardsAndNoPartOfOne(t *testing.T) {
	p, _ := all.Puzzles().Find("stones")
	var text []byte
	for _, b := range puzzletest.Generate(&p.Kinds[0], 1, 300, 2000) {
		text = append(p.Format.Append(text, b), '\n')
	}
	packed := packtest.Gzip(t, text)
	whole := describe(t, stating(p), Span{File: inMemory(text)})
	for _, file := range []func([]byte) input.File{inMemory, piped} {
		got := describe(t, stating(p), Span{File: file(packed[:len(packed)/2])})
		kept := len(got) - 1
		if kept < 800 || !slices.Equal(got[:kept], whole[:kept]) || got[kept] != fmt.Sprintf("0:%d damaged_file", kept+1) {
			t.Errorf("%d rows, then %q", kept, got[kept])
		}
	}
}
