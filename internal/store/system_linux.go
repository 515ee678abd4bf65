package store

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// openUnnamed makes a file that no folder lists, on the file system of dir. Its Name leads to it while it is open.
func openUnnamed(dir string, mode fs.FileMode) (*os.File, error) {
	// Without /proc or hard links, link would fail only after all the work, so an empty file tries it first.
	trial, err := openTmpfile(dir, mode)
	if err != nil {
		return nil, err
	}
	name := newTempName(dir)
	err = link(trial, name)
	_ = trial.Close()
	_ = os.Remove(name)
	if err != nil {
		return nil, err
	}
	return openTmpfile(dir, mode)
}

func openTmpfile(dir string, mode fs.FileMode) (*os.File, error) {
	descriptor, err := unix.Open(dir, unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, uint32(mode))
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), "/proc/self/fd/"+strconv.Itoa(descriptor)), nil
}

// link gives a name to a file from openUnnamed.
func link(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, file.Name(), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}
