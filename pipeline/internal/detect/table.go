package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// This file lists and tries the readings of a table. A reading is a puzzle and the place of its boards:
//
//   - the place that --column names, or else the column named "board", unless that holds plain numbers;
//   - without either, each column, and each group of columns that has a cell in each and makes a square.

// NoColumn is the code of a table in which the board's column cannot be told.
const NoColumn = "no_column"

// A Table says where a table has its boards. It is either text in a Dialect, or Binary.
type Table struct {
	Dialect *tabular.Dialect
	Binary  *tabular.Table
	// Names has a name for each column: its own, or its number.
	Names []string
	// Column describes the board's place.
	Column string

	format solver.Format
	source solver.Source
	board  []place // one, or one for each cell
	planes []int
	keep   []place
	// fields holds those of a solver.RecordParser, and constants the values that the file's path gives them. Both are nil if it has none.
	fields    []place
	constants [][]byte
}

// Columns returns the indexes of the columns that hold the boards, their fields and what is kept, in the table's order.
func (t *Table) Columns() []int {
	var columns []int
	for _, p := range slices.Concat(t.board, t.fields, t.keep) {
		if p.column >= 0 {
			columns = append(columns, p.column)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Has reports whether the table has the i-th column to keep, as far as its first rows tell.
func (t *Table) Has(i int) bool {
	return t.keep[i].column >= 0 && t.keep[i].path == "" && (t.Dialect == nil || t.keep[i].column < t.Dialect.Width-t.Dialect.Unseen)
}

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
	if board == nil && t.dialect != nil && t.dialect.Syntax >= tabular.JSONLines {
		places := t.valuePlaces(false)
		if i := slices.IndexFunc(places, func(p place) bool { return p.path == schema.Board || strings.HasSuffix(p.path, "."+schema.Board) }); i >= 0 {
			return places[i : i+1]
		}
	}
	// The boards of a tournament have numbers.
	isText := func(v tabular.Value) bool { return len(v.Text) >= shortestBoard || !isDigits(v.Text) }
	if board != nil && t.width > 1 {
		if values := t.around(board[0].column, []int{board[0].column}).Columns[board[0].column]; values != nil && !slices.ContainsFunc(values, isText) {
			return nil
		}
	}
	return board
}

// shortestBoard is the least length of a board's text in a column that is not named as the board's.
const shortestBoard = 4

func isDigits(text []byte) bool { return len(bytes.Trim(text, "0123456789")) == 0 }

// mayBeBoard reports whether a value is more than a number or a short word, which is some puzzle's board too.
func mayBeBoard(v tabular.Value) bool { return len(v.Text) >= shortestBoard && !isDigits(v.Text) }

// boardsOf lists the places in which a puzzle's boards are looked for in a table that names none.
func (s *Settings) boardsOf(t *sampledTable, p *solver.Puzzle) (boards [][]place) {
	format, _ := p.Format.(*grid.Format)
	rows := t.all()
	if d := t.dialect; d != nil && d.Syntax == tabular.CSV && !t.isDeclared {
		// Each line of a text would be a table's row, and each word of a list of moves a column.
		if t.width == 1 && !rows.isQuoted || 2*rows.regular < rows.Rows || d.Comma == ' ' && d.Names == nil && format == nil {
			return nil
		}
	}
	for _, at := range t.valuePlaces(false) {
		if slices.ContainsFunc(rows.Columns[at.column], func(v tabular.Value) bool { return mayBeBoard(v.At(at.path)) }) {
			boards = append(boards, []place{at})
		}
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

// isAlwaysSquare reports whether a format's boards are square, so that their cells alone tell their shape.
func isAlwaysSquare(f *grid.Format) bool {
	return f.Shape == grid.Square || f.Shape == grid.SizedSide || f.Fold > 0
}

// tableTrials tries the readings of tables. isNamed tells that they are of a column that is named as the board's.
func (s *Settings) tableTrials(tables []*sampledTable) (trials []*trial, isNamed bool) {
	for _, t := range tables {
		board := s.declaredBoard(t)
		if board == nil {
			continue
		}
		for _, p := range s.candidates() {
			trials = append(trials, s.tryTable(t, p, board, true))
		}
	}
	if trials != nil || s.Columns.Board != "" {
		return trials, trials != nil
	}
	for _, t := range tables {
		for _, p := range s.candidates() {
			for _, board := range s.boardsOf(t, p) {
				trials = append(trials, s.tryTable(t, p, board, false))
			}
		}
	}
	return trials, false
}

// tryTable tries one reading on a table's first rows.
func (s *Settings) tryTable(t *sampledTable, p *solver.Puzzle, board []place, isNamed bool) *trial {
	table := &Table{Dialect: t.dialect, Binary: t.binary, format: p.Format, board: board, planes: s.Columns.Planes}
	table.source = solver.Source{Options: s.Options, Cells: s.Cells}
	if parser, ok := p.Format.NewReader(table.source).(solver.RecordParser); ok {
		table.findFields(t, parser.Fields())
	}
	rows := t.whole
	if isNamed && len(board) == 1 {
		rows = t.around(board[0].column, table.Columns())
	} else if rows = t.all(); slices.ContainsFunc(table.Columns(), func(column int) bool { return rows.Columns[column] == nil }) {
		rows = t.sample(table.Columns(), -1)
	}
	format, _ := p.Format.(*grid.Format)
	if format == nil {
		table.source.Head = table.head(rows)
	}
	trial := &trial{reading: &Reading{Puzzle: p, Table: table}, table: t, rows: rows, isExact: isNamed}
	reader := table.NewReader()
	reader.Use(&rows.Batch, nil)
	for row := range rows.Rows {
		text, fault := reader.Text(row)
		item := solver.Item{Kind: solver.Damaged, Fault: fault, Evidence: solver.Weak}
		if fault == nil {
			item = reader.Parse(text, row)
		}
		// Any list of digits is a board of one row, and any four bits are a square.
		if item.Kind == solver.Whole && !isNamed && reader.cells.isFlat &&
			(format.Shape == grid.SizedBoth || format.Shape != grid.Line && len(item.Board.Cells) < fewestCells) {
			item = solver.Item{Kind: solver.Damaged, Evidence: solver.Weak}
		}
		trial.add(&item)
		trial.side = cmp.Or(item.Board.Rows, trial.side)
		trial.firstFault = cmp.Or(trial.firstFault, item.Fault)
		if !isNamed && 2*(trial.records-trial.boards) > rows.Rows {
			trial.boards = 0 // it cannot fit any more
			break
		}
		if item.Kind == solver.Whole && trial.isExact {
			trial.isExact = bytes.Equal(bytes.TrimSpace(reader.value(board[0], row).Text), p.Format.Append(nil, item.Board))
		}
	}
	trial.isExact = trial.isExact && trial.boards > 0
	// Beside the boards, an .npz has labels of the same shape, such as a one in the place of the next move.
	if t.text.Array != nil && strings.Contains(t.text.Name, ".npz/") && !isNamed && format != nil && format.Empty != 0 && trial.evidence != solver.Strong {
		trial.boards, trial.damaged = 0, 0
	}
	return trial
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
			if column := tabular.Find(in.names, name); column >= 0 {
				places[i] = place{column: column}
			}
			if p := in.find(beside + name); beside != "" && p.column >= 0 && in.hasValues(p) {
				places[i] = p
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

// head returns the texts of a sample's boards as the lines of one text, from which a puzzle tells how they are written.
func (t *Table) head(rows *sample) (head []byte) {
	reader := t.NewReader()
	reader.Use(&rows.Batch, nil)
	for row := 0; row < rows.Rows && len(head) < HeadSize; row++ {
		if text, fault := reader.Text(row); fault == nil && len(text) < 4*HeadSize {
			head = append(append(head, text...), '\n')
		}
	}
	return head
}

// complete fills in what only the reading that is taken needs.
func (s *Settings) complete(taken *trial) {
	t, r := taken.table, taken.reading
	table := r.Table
	table.Column = t.describe(table.board)
	for _, name := range s.Columns.Keep {
		table.keep = append(table.keep, t.find(name))
	}
	table.Names = slices.Clone(t.names)
	for len(table.Names) < t.width {
		table.Names = append(table.Names, fmt.Sprint(len(table.Names)+1))
	}
	cells := "a board in one column"
	if len(table.board) > 1 {
		cells = "a column for each cell"
	}
	layout := t.String()
	r.Describe = func() (string, string) { return layout, cells }
	// The user's words for cells may give the judge's symbols another meaning, and options may refuse some boards.
	r.Clean = len(s.Cells) == 0 && len(s.Options) == 0 && table.fields == nil
	for _, record := range taken.rows.Records {
		r.Starts = append(r.Starts, Start{int64(record.Start), int64(record.Line)})
	}
	// Where empty fields are cells and there is nothing else, a line of delimiters may be a board.
	hasEmpty := func(values []tabular.Value) bool { return slices.ContainsFunc(values, isNull) }
	if t.dialect != nil && len(table.board) == t.width && t.width > 1 && slices.ContainsFunc(taken.rows.Columns, hasEmpty) {
		table.Dialect = new(*t.dialect)
		table.Dialect.KeepEmpty = true
	}
}

func isNull(v tabular.Value) bool { return v.Kind == tabular.Null }

// decideNamed chooses among the readings of a column that is named as the board's. Its name shows that it is meant, so the
// judge's own text needs no other evidence, and with a stated puzzle it is read even if most rows are rejects.
func (s *Settings) decideNamed(trials []*trial) Verdict {
	isShown := func(t *trial) bool { return s.Stated != nil || t.isExact || t.isEvidence() }
	fitting := matching(trials, func(t *trial) bool { return t.fits(t.boards) && isShown(t) })
	if exact := matching(fitting, func(t *trial) bool { return t.isExact }); len(exact) > 0 {
		fitting = exact
	}
	if len(fitting) == 0 && s.Stated != nil {
		fitting = trials[:1]
	}
	if len(fitting) == 0 {
		return Verdict{}
	}
	if rivals := matching(fitting, fitting[0].differs); len(rivals) > 0 {
		return Verdict{Fault: ambiguity(fitting[0], rivals[0])}
	}
	return s.take(fitting[0])
}

// Rowless returns the columns of a table that has a column for boards but no rows, and nil for any other file.
func (v *Verdict) Rowless() *Table {
	t := v.taken
	if t == nil && len(v.trials) > 0 {
		t = v.trials[0]
	}
	if v.Fault != nil || t == nil || t.table == nil || t.rows.Rows > 0 || t.table.all().Rows > 0 {
		return nil
	}
	return &Table{Binary: t.table.binary, Names: t.table.names}
}

// noColumn is the verdict on a table that no reading fits. It is a table of something else, unless it has damaged boards.
func (s *Settings) noColumn(text *Text, trials []*trial, isNamed bool) Verdict {
	const longestList = 200
	v := Verdict{IsOther: !isNamed || !slices.ContainsFunc(trials, func(t *trial) bool { return t.damaged > 0 })}
	switch {
	case text.Array != nil && s.Columns.Board != "" && !isNamed:
		v.Fault = solver.Faultf(NoColumn, "the array %q; expected the one that --column names", text.arrayName())
	case text.Array != nil && slices.Contains(text.Array.Shape, 0):
		return Verdict{}
	case text.Array != nil:
		v.Fault = s.noBoards(text.Array.String())
	case len(text.tables) == 0:
		v.Fault = solver.Faultf(solver.TooLarge, "JSON of which too much must be held to read a record; expected one record a line")
	case isNamed:
		first := trials[0]
		found := fmt.Sprintf("the column %q with %s", first.table.describe(first.reading.Table.board), looksOf(trials))
		if first.rows.Rows == 0 {
			if text.Final || first.table.binary != nil {
				return Verdict{IsOther: true, Fault: first.table.faultOfNulls(found)}
			}
		} else if fault := first.firstFault; fault != nil && len(first.rows.Records) > 0 && first.rows.Records[0].Fault != nil {
			return Verdict{Fault: fault}
		}
		v.Fault = solver.Faultf(NoColumn, "%s", s.noBoards(found).Message)
	default:
		t := text.tables[0]
		if records := t.all().Records; len(records) > 0 && records[0].Fault != nil && records[0].Fault.Code == tabular.TooLarge {
			return Verdict{Fault: (*solver.Fault)(records[0].Fault)}
		}
		names := lines.Valid([]byte(strings.Join(t.names[:min(len(t.names)-t.unseen, longestList)], ", ")), longestList)
		v.Fault = solver.Faultf(NoColumn, "a table with the columns %q; expected one named %q (see --column)", names, cmp.Or(s.Columns.Board, schema.Board))
	}
	return v
}

// faultOfNulls returns the fault of a table whose board's column has no value, which is nil if it has no rows.
func (t *sampledTable) faultOfNulls(found string) *solver.Fault {
	if t.all().Rows == 0 {
		return nil
	}
	found, _, _ = strings.Cut(found, " with ")
	return solver.Faultf(NoColumn, "%s without any value; expected boards", found)
}

// tableProposals yields the places that a refusal may name, with or without a puzzle's hints: any column,
// and any square of columns that hold single characters or small numbers.
func (s *Settings) tableProposals(t *sampledTable) (boards [][]place) {
	const mostProposals = 16
	if board := s.declaredBoard(t); board != nil || s.Columns.Board != "" {
		boards = append(boards, board)
	}
	if s.Columns.Board != "" {
		return slices.DeleteFunc(boards, func(board []place) bool { return board == nil })
	}
	isShort := func(text []byte) bool { return utf8.RuneCount(text) == 1 || len(bytes.Trim(text, "+-.0e")) <= 1 }
	groups, _ := t.cellGroups(isShort)
	for _, cells := range groups {
		const mostLabels = 3
		size := sideOf(len(cells)) * sideOf(len(cells))
		for first := 0; first+size <= len(cells) && len(cells)-size <= mostLabels; first++ {
			boards = append(boards, placesOf(cells[first:first+size]))
		}
	}
	isLong := func(v tabular.Value) bool { return mayBeBoard(v) || len(v.Text) >= fewestCells }
	for _, at := range t.valuePlaces(true) {
		if len(boards) < mostProposals && slices.ContainsFunc(t.all().Columns[at.column], func(v tabular.Value) bool { return isLong(v.At(at.path)) }) {
			boards = append(boards, []place{at})
		}
	}
	return boards
}
