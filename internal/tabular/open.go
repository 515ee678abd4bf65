package tabular

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/boardmill/boardmill/internal/lines"
)

// readSize is how much of a text is asked for at a time.
const readSize = 256 << 10

// Open opens a table with names for its columns: Parquet, the first sheet of a workbook, or text. It tells the format by the content.
// The table reads from r, and one that is text can be scanned once. Its records are given as soon as they have arrived.
//
// The names are those that the caller will look for. One of them marks the header below titles, and in JSON each gets a column.
func Open(r io.Reader, names ...string) (*Table, error) {
	s := &textStream{r: r}
	for !s.ended && bytes.IndexByte(s.text, '\n') < 0 && len(s.text) < readSize {
		if err := s.fill(); err != nil {
			return nil, err
		}
	}
	isParquet := bytes.HasPrefix(s.text, []byte("PAR1"))
	if !isParquet && !bytes.HasPrefix(s.text, []byte("PK\x03\x04")) {
		return s.open(Expect{Names: names, Keys: names})
	}
	at, size, err := s.whole()
	if err != nil {
		return nil, err
	}
	if isParquet {
		return OpenParquet(at, size)
	}
	sheets, err := ReadWorkbook(at, size)
	if err != nil {
		return nil, err
	}
	if len(sheets) == 0 {
		return nil, errorf(Unsupported, "a workbook without sheets; expected a table")
	}
	return Open(bytes.NewReader(sheets[0].CSV), names...)
}

// A textStream is a text that is read in order.
type textStream struct {
	r     io.Reader
	text  []byte // read and not yet decoded
	ended bool

	offset int64 // of text
	lines  int   // before it
}

// fill reads once, and so does not wait for more than has arrived. The earlier text stays valid.
func (s *textStream) fill() error {
	if len(s.text) == cap(s.text) {
		s.text = slices.Grow(s.text, max(readSize, len(s.text)))
	}
	least := 1
	if len(s.text) > readSize {
		least = cap(s.text) - len(s.text) // or a long record would be decoded again for each read
	}
	n, err := io.ReadAtLeast(s.r, s.text[len(s.text):cap(s.text)], least)
	s.text = s.text[:len(s.text)+n]
	s.ended = errors.Is(err, io.EOF) || n > 0 && errors.Is(err, io.ErrUnexpectedEOF)
	if s.ended {
		return nil
	}
	return err
}

// whole returns all of the stream to be read anywhere: a section or a regular file in place, and anything else from memory.
func (s *textStream) whole() (io.ReaderAt, int64, error) {
	if section, ok := s.r.(*io.SectionReader); ok {
		return section, section.Size(), nil
	}
	if file, ok := s.r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
	}
	content, err := io.ReadAll(io.MultiReader(bytes.NewReader(s.text), s.r))
	return bytes.NewReader(content), int64(len(content)), err
}

// open takes the first dialect that has names. A text without records is a table without columns.
func (s *textStream) open(expect Expect) (*Table, error) {
	for {
		dialects := Dialects(s.text, s.ended, expect)
		i := slices.IndexFunc(dialects, func(d Dialect) bool { return d.Names != nil && !d.Partial })
		switch {
		case i >= 0 && dialects[i].Syntax == JSONColumns:
			return dialects[i].Table(s.text)
		case i >= 0:
			return s.table(&dialects[i]), nil
		case s.ended && len(bytes.Trim(s.text, jsonSpace)) == 0:
			return &Table{Format: "an empty text"}, nil
		case s.ended || len(s.text) >= MaxRecord:
			length, _, _ := lines.Cut(s.text)
			return nil, errorf(Unsupported, "the text %s; expected a table with a header, JSON objects or Parquet", lines.Quote(s.text[:length]))
		}
		if err := s.fill(); err != nil {
			return nil, err
		}
	}
}

func (s *textStream) table(d *Dialect) *Table {
	t := &Table{Format: d.String(), Untyped: d.Syntax == CSV || d.Syntax == ARFF, Groups: []Group{{Rows: -1}}}
	for i, name := range d.Names {
		t.Columns = append(t.Columns, Column{Name: name, Unseen: i >= d.Width-d.Unseen})
	}
	t.Parts = func(_ int, r Request) iter.Seq2[Part, error] {
		return func(yield func(Part, error) bool) {
			decoder := d.NewDecoder(r.Columns)
			for len(s.text) > 0 || !s.ended {
				var decoded Batch
				size, lineEnds := decoder.Decode(&decoded, s.text, s.offset, r.Bytes, s.ended)
				for i := range decoded.Records {
					decoded.Records[i].Line += s.lines
				}
				s.text, s.offset, s.lines = s.text[size:], s.offset+int64(size), s.lines+lineEnds
				load := func(b *Batch) error {
					*b = decoded
					return nil
				}
				if decoded.Rows > 0 && !yield(Part{Rows: decoded.Rows, load: load}, nil) {
					return
				}
				if size > 0 {
					continue
				}
				if err := s.fill(); err != nil {
					yield(Part{}, err)
					return
				}
			}
		}
	}
	return t
}
