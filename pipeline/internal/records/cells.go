package records

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// cellText returns a field without blanks, and without the ".0" of a number that was saved as a float.
func cellText(f field) []byte {
	text := bytes.TrimSpace(f.text)
	if len(text) == 3 {
		return bytes.TrimSuffix(text, []byte(".0"))
	}
	return text
}

// appendCells appends one cell for each field.
func appendCells(dst []byte, fields []field, empty byte) ([]byte, *solver.Fault) {
	for i, f := range fields {
		text := cellText(f)
		switch {
		case len(text) == 0 && empty != 0:
			dst = append(dst, empty)
		case len(text) == 1 && bytes.IndexByte([]byte(`"'[]|,;/#`), text[0]) < 0:
			dst = append(dst, text[0])
		default:
			return dst, solver.Faultf(solver.BadCell, "%s in cell %d; expected one symbol", lines.Quote(text), i+1)
		}
	}
	return dst, nil
}

// appendArray appends the text of a board that is a list: of rows, each a string or a list of
// cells, or just of cells. It takes Python's and NumPy's way of printing lists too.
func appendArray(dst, array []byte, empty byte) ([]byte, *solver.Fault) {
	var few [32]field
	items := splitList(few[:0], array)
	flat := true
	for _, item := range items {
		flat = flat && !item.array && len(cellText(item)) <= 1
	}
	if flat {
		return appendCells(dst, items, empty)
	}
	for _, item := range items {
		if !item.array {
			dst = append(append(dst, item.text...), '\n')
			continue
		}
		var cells [32]field
		var fault *solver.Fault
		if dst, fault = appendCells(dst, splitList(cells[:0], item.text), empty); fault != nil {
			return dst, fault
		}
		dst = append(dst, '\n')
	}
	return dst, nil
}

func splitList(items []field, list []byte) []field {
	list = list[1:]
	for at := 0; at < len(list); {
		end := valueEnd(list, at)
		switch c := list[at]; {
		case c <= ' ' || c == ',' || c == ']':
			end = at + 1
		case end < 0:
			return append(items, field{text: list[at:]})
		case c == '\'' && end-at >= 2:
			items = append(items, field{text: list[at+1 : end-1]})
		default:
			items = append(items, jsonField(list[at:end]))
		}
		at = end
	}
	return items
}
