// Package checker confirms witnesses. It works from the judge's text of a board and of its answer,
// and imports only the standard library, so that a fault of a solver or reader cannot hide in it.
//
// Each function returns nil if the witness supports the answer, or is empty for an answer that has none.
package checker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// A point is a row and a column, from 1.
type point struct{ row, col int }

func (p *point) UnmarshalJSON(text []byte) error {
	var pair []int
	if err := json.Unmarshal(text, &pair); err != nil || len(pair) != 2 {
		return fmt.Errorf("%.40s; expected [row, column]", text)
	}
	p.row, p.col = pair[0], pair[1]
	return nil
}

func (p point) String() string { return fmt.Sprintf("%d,%d", p.row, p.col) }

func (p point) plus(step point, times int) point {
	return point{p.row + times*step.row, p.col + times*step.col}
}

// A grid is rows of cells.
type grid []string

// readGrid reads a board's rows, which follow so many lines of heading.
func readGrid(board string, heading int) grid {
	lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(board), " ", ""), "\n")
	return lines[min(heading, len(lines)):]
}

// at returns a cell, and 0 for a point off the board.
func (g grid) at(p point) byte {
	if p.row < 1 || p.row > len(g) || p.col < 1 || p.col > len(g[p.row-1]) {
		return 0
	}
	return g[p.row-1][p.col-1]
}

func decode[T any](witness []byte) (decoded T, err error) {
	if len(witness) == 0 {
		return decoded, errors.New("no witness; expected one for this answer")
	}
	decoder := json.NewDecoder(bytes.NewReader(witness))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&decoded); err != nil {
		return decoded, fmt.Errorf("a witness that cannot be read: %w", err)
	}
	if len(bytes.TrimSpace(witness[decoder.InputOffset():])) > 0 {
		return decoded, errors.New("text after the witness; expected one JSON object")
	}
	return decoded, nil
}

func expectNone(witness []byte) error {
	if len(witness) > 0 {
		return errors.New("a witness; expected none for this answer")
	}
	return nil
}

// expectAnswer compares an answer, word for word, with what the witness shows.
func expectAnswer(answer, shown string) error {
	if words := strings.Join(strings.Fields(answer), " "); words != shown {
		return fmt.Errorf("the answer %q; expected %q from the witness", words, shown)
	}
	return nil
}
