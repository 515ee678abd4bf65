package input

import (
	"archive/zip"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// The codes of faults of a whole file.
const (
	DamagedFile = "damaged_file"
	TooDeep     = "too_deep"
	Unsupported = "unsupported_file"
)

// DanglingStamp is the Stamp of a [DanglingLink].
const DanglingStamp = "dangling"

// DanglingLink returns a folder's entry that leads nowhere. Opening it gives a fault, since boards may be missing.
func DanglingLink(name string) File {
	return File{Name: name, Stamp: DanglingStamp, Open: func(context.Context) (io.ReadCloser, error) {
		return nil, solver.Faultf(DamagedFile, "a link that leads nowhere; expected a file or a folder, so boards may be missing")
	}}
}

// errCorrupt stands for an io.ErrUnexpectedEOF that wrong data has caused, and no cut.
var errCorrupt = errors.New("it does not unpack to its stated length")

// IsCutOff reports whether an error, from [Open], a read or Members, means that the file ends too soon.
// What was read before it is then sound, but for its last line. After any other error that is not fatal, such as a
// wrong checksum, any part of what was read may be wrong; from Members, that goes for all members before it.
func IsCutOff(err error) bool {
	return !IsFatal(err) && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, errNoDirectory))
}

// FaultOf describes an error that is not fatal.
func FaultOf(err error) *solver.Fault {
	if fault, ok := errors.AsType[*solver.Fault](err); ok {
		return fault
	}
	if fault, ok := errors.AsType[*tabular.Error](err); ok {
		return (*solver.Fault)(fault)
	}
	const doubt = "so none of its boards can be trusted, and only --salvage keeps them"
	switch {
	case IsCutOff(err):
		return solver.Faultf(DamagedFile, "the file is cut off here; expected it to go on, so boards are missing")
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, zstd.ErrCRCMismatch), errors.Is(err, zip.ErrChecksum):
		return solver.Faultf(DamagedFile, "a wrong checksum; expected the one that the file states, %s", doubt)
	}
	return solver.Faultf(DamagedFile, "damaged data (%v); expected a sound file, %s", err, doubt)
}
