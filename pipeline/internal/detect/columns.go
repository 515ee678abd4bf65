package detect

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// This file lists the places where a table may have its boards, and finds columns by their names.

// fewestCells is the size of the smallest board that is looked for in a column per cell. Four flags are no board.
const fewestCells = 9

// A place is a column, or a path into its values.
type place struct {
	column int // -1 if the table has none
	path   string
}

var nowhere = place{column: -1}

// declaredBoard returns the places that the user or the table names as the board's, or nil.
func (s *Settings) declaredBoard(t *sampledTable) []place {
	if text := t.text; text.Array != nil {
		isNamed := s.Columns.Board == text.arrayName() || text.Named && t.findBoard(s.Columns.Board) != nil
		if isNamed || s.Columns.Board == "" && text.arrayName() == schema.Board {
			return []place{{}}
		}
		return nil
	}
	if s.Columns.Board != "" {
		return t.findBoard(s.Columns.Board)
	}
	board := t.findBoard(schema.Board)
	if board == nil {
		if t.dialect == nil || t.dialect.Syntax < tabular.JSONLines {
			return nil
		}
		paths := slices.DeleteFunc(t.valuePlaces(false), func(p place) bool { return lastKey(p.path) != schema.Board })
		if len(paths) != 1 {
			return nil
		}
		return paths
	}
	// Two tables side by side have the name twice.
	if column := board[0].column; slices.Contains(t.names[column+1:], t.names[column]) {
		return nil
	}
	// The boards of a tournament have numbers.
	if t.width > 1 {
		values := t.around(board[0].column, []int{board[0].column}).Columns[board[0].column]
		isText := func(v tabular.Value) bool { return len(v.Text) >= shortestBoard || !isDigits(v.Text) }
		if !slices.ContainsFunc(values, isText) && slices.ContainsFunc(values, func(v tabular.Value) bool { return !isNull(v) }) {
			return nil
		}
	}
	return board
}

// lastKey returns the last part of a path, in lower case.
func lastKey(path string) string { return strings.ToLower(path[strings.LastIndexByte(path, '.')+1:]) }

// shortestBoard is the least length of a board's text in a column that is not named as the board's.
const shortestBoard = 4

func isDigits(text []byte) bool { return len(bytes.Trim(text, "0123456789")) == 0 }

// mayBeBoard reports whether a value is more than a number or a short word, which is some puzzle's board too.
func mayBeBoard(v tabular.Value) bool { return len(v.Text) >= shortestBoard && !isDigits(v.Text) }

// boardsOf lists the places in which a puzzle's boards are looked for in a table that names none.
func (s *Settings) boardsOf(t *sampledTable, p *solver.Puzzle) (boards [][]place) {
	format, _ := p.Format.(*grid.Format)
	rows := t.all()
	// Between blanks, each move of a game would be a column.
	if t.isMereText() || format == nil && t.names == nil && t.dialect.Comma == ' ' {
		return nil
	}
	if t.likely == nil {
		t.likely = slices.DeleteFunc(t.valuePlaces(false), func(at place) bool {
			return !slices.ContainsFunc(rows.Columns[at.column], func(v tabular.Value) bool { return mayBeBoard(v.At(at.path)) })
		})
	}
	for _, at := range t.likely {
		boards = append(boards, []place{at})
	}
	if format == nil || !isAlwaysSquare(format) {
		return boards
	}
	groups, isSeries := t.cellGroups(func(text []byte) bool { return isCell(format, s.Cells, text) })
	for _, cells := range groups {
		switch {
		case !isSquare(len(cells)), t.names == nil && len(cells) == t.width && rows.isParted: // those are grids
		case isSeries:
			boards = append(boards, t.inNaturalOrder(cells))
		default:
			boards = append(boards, placesOf(cells))
		}
	}
	return boards
}

// isMereText reports whether a table is one only as any text is, whose lines are the rows of one column, or have a delimiter now and then.
func (t *sampledTable) isMereText() bool {
	if t.isDeclared || t.dialect.Syntax != tabular.CSV {
		return false
	}
	rows := t.all()
	return t.width == 1 && !rows.isQuoted || 2*rows.regular < rows.Rows
}

