package tabular

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"codeberg.org/sbinet/npyio/npy"
)

const (
	// maxArrayRow bounds the stored bytes of one row of an array.
	maxArrayRow = 256 << 20
	// runeSize is the size of a character in an array of str.
	runeSize = 4
)

// elementType matches the types that are read: the byte order, the kind and the width.
var elementType = regexp.MustCompile(`^'([<>|=]?)(b1|[iu][1248]|f[248]|[SU][1-9]\d{0,7})'$`)

// An Array is an opened .npy file.
type Array struct {
	Shape []int

	data      *io.SectionReader // all that follows the header
	size      int64             // of the elements
	kind      byte              // as NumPy writes it: b, i, u, f, S or U
	width     int               // of an element
	bigEndian bool
	fortran   bool // the first axis varies fastest
}

// OpenArray reads an array's header. An array of pickled objects or of records is Unsupported, and is never loaded.
func OpenArray(r io.ReaderAt, size int64) (*Array, error) {
	file := io.NewSectionReader(r, 0, size)
	header, err := readArrayHeader(file)
	if err != nil {
		return nil, err
	}
	element := elementType.FindStringSubmatch(header.Descr.Type)
	if element == nil {
		found := "an array of the type " + header.Descr.Type
		if header.Descr.Type == "'|O'" {
			found = "an array of pickled objects, which are never loaded"
		}
		return nil, errorf(Unsupported, "%.100s; expected an array of numbers, booleans or strings", found)
	}
	start, _ := file.Seek(0, io.SeekCurrent) // it cannot fail
	a := &Array{
		Shape: header.Descr.Shape, data: io.NewSectionReader(r, start, size-start),
		kind: element[2][0], bigEndian: element[1] == ">", fortran: header.Descr.Fortran,
	}
	a.width, _ = strconv.Atoi(element[2][1:]) // the pattern has checked it
	if a.kind == 'U' {
		a.width *= runeSize
	}
	claimed := float64(a.width)
	for _, n := range a.Shape {
		claimed *= float64(n)
	}
	if claimed > float64(a.data.Size()) || slices.ContainsFunc(a.Shape, func(n int) bool { return n < 0 }) {
		return nil, errorf(Damaged, "an array with %d bytes of data; expected the %.0f that its header claims", a.data.Size(), claimed)
	}
	a.size = int64(claimed)
	return a, nil
}

func readArrayHeader(file *io.SectionReader) (header npy.Header, err error) {
	errHeader := errorf(Damaged, "an array's header that cannot be decoded; expected one as numpy.save writes it")
	// The library trusts a header: it allocates the length that it claims, and panics if it is no dict.
	defer func() {
		if recover() != nil {
			err = errHeader
		}
	}()
	var start [12]byte
	if _, err := file.ReadAt(start[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return header, err
	}
	if version := start[len(npy.Magic)]; version > 1 && binary.LittleEndian.Uint32(start[8:]) > 1<<20 {
		return header, errHeader
	}
	reader, err := npy.NewReader(file)
	if err != nil {
		return header, errHeader
	}
	return reader.Header, nil
}

// HoldsText reports whether the elements are strings of more than one character.
func (a *Array) HoldsText() bool {
	return a.kind == 'S' && a.width > 1 || a.kind == 'U' && a.width > runeSize
}

// String gives the shape as NumPy prints it.
func (a *Array) String() string {
	return "an array of the shape (" + strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Shape), "[]"), " ", ", ") + ")"
}

// Table returns the array as a table of one column with that name. Each value has the given shape, which is that of
// the array's last axes, with or without those of length 1. A value is a nested list unless its shape is empty.
func (a *Array) Table(name string, shape []int) (*Table, error) {
	v := &arrayView{Array: a, shape: shape, elements: 1}
	for _, n := range shape {
		if n > 0 && v.elements > maxArrayRow/a.width/n {
			return nil, errorf(TooLarge, "%v; expected at most %d MiB in each of its values", a, maxArrayRow>>20)
		}
		v.elements *= n
	}
	t := &Table{Format: a.String(), Columns: []Column{{Name: name}}, Parts: v.parts}
	if a.size > 0 {
		v.rows = a.size / int64(v.elements*a.width)
		t.Groups = []Group{{Rows: v.rows}}
	}
	return t, nil
}

