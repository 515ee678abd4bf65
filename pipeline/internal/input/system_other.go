//go:build !linux

package input

import "os"

func widenPipe(*os.File) {}

func openFile(path string, _ bool) (*os.File, error) { return os.Open(path) }
