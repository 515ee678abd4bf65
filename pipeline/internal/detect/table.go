package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// This file lists and tries the readings of a table. A reading is a puzzle and the place of its boards:
//
//   - the place that --column names, or else the one column named "board", unless that holds plain numbers;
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

// tableTrials tries the readings of tables. isNamed tells that they are of a column that is named as the board's.
func (s *Settings) tableTrials(tables []*sampledTable) (trials []*trial, isNamed bool) {
	for _, t := range tables {
		if board := s.declaredBoard(t); board != nil {
			for _, p := range s.candidates() {
				trials = append(trials, s.tryTable(t, p, board, true))
			}
		}
	}
	if trials != nil || s.Columns.Board != "" {
		return trials, trials != nil
	}
	for _, t := range tables {
		for _, p := range s.candidates() {
			for _, board := range s.boardsOf(t, p) {
				// Most columns of a wide table hold no boards, and their trials would take much memory.
				if tried := s.tryTable(t, p, board, false); tried.boards > 0 || tried.rows.Rows == 0 {
					trials = append(trials, tried)
				}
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
	rows := t.rowsFor(table, isNamed)
	format, _ := p.Format.(*grid.Format)
	if format == nil {
		table.source.Head = table.head(rows)
	}
	trial := &trial{reading: &Reading{Puzzle: p, Table: table}, table: t, rows: rows, isExact: isNamed}
	reader := table.NewReader()
	reader.Use(&rows.Batch, nil)
	for row := range rows.Rows {
		item := reader.try(row, isNamed)
		trial.add(&item)
		trial.side = cmp.Or(item.Board.Rows, trial.side)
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
	// Moves without an outcome may be a hint or an opening. It takes the column's name to show that they are games.
	if format == nil && !isNamed && t.isDeclared && t.text.Array == nil && trial.evidence != solver.Strong && !t.namesGames(board[0]) {
		trial.evidence = solver.Weak
		if slices.ContainsFunc(t.likely, t.namesGames) {
			trial.boards = 0
		}
	}
	return trial
}

// try reads a row of a sample. Tables hold much that is some puzzle's board by chance, so fewer values count than in a text.
func (r *RowReader) try(row int, isNamed bool) solver.Item {
	none := solver.Item{Kind: solver.Damaged, Evidence: solver.Weak}
	text, fault := r.Text(row)
	if fault != nil || !isNamed && len(r.board) == 1 && !mayBeBoard(r.value(r.board[0], row)) {
		return none
	}
	item := r.Parse(text, row)
	format := r.cells.format
	if format == nil || item.Kind != solver.Whole {
		return item
	}
	// Any flat list of digits is a board of one row, and any four bits are a square.
	isTrivial := format.Shape == grid.SizedBoth || format.Shape != grid.Line && len(item.Board.Cells) < fewestCells
	if !isNamed && r.cells.isFlat && isTrivial {
		return none
	}
	// A square of bits may be a mask or a picture, and a few words in a list anything.
	if item.Evidence == solver.Slight && (format.Shape == grid.Square || r.cells.isFlat) {
		item.Evidence = solver.Weak
	}
	return item
}

// head returns the texts of a sample's boards as the lines of one text, from which a puzzle tells how they are written.
func (t *Table) head(rows *sample) (head []byte) {
	reader := t.NewReader()
	reader.Use(&rows.Batch, nil)
	for row := 0; row < rows.Rows && len(head) < HeadSize; row++ {
		if text, fault := reader.Text(row); fault == nil && len(text) < 4*HeadSize {
			if v := reader.value(t.board[0], row); v.Kind == tabular.Nested && reader.cells.format == nil {
				text = v.AppendJSON(nil) // on one line
			}
			head = append(append(head, text...), '\n')
		}
	}
	return head
}

// finishTable fills in what only the reading that is taken needs. But if that has
// no whole board, a refusal with flags that work says more than a reject for each row.
func (s *Settings) finishTable(text *Text, v Verdict) Verdict {
	taken := v.taken
	if taken.records > 0 && taken.boards == 0 && !v.Unsure {
		refusal := Verdict{Fault: s.noColumn(text, []*trial{taken}, true).Fault}
		if s.advise(text, &refusal); refusal.Try != nil {
			return refusal
		}
	}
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
	return v
}

func isNull(v tabular.Value) bool { return v.Kind == tabular.Null }

// decideTable chooses among the readings of a file that is a table.
func (s *Settings) decideTable(text *Text, trials []*trial, isNamed bool) Verdict {
	fitting := matching(trials, s.isFitting)
	if isNamed {
		fitting = s.namedReadings(trials)
	}
	var verdict Verdict
	if len(fitting) == 0 {
		verdict = s.noColumn(text, trials, isNamed)
	} else if rivals := matching(fitting, fitting[0].differs); len(rivals) > 0 {
		verdict.Fault = ambiguity(fitting[0], rivals[0])
	} else {
		verdict = s.take(fitting[0])
	}
	verdict.trials = trials
	// The first boards may come after many nulls.
	verdict.Unsure = isNamed && text.Head != nil && !text.Final && trials[0].rows.Rows == 0 && len(text.Head) < longestHead
	return verdict
}

// namedReadings returns the readings that are left of a column that is named as the board's. Its name shows that it is meant,
// so the judge's own text needs no other evidence, and with a stated puzzle it is read even if most rows are rejects.
func (s *Settings) namedReadings(trials []*trial) []*trial {
	fitting := matching(trials, func(t *trial) bool { return s.isFitting(t) || t.isExact && t.fits(t.boards) })
	// A path through a list, such as moves.at, gives one board, unless each item of the list holds a board of its own.
	wraps := func(t *trial) bool { return t.table.member() != "" }
	if items := matching(fitting, func(t *trial) bool { return wraps(t) && t.evidence != solver.Weak }); len(items) > 0 {
		fitting = items
	} else if whole := matching(fitting, func(t *trial) bool { return !wraps(t) }); len(whole) > 0 {
		fitting = whole
	}
	if exact := matching(fitting, func(t *trial) bool { return t.isExact }); len(exact) > 0 {
		return exact
	}
	if len(fitting) == 0 && s.Stated != nil {
		return trials[:1]
	}
	return fitting
}

// decideHeading settles a text whose first line names the board's column, but may be a title, as a lone "Board" may.
// It is a table if the column gives boards, unless the lines below give other boards as a text, and are not quoted.
func (s *Settings) decideHeading(text *Text, asTable, asText []*trial) (_ Verdict, isSettled bool) {
	verdict := s.decideTable(text, asTable, true)
	taken := verdict.taken
	if taken == nil || taken.boards == 0 {
		return verdict, text.Final && asTable[0].table.all().Rows == 0
	}
	rivals := matching(asText, func(t *trial) bool { return s.isFitting(t) && taken.differs(t) })
	if len(rivals) == 0 || taken.rows.isQuoted || s.Columns.Board != "" {
		return verdict, true
	}
	return s.choose(append(rivals, taken)), true
}

// preferText reads a table that is nothing but cells as the text that has the same boards, unless its columns are asked for.
func (s *Settings) preferText(v Verdict, asText []*trial) Verdict {
	taken := v.taken
	if taken == nil || taken.table == nil || taken.table.names != nil || len(taken.reading.Table.board) < taken.table.width || s.Columns.Keep != nil {
		return v
	}
	if same := matching(asText, func(t *trial) bool { return s.isFitting(t) && t.boards >= taken.boards }); len(same) > 0 {
		return s.take(same[0])
	}
	return v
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
	switch {
	case text.Array != nil && s.Columns.Board != "" && !isNamed:
		return Verdict{IsOther: true, Fault: solver.Faultf(NoColumn, "the array %q; expected the one that --column names", text.arrayName())}
	case text.Array != nil && slices.Contains(text.Array.Shape, 0):
		return Verdict{}
	case len(text.tables) == 0 && text.Array == nil:
		return Verdict{IsOther: true, Fault: solver.Faultf(solver.TooLarge, "JSON of which too much must be held to read a record; expected one record a line")}
	}
	v := Verdict{IsOther: !isNamed || !slices.ContainsFunc(trials, func(t *trial) bool { return t.damaged > 0 })}
	if text.Array != nil {
		found := text.Array.String()
		if planes := s.Columns.Planes; planes != nil {
			found += fmt.Sprintf(" with other things in the planes %d and %d", planes[0], planes[1])
		}
		if v.Fault = s.noBoards(found); isNamed {
			v.Fault.Code = NoColumn
		}
		return v
	}
	t := text.tables[0]
	if isNamed {
		t = trials[0].table
	}
	// The reason why most records cannot be read says more than that they have no board.
	broken := slices.DeleteFunc(slices.Clone(t.all().Records), func(r tabular.Record) bool { return r.Fault == nil })
	if len(broken) > 0 && 2*len(broken) >= t.all().Rows {
		return Verdict{Fault: (*solver.Fault)(broken[0].Fault), IsOther: !isNamed && broken[0].Fault.Code != tabular.TooLarge}
	}
	switch {
	case !isNamed:
		names := lines.Valid([]byte(strings.Join(t.names[:min(len(t.names)-t.unseen, longestList)], ", ")), longestList)
		v.Fault = solver.Faultf(NoColumn, "a table with the columns %q; expected one named %q (see --column)", names, cmp.Or(s.Columns.Board, schema.Board))
	case trials[0].rows.Rows > 0:
		found := fmt.Sprintf("the column %q with %s", t.describe(trials[0].reading.Table.board), looksOfColumn(trials))
		v.Fault = solver.Faultf(NoColumn, "%s", s.noBoards(found).Message)
	case t.all().Rows > 0:
		v.Fault = solver.Faultf(NoColumn, "the column %q without any value; expected boards", t.describe(trials[0].reading.Table.board))
	}
	return v
}

// looksOfColumn says what a column holds that no reading fits.
func looksOfColumn(trials []*trial) string {
	if slices.ContainsFunc(trials, func(t *trial) bool { return t.fits(t.boards) }) {
		return "values that do not show their puzzle"
	}
	return looksOf(trials)
}
