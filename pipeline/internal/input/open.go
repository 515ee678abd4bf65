package input

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"path"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/boardmill/boardmill/solver"
)

// maxLayers bounds archives and compression within each other. It stops an archive that holds itself.
const maxLayers = 8

// Content is an opened File: text that can be read anywhere, text that can be read in order, members or a table.
type Content struct {
	At      io.ReaderAt
	Size    int64 // of At
	Stream  io.Reader
	Members iter.Seq2[File, error] // nothing follows an error
	// Unsound, if not nil, is the damage that will put all Members in doubt. It is known only of a small archive.
	Unsound error
	// IsParquet and IsArray tell that At is no text, but a table in Parquet or a NumPy array.
	IsParquet, IsArray bool
	// Skip, if not empty, says what a file is that is not read, though nothing is wrong with it.
	Skip string
	// MayHoldBoards tells that the user should hear of Skip.
	MayHoldBoards bool
	// Layers names the compressions and containers that were taken off, the outermost first.
	Layers []string
	// Charset is that of the stored text, or empty for UTF-8.
	Charset string

	start   []byte // the first bytes of At, once peek has read them
	closers []func()
}

// Close releases the file. Its members cannot be read after that.
func (c *Content) Close() {
	for _, release := range slices.Backward(c.closers) {
		release()
	}
	c.closers = nil
}

// Open opens a file and takes off its layers. An error that is not fatal is a fault of the content.
func Open(ctx context.Context, f File) (*Content, error) {
	opened, err := f.Open(ctx)
	if errors.Is(err, errSymlink) {
		return &Content{Skip: err.Error(), MayHoldBoards: true}, nil
	}
	if err != nil {
		return nil, err
	}
	c := &Content{Stream: opened, closers: []func(){func() { _ = opened.Close() }}}
	// A size of 0 is not trusted, since some file systems give it for any file.
	if at, ok := opened.(io.ReaderAt); ok && f.Size > 0 {
		c.At, c.Size = at, f.Size
		c.Stream = nil
	} else if f.layers == 0 { // a member is read from its archive, which is interruptible if need be
		c.Stream = newInterruptible(ctx, opened)
	}
	if err = c.unwrap(ctx, f); err == nil {
		err = c.skipResult(f)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// unwrap takes off one layer after another, until text, an archive or a table is left.
func (c *Content) unwrap(ctx context.Context, f File) error {
	for {
		start, err := c.peek()
		if err != nil {
			return err
		}
		kind := sniff(start)
		if kind == plain && path.Ext(f.Name) == ".snappy" {
			kind = snappyFile // as Hadoop writes it, it has no signature
		}
		switch kind {
		case plain:
			return nil
		case utf16LE, utf16BE:
			const readSize = 64 << 10 // the decoder itself asks for only 4 KiB at a time
			c.Charset = string(kind)
			c.setStream(transform.NewReader(buffered(c.Reader(), readSize), unicode.BOMOverride(transform.Nop)))
			return nil
		case utf32Text, unmarkedUTF16:
			return solver.Faultf(Unsupported, "text in %s; expected UTF-8, or UTF-16 with a byte-order mark (iconv converts it)", kind)
		}
		f.layers++
		if f.layers > maxLayers {
			return solver.Faultf(TooDeep, "more than %d layers of archives and compression; expected at most that many", maxLayers)
		}
		c.Layers = append(c.Layers, string(kind))
		switch kind {
		case gzipped, zstandard, bzipped, xzipped:
			err = c.decompress(kind)
		case parquetFile, arrayFile:
			c.IsParquet, c.IsArray = kind == parquetFile, kind == arrayFile
			return c.spool(ctx, f.Name, maxSpool)
		case zipFile:
			if err := c.spool(ctx, f.Name, maxSpool); err != nil {
				return err
			}
			return c.openZip(f, start)
		case tarFile:
			c.checkIfSmall()
			c.Members = tarMembers(f, c.Reader())
			return nil
		default:
			return solver.Faultf(Unsupported,
				"a file in the format %s; expected text, gzip, zstd, bzip2, xz, zip, tar, xlsx, Parquet or NumPy", kind)
		}
		if err != nil {
			return err
		}
	}
}

// checkIfSmall reads ahead in a compressed archive, since its checksum comes only after its members have given their rows.
func (c *Content) checkIfSmall() {
	const small = 1 << 20
	if len(c.Layers) < 2 {
		return
	}
	start, err := io.ReadAll(io.LimitReader(c.Stream, small))
	if err != nil {
		c.Stream = Failing{err}
		if !IsFatal(err) && !IsCutOff(err) {
			c.Unsound = err
		}
	}
	c.Stream = io.MultiReader(bytes.NewReader(start), c.Stream)
}

// peek returns the first bytes, and leaves them to be read.
func (c *Content) peek() ([]byte, error) {
	start := make([]byte, SniffSize)
	n, err := ReadFull(c.Reader(), start)
	if IsFatal(err) {
		return nil, err
	}
	if c.Stream != nil {
		if err != nil {
			c.Stream = Failing{err}
		}
		c.Stream = io.MultiReader(bytes.NewReader(start[:n]), c.Stream)
	} else {
		c.start = start[:n]
	}
	return start[:n], nil
}

// Reader returns the text from its start, to be read once and in order.
func (c *Content) Reader() io.Reader {
	if c.Stream != nil {
		return c.Stream
	}
	known := int64(len(c.start))
	if known == c.Size {
		return bytes.NewReader(c.start)
	}
	return io.MultiReader(bytes.NewReader(c.start), io.NewSectionReader(c.At, known, c.Size-known))
}

func (c *Content) setStream(r io.Reader) {
	c.At, c.start = nil, nil
	c.Stream = r
}

// notEOF is for places where more must follow, so that an end means that the file is cut off.
func notEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
