//go:build !linux

package input

import "os"

func widenPipe(*os.File) {}

// LargeBuffer returns memory to read into.
func LargeBuffer(size int) []byte { return make([]byte, size) }

func openFile(path string, _ bool) (*os.File, error) { return os.Open(path) }
