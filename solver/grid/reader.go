package grid

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

// A reader implements [solver.Reader] for one dialect.
type reader struct {
	*dialect

	// These hold for one call.
	text    []byte
	offset  int64
	final   bool
	starved bool   // the result is void: it needed text that is not here yet
	rows    []line // of the board that is being read
	symbols []byte // of those rows

	// skip is what is left of a reject that Continues.
	skip skip
	// isAlone tells that the last item was a boundary, and Continues with a number that is a block of its own.
	isAlone bool
}

// A skip is the rest of a line, or of a block, or of both.
type skip struct{ line, block bool }

func (r *reader) begin(text []byte, offset int64, final bool) {
	r.text, r.offset, r.final = text, offset, final
	r.starved = false
	r.rows, r.symbols = r.rows[:0], r.symbols[:0]
}

// Next implements [solver.Reader].
func (r *reader) Next(text []byte, offset int64, final bool) solver.Item {
	r.begin(text, offset, final)
	skipped, wasAlone := r.skip, r.isAlone
	item := r.item()
	if r.starved {
		r.skip, r.isAlone = skipped, wasAlone
		return solver.Item{}
	}
	if item.Lines == 0 {
		item.Lines = lines.Count(text[:item.Size])
	}
	item.Continues = r.skip != skip{} || r.isAlone
	return item
}

func (r *reader) item() solver.Item {
	if r.skip != (skip{}) {
		return solver.Item{Kind: solver.Filler, Size: r.skipFrom(0)}
	}
	if item, ok := r.evenBoard(); ok {
		return item
	}
	first := r.scan(0, anySpelling)
	wasAlone := r.isAlone
	r.isAlone = r.shape.hasSizeLine() && first.isBoundary() && r.isLoneNumberAfter(&first)
	switch {
	case first.kind == endOfText:
		return solver.Item{}
	case wasAlone:
		return r.broken(first.next, solver.Faultf(solver.ShortBoard, "the line %s alone; expected a size line and rows", quote(&first)), solver.Weak)
	case first.kind == blank, first.kind == spacer:
		return solver.Item{Kind: solver.Filler, Size: first.next, Lines: first.ends, Open: first.kind == spacer}
	case first.kind == title:
		return solver.Item{Kind: solver.Title, Size: first.next, Lines: first.ends}
	case first.kind == tooLong:
		r.skip.line = true
		fault := solver.Faultf(solver.TooLarge, "a line of more than %d bytes; expected at most %d cells", r.longestLine(), r.MaxSide)
		return r.broken(first.next, fault, solver.Weak)
	case first.count == 1 && r.isCount(&first):
		return solver.Item{Kind: solver.Count, Size: first.next, Boards: first.numbers[0]}
	case first.kind == cells && r.shape != Line && isNested(first.text):
		item := (&reader{dialect: r.dialect}).Parse(first.text)
		item.Size = first.next
		return item
	case r.shape == Line:
		return r.lineBoard(&first)
	case r.shape == Square:
		return r.squareBoard(&first)
	}
	return r.sizedBoard(&first)
}

// after returns the next line that is no spacer.
func (r *reader) after(l *line, allowed spellings) line {
	next := r.scan(l.next, allowed)
	for next.kind == spacer && next.next-l.next < r.longestLine() {
		next = r.scan(next.next, allowed)
	}
	return next
}

// peek is after, but keeps no symbols.
func (r *reader) peek(l *line) line {
	kept := len(r.symbols)
	next := r.after(l, anySpelling)
	r.symbols = r.symbols[:kept]
	return next
}

// size returns what a line says as a size line. ok is false if it is none.
func (r *reader) size(l *line) (height, width int64, ok bool) {
	switch {
	case r.shape == SizedSide && l.count == 1:
		return l.numbers[0], l.numbers[0], true
	case r.shape == SizedBoth && l.count == 2:
		return l.numbers[0], l.numbers[1], true
	}
	return 0, 0, false
}

// maybeSize reports whether a line could be a size line. One that is also a row must be within the limits.
func (r *reader) maybeSize(l *line) bool {
	height, width, ok := r.size(l)
	return ok && height > 0 && (l.kind == number || max(height, width) <= int64(r.maxSide))
}

