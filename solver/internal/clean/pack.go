package clean

import (
	"encoding/binary"
	"math/bits"
)

// rowWindow is the number of bytes that packing reads from the start of each row.
const rowWindow = 64

// rowMasks[rowWindow-n:] starts with n bytes of ones.
var rowMasks = func() (masks [2 * rowWindow]byte) {
	for i := range rowWindow {
		masks[i] = 0xFF
	}
	return masks
}()

// A Packer reads side rows of side cells 0, 1 or 2, with single blanks between; side is 1 to 32.
// In rows[r] it sets bit c for a 1 in column c, and bit 32+c for a 2. It returns the bytes that
// the rows take and how many ones and twos they hold. A size of 0 says that the text is anything
// else, or too close to its end to tell; the other results are then void.
type Packer func(text []byte, side int, rows *[32]uint64) (size, ones, twos int)

// PackPortable is the Packer in plain Go. It takes four cells a step.
func PackPortable(text []byte, side int, rows *[32]uint64) (size, ones, twos int) {
	width := 2*side - 1
	masks := (*[rowWindow]byte)(rowMasks[rowWindow-width:])
	var wrong uint64
	for r := range rows[:side] {
		if size+rowWindow > len(text) {
			return 0, 0, 0
		}
		row := (*[rowWindow]byte)(text[size:])
		a, b, c, d := four(row, masks, 0), four(row, masks, 8), four(row, masks, 16), four(row, masks, 24)
		wrong |= a | b | c | d
		word := gather(a | b<<4 | c<<8 | d<<12)
		if side > 16 {
			a = four(row, masks, 32)
			wrong |= a
			if side > 20 {
				b, c, d = four(row, masks, 40), four(row, masks, 48), four(row, masks, 56)
				wrong |= b | c | d
				a |= b<<4 | c<<8 | d<<12
			}
			word |= gather(a) << 16
		}
		if word&(word>>32) != 0 { // the digit 3
			return 0, 0, 0
		}
		rows[r] = word
		if row[width&(rowWindow-1)] == '\n' {
			size += width + 1
		} else if size = LineEnd(text, size+width); size == 0 {
			return 0, 0, 0
		}
	}
	if wrong&^0x0003_0003_0003_0003 != 0 {
		return 0, 0, 0
	}
	for _, word := range rows[:side] {
		ones += bits.OnesCount32(uint32(word))
		twos += bits.OnesCount32(uint32(word >> 32))
	}
	return size, ones, twos
}

// four returns the values of four cells, in 16 bits each.
func four(row, masks *[rowWindow]byte, at int) uint64 {
	const zeros = 0x2030_2030_2030_2030 // "0 0 0 0 "
	return (binary.LittleEndian.Uint64(row[at:]) ^ zeros) & binary.LittleEndian.Uint64(masks[at:])
}

// gather takes cell 4k+j from bits 16j+4k, and returns the ones in bits 0 to 15 and the twos in 32 to 47.
func gather(cells uint64) uint64 {
	const lowBits, collect = 0x1111_1111_1111_1111, 1<<48 | 1<<33 | 1<<18 | 1<<3
	return cells&lowBits*collect>>48 | cells>>1&lowBits*collect>>48<<32
}
