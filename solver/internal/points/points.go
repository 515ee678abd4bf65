// Package points writes the cells of a witness, which count from 1.
package points

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// AppendJSON appends cells as [[row,col],...].
func AppendJSON(dst []byte, cells []solver.Point) []byte {
	dst = append(dst, '[')
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = strconv.AppendInt(append(dst, '['), int64(cell.Row+1), 10)
		dst = append(strconv.AppendInt(append(dst, ','), int64(cell.Col+1), 10), ']')
	}
	return append(dst, ']')
}

// AppendObject appends {"key":[[row,col],...]}, or nothing if there are no cells.
func AppendObject(dst []byte, key string, cells []solver.Point) []byte {
	if len(cells) == 0 {
		return dst
	}
	dst = append(append(append(dst, `{"`...), key...), `":`...)
	return append(AppendJSON(dst, cells), '}')
}

// Route returns cells as "1,1 → 1,4 → 3,4", leaving out the middle of a long route.
func Route(cells []solver.Point) string {
	const atEachEnd = 3
	var stops []string
	for i, cell := range cells {
		if i < atEachEnd || i >= len(cells)-atEachEnd || len(cells) == 2*atEachEnd+1 {
			stops = append(stops, fmt.Sprintf("%d,%d", cell.Row+1, cell.Col+1))
		} else if i == atEachEnd {
			stops = append(stops, "…")
		}
	}
	return strings.Join(stops, " → ")
}
