package rules

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/solver/internal/fives"
)

// A move's name with the blank after it, such as "h8 " or "h10 ", fits in a word of four bytes. Both directions
// take tables of such words, since a branch on the number of digits would often be mispredicted.

// A rowName is the name of the point in column a of a row.
type rowName struct {
	text, mask   uint32
	size, number uint8
}

// rowNames is by a row's number, and namedRows by nameKey. A key of no row's has a number above every size.
var rowNames, namedRows = func() (byNumber [32]rowName, byKey [512]rowName) {
	for key := range byKey {
		byKey[key].number = MaxSize + 1
	}
	for number := 1; number <= MaxSize; number++ {
		var text [4]byte
		size := copy(text[:], "a"+strconv.Itoa(number)+" ")
		name := rowName{binary.LittleEndian.Uint32(text[:]), uint32(uint64(1)<<(8*size) - 1), uint8(size), uint8(number)}
		byNumber[number], byKey[nameKey(name.text)] = name, name
	}
	return byNumber, byKey
}()

// nameKey returns enough bits of a name's second and third byte to tell the rows apart.
func nameKey(name uint32) uint32 { return name>>8&0xF | name>>12&0x1F0 }

// AppendMoveList appends the names of the moves, with blanks between.
func AppendMoveList(dst []byte, s Steps, size int) []byte {
	start, end := len(dst), len(dst)
	dst = slices.Grow(dst, s.Len()*len("pass "))
	dst = dst[:cap(dst)]
	for at := 0; at < len(s)-2; at += StepBytes {
		at, end = putPoints(dst, end, s, at, uint(size))
		if at < len(s) {
			if next := s[at:].At(0); !next.SetUp {
				end = len(append(next.AppendName(dst[:end], size), ' '))
			}
		}
	}
	return dst[:max(start, end-1)]
}

// putPoints writes the names of the moves from s[at] on, up to the first step that is no move on the board.
func putPoints(dst []byte, end int, s Steps, at int, size uint) (nextStep, nextEnd int) {
	for ; at >= 0 && at < len(s)-2; at += StepBytes {
		row, col := uint(s[at]), uint(s[at+1])
		if row >= size || col >= size || s[at+2]&setUpBit != 0 {
			break
		}
		name := &rowNames[(size-row)&31]
		binary.LittleEndian.PutUint32(dst[end:end+4:end+4], name.text+uint32(col))
		end += int(name.size)
	}
	return at, end
}

// CutMoveList adds the moves at the start of text that are on the board and have one blank
// after them, in either letter case. It returns the rest, which may have more of them.
func CutMoveList(s Steps, text []byte, size int) (Steps, []byte) {
	// A name takes at least as many bytes as its step, and a store of four bytes writes one more.
	end := len(s)
	s = slices.Grow(s, min(len(text), MaxSteps*StepBytes)+1)
	s = s[:cap(s)]
	at := 0
	for at < len(text)-3 && end < len(s)-3 {
		word := binary.LittleEndian.Uint32(text[at : at+4 : at+4])
		name := &namedRows[nameKey(word)]
		col := (word|0x20)&name.mask - name.text // far too large if any byte after the letter differs
		row := uint32(size) - uint32(name.number)
		if col >= uint32(size) || row >= uint32(size) {
			break
		}
		binary.LittleEndian.PutUint32(s[end:end+4:end+4], row|col<<8|(uint32(fives.Black)+uint32(end&1))<<16) // as WithMove does
		end += StepBytes
		at += len("h8 ") + int(word>>20&1) // a digit has this bit and a blank has not, which is known sooner than name.size
	}
	return s[:end], text[at:]
}
