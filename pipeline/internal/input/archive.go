package input

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"sync/atomic"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

const (
	// maxMembers bounds the members of an archive, together with those of all archives within it.
	maxMembers = 1_000_000
	// freeMembers is how many more members than bytes an archive may have. A real member takes several bytes
	// however well it is packed, so this stops a small archive of copies of copies long before maxMembers does.
	freeMembers = 10_000
	// tarBlock is the size of a header in a tar archive. At least one block of zeros ends the archive.
	tarBlock = 512
)

// A budget counts the members of an outermost archive and of all archives within it.
type budget struct {
	archive string
	size    atomic.Int64 // the archive's bytes, as far as they are known
	members atomic.Int64
	// isSpent tells that spend has returned its fault. The other archives then end without repeating it.
	isSpent atomic.Bool
}

// withBudget gives an archive a budget, unless it lies in one that has. The archive must pass its size to
// sized, as far as it has got. That counts for an outermost archive on a pipe, whose Size is not known.
func (f File) withBudget() (archive File, sized func(int64)) {
	sized = func(int64) {}
	if f.budget == nil {
		f.budget = &budget{archive: f.Name}
		f.budget.size.Store(f.Size)
		if f.Size <= 0 {
			sized = f.budget.size.Store
		}
	}
	return f, sized
}

// spend counts members, and returns a fault if they are too many.
func (b *budget) spend(members int) error {
	limit := min(maxMembers, freeMembers+b.size.Load())
	if b.members.Add(int64(members)) <= limit {
		return nil
	}
	b.isSpent.Store(true)
	return solver.Faultf(solver.TooLarge, "more than %d members in %s and the archives within it; "+
		"expected at most %d, and at most %d more than it has bytes (unpack or split it)", limit, b.archive, maxMembers, freeMembers)
}

// member returns the File of an archive's entry. Its name is only ever shown, never opened.
func member(archive File, name string, size int64, open func() (io.ReadCloser, error)) File {
	f := archive.child(memberName(name))
	f.Size = size
	f.Open = func(context.Context) (io.ReadCloser, error) { return open() }
	return f
}

// memberName returns a name as UTF-8, with forward slashes.
func memberName(name string) string {
	name = lines.Name(name)
	return strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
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
		if err := readTar(archive, r, func(f File) bool { return yield(f, nil) }); err != nil {
			yield(File{}, err)
		}
	}
}

// readTar passes on the wanted members until yield returns false. Its error is one of the archive as a whole.
func readTar(archive File, r io.Reader, yield func(File) bool) error {
	archive, sized := archive.withBudget()
	stream := &counting{r: buffered(r, -1)}
	entries := tar.NewReader(stream)
	for !archive.budget.isSpent.Load() {
		before := stream.n
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF) && stream.n-before < tarBlock:
			return io.ErrUnexpectedEOF // it was cut exactly between two members
		case errors.Is(err, io.EOF):
			_, err := io.Copy(io.Discard, stream) // a checksum comes only at the end of the compression
			return err
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return err
		}
		sized(stream.n + min(header.Size, maxMembers))
		content := &counting{r: entries}
		f := tarMember(archive, header, content)
		if err := cmp.Or(archive.budget.spend(1), f.CheckNotVersioned()); err != nil {
			return err
		}
		isFile := header.Typeflag != tar.TypeDir && header.Typeflag != tar.TypeXGlobalHeader
		if isFile && f.IsWanted() && !yield(f) {
			return nil
		}
		if IsCutOff(content.err) {
			return nil // the member has reported the cut. Other damage casts doubt on the members before it too.
		}
		if _, err := io.Copy(io.Discard, content); err != nil {
			return err
		}
	}
	return nil
}

func tarMember(archive File, header *tar.Header, content io.Reader) File {
	switch header.Typeflag {
	case tar.TypeLink:
		return linkMember(archive, header.Name, errHardLink)
	case tar.TypeSymlink:
		return linkMember(archive, header.Name, errSymlink)
	case tar.TypeReg, tar.TypeGNUSparse:
		f := member(archive, header.Name, header.Size, func() (io.ReadCloser, error) { return io.NopCloser(content), nil })
		f.Transient = true
		return f
	}
	return archive.child(memberName(header.Name))
}

// counting is a reader that notes how much was read, and the last error.
type counting struct {
	r   io.Reader
	n   int64
	err error
}

func (c *counting) Read(p []byte) (n int, err error) {
	n, c.err = c.r.Read(p)
	c.n += int64(n)
	return n, c.err
}