// isAlwaysSquare reports whether a format's boards are square, so that their cells alone tell their shape.
func isAlwaysSquare(f *grid.Format) bool {
	return f.Shape == grid.Square || f.Shape == grid.SizedSide || f.Fold > 0
}

// tableProposals yields the places that a refusal may name, with or without a puzzle's hints: any column,
// and any square of columns that hold single characters or small numbers.
func (s *Settings) tableProposals(t *sampledTable) (boards [][]place) {
	const mostProposals = 16
	if board := s.declaredBoard(t); board != nil || s.Columns.Board != "" {
		boards = append(boards, board)
	}
	if s.Columns.Board != "" || t.isMereText() {
		return slices.DeleteFunc(boards, func(board []place) bool { return board == nil })
	}
	isShort := func(text []byte) bool { return utf8.RuneCount(text) == 1 || len(bytes.Trim(text, "+-.0e")) <= 1 }
	groups, _ := t.cellGroups(isShort)
	for _, cells := range groups {
		const mostLabels = 3
		size := sideOf(len(cells)) * sideOf(len(cells))
		for first := 0; first+size <= len(cells) && len(cells)-size <= mostLabels && len(boards) < mostProposals; first++ {
			boards = append(boards, placesOf(cells[first:first+size]))
		}
	}
	// Any log has a column of numbers, so a text without a header that was merely found in a folder is not searched for one.
	if !t.isDeclared && !t.text.Named {
		return boards
	}
	isLong := func(v tabular.Value) bool { return mayBeBoard(v) || len(v.Text) >= fewestCells }
	for _, at := range t.valuePlaces(true) {
		if len(boards) < mostProposals && slices.ContainsFunc(t.all().Columns[at.column], func(v tabular.Value) bool { return isLong(v.At(at.path)) }) {
			boards = append(boards, []place{at})
		}
	}
	return boards
}

// findFields finds the fields of a record beside its board: in the same object if it has them, or else among the columns, or in the path.
func (t *Table) findFields(in *sampledTable, fields [][]string) {
	name := in.describe(t.board)
	beside := name[:strings.LastIndexByte(name, '.')+1]
	places := make([]place, len(fields))
	constants := make([][]byte, len(fields))
	for i, names := range fields {
		places[i] = nowhere
		for _, name := range slices.Backward(names) {
			if column := in.index.Find(name); column >= 0 {
				places[i] = place{column: column}
			}
			if column, path := in.index.FindPath(beside + name); beside != "" && column >= 0 && in.hasValues(place{column, path}) {
				places[i] = place{column, path}
			}
			if value, ok := in.text.Partitions[name]; ok {
				constants[i] = []byte(value)
			}
		}
		if places[i] != nowhere || constants[i] != nil {
			t.fields, t.constants = places, constants
		}
	}
}

// hasValues reports whether a path leads anywhere in the first rows. A column always does.
func (t *sampledTable) hasValues(p place) bool {
	isFound := func(v tabular.Value) bool {
		v = v.At(p.path)
		return v.Kind != tabular.Null && v.Kind != tabular.Nested
	}
	return p.path == "" || slices.ContainsFunc(t.all().Columns[p.column], isFound)
}

// nameOf returns the name by which --column finds a place.
func (t *sampledTable) nameOf(p place) string {
	if t.names == nil || t.names[p.column] == "" || t.index.Find(t.names[p.column]) != p.column {
		return strconv.Itoa(p.column + 1)
	}
	return strings.TrimSuffix(t.names[p.column]+"."+p.path, ".")
}

// describe returns what --column calls the places of a board.
func (t *sampledTable) describe(board []place) string {
	if len(board) == 1 {
		return t.nameOf(board[0])
	}
	return t.nameOf(board[0]) + ".." + t.nameOf(board[len(board)-1])
}

// find returns the place with a name, a path or a number from 1. A struct's field is also found by its own name, if no column and no other field has that.
func (t *sampledTable) find(name string) place {
	seen := t.names[:len(t.names)-t.unseen]
	if column, path := t.index.FindPath(name); column >= 0 {
		return place{column, path}
	}
	if inner, ok := strings.CutPrefix(name, t.member()+"."); ok && t.member() != "" {
		return t.find(inner)
	}
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= t.width {
		return place{column: n - 1}
	}
	isField := func(full string) bool { return strings.HasSuffix(full, "."+name) }
	if column := slices.IndexFunc(seen, isField); column >= 0 && !slices.ContainsFunc(seen[column+1:], isField) {
		return place{column: column}
	}
	return place{column: tabular.Find(t.names, name)}
}

