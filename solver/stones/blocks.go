package stones

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/boardmill/boardmill/solver"
)

const blockCells = 64

// blocks runs the scan on words in which bit 0 is the rightmost of 64 cells,
// so that the carry of an addition travels the way of the scan.
type blocks struct{}

// A tally is the state of the scan.
type tally struct {
	weight, value int64
	white, black  int64
}

func (blocks) Solve(b solver.Board, out *solver.Batch) {
	t, _ := scanBlocks(b.Cells)
	addRow(out, len(b.Cells), t.value, int(t.white), int(t.black))
}

func (blocks) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	at := 0
	for at < limit {
		end := bytes.IndexByte(text[at:min(len(text), at+maxLength+2)], '\n')
		if end < 0 {
			break
		}
		cells := bytes.TrimRight(bytes.TrimSuffix(text[at:at+end], []byte{'\r'}), " \t")
		t, ok := scanBlocks(cells)
		if !ok || len(cells) == 0 || len(cells) > maxLength {
			break
		}
		addRow(out, len(cells), t.value, int(t.white), int(t.black))
		out.Lines = append(out.Lines, line)
		at, line = at+end+1, line+1
	}
	return at, line
}

var alternating = [blockCells]byte(bytes.Repeat([]byte("WB"), blockCells/2))

// scanBlocks scans a board, and reports whether each cell is as the judge writes it.
func scanBlocks(cells []byte) (tally, bool) {
	var t tally
	rest := len(cells) % blockCells
	if !t.addBlocks(cells[rest:]) {
		return t, false
	}
	// The last block is filled up on the left with stones. No empty cell follows them, so they add
	// nothing to the value, and as their colours alternate they cost no rounds.
	last, filler := alternating, blockCells-rest
	copy(last[filler:], cells)
	ok := t.addBlocks(last[:])
	t.white, t.black = t.white-int64(filler+1)/2, t.black-int64(filler)/2
	return t, ok
}

// addBlocksPortable scans whole blocks, and reports whether their cells are sound.
func (t *tally) addBlocksPortable(cells []byte) bool {
	for end := len(cells); end > 0; end -= blockCells {
		white, black, ok := classify((*[blockCells]byte)(cells[end-blockCells:]))
		if !ok {
			return false
		}
		t.addBlock(white, black)
	}
	return true
}

func classify(block *[blockCells]byte) (white, black uint64, ok bool) {
	// Of the three symbols only W has bit 0, and only the stones have bit 6.
	const lowBits, collectReversed = 0x0101_0101_0101_0101, 0x8040_2010_0804_0201
	var stones, wrong uint64
	for at := 0; at < blockCells; at += 8 {
		eight := binary.LittleEndian.Uint64(block[at:])
		s := eight >> 6 & lowBits
		w := eight & s
		wrong |= eight ^ ('.'*lowBits + ('B'-'.')*s + ('W'-'B')*w)
		white = white<<8 | w*collectReversed>>56
		stones = stones<<8 | s*collectReversed>>56
	}
	return white, stones &^ white, wrong == 0
}

// addBlock scans 64 cells.
//
// Adding a bit to a run of empty cells clears the run and sets the stone after it. That finds
// the stones that differ from the one before. In a run of those, every other one resets the
// weight: the ones with the colour of the run's first. Between resets all stones have one colour,
// and the weight is their number.
func (t *tally) addBlock(white, black uint64) {
	stones := white | black
	empty := ^stones
	positive, negative := uint64(-t.weight)>>63, uint64(t.weight)>>63
	pastWhite, pastBlack := white<<1+positive+empty, black<<1+negative+empty
	differs := pastWhite&black | pastBlack&white
	firsts := differs &^ (differs<<1 + empty)
	inWhiteRun := ^((differs | empty) + firsts&white)
	resets := differs &^ (inWhiteRun ^ white)
	live := stones &^ resets

	// The old weight holds up to the first reset.
	t.value += t.weight * int64(bits.OnesCount64(empty&(resets-1)&^resets))
	// Each live stone adds to the empty cells up to the next reset. A round takes one gap further.
	for from := live; from != 0 && empty != 0; {
		past := from<<1 + empty
		covered := empty &^ past
		t.value += int64(2*bits.OnesCount64(covered&^pastWhite) - bits.OnesCount64(covered))
		from = past & live
	}

	tail := live >> bits.Len64(resets) << bits.Len64(resets)
	if resets != 0 {
		t.weight = 0
	}
	t.weight += int64(bits.OnesCount64(tail&white) - bits.OnesCount64(tail&black))
	t.white += int64(bits.OnesCount64(white))
	t.black += int64(bits.OnesCount64(black))
}
