package detect

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// A RowReader reads the boards of a table's rows, whatever the table's format. It belongs to one goroutine.
//
// It makes a board's text of a row's values, for the puzzle to parse. A string is that text, and a game
// gets a list as JSON. A grid gets lists and columns of cells as lines of cells.
type RowReader struct {
	*Table
	// Reader is the puzzle's.
	Reader solver.Reader

	batch   *tabular.Batch
	columns [][]tabular.Value // the batch's, by their index in the table
	cells   gridText          // its format is nil unless the puzzle is a grid
	values  [][]byte          // of a row's fields
}

// NewReader returns a RowReader.
func (t *Table) NewReader() *RowReader {
	r := &RowReader{Table: t, Reader: t.format.NewReader(t.source), cells: gridText{own: t.source.Cells, gap: ' '}}
	r.cells.format, _ = t.format.(*grid.Format)
	if _, isBlankACell := t.source.Cells[" "]; isBlankACell {
		r.cells.gap = ','
	}
	return r
}

// Use sets the batch whose rows are read. It has those of the table's columns, in their order, or all if they are nil.
func (r *RowReader) Use(b *tabular.Batch, columns []int) {
	r.batch = b
	if columns == nil {
		r.columns = b.Columns
		return
	}
	if width := columns[len(columns)-1] + 1; len(r.columns) < width {
		r.columns = make([][]tabular.Value, width)
	}
	for i, column := range columns {
		r.columns[column] = b.Columns[i]
	}
}

func (r *RowReader) value(p place, row int) tabular.Value {
	switch {
	case p.column < 0:
		return tabular.Value{}
	case p.path == "":
		return r.columns[p.column][row]
	}
	return r.columns[p.column][row].At(p.path)
}

// Kept returns a row's value in the i-th column to keep.
func (r *RowReader) Kept(i, row int) tabular.Value { return r.value(r.keep[i], row) }

// Show returns the values of a row's board, for a reject.
func (r *RowReader) Show(row int) []byte {
	if len(r.board) == 1 {
		return r.value(r.board[0], row).Text
	}
	var text []byte
	for _, p := range r.board {
		text = append(append(text, r.value(p, row).Text...), ',')
	}
	return text[:len(text)-1]
}

// Text returns the text of a row's board, which is valid until the next call.
func (r *RowReader) Text(row int) ([]byte, *solver.Fault) {
	r.cells.isFlat = false
	if len(r.batch.Records) > 0 && r.batch.Records[row].Fault != nil {
		return nil, (*solver.Fault)(r.batch.Records[row].Fault)
	}
	if len(r.board) > 1 {
		return r.textOfCells(row)
	}
	v := r.value(r.board[0], row)
	switch {
	case v.Kind == tabular.Null:
		return nil, solver.Faultf(tabular.BadRecord, "no value in the board's column; expected a board")
	case r.cells.format == nil:
		return v.Text, nil
	case r.planes != nil:
		return r.cells.ofPlanes(v, r.planes)
	case len(v.Text) > 0 && v.Text[0] == '[':
		return r.cells.ofList(v.Text)
	case len(v.Text) > 0 && v.Text[0] == '(':
		return r.cells.ofList([]byte(tuplesAsLists.Replace(string(v.Text))))
	}
	return v.Text, nil
}

var tuplesAsLists = strings.NewReplacer("(", "[", ")", "]")

func (r *RowReader) textOfCells(row int) ([]byte, *solver.Fault) {
	// Columns after a board's may be left out, but a lost cell would move a label into the board.
	if d := r.Dialect; d != nil && (d.Names == nil || d.Rows || d.Syntax <= tabular.ARFF) && r.batch.Records[row].Fields < d.Width {
		return nil, solver.Faultf(tabular.BadRecord, "a record of %s; expected %d", human.Count(r.batch.Records[row].Fields, "field"), d.Width)
	}
	g := &r.cells
	g.reset()
	isEmpty := true
	for _, p := range r.board {
		text := r.columns[p.column][row].Text
		isEmpty = isEmpty && len(text) == 0
		if g.format == nil { // a move in each column
			g.text = append(append(g.text, text...), ' ')
		} else if fault := g.add(text); fault != nil {
			return nil, fault
		}
	}
	switch {
	case isEmpty && r.Dialect != nil && r.Dialect.KeepEmpty:
		return nil, solver.Faultf(tabular.BadRecord, "a row of empty fields, which may be an empty board or no row; expected a symbol in its cells, or no such line")
	case g.format == nil:
		return g.text, nil
	}
	g.endRow()
	return g.finish(true), nil
}

