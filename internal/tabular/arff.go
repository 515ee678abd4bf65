package tabular

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
)

// ARFF's values stand between commas or white space, in either kind of quotes, and with a backslash as their escape.
var (
	arffAttribute = regexp.MustCompile(`(?i)^@attribute\s+('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{]+)`)
	arffQuoted    = regexp.MustCompile(`^(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")`)
	arffWeight    = regexp.MustCompile(`,?\s*\{[\d.eE+\s-]+\}$`)
	arffEscapes   = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\%`, `%`)
)

// arffDialect returns the dialect of a text that starts with the header of ARFF.
func arffDialect(head []byte, whole bool) (Dialect, bool) {
	d := Dialect{Syntax: ARFF, Declared: true, Partial: !whole}
	for rest := head; len(rest) > 0; {
		length, next, _ := lines.Cut(rest)
		line := bytes.TrimSpace(bytes.TrimPrefix(rest[:length], []byte(lines.BOM)))
		rest = rest[next:]
		d.Start += int64(next)
		if len(line) > 0 && line[0] != '@' && line[0] != '%' && line[0] != '#' && d.Names == nil {
			break
		}
		if name := arffAttribute.FindSubmatch(line); name != nil {
			d.Names = append(d.Names, string(arffValue(name[1]).Text))
		}
		if bytes.EqualFold(line[:min(len(line), len("@data"))], []byte("@data")) {
			d.Partial = false
			break
		}
	}
	d.Width = len(d.Names)
	return d, d.Width > 0
}

func (d *Decoder) cutARFF(text []byte, final bool) cut {
	length, next, whole := lines.Cut(text)
	if !whole && !final {
		return cut{}
	}
	line := bytes.TrimSpace(bytes.TrimPrefix(text[:length], []byte(lines.BOM)))
	switch {
	case len(line) == 0 || line[0] == '%' || line[0] == '@' || isFence(line) || bytes.HasPrefix(line, []byte("# ")):
		return passOver(text[:next])
	case line[0] == '{':
		return broken(text[:next], errorf(BadRecord, "a sparse row; expected a value for each attribute"))
	case line[len(line)-1] == '}':
		line = arffWeight.ReplaceAll(line, nil)
	}
	for len(line) > 0 {
		end := slices.IndexFunc(line, func(c byte) bool { return c == ',' || c == ' ' || c == '\t' })
		if end < 0 {
			end = len(line)
		}
		if line[0] == '\'' || line[0] == '"' {
			if end = len(arffQuoted.Find(line)); end == 0 {
				return broken(text[:next], errorf(BadRecord, "a quote that is not closed in field %d; expected one at its end", len(d.fields)+1))
			}
		}
		if len(d.fields) == MaxFields {
			return broken(text[:next], errManyFields)
		}
		d.fields = append(d.fields, arffValue(line[:end]))
		line = bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(line[end:]), []byte(",")))
	}
	return cut{size: next, lines: min(next-length, 1), isRecord: true}
}

// arffValue returns what a value stands for.
func arffValue(text []byte) Value {
	switch {
	case len(text) == 0 || string(text) == "?":
		return Value{}
	case len(text) > 1 && (text[0] == '\'' || text[0] == '"'):
		text = []byte(arffEscapes.Replace(string(text[1 : len(text)-1])))
	}
	return Value{Text: text, Kind: String}
}
