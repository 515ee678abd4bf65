package tabular

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Find returns the index of a name, in any letter case if it is not there as it is written, or -1.
func Find(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// An Index does what [Find] does, in a time that does not grow with the number of names.
type Index struct{ exact, folded map[string]int }

// NewIndex returns the Index of some names.
func NewIndex(names []string) Index {
	x := Index{make(map[string]int, len(names)), make(map[string]int, len(names))}
	for i, name := range slices.Backward(names) {
		x.exact[name], x.folded[strings.ToLower(name)] = i, i
	}
	return x
}

// Find returns the index of a name, or -1.
func (x Index) Find(name string) int {
	if i, ok := x.exact[name]; ok {
		return i
	}
	if i, ok := x.folded[strings.ToLower(name)]; ok {
		return i
	}
	return -1
}

// FindPath is Find for a name that may go on into the column's values, as "moves.at" does in the column "moves".
// It returns the rest of the path for [Value.At], which is empty if all of it is the column's name.
func (x Index) FindPath(path string) (column int, rest string) {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		if column := x.Find(path[:end]); column >= 0 {
			return column, strings.TrimPrefix(path[end:], ".")
		}
	}
	return -1, ""
}

// Items yields the items of a list, each with a nil key, or the members of an object. It yields nothing for
// any other value. A string that is such JSON, as in a field of CSV, counts too.
func (v Value) Items() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if len(v.Text) == 0 || v.Text[0] != '[' && v.Text[0] != '{' {
			return
		}
		var decoded Batch
		scanItems(v.Text, 0, func(key []byte, at int) int {
			var item Value
			end := decoded.scanField(&item, v.Text, at)
			if key != nil {
				key = keyName(key)
			}
			if end < 0 || !yield(key, item) {
				return invalid
			}
			return end
		})
	}
}

// At returns what v holds at a path of keys such as "game.moves", or null. In a list it gives the list of what each item holds there.
func (v Value) At(path string) Value {
	if path == "" {
		return v
	}
	if v.Kind != Nested && scanValue(v.Text, 0, 0) != len(v.Text) {
		return Value{}
	}
	if bytes.HasPrefix(v.Text, []byte("[")) {
		list := []byte("[")
		for _, item := range v.Items() {
			list = append(item.At(path).AppendJSON(list), ',')
		}
		return Value{Text: append(bytes.TrimSuffix(list, []byte(",")), ']'), Kind: Nested}
	}
	name, rest, _ := strings.Cut(path, ".")
	var found Value
	for key, member := range v.Items() {
		if string(key) == name {
			return member.At(rest)
		}
		if found.Kind == Null && strings.EqualFold(string(key), name) {
			found = member.At(rest)
		}
	}
	return found
}

// AppendJSON appends v as valid JSON on one line. What JSON cannot say, such as NaN, becomes a string.
func (v Value) AppendJSON(dst []byte) []byte {
	if v.Kind != Nested {
		return v.appendScalar(dst)
	}
	if compact := bytes.NewBuffer(dst); json.Compact(compact, v.Text) == nil {
		return compact.Bytes()
	}
	return AppendQuoted(dst, v.Text)
}

// UTF8 returns text as it is if it is valid UTF-8, and otherwise reads it as Windows-1252, in which a spreadsheet most likely saved it.
func UTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	var decoded []byte
	for _, c := range text {
		decoded = utf8.AppendRune(decoded, charmap.Windows1252.DecodeByte(c))
	}
	return decoded
}