// endsBlock reports whether a line is a sure boundary, or can only be a size line or a count.
func (r *reader) endsBlock(l *line) bool {
	return l.isBoundary() || l.kind == number && (r.maybeSize(l) || !r.shape.hasSizeLine() && l.count == 1)
}

// isLoneNumberAfter reports whether a boundary is followed by one number and then another boundary. That is what is
// left of a board, and so takes a record's number, whereas a number just below a board's rows is a typed answer.
func (r *reader) isLoneNumberAfter(boundary *line) bool {
	l := r.peek(boundary)
	if l.count != 1 || r.offset+int64(l.start) == r.firstRecord {
		return false
	}
	next := r.peek(&l)
	return l.start == boundary.next && next.isBoundary() && !r.isFirstRowAfterBlank(&next, l.numbers[0])
}

// isCount reports whether a line with one number says how many boards follow.
func (r *reader) isCount(l *line) bool {
	isFirst := r.offset == r.firstRecord
	if !r.shape.hasSizeLine() {
		if l.kind == number || !isFirst || r.shape == Line {
			return l.kind == number
		}
		next := r.peek(l)
		return next.isSound() && next.width > l.width+1 // by one cell, it is rather a damaged row
	}
	next := r.peek(l)
	if isFirst && next.kind == blank && l.numbers[0] > 0 {
		for next.kind == blank && next.next < r.longestLine() {
			next = r.peek(&next)
		}
		return r.maybeSize(&next)
	}
	isItsRow := r.shape == SizedSide && next.kind == cells && int64(next.width) == l.numbers[0]
	if !isItsRow || !isFirst || next.width > 1 {
		return !isItsRow && r.maybeSize(&next) && (isFirst || r.isSureNumber(l))
	}
	// Ones are counts, sizes and rows. Only the count of a single board leaves three lines.
	third := r.peek(&next)
	fourth := r.peek(&third)
	return r.maybeSize(&next) && third.kind == cells && third.width == 1 && fourth.isBoundary()
}

// lineBoard reads a board of one line. Any line that is no filler takes a record's number.
func (r *reader) lineBoard(l *line) solver.Item {
	r.rows = append(r.rows, *l)
	item := r.board(l.width)
	switch hasWord := item.Kind != solver.Whole && r.hasWord(l.text); {
	case hasWord && l.spaced && r.holdsBoard(l.text):
		item.Fault = solver.Faultf(solver.BadRow, "the line %s, which has other words beside a board; expected a board alone", quote(l))
		if !r.hasAnyLength() {
			item.Evidence = solver.Strong
		}
	case l.isRowLike():
	case l.kind == number, hasWord && !r.holdsBoard(l.text) && !isRepetitive(l.text):
		return stray(l)
	}
	return item
}

// squareBoard reads as many rows as most of the first three have cells. A row of another width
// damages only its board, since the lines still add up.
func (r *reader) squareBoard(first *line) solver.Item {
	if !first.isRowLike() || first.width < r.minSide {
		item := stray(first)
		item.Open = true // it may be a row of a board that is cut at the wrong lines
		if second := r.peek(first); first.kind == cells && first.isSound() && second.kind == endOfText {
			item.Kind, item.Fault = solver.Damaged, r.sideFault(int64(first.width), int64(first.width))
			item.Evidence = solver.Weak
		}
		return item
	}
	r.rows = append(r.rows, *first)
	const voters = 3
	side := first.width
	for len(r.rows) < min(max(side, voters), r.maxSide) {
		last := &r.rows[len(r.rows)-1]
		if len(r.rows) == side && side < voters && r.rows[0].width == last.width {
			break
		}
		next := r.after(last, last.spellings)
		if r.endsBlock(&next) || next.kind == tooLong {
			break
		}
		r.rows = append(r.rows, next)
		if len(r.rows) == voters && r.rows[1].width == next.width && r.fits(next.width) {
			side = next.width
		}
	}
	end := r.rows[len(r.rows)-1].next
	if fault := r.sideFault(int64(side), int64(side)); fault != nil {
		return r.broken(end, fault, r.evidenceOfRows(side))
	}
	if len(r.rows) != side {
		return r.broken(end, rowCountFault(len(r.rows), side), r.evidenceOfRows(side))
	}
	item := r.board(side)
	item.Open = true
	return item
}