// Parse reads the Text of a row.
func (r *RowReader) Parse(text []byte, row int) solver.Item {
	if r.fields == nil {
		return r.Reader.Parse(text)
	}
	r.values = append(r.values[:0], r.constants...)
	for i, p := range r.fields {
		if v := r.value(p, row); v.Kind != tabular.Null {
			r.values[i] = v.Text
		}
	}
	return r.Reader.(solver.RecordParser).ParseRecord(text, r.values)
}

// A gridText puts a board's text together from its cells: a line for each row, with a gap between cells.
// For omok that is the judge's text, which takes the fast path.
type gridText struct {
	format *grid.Format
	own    map[string]string // the user's words for cells
	gap    byte

	text        []byte
	rows, cells int // so far, and in the open row
	// isFlat tells that the board came as a single row of cells.
	isFlat bool
	plane  []byte
}

func (g *gridText) reset() {
	g.text, g.rows, g.cells = g.text[:0], 0, 0
	if g.format != nil && g.format.Shape >= grid.SizedSide && g.gap == ' ' {
		g.text = append(g.text, '[') // so that the first row cannot pass for a size line
	}
}

// cellOf returns a value as the word of a cell: true and false are 1 and 0, and an empty one is nil.
func cellOf(text []byte) []byte {
	switch text = bytes.TrimSpace(text); {
	case bytes.EqualFold(text, []byte("true")):
		return []byte("1")
	case bytes.EqualFold(text, []byte("false")):
		return []byte("0")
	}
	return text
}

// isCell reports whether a value is a cell of a format. True and false are only if it has just two, since labels have them too.
func isCell(f *grid.Format, own map[string]string, text []byte) bool {
	const longestCell = 32
	if len(text) > longestCell {
		return false
	}
	if len(f.Symbols) == 2 {
		text = cellOf(text)
	}
	for word := range own {
		if bytes.EqualFold(text, []byte(word)) {
			return true
		}
	}
	return f.IsSymbol(string(text)) || string(text) == " "
}

// add appends a cell to the open row.
func (g *gridText) add(text []byte) *solver.Fault {
	g.cells++
	if len(text) == 1 && text[0] >= '0' && text[0] <= '9' {
		g.text = append(g.text, text[0], g.gap)
		return nil
	}
	cell := cellOf(text)
	if len(cell) == 0 && g.format.Empty != 0 {
		g.text = append(g.text, g.format.Empty, g.gap)
		return nil
	}
	// What parts cells or rows in a text would vanish, or make several cells of one.
	if len(cell) == 0 || bytes.ContainsAny(cell, " \t\r\n\"'[],;|/\\") && g.own[string(cell)] == "" {
		return solver.Faultf(solver.BadCell, "%s in cell %d; expected one symbol", lines.Quote(text), g.cells)
	}
	g.text = append(append(g.text, cell...), g.gap)
	return nil
}

func (g *gridText) endRow() {
	g.text[len(g.text)-1] = '\n'
	g.rows++
}

// finish returns the text. A flat list of cells that makes a square is folded.
func (g *gridText) finish(isFlat bool) []byte {
	g.isFlat = isFlat
	if side := sideOf(g.cells); g.isFlat && g.format.Shape == grid.Square && side*side == g.cells && len(g.text) == 2*g.cells {
		for end := 2 * side; end < len(g.text); end += 2 * side {
			g.text[end-1] = '\n'
		}
	}
	return g.text
}