// findBoard is find for --column, which may also be "FIRST..LAST". It returns nil if the table lacks a column.
func (t *sampledTable) findBoard(name string) []place {
	from, to, isRange := strings.Cut(name, "..")
	if p := t.find(name); p.column >= 0 && p.column < t.width-t.unseen && (!isRange || p.path == "") {
		return []place{p}
	}
	first, last := tabular.Find(t.names, from), tabular.Find(t.names, to)
	if first >= 0 && last >= 0 && stemOf(from) == stemOf(to) {
		// The names between the two may stand anywhere, as when they were sorted as text.
		var cells []int
		for i, name := range t.names {
			if stemOf(name) == stemOf(from) && compareNames(t.names[first], name) <= 0 && compareNames(name, t.names[last]) <= 0 {
				cells = append(cells, i)
			}
		}
		if isSquare(len(cells)) {
			return t.inNaturalOrder(cells)
		}
	}
	if first < 0 || last < 0 {
		first, last = numberOrPlace(t, from), numberOrPlace(t, to)
	}
	if first < 0 || last <= first {
		return nil
	}
	return placesOf(span(first, last+1))
}

// numberOrPlace returns the column of a number from 1, even if a column has that number as its name.
func numberOrPlace(t *sampledTable, name string) int {
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= t.width {
		return n - 1
	}
	return tabular.Find(t.names, name)
}

func span(from, to int) []int {
	columns := make([]int, to-from)
	for i := range columns {
		columns[i] = from + i
	}
	return columns
}

func placesOf(columns []int) []place {
	places := make([]place, len(columns))
	for i, column := range columns {
		places[i].column = column
	}
	return places
}

func sideOf(cells int) int { return int(math.Sqrt(float64(cells))) }

func isSquare(cells int) bool { return cells >= fewestCells && sideOf(cells)*sideOf(cells) == cells }

var (
	digits     = regexp.MustCompile(`\d+`)
	coordinate = regexp.MustCompile(`^[a-zA-Z]\d+$`)
)

// stemOf returns what the names of a series share: "c#" for c0 and c48, and "r#c#" for r0c0. A name without digits is its own stem.
// All names of one letter and a number, such as a1 and s19, have one stem.
func stemOf(name string) string {
	if coordinate.MatchString(name) {
		return "a#"
	}
	return strings.ToLower(digits.ReplaceAllLiteralString(name, "#"))
}

// compareNames orders names as a person does, with c2 before c10.
func compareNames(a, b string) int { return cmp.Compare(sortKey(a), sortKey(b)) }

func sortKey(name string) string {
	const longestNumber = 9
	pad := func(number string) string { return strings.Repeat("0", max(longestNumber-len(number), 0)) + number }
	return strings.ToLower(digits.ReplaceAllStringFunc(name, pad))
}

// inNaturalOrder sorts the columns of a square board by their names. Those that already run along
// the board's rows, as a1, b1, c1, a2 do, stay as they are, since sorting would turn the board over.
func (t *sampledTable) inNaturalOrder(columns []int) []place {
	side := sideOf(len(columns))
	keys := make(map[int]string, len(columns))
	runsAlongRows := true
	split := func(i int) (prefix, number string) {
		name := t.names[columns[i]]
		prefix = strings.TrimRight(name, "0123456789")
		return prefix, name[len(prefix):]
	}
	for i, column := range columns {
		keys[column] = sortKey(t.names[column])
		prefix, number := split(i)
		prefixAbove, _ := split(i % side)
		_, numberBefore := split(i - i%side)
		runsAlongRows = runsAlongRows && prefix == prefixAbove && number == numberBefore
	}
	if !runsAlongRows {
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	}
	return placesOf(columns)
}

// moves is the usual name of a game's column.
const moves = "moves"

// gameNames are the names that show a column of move lists to be games.
var gameNames = []string{moves, "move_list", "game", "history"}

func (t *sampledTable) namesGames(p place) bool {
	return slices.Contains(gameNames, lastKey(t.nameOf(p)))
}

