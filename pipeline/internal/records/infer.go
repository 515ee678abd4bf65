package records

import (
	"math"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// sideColumns is how many columns of one character, such as a label, may stand on either side of the cells.
const sideColumns = 3

// A span is where a board may be: a column, or with cells a column for each.
type span struct{ first, cells int }

// parsed returns the number of sample rows that l reads as boards.
func (s *Sample) parsed(l *Layout) (n int) {
	reader := l.NewReader()
	for _, row := range s.rows {
		if _, fault := reader.boardOf(row.fields); fault == nil {
			n++
		}
	}
	return n
}

// byContent finds the boards of a table that does not name their column.
func (s *Sample) byContent(l *Layout) (bool, *solver.Fault) {
	var best []span
	most := 0
	for _, candidate := range append(s.cellSpans(l), s.columnSpans(l)...) {
		l.first, l.cells = candidate.first, candidate.cells
		if n := s.parsed(l); n > most {
			best, most = []span{candidate}, n
		} else if n == most && n > 0 && candidate.cells == best[0].cells {
			best = append(best, candidate)
		}
	}
	data := 0
	for _, row := range s.rows {
		if len(row.fields) == l.width && filled(row.fields) > min(1, l.width-1) {
			data++
		}
	}
	// Prose and source code have commas too, but not as many in every line.
	const oddRows = 3 // titles, a header, a total
	if most == 0 || 2*most < data-1 || 2*most < len(s.rows)-oddRows {
		return false, nil
	}
	l.first, l.cells = best[0].first, best[0].cells
	s.findHeader(l)
	if len(best) > 1 {
		alike := slices.DeleteFunc(slices.Clone(best), func(c span) bool { return !l.namedAlike(c) })
		if len(alike) != 1 {
			return false, solver.Faultf(NoColumn, "boards both in the column %s and in %s; expected one choice (see --column)", l.describe(best[0]), l.describe(best[1]))
		}
		l.first = alike[0].first
	}
	return true, nil
}

func (l *Layout) describe(c span) string {
	if c.cells == 0 {
		return l.name(c.first)
	}
	return l.name(c.first) + ".." + l.name(c.first+c.cells-1)
}

// namedAlike reports whether a span's names are a series: the same but for digits, or none of them
// a word that tables use for other things.
func (l *Layout) namedAlike(c span) bool {
	if c.cells == 0 || c.first+c.cells > len(l.names) {
		return false
	}
	others := []string{"", "id", "index", "no", "n", "#", "class", "label", "target", "y", "winner", "result", "valid", "turn", "player", "move", "size"}
	stems, hasOther := map[string]bool{}, false
	for _, name := range l.names[c.first:][:c.cells] {
		stems[strings.Map(dropDigit, name)] = true
		hasOther = hasOther || slices.Contains(others, strings.ToLower(name))
	}
	return !hasOther && (len(stems) == 1 || !l.hasSeries(c.cells))
}

// hasSeries reports whether that many names in a row are the same but for digits.
func (l *Layout) hasSeries(cells int) bool {
	run := 0
	for i, name := range l.names {
		if run++; i > 0 && strings.Map(dropDigit, name) != strings.Map(dropDigit, l.names[i-1]) {
			run = 1
		}
		if run >= cells {
			return true
		}
	}
	return false
}

func dropDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// lengths returns how many rows have at most one character in a column, and the mean length there.
func (s *Sample) lengths(column, width int) (short, rows, mean int) {
	for _, row := range s.rows {
		if len(row.fields) != width {
			continue
		}
		n := len(cellText(row.fields[column]))
		if rows, mean = rows+1, mean+n; n <= 1 {
			short++
		}
	}
	return short, rows, mean / max(rows, 1)
}

// cellSpans returns the runs of columns that could be a square board's cells, the largest first.
func (s *Sample) cellSpans(l *Layout) []span {
	format, ok := l.puzzle.Format.(*grid.Format)
	if !ok || format.Shape == grid.SizedBoth || format.Shape == grid.Line && format.Fold == 0 {
		return nil
	}
	var run span
	for column, start := 0, 0; column < l.width; column++ {
		if short, rows, _ := s.lengths(column, l.width); short == 0 || 2*short < rows-1 {
			start = column + 1
		} else if column+1-start > run.cells {
			run = span{start, column + 1 - start}
		}
	}
	var spans []span
	for side := int(math.Sqrt(float64(run.cells))); side >= 3; side-- {
		spare := run.cells - side*side
		for before := max(0, spare-sideColumns); before <= min(spare, sideColumns); before++ {
			spans = append(spans, span{run.first + before, side * side})
		}
	}
	return spans
}

// columnSpans returns the columns that could hold whole boards. A number or a short word is
// some puzzle's board too, so a column needs more than that to count.
func (s *Sample) columnSpans(l *Layout) []span {
	format, _ := l.puzzle.Format.(*grid.Format)
	sized := format != nil && (format.Shape == grid.SizedSide || format.Shape == grid.SizedBoth)
	var spans []span
	for column := range l.width {
		hasRows := slices.ContainsFunc(s.rows, func(row sampleRow) bool {
			return column < len(row.fields) && strings.ContainsAny(string(row.fields[column].text), "\n\\[")
		})
		if _, _, mean := s.lengths(column, l.width); mean >= 4 && (hasRows || !sized) {
			spans = append(spans, span{first: column})
		}
	}
	return spans
}

// findHeader looks above the first board for titles and a header. A damaged board is neither.
func (s *Sample) findHeader(l *Layout) {
	if len(s.names) > 0 {
		return
	}
	reader := l.NewReader()
	for _, row := range s.rows[:min(len(s.rows), headerRows)] {
		if _, fault := reader.boardOf(row.fields); fault == nil {
			return
		}
		switch board := row.fields[min(l.first, len(row.fields)):]; {
		case l.width > 1 && filled(row.fields) == 1 && !isBoardLike(reader.board, row.fields[0].text) && (l.header == nil || len(row.fields) == 1):
			l.dataStart = row.end
		case l.cells > 0 && areNames(board[:min(l.cells, len(board))]), l.cells == 0 && len(board) > 0 && isName(reader.board, board[0]):
			l.setHeader(row)
			if l.width > 1 {
				return
			}
		default:
			return
		}
	}
}

// areNames reports whether fields differ too much to be cells.
func areNames(fields []field) bool {
	distinct := map[string]bool{}
	for _, f := range fields {
		distinct[string(f.text)] = true
	}
	return len(fields) > 5 && len(distinct) >= len(fields)-1
}

func isName(reader solver.Reader, f field) bool {
	return len(f.text) > 0 && len(f.text) < 64 && !strings.Contains(string(f.text), "\n") && !isBoardLike(reader, f.text)
}
