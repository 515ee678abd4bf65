package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// startFlush is only a hint: Commit's sync reports any failure.
func startFlush(f *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(f.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}
