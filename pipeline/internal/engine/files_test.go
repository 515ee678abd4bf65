package engine

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/packtest"
	"github.com/boardmill/boardmill/solver/all"
)

// With small chunks, files are opened ahead or in their turn, loaded or not, and tasks become full at any place.
func TestFilesGiveTogetherWhatEachGivesAlone(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		config := Config{Settings: detect.Settings{Puzzles: all.Puzzles()}}
		var files []input.File
		var want []string
		for range rapid.IntRange(1, 12).Draw(t, "files") {
			content := drawText(t, rapid.SampledFrom(config.Puzzles).Draw(t, "puzzle"))
			members := []packtest.Member{{Name: "a", Content: content}, {Name: "b", Content: []byte("WB\nq\nq\nBW\nBB\n")}}
			switch rapid.IntRange(0, 6).Draw(t, "form") {
			case 0:
				content = packtest.Gzip(outer, content)
			case 1:
				content = packtest.Zip(outer, zip.Store, members...)
			case 2:
				content = packtest.Tar(outer, members...)
			case 3:
				content = []byte("No boards.\n")
			}
			files = append(files, inMemory(content))
			want = append(want, describe(t, config, Span{File: inMemory(content)})...)
		}
		config.Workers = rapid.IntRange(1, 4).Draw(t, "workers")
		config.ChunkSize = 1 << rapid.IntRange(7, 16).Draw(t, "chunk")
		if got := describe(t, config, Whole(files)...); !slices.Equal(want, got) {
			t.Fatal(cmp.Diff(want, got))
		}
	})
}

type countedFile struct {
	*bytes.Reader
	open *atomic.Int64
}

func (f countedFile) Close() error {
	f.open.Add(-1)
	return nil
}

func TestEachFileIsOpenedOnceAndClosed(t *testing.T) {
	p, _ := all.Puzzles().Find("stones")
	small, large := []byte("WB\n"), bytes.Repeat([]byte("WB\n"), 20_000)
	contents := [][]byte{
		small, large, packtest.Gzip(t, small), packtest.Gzip(t, large),
		packtest.Zip(t, zip.Deflate, packtest.Member{Name: "a", Content: large}),
	}
	for _, failure := range []error{nil, errors.New("the consumer fails")} {
		var opened, open atomic.Int64
		var files []input.File
		for _, content := range slices.Repeat(contents, 4) {
			f := inMemory(content)
			f.Open = func(context.Context) (io.ReadCloser, error) {
				opened.Add(1)
				open.Add(1)
				return countedFile{bytes.NewReader(content), &open}, nil
			}
			files = append(files, f)
		}
		config := stating(p)
		config.ChunkSize = 1 << 10
		err := New(config).Run(t.Context(), Whole(files), func(*Rows) (func() error, error) { return nil, failure })
		if !errors.Is(err, failure) || open.Load() != 0 || failure == nil && opened.Load() != int64(len(files)) {
			t.Errorf("%v: %d files were opened %d times, and %d are still open", err, len(files), opened.Load(), open.Load())
		}
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Held at once, the rejects of one of these files take about 90 MB.
func TestRejectsTakeBoundedMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs millions of rejects")
	}
	const badLines, limit = 500_000, 48 << 20
	p, _ := all.Puzzles().Find("tictactoe")
	text := []byte(strings.Repeat("XOXOXOXOX\n", 2000) + strings.Repeat("q\n", badLines))
	for name, spans := range map[string][]Span{
		"in chunks":   {{File: inMemory(text), To: int64(len(text))}},
		"piped":       {{File: piped(text)}},
		"small files": {{File: inMemory(text)}, {File: inMemory(text)}},
	} {
		config := stating(p)
		config.Workers = 2
		before := liveBytes()
		var commits, rejects int
		var most int64
		config.OnRows = func(rows *Rows) {
			if commits%8 == 0 {
				most = max(most, liveBytes()-before)
			}
			commits++
			rejects += len(rows.Rejects)
		}
		if err := New(config).Run(t.Context(), spans, nil); err != nil {
			t.Fatal(err)
		}
		if rejects != len(spans)*badLines || most > limit {
			t.Errorf("%s: %d rejects with up to %d bytes", name, rejects, most)
		}
	}
}

func TestStrictStopsAtTheFirstRejectOfFilesThatShareATask(t *testing.T) {
	p, _ := all.Puzzles().Find("tictactoe")
	const good = "XOXOXOXOX\n"
	config := stating(p)
	config.Strict = true
	solved := 0
	config.OnRows = func(rows *Rows) { solved += rows.Len() }
	files := []input.File{inMemory([]byte(good)), inMemory([]byte(good + "XOXO?OXOX\n" + good)), inMemory([]byte(good))}
	err := New(config).Run(t.Context(), Whole(files), func(*Rows) (func() error, error) { return nil, nil })
	if solved != 2 || !strings.HasPrefix(fmt.Sprint(err), "f:2: ") {
		t.Errorf("%d boards, then %v", solved, err)
	}
}
