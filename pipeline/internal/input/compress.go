package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"

	"github.com/boardmill/boardmill/solver"
)

// maxWindow bounds the text that a decoder keeps. It covers zstd --long and --ultra at their defaults, and xz -9.
const maxWindow = 1 << 27

// Decoders are reused, since making one takes longer than solving a small file.
var gzipReaders, zstdReaders sync.Pool

// decompress takes off one layer of compression. Streams that follow each other are read as one.
func (c *Content) decompress(k kind) (err error) {
	stored := &tail{r: c.Reader()}
	d := &decompressor{in: buffered(stored, c.Size)}
	c.setStream(d)
	switch k {
	case gzipped:
		d.decoder, err = c.newGzip(d.in, stored)
	case zstandard:
		d.decoder, err = c.newZstd(d.in)
	case bzipped:
		d.decoder = bzip2.NewReader(d.in)
	default:
		d.decoder, err = newXZ(d.in, stored)
	}
	if err != nil {
		return d.explain(notEOF(err))
	}
	return nil
}

// A decompressor reads from a decoder, and sees to it that io.ErrUnexpectedEOF means a cut and nothing else.
type decompressor struct {
	in      *bufio.Reader
	decoder io.Reader
	err     error
}

func (d *decompressor) Read(p []byte) (n int, err error) {
	if d.err == nil {
		if n, err = d.decoder.Read(p); err != nil {
			d.err = d.explain(err)
		}
	}
	return n, d.err
}

// explain returns the true reason why the decoder has stopped, which is io.EOF if all is well.
func (d *decompressor) explain(err error) error {
	// With these, zstd and bzip2 tell that a whole stream is followed by something else.
	if errors.Is(err, zstd.ErrMagicMismatch) || errors.Is(err, bzip2.StructuralError("bad magic value in continuation file")) {
		if end := skipPadding(d.in); end != nil {
			return end
		}
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	switch _, end := d.in.Peek(1); {
	case end == nil:
		return errCorrupt // the decoder ran out of a block, not out of the file
	case errors.Is(end, io.EOF):
		return err
	default:
		return end
	}
}

// skipPadding passes over zeros, with which tar fills its last block when it writes to a pipe or a tape.
// It returns io.EOF if nothing follows them.
func skipPadding(in *bufio.Reader) error {
	for {
		b, err := in.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			return in.UnreadByte()
		}
	}
}

// A tail is a reader that remembers how the bytes read so far end.
type tail struct {
	r       io.Reader
	last    uint32 // the last four bytes, as a little-endian number
	nonZero uint16 // the last two before any closing zeros, as a big-endian one
}

func (t *tail) Read(p []byte) (int, error) {
	n, err := t.r.Read(p)
	for _, b := range p[max(0, n-4):n] {
		t.last = t.last>>8 | uint32(b)<<24
	}
	trimmed := bytes.TrimRight(p[:n], "\x00")
	for _, b := range trimmed[max(0, len(trimmed)-2):] {
		t.nonZero = t.nonZero<<8 | uint16(b)
	}
	return n, err
}

// A gzipStream reads one gzip stream after another, with any padding between them.
type gzipStream struct {
	decoder *gzip.Reader
	in      *bufio.Reader
	stored  *tail
	length  uint32 // of the current stream's text so far, which wraps as it does in the stream's trailer
}

func (c *Content) newGzip(in *bufio.Reader, stored *tail) (io.Reader, error) {
	decoder, ok := gzipReaders.Get().(*gzip.Reader)
	if !ok {
		decoder = new(gzip.Reader)
	}
	c.closers = append(c.closers, func() { gzipReaders.Put(decoder) })
	g := &gzipStream{decoder: decoder, in: in, stored: stored}
	return g, g.start()
}

func (g *gzipStream) start() error {
	g.length = 0
	err := g.decoder.Reset(g.in)
	g.decoder.Multistream(false)
	return notEOF(err)
}

func (g *gzipStream) Read(p []byte) (int, error) {
	n, err := g.decoder.Read(p)
	g.length += uint32(n)
	switch {
	case errors.Is(err, io.EOF):
		if err = skipPadding(g.in); err == nil {
			err = g.start()
		}
	case errors.Is(err, io.ErrUnexpectedEOF) && g.endsWithTrailer():
		err = errCorrupt
	}
	return n, err
}

// endsWithTrailer reports whether the file ends with about the length of its text, as a whole one does.
// Deflate does not state its own length, so one wrong bit can make the decoder run over the end, just as a cut does.
func (g *gzipStream) endsWithTrailer() bool {
	const leeway = 1 << 16
	stated, decoded := int64(g.stored.last), int64(g.length)
	return max(decoded/8, decoded-leeway) < stated && stated < min(decoded*8, decoded+leeway)
}

func (c *Content) newZstd(in *bufio.Reader) (_ io.Reader, err error) {
	decoder, ok := zstdReaders.Get().(*zstd.Decoder)
	if !ok {
		// With a concurrency of 1 it starts no goroutine, and decodes as it is read.
		decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
	}
	c.closers = append(c.closers, func() { zstdReaders.Put(decoder) })
	return decoder, decoder.Reset(in)
}

// An xzStream tells a cut by the missing footer. By itself the decoder takes a cut between two blocks for the end.
type xzStream struct {
	decoder *xz.Reader
	stored  *tail
}

func newXZ(in *bufio.Reader, stored *tail) (io.Reader, error) {
	start, _ := in.Peek(SniffSize) // the decoder reports a failure to read
	if xzDictionarySize(start) > maxWindow {
		return nil, solver.Faultf(Unsupported, "xz with a dictionary of more than %d MiB; expected at most that", maxWindow>>20)
	}
	// The decoder takes the larger of this size and the one that the file states.
	decoder, err := xz.ReaderConfig{DictCap: lzma.MinDictCap}.NewReader(in)
	return xzStream{decoder, stored}, err
}

func (x xzStream) Read(p []byte) (int, error) {
	const footerEnd = 'Y'<<8 | 'Z'
	n, err := x.decoder.Read(p)
	switch hasFooter := x.stored.nonZero == footerEnd; {
	case errors.Is(err, io.EOF) && !hasFooter:
		err = io.ErrUnexpectedEOF
	case errors.Is(err, io.ErrUnexpectedEOF) && hasFooter:
		err = errCorrupt
	}
	return n, err
}

// xzDictionarySize returns the size that a file's first block states, or 0. The decoder has no limit of its own.
func xzDictionarySize(start []byte) int64 {
	const lzma2, checksumSize = "\x21\x01", 4 // the filter's id, and the length of its one property
	if len(start) <= xz.HeaderLen {
		return 0
	}
	block := start[xz.HeaderLen:]
	header := block[:min(len(block), 4*(int(block[0])+1)-checksumSize)]
	at := bytes.LastIndex(header, []byte(lzma2)) + len(lzma2)
	if at < len(lzma2) || at == len(header) {
		return 0
	}
	size, _ := lzma.DecodeDictCap(header[at]) // the decoder reports a wrong code
	return size
}
