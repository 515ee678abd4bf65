//go:build !linux

package input

import (
	"io"
	"os"
)

func widenPipe(*os.File) {}

// LargeBuffer returns memory to read into.
func LargeBuffer(size int) []byte { return make([]byte, size) }

func openFile(path string, _ bool) (io.ReadCloser, error) { return os.Open(path) }
