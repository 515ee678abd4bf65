//go:build unix

package judge

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// The program's child holds a FIFO open for writing, so the FIFO ends exactly when the child does.
func TestChildrenEndWithTheProgram(t *testing.T) {
	for name, last := range map[string]string{"it exits": "true", "it is stopped": "echo too much; wait"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "fifo")
			if err := syscall.Mkfifo(path, 0o600); err != nil {
				t.Fatal(err)
			}
			ended := make(chan error, 1)
			go func() {
				fifo, err := os.Open(path)
				if err == nil {
					_, err = io.ReadAll(fifo)
					_ = fifo.Close()
				}
				ended <- err
			}()
			command := fmt.Sprintf("exec 3>'%s'; sleep 120 & %s", path, last)
			if _, err := execute(t.Context(), command, nil, time.Minute, 1); err != nil {
				t.Fatal(err)
			}
			select {
			case err := <-ended:
				if err != nil {
					t.Fatal(err)
				}
			case <-time.After(30 * time.Second):
				t.Error("the child has outlived the program")
			}
		})
	}
}
