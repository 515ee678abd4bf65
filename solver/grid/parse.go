package grid

import (
	"bytes"
	"math"
	"regexp"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// RoundTrips tells solver.Puzzle.Solve that Parse reads all that Append writes, so that it can check a board.
func (*reader) RoundTrips() {}

// betweenLists is what parts two rows of a nested list.
var betweenLists = regexp.MustCompile(`\][\s,]*\[`)

// isNested reports whether a line is a list of several rows.
func isNested(text []byte) bool { return bytes.IndexByte(text, ']') >= 0 && betweenLists.Match(text) }

// Parse implements [solver.Reader]. Since the text is one board, its size line is optional, and a square
// board may be one flat line. Its rows may also be lists or words, or end with "/" or a written "\n".
func (r *reader) Parse(text []byte) solver.Item {
	switch {
	case isNested(text):
		text = betweenLists.ReplaceAll(bytes.ReplaceAll(text, []byte{'\n'}, []byte{' '}), []byte("]\n["))
	case bytes.IndexByte(text, '\n') >= 0:
	case bytes.Contains(text, []byte(`\n`)):
		text = bytes.ReplaceAll(text, []byte(`\n`), []byte{'\n'})
	case bytes.IndexByte(text, '/') >= 0 && r.ascii['/'].spellings == 0:
		text = bytes.ReplaceAll(text, []byte{'/'}, []byte{'\n'})
	}
	item := r.parseRows(text)
	if item.Fault != nil && r.Shape != Line && len(r.rows) == 1 && r.rows[0].spaced && r.rows[0].width <= r.maxSide {
		if inWords := r.parseRows(bytes.Join(r.splitWords(text, r.maxSide), []byte{'\n'})); inWords.Fault == nil {
			return inWords
		}
	}
	return item
}

// parseRows reads a board with a row on each line.
func (r *reader) parseRows(text []byte) solver.Item {
	r.begin(text, 0, true)
	height, width, rest := r.cutSize(text)
	isSized := len(rest) < len(text)
	if fault := r.readRows(rest); fault != nil {
		return solver.Item{Kind: solver.Damaged, Fault: fault, Evidence: solver.Weak}
	}
	rowWidth := r.rows[0].width
	if isSized {
		rowWidth = int(min(width, math.MaxInt32))
	}
	damaged := func(fault *solver.Fault) solver.Item {
		item := solver.Item{Kind: solver.Damaged, Fault: fault, Evidence: r.evidenceOfRows(rowWidth)}
		if isSized != r.Shape.hasSizeLine() {
			item.Evidence = max(item.Evidence, solver.Slight)
		}
		return item
	}
	for i := range r.rows {
		if l := &r.rows[i]; !l.isSound() || l.width != rowWidth {
			return damaged(r.rowFault(l, i+1, rowWidth))
		}
	}

	board := solver.Board{Rows: len(r.rows), Cols: rowWidth, Cells: r.symbols}
	wantRows := int(min(height, math.MaxInt32))
	isFlat := false
	switch side := int(math.Sqrt(float64(board.Cols))); {
	case isSized:
	case r.Shape == SizedBoth:
		wantRows = board.Rows
	case r.Shape == Line:
		if board.Rows == r.Fold && board.Cols == r.Fold {
			board.Rows, board.Cols = 1, len(board.Cells)
		}
		wantRows = 1
	default:
		if isFlat = board.Rows == 1 && side*side == board.Cols; isFlat {
			board.Rows, board.Cols = side, side
		}
		wantRows = board.Cols
	}
	if board.Rows != wantRows {
		return damaged(rowCountFault(board.Rows, wantRows))
	}
	if fault := r.sideFault(int64(board.Rows), int64(board.Cols)); fault != nil {
		return damaged(fault)
	}
	written := r.rows[len(r.rows)-1].spellings
	item := solver.Item{Kind: solver.Whole, Board: board, Assumed: r.spellingOf(written).assumed}
	if item.Evidence = r.evidenceOf(board.Cells, written, isSized); isFlat && item.Evidence == solver.Slight {
		item.Evidence = solver.Weak // any list of bits would do
	}
	return item
}

// cutSize cuts off a size line. A first line that could also be a row is one, unless the rest has just that size.
func (r *reader) cutSize(text []byte) (height, width int64, rest []byte) {
	if !r.Shape.hasSizeLine() || bytes.HasPrefix(text, []byte("[")) { // a list has only rows
		return 0, 0, text
	}
	length, next, _ := lines.Cut(text)
	var first line
	first.numbers, first.count = r.numbersIn(text[:length])
	height, width, isSize := r.size(&first)
	rest = bytes.TrimRight(text[next:], "\r\n")
	if r.blank.spellings == 0 { // otherwise a blank is a cell
		rest = bytes.TrimRight(rest, " \t\r\n")
	}
	if !isSize || len(rest) == 0 {
		return 0, 0, text
	}
	_, first.row = r.readRow(r.symbols, text[:length], anySpelling)
	length, _, _ = lines.Cut(rest)
	_, second := r.readRow(r.symbols, rest[:length], anySpelling)
	isLikeRows := first.isSound() && first.width == second.width && first.spaced == second.spaced
	if isLikeRows && (int64(lines.Count(rest)+1) != height || int64(second.width) != width) {
		return 0, 0, text
	}
	return height, width, rest
}

// readRows reads each line that has any cell as a row. It returns a fault if there are none, or too many.
func (r *reader) readRows(text []byte) *solver.Fault {
	for allowed := anySpelling; len(text) > 0; {
		length, next, _ := lines.Cut(text)
		l := line{kind: cells}
		r.symbols, l.row = r.readRow(r.symbols, withoutBrackets(text[:length]), allowed)
		if isDrawnLine := l.bad > 0 && isRule(text[:length]); isDrawnLine {
			r.symbols = r.symbols[:len(r.symbols)-l.width]
		} else if l.width > 0 {
			r.rows, allowed = append(r.rows, l), l.spellings
		}
		if len(r.rows) > r.MaxSide || r.Shape == Line && len(r.rows) > max(r.Fold, 2) {
			return solver.Faultf(solver.TooLarge, "a board of more than %d rows; expected fewer", len(r.rows)-1)
		}
		text = text[next:]
	}
	if len(r.rows) == 0 {
		return solver.Faultf(solver.ShortBoard, "no cells; expected a board")
	}
	return nil
}
