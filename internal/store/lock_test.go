package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// Each holder removes the lock file that the others are about to lock.
func TestALockThatIsRemovedHasOneHolderAtATime(t *testing.T) {
	folder := Local(t.TempDir())
	var holders, turns atomic.Int64
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			for range 2000 {
				unlock, err := folder.Lock(t.Context(), false)
				if err != nil {
					continue
				}
				if holders.Add(1) > 1 {
					t.Error("two runs hold the lock")
				}
				turns.Add(1)
				_, _ = folder.List(t.Context(), "")
				runtime.Gosched()
				holders.Add(-1)
				unlock()
			}
		})
	}
	runs.Wait()
	if turns.Load() == 0 {
		t.Error("nobody got the lock")
	}
}

// memory is a Store whose every request takes a moment.
type memory struct {
	Store
	mu    sync.Mutex
	files map[string]string
}

func (m *memory) request(do func()) {
	time.Sleep(20 * time.Millisecond)
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

func (m *memory) List(context.Context, string) (entries []Entry, _ error) {
	m.request(func() {
		for name := range m.files {
			entries = append(entries, Entry{Name: name})
		}
	})
	return entries, nil
}

func (m *memory) Open(_ context.Context, name string) (r io.ReadCloser, err error) {
	m.request(func() {
		content, exists := m.files[name]
		if r = io.NopCloser(strings.NewReader(content)); !exists {
			err = fs.ErrNotExist
		}
	})
	return r, err
}

func (m *memory) Remove(_ context.Context, name string) error {
	m.request(func() { delete(m.files, name) })
	return nil
}

func (m *memory) Create(_ context.Context, name string) (Writer, error) {
	return &memoryWriter{store: m, name: name}, nil
}

type memoryWriter struct {
	strings.Builder
	store *memory
	name  string
}

func (w *memoryWriter) Abort() {}

func (w *memoryWriter) Commit() (string, error) {
	w.store.request(func() { w.store.files[w.name] = w.String() })
	return "", nil
}

func TestOnlySharedLeasesGoTogether(t *testing.T) {
	for _, c := range [][2]bool{{false, false}, {false, true}, {true, false}, {true, true}} {
		synctest.Test(t, func(t *testing.T) {
			s := &memory{files: map[string]string{}}
			unlock, err := Lease(t.Context(), s, c[0])
			if err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Hour)
			second, err := Lease(t.Context(), s, c[1])
			if errors.Is(err, ErrBusy) == (c[0] && c[1]) {
				t.Errorf("shared %v: %v", c, err)
			}
			if unlock(); err == nil {
				second()
			}
			if len(s.files) > 0 {
				t.Errorf("left %v", s.files)
			}
		})
	}
}

func TestOfRunsThatStartTogetherAfterACrashOneGetsTheLease(t *testing.T) {
	for range 50 {
		synctest.Test(t, func(t *testing.T) {
			s := &memory{files: map[string]string{soleLeaseName + "dead": "1"}}
			var holders atomic.Int32
			var runs sync.WaitGroup
			for range 4 {
				runs.Go(func() {
					if unlock, err := Lease(t.Context(), s, false); err == nil {
						holders.Add(1)
						time.Sleep(time.Hour)
						unlock()
					}
				})
			}
			if runs.Wait(); holders.Load() != 1 || len(s.files) > 0 {
				t.Errorf("%d holders, and %v left", holders.Load(), s.files)
			}
		})
	}
}
