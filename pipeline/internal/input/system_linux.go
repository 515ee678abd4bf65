package input

import (
	"errors"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pipeSize is the most that Linux lets any user ask for, by default.
const pipeSize = 1 << 20

// widenPipe lets a pipe hold more than its usual 64 KB, so that its two ends take turns less often.
// It fails harmlessly on anything else.
func widenPipe(f *os.File) {
	if raw, err := f.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
	}
}

// LargeBuffer returns memory to read into. From 2 MB on it asks for huge pages, with which
// the system's copy and the scan after it take fewer faults and address translations.
func LargeBuffer(size int) []byte {
	const hugePage = 2 << 20
	if size < hugePage {
		return make([]byte, size)
	}
	buffer := make([]byte, size+hugePage)
	buffer = buffer[-uintptr(unsafe.Pointer(&buffer[0]))%hugePage:]
	_ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) // only a hint
	return buffer[:size]
}

// openFile spares a regular file the five system calls with which os.Open tries to make it pollable.
func openFile(path string, regular bool) (io.ReadCloser, error) {
	if !regular {
		f, err := os.Open(path)
		if err == nil {
			widenPipe(f)
		}
		return f, err
	}
	for {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err == nil {
			return regularFile{os.NewFile(uintptr(fd), path)}, nil
		}
		if !errors.Is(err, unix.EINTR) {
			return nil, err
		}
	}
}

type regularFile struct{ *os.File }

// ReadAt first copies what the page cache holds, with a call that never waits for the disk. Go's scheduler need not
// know of such a call. Otherwise it takes each long copy for a wait, and hands the core to another thread and back.
func (f regularFile) ReadAt(p []byte, offset int64) (int, error) {
	const longCopy = 128 << 10
	cached := 0
	if raw, err := f.SyscallConn(); err == nil && len(p) >= longCopy && offset >= 0 {
		to := unix.Iovec{Base: &p[0]}
		to.SetLen(len(p))
		_ = raw.Control(func(fd uintptr) { // whatever fails here is reported by the usual read
			n, _, errno := unix.RawSyscall6(unix.SYS_PREADV2, fd, uintptr(unsafe.Pointer(&to)), 1, uintptr(offset), uintptr(offset>>32), unix.RWF_NOWAIT)
			if errno == 0 {
				cached = int(n)
			}
		})
	}
	n, err := f.File.ReadAt(p[cached:], offset+int64(cached))
	return cached + n, err
}
