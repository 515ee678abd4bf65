package input

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"math"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

const (
	zipEntryMagic = "PK\x03\x04"
	zipBzip2      = 12     // a method of compression
	zipEncrypted  = 1 << 0 // a flag of a member
	// maxZipDirectory bounds the list of members at the end of a zip archive, which is held in memory.
	maxZipDirectory = 256 << 20
)

// zipHeader is a member's local header, after its signature.
type zipHeader struct {
	Version, Flags, Method, Time, Date uint16
	CRC, Packed, Size                  uint32
	NameLength, ExtraLength            uint16
}

var errNoDirectory = solver.Faultf(DamagedFile,
	"a zip archive that is cut off, or whose directory is damaged; expected a whole one ('zip -FF' recovers the members that are left)")

// openZip opens the zip archive in At. If it is a workbook, its only sheet is the text, or its several sheets are the members.
func (c *Content) openZip(f File, start []byte) error {
	if !tabular.MayBeWorkbook(start) {
		c.Members = c.zipMembers(f)
		return nil
	}
	sheets, err := tabular.ReadWorkbook(c.At, c.Size)
	if errors.Is(err, tabular.ErrNoWorkbook) {
		c.Members = c.zipMembers(f)
		return nil
	}
	c.Layers[len(c.Layers)-1] = "xlsx"
	if err != nil {
		return err
	}
	if len(sheets) == 1 {
		c.setStream(bytes.NewReader(sheets[0].CSV))
		return nil
	}
	c.Members = func(yield func(File, error) bool) {
		for _, sheet := range sheets {
			open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(sheet.CSV)), nil }
			if !yield(member(f, sheet.Name, -1, open), nil) {
				return
			}
		}
	}
	return nil
}

// zipMembers yields the members of the zip archive in At. They can be read in parallel.
func (c *Content) zipMembers(archive File) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		archive, sized := archive.withBudget()
		sized(c.Size)
		entries, err := c.zipEntries(archive)
		if err != nil {
			yield(File{}, err)
			return
		}
		for _, entry := range entries {
			isFolder := entry.Mode().IsDir() && entry.UncompressedSize64 == 0
			if f := zipMember(archive, entry); !isFolder && f.IsWanted() && !yield(f, nil) {
				return
			}
		}
	}
}

// zipEntries reads and checks the directory, so that an archive is refused before any of its members is read.
func (c *Content) zipEntries(archive File) ([]*zip.File, error) {
	if archive.budget.isSpent.Load() {
		return nil, nil
	}
	at := &directoryReader{at: c.At}
	directory, err := zip.NewReader(at, c.Size)
	at.done = true
	if _, isFault := errors.AsType[*solver.Fault](err); isFault || IsFatal(err) {
		return nil, err
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) || !c.listsFirstMember(directory) {
		return nil, errNoDirectory
	}
	if err := archive.budget.spend(len(directory.File)); err != nil {
		return nil, err
	}
	for _, entry := range directory.File {
		if err := archive.child(memberName(entry.Name)).CheckNotVersioned(); err != nil {
			return nil, err
		}
	}
	directory.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(zstd.WithDecoderMaxWindow(maxWindow)))
	directory.RegisterDecompressor(zipBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	return directory.File, nil
}

// listsFirstMember reports whether a directory has the member with which the file starts. In an archive
// that is cut off, archive/zip may find the directory of another one that is stored within it.
func (c *Content) listsFirstMember(directory *zip.Reader) bool {
	start := make([]byte, len(zipEntryMagic)+binary.Size(zipHeader{}))
	n, _ := c.At.ReadAt(start, 0)
	rest, hasMember := bytes.CutPrefix(start[:n], []byte(zipEntryMagic))
	var first zipHeader
	if _, err := binary.Decode(rest, binary.LittleEndian, &first); err != nil || !hasMember {
		return !hasMember
	}
	return slices.ContainsFunc(directory.File, func(entry *zip.File) bool {
		offset, err := entry.DataOffset()
		// A member that cannot be found reports that itself.
		return err != nil || offset == int64(n)+int64(first.NameLength)+int64(first.ExtraLength)
	})
}

// A directoryReader stops archive/zip, which has no limit of its own, from loading too large a directory.
type directoryReader struct {
	at            io.ReaderAt
	size, entries int
	done          bool // the directory is loaded, and further reads are of members
}

func (d *directoryReader) ReadAt(p []byte, offset int64) (int, error) {
	const entryMagic = "PK\x01\x02"
	const readTwice = 2000 // the most entries that the search for the directory's end passes
	n, err := d.at.ReadAt(p, offset)
	if d.done {
		return n, err
	}
	d.size += n
	d.entries += bytes.Count(p[:n], []byte(entryMagic))
	if d.size > maxZipDirectory || d.entries > maxMembers+readTwice {
		return 0, solver.Faultf(solver.TooLarge,
			"a zip archive with more than %d members or %d MiB of their names; expected at most that (unpack or split it)",
			maxMembers, maxZipDirectory>>20)
	}
	return n, err
}

func zipMember(archive File, entry *zip.File) File {
	name := zipName(entry)
	if entry.Mode()&fs.ModeSymlink != 0 {
		return linkMember(archive, name, errSymlink)
	}
	size := int64(min(entry.UncompressedSize64, math.MaxInt64))
	return member(archive, name, size, func() (io.ReadCloser, error) { return openZipEntry(entry) })
}

// zipName returns the name in UTF-8 that a member declares beside its own, unless it was renamed since.
func zipName(entry *zip.File) string {
	const (
		unicodePath = 0x7075 // the tag of that extra field
		sumAt       = 5      // after the tag, the length and a version: the checksum of the member's own name
		nameAt      = 9
	)
	for extra := entry.Extra; len(extra) > nameAt; {
		end := min(4+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))
		if binary.LittleEndian.Uint16(extra) == unicodePath && end > nameAt &&
			binary.LittleEndian.Uint32(extra[sumAt:]) == crc32.ChecksumIEEE([]byte(entry.Name)) {
			return string(extra[nameAt:end])
		}
		extra = extra[end:]
	}
	return entry.Name
}

func openZipEntry(entry *zip.File) (io.ReadCloser, error) {
	if entry.Flags&zipEncrypted != 0 {
		return nil, unsupportedZip("that is encrypted")
	}
	content, err := entry.Open()
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		return nil, unsupportedZip("with a rare compression")
	case err != nil:
		return nil, neverCutOff(notEOF(err))
	}
	return zipContent{content}, nil
}

func unsupportedZip(what string) error {
	return solver.Faultf(Unsupported, "a zip member %s; expected one that is stored or deflated, without a password", what)
}

// zipContent is the content of a member.
type zipContent struct{ io.ReadCloser }

func (z zipContent) Read(p []byte) (int, error) {
	n, err := z.ReadCloser.Read(p)
	return n, neverCutOff(err)
}

// neverCutOff corrects the error of a member that ends too soon. The directory comes after it and is whole, so nothing was cut.
func neverCutOff(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCorrupt
	}
	return err
}
