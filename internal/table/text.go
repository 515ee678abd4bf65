package table

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// A textStyle is what CSV and JSON Lines differ in.
type textStyle struct {
	// before returns what stands before a row's value in a column.
	before       func(column int, name string) []byte
	appendString func(dst, s []byte) []byte
	null, rowEnd string
}

var csvStyle = textStyle{
	before: func(column int, _ string) []byte {
		if column == 0 {
			return nil
		}
		return []byte{','}
	},
	appendString: appendCSV,
	rowEnd:       "\n",
}

var jsonStyle = textStyle{
	before: func(column int, name string) []byte {
		opening := []byte{','}
		if column == 0 {
			opening = []byte{'{'}
		}
		return append(AppendJSON(opening, []byte(name)), ':')
	},
	appendString: AppendJSON,
	null:         "null",
	rowEnd:       "}\n",
}

func (b *Block) encodeText(l *Layout, chunk Chunk, style *textStyle) {
	var before [][]byte
	for i, name := range l.names() {
		before = append(before, style.before(i, name))
	}
	runs := []Run{{Rows: b.rows}}
	if l.Sourced {
		runs = chunk.Sources
	}
	// The values of enumerations are quoted once, and not in every row.
	enums := make([][][]byte, len(chunk.Columns))
	for i, v := range chunk.Columns {
		for _, value := range v.Values {
			enums[i] = append(enums[i], style.appendString(nil, []byte(value)))
		}
	}
	isJSON := make([]bool, len(chunk.Columns))
	for i, v := range chunk.Columns {
		isJSON[i] = slices.Contains(l.JSON, v.Name)
	}
	data := b.data
	row := 0
	beforeValue := before[len(before)-len(chunk.Columns):]
	var source []byte
	for _, run := range runs {
		if l.Sourced {
			source = style.appendString(append(source[:0], before[0]...), []byte(run.Source))
		}
		for end := row + run.Rows; row < end; row++ {
			data = append(data, source...)
			for i, v := range chunk.Columns {
				data = append(data, beforeValue[i]...)
				switch {
				case v.IsNull(row):
					data = append(data, style.null...)
				case v.Type == solver.Enum:
					data = append(data, enums[i][v.Codes[row]]...)
				case v.Type == solver.String && !isJSON[i]:
					data = style.appendString(data, v.Bytes(row))
				default:
					data = v.AppendText(data, row)
				}
			}
			data = append(data, style.rowEnd...)
		}
	}
	b.data = data
}

// appendCSV quotes an empty string, to tell it from a null, and puts an apostrophe
// before text that a spreadsheet would run as a formula.
func appendCSV(dst, s []byte) []byte {
	formula := isFormula(s)
	if len(s) > 0 && !formula && !bytes.ContainsAny(s, ",;\t\"\r\n") {
		return append(dst, s...)
	}
	dst = append(dst, '"')
	if formula {
		dst = append(dst, '\'')
	}
	for part := range bytes.SplitAfterSeq(s, []byte{'"'}) {
		dst = append(dst, part...)
		if bytes.HasSuffix(part, []byte{'"'}) {
			dst = append(dst, '"')
		}
	}
	return append(dst, '"')
}

// signedNumber matches a number with a sign as programs and spreadsheets write it: also with a decimal comma
// or grouped digits, as a percentage, with a unit of time, or as an infinity. None of these can call or refer to anything.
var signedNumber = regexp.MustCompile(`^[+-]([.,]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?(%|[mun]?s)?|(?i:inf|infinity))? *$`)

func isFormula(s []byte) bool {
	s = bytes.TrimLeft(s, " ")
	return len(s) > 0 && strings.IndexByte("=+-@\t\r", s[0]) >= 0 && !signedNumber.Match(s)
}

// AppendJSON appends UTF-8 text as a JSON string.
func AppendJSON(dst, s []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	plain := 0 // where the text starts that is not yet appended and needs no escapes
	for i, c := range s {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst = append(dst, s[plain:i]...)
		plain = i + 1
		switch c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, '\\', 'n')
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, s[plain:]...), '"')
}

type textWriter struct {
	w      io.Writer
	header []byte // until it is written
}

func newTextWriter(l *Layout, w io.Writer) *textWriter {
	t := &textWriter{w: w}
	if l.Format == CSV {
		t.header = l.csvHeader()
	}
	return t
}

func (l *Layout) csvHeader() []byte {
	var header []byte
	for i, name := range l.names() {
		header = append(header, csvStyle.before(i, name)...)
		header = appendCSV(header, []byte(name))
	}
	return append(header, csvStyle.rowEnd...)
}

func (t *textWriter) Write(b *Block) error {
	defer blocks.Put(b)
	if err := t.writeHeader(); err != nil {
		return err
	}
	_, err := t.w.Write(b.data)
	return err
}

func (t *textWriter) Close() error { return t.writeHeader() }

func (t *textWriter) writeHeader() error {
	if t.header == nil {
		return nil
	}
	_, err := t.w.Write(t.header)
	t.header = nil
	return err
}
