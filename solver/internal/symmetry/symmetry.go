// Package symmetry finds the canonical form of a grid: of the images under its symmetries, the one
// with the fewest rows, and among those the first in byte order. The form is "ROWSxCOLS:" and the cells.
package symmetry

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/solver"
)

// An image is a board under one symmetry, as a way to index the board's own cells.
type image struct {
	rows, cols  int
	corner      int // the index of the image's top left cell
	down, right int // what a step in the image adds to the index
}

// Square appends the form of a square board under its four rotations and four reflections.
func Square(dst []byte, b solver.Board) []byte {
	n := b.Cols
	topRight, bottomLeft, bottomRight := n-1, n*(n-1), n*n-1
	return appendLeast(dst, b.Cells,
		image{n, n, 0, n, 1}, image{n, n, 0, 1, n},
		image{n, n, topRight, n, -1}, image{n, n, topRight, -1, n},
		image{n, n, bottomLeft, -n, 1}, image{n, n, bottomLeft, 1, -n},
		image{n, n, bottomRight, -n, -1}, image{n, n, bottomRight, -1, -n})
}

// Transposed appends the form of a board under the exchange of rows and columns.
func Transposed(dst []byte, b solver.Board) []byte {
	return appendLeast(dst, b.Cells, image{b.Rows, b.Cols, 0, b.Cols, 1}, image{b.Cols, b.Rows, 0, 1, b.Cols})
}

// appendLeast appends the form of the image that comes first.
func appendLeast(dst, cells []byte, images ...image) []byte {
	least := images[0]
	for _, other := range images[1:] {
		if other.before(least, cells) {
			least = other
		}
	}
	dst = slices.Grow(appendSides(dst, least.rows, least.cols), len(cells))
	for row := range least.rows {
		for col := range least.cols {
			dst = append(dst, least.at(cells, row, col))
		}
	}
	return dst
}

func (m image) at(cells []byte, row, col int) byte { return cells[m.corner+row*m.down+col*m.right] }

// before reports whether m has fewer rows than other, or as many and comes first in byte order.
func (m image) before(other image, cells []byte) bool {
	if m.rows != other.rows {
		return m.rows < other.rows
	}
	for row := range m.rows {
		for col := range m.cols {
			if mine, theirs := m.at(cells, row, col), other.at(cells, row, col); mine != theirs {
				return mine < theirs
			}
		}
	}
	return false
}

// Images holds all eight images of a square board that changes cell by cell. Their form costs far less than Square's.
type Images struct {
	side  int
	cells []byte
}

// NewImages returns the images of a board that is filled with one symbol.
func NewImages(side int, symbol byte) Images {
	return Images{side, bytes.Repeat([]byte{symbol}, 8*side*side)}
}

// Set changes a cell of the board.
func (m Images) Set(row, col int, symbol byte) {
	n, image := m.side, m.cells
	for range 4 {
		image[row*n+col], image[n*n+col*n+row] = symbol, symbol
		row, col, image = col, n-1-row, image[2*n*n:]
	}
}

// AppendForm appends what Square does for the board.
func (m Images) AppendForm(dst []byte) []byte {
	least := m.cells[:m.side*m.side]
	for other := range slices.Chunk(m.cells[len(least):], len(least)) {
		if bytes.Compare(other, least) < 0 {
			least = other
		}
	}
	return append(appendSides(dst, m.side, m.side), least...)
}

func appendSides(dst []byte, rows, cols int) []byte {
	dst = append(strconv.AppendInt(dst, int64(rows), 10), 'x')
	return append(strconv.AppendInt(dst, int64(cols), 10), ':')
}
