package input

import (
	"archive/tar"
	"archive/zip"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"math"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/boardmill/boardmill/solver"
)

const (
	zipBzip2     = 12     // a method of compression
	zipEncrypted = 1 << 0 // a flag of a member
	// tarBlock is the size of a header in a tar archive. At least one block of zeros ends the archive.
	tarBlock = 512
)

var errZipChecksum = zip.ErrChecksum

// member returns the File of an archive's entry. Its name is only ever shown, never opened.
func member(archive File, name string, size int64, open func() (io.ReadCloser, error)) File {
	name = strings.TrimPrefix(strings.ReplaceAll(decodeName(name), `\`, "/"), "./")
	f := archive.child(name)
	f.Size = size
	if open != nil {
		f.Open = func(context.Context) (io.ReadCloser, error) { return open() }
	}
	return f
}

func transientMember(archive File, name string, size int64, content io.Reader) File {
	f := member(archive, name, size, func() (io.ReadCloser, error) { return io.NopCloser(content), nil })
	f.Transient = true
	return f
}

// Links are not followed, since the archive would have to be read again. A hard link stands for
// a file of the archive, so it is a fault. A symbolic one is mostly a shortcut, so [Open] skips it.
var (
	errHardLink = solver.Faultf(Unsupported,
		"a hard link in an archive, which is not followed; expected a file (unpack the archive to read it)")
	errSymlink = errors.New("a symbolic link in an archive, which is not followed")
)

// linkMember returns a member that fails to open with errHardLink or errSymlink.
func linkMember(archive File, name string, err error) File {
	return member(archive, name, 0, func() (io.ReadCloser, error) { return nil, err })
}

// tarMembers yields the members of a tar archive, which can only be read in order.
func tarMembers(archive File, r io.Reader) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		stream := &counting{r: buffered(r, -1)}
		entries := tar.NewReader(stream)
		for {
			before := stream.n
			header, err := entries.Next()
			if errors.Is(err, io.EOF) {
				if stream.n-before < tarBlock {
					yield(File{}, io.ErrUnexpectedEOF) // it was cut exactly between two members
				} else if _, err := io.Copy(io.Discard, stream); err != nil {
					yield(File{}, err) // a checksum comes only at the end of the compression
				}
				return
			}
			if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
				yield(File{}, err)
				return
			}
			content := &counting{r: entries}
			f := transientMember(archive, header.Name, header.Size, content)
			switch header.Typeflag {
			case tar.TypeDir, tar.TypeXGlobalHeader:
				continue
			case tar.TypeReg, tar.TypeGNUSparse:
			case tar.TypeLink:
				f = linkMember(archive, header.Name, errHardLink)
			case tar.TypeSymlink:
				f = linkMember(archive, header.Name, errSymlink)
			default:
				f.Open = nil
			}
			if !yield(f, nil) || content.failed { // the member has reported the damage
				return
			}
			if _, err := io.Copy(io.Discard, content); err != nil {
				yield(File{}, err)
				return
			}
		}
	}
}

// counting is a reader that notes how much was read, and whether a read failed.
type counting struct {
	r      io.Reader
	n      int64
	failed bool
}

func (c *counting) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	c.failed = c.failed || err != nil && !errors.Is(err, io.EOF)
	return n, err
}

// zipMembers reads by the archive's directory, so that members can be read in parallel.
// Without one, on a pipe or in a file that is cut off, it reads from the front.
func (c *Content) zipMembers(archive File) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		if c.At == nil {
			streamZip(archive, c.Reader(), nil, yield)
			return
		}
		directory, err := zip.NewReader(c.At, c.Size)
		if IsFatal(err) {
			yield(File{}, err)
			return
		}
		if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
			fault := solver.Faultf(DamagedFile,
				"a zip archive whose directory is damaged or cut off; expected a whole one, so members may be missing")
			streamZip(archive, c.Reader(), fault, yield)
			return
		}
		directory.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
		directory.RegisterDecompressor(zipBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
		for _, entry := range directory.File {
			if entry.FileInfo().IsDir() {
				continue
			}
			if !yield(zipMember(archive, entry), nil) {
				return
			}
		}
	}
}

func zipMember(archive File, entry *zip.File) File {
	name := zipName(entry.Name, entry.Extra)
	if entry.Mode()&fs.ModeSymlink != 0 {
		return linkMember(archive, name, errSymlink)
	}
	size := int64(min(entry.UncompressedSize64, math.MaxInt64))
	return member(archive, name, size, func() (io.ReadCloser, error) { return openZipEntry(entry) })
}

func openZipEntry(entry *zip.File) (io.ReadCloser, error) {
	if entry.Flags&zipEncrypted != 0 {
		return nil, unsupportedZip("that is encrypted")
	}
	content, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, unsupportedZip("with a rare compression")
	}
	return content, notEOF(err)
}

func unsupportedZip(what string) error {
	return solver.Faultf(Unsupported, "a zip member %s; expected one that is stored or deflated, without a password", what)
}