// sizedBoard reads a size line and its rows. A row of another width may be the next size line,
// so the lines add up only if every row has the declared width.
func (r *reader) sizedBoard(first *line) solver.Item {
	height, width, ok := r.size(first)
	next := r.peek(first)
	if r.endsBlock(&next) && !r.isFirstRowAfterBlank(&next, width) && r.isStrayAlone(first) {
		return stray(first)
	}
	if !ok {
		want := "a line with the size"
		if r.shape == SizedBoth {
			want = "a line with the numbers of rows and columns"
		}
		return r.broken(first.next, solver.Faultf(solver.BadSize, "the line %s; expected %s", quote(first), want), solver.Weak)
	}
	if fault := r.sideFault(height, width); fault != nil {
		evidence := solver.Weak
		if next.isSound() && int64(next.width) == width {
			evidence = solver.Strong
		} else if next.isSound() {
			evidence = solver.Slight
		}
		return r.broken(first.next, fault, evidence)
	}

	last := *first
	if r.isFirstRowAfterBlank(&next, width) {
		last = next
	}
	r.symbols = r.symbols[:0]
	allowed := anySpelling
	rowMayBeSize := false
	for int64(len(r.rows)) < height {
		l := r.after(&last, allowed)
		if r.endsBlock(&l) || l.kind == tooLong {
			return r.broken(last.next, rowCountFault(len(r.rows), int(height)), r.evidenceOfRows(int(width)))
		}
		r.rows = append(r.rows, l)
		if int64(l.width) != width {
			return r.broken(l.next, r.rowFault(&l, len(r.rows), int(width)), r.evidenceOfRows(int(width)))
		}
		last, allowed = l, l.spellings
		rowMayBeSize = rowMayBeSize || r.maybeSize(&l)
	}

	next = r.peek(&last)
	isOneMore := next.kind == cells && next.isSound() && int64(next.width) == width
	if isOneMore && !r.maybeSize(&next) {
		fault := solver.Faultf(solver.LongBoard, "a board of more than %s; expected a size line after them", human.Count(height, "row"))
		return r.broken(next.next, fault, r.evidenceOfRows(int(width)))
	}
	item := r.board(int(width))
	// A line that is no size follows. This board stands if its own lines cannot be cut in another way.
	item.Open = !r.endsBlock(&next) && (isOneMore || rowMayBeSize || height == 1)
	return item
}

// isFirstRowAfterBlank reports whether a blank line only parts a size line from a first row of that width.
func (r *reader) isFirstRowAfterBlank(l *line, width int64) bool {
	if l.kind != blank {
		return false
	}
	next := r.peek(l)
	return next.kind == cells && next.isSound() && int64(next.width) == width && !r.maybeSize(&next)
}

// isSureNumber reports whether a line of one number can stand between sized boards without a doubt of where they end.
// It cannot if it may be a row, and rows may be size lines.
func (r *reader) isSureNumber(l *line) bool {
	return l.kind == number || r.shape == SizedBoth && !r.spaced
}

// isStrayAlone reports whether a line between two boundaries is something else than what is left
// of a sized board, such as a typed answer.
func (r *reader) isStrayAlone(l *line) bool {
	if l.count == 1 {
		return r.isSureNumber(l)
	}
	return l.count == 0 && !l.isRowLike()
}

// board returns the item of the rows that have been read, which should each have that width.
func (r *reader) board(width int) solver.Item {
	last := &r.rows[len(r.rows)-1]
	item := solver.Item{Kind: solver.Damaged, Size: last.next}
	if item.Fault = r.boardFault(width); item.Fault != nil {
		item.Evidence = r.evidenceOfRows(width)
		return item
	}
	item.Kind = solver.Whole
	item.Board = r.boardOf(r.symbols[r.rows[0].firstSymbol:][:len(r.rows)*width], width)
	item.Assumed = r.spellingOf(last.spellings).assumed
	item.Evidence = r.evidenceOf(item.Board.Cells, last.spellings, r.shape.hasSizeLine())
	return item
}

