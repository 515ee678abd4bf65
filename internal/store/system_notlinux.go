//go:build !linux

package store

import (
	"errors"
	"io/fs"
	"os"
)

func startFlush(*os.File, int64, int64) {}

func openUnnamed(string, fs.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }

func link(*os.File, string) error { return errors.ErrUnsupported }
