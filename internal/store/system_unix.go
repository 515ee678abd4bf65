//go:build unix

package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// copyOwner sets the group and the owner one at a time, since most users may change only the group.
func copyOwner(path string, from fs.FileInfo) {
	const unchanged = -1
	if stat, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, unchanged, int(stat.Gid))
		_ = os.Chown(path, int(stat.Uid), unchanged)
	}
}

// descriptorAt returns N for /dev/fd/N, under any name of that folder such as /proc/self/fd.
func descriptorAt(path string) (int, bool) {
	folder, base := filepath.Split(path)
	descriptor, err := strconv.Atoi(base)
	if err != nil {
		return 0, false
	}
	descriptors, err := filepath.EvalSymlinks("/dev/fd")
	if err != nil {
		return 0, false
	}
	folder, err = filepath.EvalSymlinks(folder)
	return descriptor, err == nil && folder == descriptors
}

// duplicate returns a file that shares a descriptor's position, and whose Close leaves it open.
func duplicate(descriptor int, name string) (*os.File, error) {
	copied, err := unix.FcntlInt(uintptr(descriptor), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), name), nil
}