func (r *reader) boardOf(symbols []byte, width int) solver.Board {
	if r.Shape == Line {
		width = len(symbols)
	}
	return solver.Board{Rows: len(symbols) / width, Cols: width, Cells: symbols}
}

// evidenceOf says how far a whole board, with or without a size line, shows that its text is this puzzle's.
func (r *reader) evidenceOf(symbols []byte, written spellings, isSized bool) solver.Evidence {
	const fewCells = 9
	kinds := 0
	for _, symbol := range []byte(r.Symbols) {
		if bytes.IndexByte(symbols, symbol) >= 0 {
			kinds++
		}
	}
	switch {
	case isSized != r.Shape.hasSizeLine(), !isSized && kinds == 1, r.gridLike:
		return solver.Weak
	case r.Players != "" && isDigit(r.spellingOf(written).words[0][0]) && bytes.IndexByte(symbols, r.Players[1]) < 0:
		return solver.Weak // nothing but ones and zeros
	case len(symbols) < fewCells, r.Shape == Square && kinds == 2:
		return solver.Slight
	}
	return solver.Strong
}

// evidenceOfRows says whether the rows of a damaged board are for the most part rows of that width.
func (r *reader) evidenceOfRows(width int) solver.Evidence {
	const fewCells = 4
	likely := 0
	for i := range r.rows {
		if l := &r.rows[i]; l.isRowLike() && (l.width == width || r.shape == Line) {
			likely++
		}
	}
	if likely == 0 || 2*likely < len(r.rows) || r.Shape.hasSizeLine() != r.shape.hasSizeLine() {
		return solver.Weak
	}
	// Damage makes no board better evidence than it would be whole.
	whole := r.evidenceOf(r.symbols, r.rows[0].spellings, r.shape.hasSizeLine())
	if len(r.rows)*width < fewCells || whole == solver.Weak || whole == solver.Slight && r.shape == Square {
		return solver.Slight
	}
	return solver.Strong
}

// evenBoard reads a square board whose rows are written exactly as the first of the head, with a
// vector kernel. It gives what the rest of the reader would give.
func (r *reader) evenBoard() (solver.Item, bool) {
	side := r.even.Width
	if side == 0 {
		return solver.Item{}, false
	}
	room := slices.Grow(r.symbols, side*side+clean.TranslateSlack)
	r.symbols = room[:0]
	if !r.even.Translate(room[:cap(room)], r.text, side) {
		return solver.Item{}, false
	}
	size := side * r.even.Size
	for end := r.even.Size; end <= size; end += r.even.Size {
		if r.text[end-1] != '\n' || len(r.evenEnd) > 1 && string(r.text[end-len(r.evenEnd):end]) != r.evenEnd {
			return solver.Item{}, false
		}
	}
	item := solver.Item{Kind: solver.Whole, Size: size, Lines: side, Board: r.boardOf(room[:side*side], side), Open: true}
	item.Evidence = r.evidenceOf(item.Board.Cells, r.evenSpellings, false)
	return item, true
}

// broken returns the item of a block that does not add up. It reaches from the start of the text,
// past an index, to the next sure boundary.
func (r *reader) broken(at int, fault *solver.Fault, evidence solver.Evidence) solver.Item {
	r.skip.block = r.shape != Line
	return solver.Item{Kind: solver.Broken, Size: r.skipFrom(at), Fault: fault, Evidence: evidence}
}

// skipFrom passes over what r.skip says, from an index on, and returns where it stopped.
// That may be before the end, so that a huge reject need not be in memory at once.
func (r *reader) skipFrom(at int) int {
	const step = 256 << 10
	end := at + step
	for r.skip != (skip{}) && at < end {
		if r.skip.line {
			part := r.text[at:min(len(r.text), end+len("\r\r\r\r\n"))]
			length, next, whole := lines.Cut(part)
			switch {
			case length >= end-at:
				return end
			case !whole && !r.final:
				r.starved = true
				return at
			}
			at += next
			r.skip.line = false
			continue
		}
		l := r.peek(&line{next: at})
		if r.endsBlock(&l) {
			r.skip.block = false
			break
		}
		at, r.skip.line = l.next, l.kind == tooLong
	}
	return at
}