// ofList returns the text of a board that is a list: of cells, or of rows that are strings or lists of cells.
// It takes JSON and what Python and NumPy print, so quotes may be single, commas may be left out, and None is null.
func (g *gridText) ofList(list []byte) ([]byte, *solver.Fault) {
	g.reset()
	asRows := g.hasTextRows(list)
	depth, isNested := 0, false
	for at := 0; at < len(list); at++ {
		switch c := list[at]; {
		case c == ',' || c <= ' ':
		case c == '[':
			if depth++; depth > 2 || depth == 2 && !isNested && g.cells > 0 || depth == 1 && at > 0 {
				return nil, solver.Faultf(solver.BadRow, "the lists %s; expected cells, or one list of them for each row", lines.Quote(list))
			}
			isNested, g.cells = depth == 2, 0
		case c == ']':
			if depth--; depth == 0 && (isNested || asRows) {
				continue
			}
			if g.cells == 0 || depth < 0 || g.rows > g.format.MaxSide {
				return nil, solver.Faultf(solver.ShortBoard, "a list without cells, or too many lists; expected a board")
			}
			g.endRow()
		case depth == 0, depth == 1 && isNested:
			return nil, solver.Faultf(solver.BadRow, "%s beside lists; expected a list of cells for each row", lines.Quote(list[at:]))
		default:
			item, size := cutItem(list[at:])
			at += size - 1
			if asRows {
				g.text = append(append(g.text, item...), '\n')
			} else if fault := g.add(item); fault != nil {
				return nil, fault
			}
		}
	}
	if depth != 0 {
		return nil, solver.Faultf(tabular.BadRecord, "a list that is not closed; expected a whole board")
	}
	return g.finish(!isNested && !asRows), nil
}

// hasTextRows reports whether a list starts with a string of several cells.
func (g *gridText) hasTextRows(list []byte) bool {
	first := bytes.TrimSpace(list[1:])
	if len(first) == 0 || first[0] != '"' && first[0] != '\'' {
		return false
	}
	item, _ := cutItem(first)
	return utf8.RuneCount(item) > 1 && !isCell(g.format, g.own, item)
}

// cutItem returns the string or the word at the start of text, which is nil for a null, and the size of its text.
func cutItem(text []byte) (item []byte, size int) {
	if quote := text[0]; quote == '"' || quote == '\'' {
		item, _, _ = bytes.Cut(text[1:], []byte{quote})
		size = min(len(item)+2, len(text))
		if quote == '"' && bytes.IndexByte(item, '\\') >= 0 {
			for _, decoded := range (tabular.Value{Text: slices.Concat([]byte("["), text[:size], []byte("]"))}).Items() {
				item = decoded.Text
			}
		}
		return item, size
	}
	for size = 1; size < len(text) && text[size] > ' ' && text[size] != ',' && text[size] != ']'; {
		size++
	}
	if size == 4 && (string(text[:size]) == "null" || string(text[:size]) == "None") {
		return nil, size
	}
	return text[:size], size
}

// ofPlanes returns the text of a board that is a list of planes, of which two have a 1 for each stone of the first and the second player.
func (g *gridText) ofPlanes(list tabular.Value, planes []int) ([]byte, *solver.Fault) {
	var stones [2][]byte
	index := 0
	for _, plane := range list.Items() {
		if player := slices.Index(planes, index); player >= 0 && plane.Kind == tabular.Nested {
			stones[player] = plane.Text
		}
		if index++; index > slices.Max(planes) {
			break
		}
	}
	if stones[0] == nil || stones[1] == nil || g.format.Players == "" {
		return nil, solver.Faultf(tabular.BadRecord, "%s; expected the planes %d and %d of a game of two players", lines.Quote(list.Text), planes[0], planes[1])
	}
	for player, plane := range stones {
		text, fault := g.ofList(plane)
		if fault != nil {
			return nil, fault
		}
		text = bytes.ReplaceAll(text, []byte(".0"), nil)
		if player == 0 {
			g.plane = text
			continue
		}
		for i := range text {
			const none, stone = '0', '1'
			switch {
			case len(text) != len(g.plane) || i%2 == 1 && (text[i] != g.plane[i] || text[i] != g.gap && text[i] != '\n'):
				return nil, solver.Faultf(solver.BadCell, "planes of two shapes, or of other numbers; expected a 0 or a 1 for each cell")
			case i%2 == 1:
			case g.plane[i] == none && text[i] == none:
				g.plane[i] = g.format.Empty
			case g.plane[i] == stone && text[i] == none:
				g.plane[i] = g.format.Players[0]
			case g.plane[i] == none && text[i] == stone:
				g.plane[i] = g.format.Players[1]
			default:
				return nil, solver.Faultf(solver.BadCell, "%c and %c in the two planes of cell %d; expected 0 in both, or 1 in one", g.plane[i], text[i], i/2+1)
			}
		}
	}
	return g.plane, nil
}
