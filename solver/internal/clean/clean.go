// Package clean holds what the puzzles' fast paths share. They read only clean text, which is the
// judge's own with LF or CRLF and any trailing blanks, and leave everything else to package grid.
//
// Each AVX2 kernel has a portable twin that is always built and gives the same result on every
// input. No kernel reads outside the slice that it is given.
package clean

import "slices"

// Extend lengthens a column by n values and returns them. Values that were written into its spare capacity stay.
func Extend[T uint8 | int32 | int64](column *[]T, n int) []T {
	had := len(*column)
	*column = slices.Grow(*column, n)[:had+n]
	return (*column)[had:][:n]
}

// LineEnd returns where the next line starts, if only blanks are left of this one at text[at].
// Otherwise it returns 0.
func LineEnd(text []byte, at int) int {
	for ; at < len(text); at++ {
		switch text[at] {
		case '\n':
			return at + 1
		case ' ', '\t':
		case '\r':
			if at+1 < len(text) && text[at+1] == '\n' {
				return at + 2
			}
			return 0
		default:
			return 0
		}
	}
	return 0
}

// number reads a number from 1 to 99 at text[at], and returns it and where it ends; 0 if there is none.
func number(text []byte, at int) (n, end int) {
	// A byte below '1' wraps around in the subtraction, so one comparison tests both bounds.
	if at+1 >= len(text) || text[at]-'1' > 8 {
		return 0, at
	}
	n = int(text[at] - '0')
	if second := text[at+1] - '0'; second <= 9 {
		return n*10 + int(second), at + 2
	}
	return n, at + 1
}

// A Size is a size line. Rows is 0 if there is none.
type Size struct {
	Rows, Cols int
	Next       int // where the first row starts
}

// Side reads the line "N" at text[at].
func Side(text []byte, at int) Size {
	n, end := number(text, at)
	if next := LineEnd(text, end); next != 0 {
		return Size{n, n, next}
	}
	return Size{}
}

// Sides reads the line "rows cols" at text[at].
func Sides(text []byte, at int) Size {
	rows, end := number(text, at)
	if rows == 0 || text[min(end, len(text)-1)] != ' ' {
		return Size{}
	}
	cols, end := number(text, end+1)
	if next := LineEnd(text, end); next != 0 && cols != 0 {
		return Size{rows, cols, next}
	}
	return Size{}
}

// Ends reports whether a sized board can end at text[at], given the size line read there.
// Unless a size line or a blank line follows, the next line may be one row too many of this board.
func Ends(text []byte, at int, following Size) bool {
	return following.Rows != 0 || LineEnd(text, at) != 0
}