// Guess implements [solver.Reader].
func (r *reader) Guess(text []byte) int {
	if r.shape == Line {
		return 0
	}
	r.begin(text, r.firstRecord+1, false)
	l := r.peek(&line{})
	width := l.width
	for n := 0; l.kind != endOfText && (r.shape != Square || n <= 2*r.MaxSide); n++ {
		// Where a size line could be a row, the rows after it tell.
		next := r.peek(&l)
		_, declared, isSize := r.size(&l)
		if r.endsBlock(&l) || isSize && int64(next.width) == declared && next.width != l.width || r.shape == Square && l.width != width {
			return l.start
		}
		l = next
	}
	if r.shape == Square {
		return -1
	}
	return len(text)
}

// boardFault says what is first wrong with the rows that have been read, or returns nil.
func (r *reader) boardFault(width int) *solver.Fault {
	for i := range r.rows {
		l := &r.rows[i]
		if !l.isSound() || l.width != width || l.kind != cells {
			return r.rowFault(l, i+1, width)
		}
		if i > 0 && (r.leftLabels || r.rightLabels) {
			if step := stepOf(r.rows[i-1].label, l.label); step == 0 || step != stepOf(r.rows[0].label, r.rows[1].label) {
				return solver.Faultf(solver.BadRow, "row %d with a label out of order; expected the rows' labels to count up or down", i+1)
			}
		}
	}
	if r.shape == Line {
		return r.sideFault(1, int64(width))
	}
	return nil
}

// rowFault says what is wrong with a row that should have width cells. Rows count from 1.
func (r *reader) rowFault(l *line, row, width int) *solver.Fault {
	column := fmt.Sprintf("column %d", l.firstBadColumn)
	if r.shape != Line {
		column = fmt.Sprintf("row %d, %s", row, column)
	}
	want := r.spellingOf(l.spellings)
	switch {
	case l.bad == 0:
		return solver.Faultf(solver.BadRow, "row %d of %s; expected %d", row, human.Count(l.width, "cell"), width)
	case string(l.firstBad) == "...":
		return solver.Faultf(solver.BadCell, `"..." where numpy has left out a part of the array; expected all of it (print it with threshold=sys.maxsize)`)
	case l.firstBad == nil:
		return solver.Faultf(solver.BadCell, "nothing in %s; expected %s", column, want)
	}
	return solver.Faultf(solver.BadCell, "%s in %s; expected %s", lines.Quote(l.firstBad), column, want)
}

// sideFault returns the fault of a size outside the limits, or nil.
func (r *reader) sideFault(rows, cols int64) *solver.Fault {
	if r.shape == Line {
		rows = cols
	}
	tooLarge := max(rows, cols) > int64(r.maxSide)
	if !tooLarge && min(rows, cols) >= int64(r.minSide) {
		return nil
	}
	size := fmt.Sprintf("a size of %d×%d", rows, cols)
	if r.Shape == Line {
		size = "a line of " + human.Count(cols, "cell")
	}
	switch {
	case r.minSide == r.maxSide:
		return solver.Faultf(solver.BadRow, "%s; expected %d", size, r.minSide)
	case tooLarge:
		return solver.Faultf(solver.TooLarge, "%s; expected at most %d", size, r.maxSide)
	default:
		return solver.Faultf(solver.TooSmall, "%s; expected at least %d", size, r.minSide)
	}
}

func rowCountFault(rows, want int) *solver.Fault {
	code := solver.ShortBoard
	if rows > want {
		code = solver.LongBoard
	}
	return solver.Faultf(code, "a board of %s; expected %d", human.Count(rows, "row"), want)
}

func stray(l *line) solver.Item {
	return solver.Item{Kind: solver.Stray, Size: l.next, Fault: solver.Faultf(solver.StrayLine, "the line %s; expected a board", quote(l))}
}

func quote(l *line) string { return lines.Quote(bytes.TrimSpace(l.text)) }