// otherNames are words that tables use for columns that are no cells.
var otherNames = []string{
	"", "id", "index", "no", "#", "class", "label", "target", "y", "winner", "result", "valid", "turn", "player", "move", "size",
}

// cellGroups returns the groups of columns that look like the cells of a board, however many they are:
// each series of names or, in a table without one, each run of such columns.
func (t *sampledTable) cellGroups(isCell func(text []byte) bool) (groups [][]int, isSeries bool) {
	if t.width < fewestCells {
		return nil, false
	}
	var run []int
	series := map[string][]int{}
	var stems []string
	for column := range t.width + 1 {
		if column == t.width || !t.holdsCells(column, isCell) {
			if run = t.withoutMargins(run); len(run) >= fewestCells {
				groups = append(groups, run)
			}
			run = nil
			continue
		}
		run = append(run, column)
		if t.names != nil && t.names[column] != "" {
			stem := t.stem(column)
			if series[stem] = append(series[stem], column); len(series[stem]) == fewestCells {
				stems = append(stems, stem)
			}
		}
	}
	if stems == nil {
		return groups, false
	}
	groups = nil
	for _, stem := range stems {
		groups = append(groups, series[stem])
	}
	return groups, true
}

// stem is stemOf a column's name, which is worked out once.
func (t *sampledTable) stem(column int) string {
	if t.stems == nil {
		t.stems = make([]string, t.width)
	}
	if t.stems[column] == "" {
		t.stems[column] = stemOf(t.names[column])
	}
	return t.stems[column]
}

// holdsCells reports whether at least half of a column's values are empty or cells.
func (t *sampledTable) holdsCells(column int, isCell func([]byte) bool) bool {
	values := t.all().Columns[column]
	others := 0
	for _, v := range values {
		if len(v.Text) > 0 && !isCell(v.Text) {
			if others++; 2*others > len(values) {
				return false
			}
		}
	}
	return column < t.width-t.unseen
}

// withoutMargins drops the columns at both ends of a run that have one of the otherNames or, in a table without a header,
// the empty ones that a spreadsheet leaves. Within a run such a name is a cell's, as "id" is among SGF's points.
func (t *sampledTable) withoutMargins(run []int) []int {
	if t.names == nil && isSquare(len(run)) {
		return run
	}
	isMargin := func(column int) bool {
		if t.names == nil {
			return !slices.ContainsFunc(t.all().Columns[column], func(v tabular.Value) bool { return len(v.Text) > 0 })
		}
		lacksName := column == 0 && t.dialect != nil && len(t.dialect.Header) == t.width-1
		return !lacksName && slices.Contains(otherNames, strings.ToLower(t.names[column]))
	}
	for len(run) > 0 && isMargin(run[0]) {
		run = run[1:]
	}
	for len(run) > 0 && isMargin(run[len(run)-1]) {
		run = run[:len(run)-1]
	}
	return run
}

// valuePlaces returns each column, and the paths into the objects of its first value. With inLists, also those through lists of objects.
func (t *sampledTable) valuePlaces(inLists bool) (places []place) {
	for column, values := range t.all().Columns {
		if i := slices.IndexFunc(values, func(v tabular.Value) bool { return len(v.Text) > 0 }); i >= 0 {
			for _, path := range pathsOf(values[i], inLists, 0) {
				places = append(places, place{column, path})
			}
		}
	}
	return places
}

// pathsOf returns the paths to what a value holds, and the empty one unless it is an object. Each costs a pass over the value,
// so an object with too many gives none. It is data, such as a vocabulary, and no record.
func pathsOf(v tabular.Value, inLists bool, depth int) (paths []string) {
	const deepest, mostPaths = 4, 100
	if v.Kind != tabular.Nested {
		return []string{""}
	}
	if v.Text[0] == '[' {
		for _, first := range v.Items() {
			if inLists && first.Kind == tabular.Nested && first.Text[0] == '{' {
				paths = pathsOf(first, inLists, depth)
			}
			break
		}
		return append([]string{""}, paths...)
	}
	for key, member := range v.Items() {
		if depth == deepest || len(paths) > mostPaths {
			return nil
		}
		for _, path := range pathsOf(member, inLists, depth+1) {
			paths = append(paths, strings.TrimSuffix(string(key)+"."+path, "."))
		}
	}
	return paths
}
