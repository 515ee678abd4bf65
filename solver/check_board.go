package solver

import (
	"fmt"
	"slices"
)

// A roundTripper is a Reader whose Parse takes every text that its Format's Append writes for a sound
// board, without any options. Format does not ask that of a Reader, so only this module's promise it.
type roundTripper interface {
	Reader
	RoundTrips()
}

// roundTripper returns the puzzle's Reader if it is one, and otherwise nil.
func (p *Puzzle) roundTripper() roundTripper {
	// A puzzle that is only given to Solve needs no Format, or may have one whose NewReader panics.
	defer func() { _ = recover() }()
	reader, _ := p.Format.NewReader(Source{}).(roundTripper)
	return reader
}

// readBack writes the text of b and reads it again. It returns b as the reader gives it,
// or an error if the reader gives no such board.
func (p *Puzzle) readBack(reader roundTripper, b Board) (Board, error) {
	text, ok := p.tryAppend(b)
	if !ok {
		return Board{}, p.sizeFault(b)
	}
	item := reader.Parse(text)
	if item.Fault != nil {
		return Board{}, fmt.Errorf("no board of %s: %w", p.Name, item.Fault)
	}
	read := item.Board
	if !isGrid(read) {
		// Such Cells may hold more than the text does, as a game's hold the players' names.
		if read.Rows != b.Rows || read.Cols != b.Cols {
			return Board{}, p.sizeFault(b)
		}
		return b, nil
	}
	if len(read.Cells) != len(b.Cells) {
		return Board{}, p.sizeFault(b)
	}
	// A Reader takes other spellings too, but a Solver knows only the judge's.
	for i, cell := range b.Cells {
		if cell != read.Cells[i] {
			return Board{}, Faultf(BadCell, "the cell %q at index %d; expected %q, as %s writes it", cell, i, read.Cells[i], p.Name)
		}
	}
	// The shapes may differ, as for tic-tac-toe in three rows, and the Solver expects the Reader's.
	return read, nil
}

// tryAppend returns the text of b. A Format may rely on its boards being sound, so it may panic on this one.
func (p *Puzzle) tryAppend(b Board) (text []byte, ok bool) {
	// Rows without cells would not make it panic, but write any number of empty lines.
	if b.Rows > 1 && b.Cols == 0 {
		return nil, false
	}
	defer func() { ok = recover() == nil }()
	// Without spare capacity, a slice past the end of Cells is sure to panic.
	b.Cells = slices.Clip(b.Cells)
	return p.Format.Append(nil, b), true
}

// isGrid reports whether b is Rows×Cols cells, each a byte of text, as opposed to some private encoding.
func isGrid(b Board) bool {
	isControl := func(cell byte) bool { return cell < ' ' }
	return len(b.Cells) == b.Rows*b.Cols && !slices.ContainsFunc(b.Cells, isControl)
}

func (p *Puzzle) sizeFault(b Board) *Fault {
	return Faultf(BadSize, "a board of %d×%d with %d bytes of cells; expected one that %s reads", b.Rows, b.Cols, len(b.Cells), p.Name)
}
