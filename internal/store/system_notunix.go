//go:build !unix

package store

import (
	"errors"
	"io/fs"
	"os"
)

func copyOwner(string, fs.FileInfo) {}

// descriptorAt finds none, because only Unix gives descriptors names.
func descriptorAt(string) (int, bool) { return 0, false }

func duplicate(int, string) (*os.File, error) { return nil, errors.ErrUnsupported }