// An arrayView is an array as rows of one shape.
type arrayView struct {
	*Array
	rows     int64
	shape    []int
	elements int // of a row
}

func (v *arrayView) parts(_ int, r Request) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		for part, err := range cutRows(r, v.rows, v.elements*max(v.width, len("0,")), v.fill) {
			if !yield(part, err) {
				return
			}
		}
		if v.data.Size() > v.size {
			yield(Part{}, errorf(Damaged, "more data after the array, such as a second one; expected one array in a file"))
		}
	}
}

func (v *arrayView) fill(b *Batch, first int64) error {
	if len(b.Columns) == 0 {
		return nil
	}
	stored, err := v.read(first, b.Rows)
	if err != nil {
		return err
	}
	kind := Number
	switch {
	case len(v.shape) > 0:
		kind = Nested
	case v.kind == 'b':
		kind = Bool
	case v.kind == 'S' || v.kind == 'U':
		kind = String
	}
	for row := range slices.Chunk(stored, v.elements*v.width) {
		start := len(b.text)
		if kind == Nested {
			b.text = v.appendList(b.text, row, v.shape)
		} else {
			b.text = v.appendElement(b.text, row)
		}
		b.Columns[0] = append(b.Columns[0], b.valueFrom(start, kind))
	}
	return nil
}

// read returns the elements of some rows in C's order, and little-endian.
func (v *arrayView) read(first int64, count int) ([]byte, error) {
	rowBytes := v.elements * v.width
	stored := make([]byte, count*rowBytes)
	if v.fortran {
		// One element of all rows is read at a time, since those lie together.
		strip := make([]byte, count*v.width)
		for i := range v.elements {
			if _, err := v.data.ReadAt(strip, (int64(i)*v.rows+first)*int64(v.width)); err != nil {
				return nil, err
			}
			place, rest := 0, i
			for _, n := range v.shape {
				place, rest = place*n+rest%n, rest/n
			}
			for row := range count {
				copy(stored[row*rowBytes+place*v.width:], strip[row*v.width:][:v.width])
			}
		}
	} else if _, err := v.data.ReadAt(stored, first*int64(rowBytes)); err != nil {
		return nil, err
	}
	if v.bigEndian && v.kind != 'S' {
		size := v.width
		if v.kind == 'U' {
			size = runeSize
		}
		for element := range slices.Chunk(stored, size) {
			slices.Reverse(element)
		}
	}
	return stored, nil
}

// appendList appends elements as a JSON list of that shape.
func (a *Array) appendList(dst, stored []byte, shape []int) []byte {
	dst = append(dst, '[')
	for step := len(stored) / shape[0]; len(stored) > 0; stored = stored[step:] {
		switch item := stored[:step]; {
		case len(shape) > 1:
			dst = a.appendList(dst, item, shape[1:])
		case a.kind == 'S' || a.kind == 'U':
			dst = AppendQuoted(dst, a.appendElement(nil, item))
		case step == 1 && item[0] <= 9 && a.kind != 'b':
			dst = append(dst, '0'+item[0]) // most arrays of bytes have nothing else
		default:
			dst = a.appendElement(dst, item)
		}
		dst = append(dst, ',')
	}
	dst[len(dst)-1] = ']'
	return dst
}

func (a *Array) appendElement(dst, element []byte) []byte {
	switch a.kind {
	case 'S':
		return append(dst, bytes.TrimRight(element, "\x00")...)
	case 'U':
		start := len(dst)
		for character := range slices.Chunk(element, runeSize) {
			dst = utf8.AppendRune(dst, rune(binary.LittleEndian.Uint32(character)))
		}
		return dst[:start+len(bytes.TrimRight(dst[start:], "\x00"))]
	case 'b':
		return appendBool(dst, element)
	case 'u':
		return appendUnsigned(dst, element)
	case 'i':
		return appendSigned(dst, element)
	}
	return appendFloat(dst, element)
}
