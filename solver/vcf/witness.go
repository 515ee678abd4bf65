package vcf

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

func witness() *solver.Witness {
	return &solver.Witness{
		Summary: "`line` has both sides' moves. It proves that they are legal fours and blocks, that the defender could never win first, " +
			"and that the last four cannot be stopped; not that there is no shorter win, nor, under caro, that other blocks lose too. " +
			"A position without a win has no witness.",
		Append: func(dst []byte, _ solver.Board, rows *solver.Batch, row int) []byte {
			if line := &rows.Columns[lineColumn]; !line.IsNull(row) {
				return fmt.Appendf(dst, `{"line":%q}`, line.Bytes(row))
			}
			return dst
		},
		Check: checkWitness,
	}
}

// parseLine reads moves that take turns from a game's last position.
func parseLine(text string, g *rules.Game) (line rules.Steps, err error) {
	c := g.ToMove()
	for name := range strings.FieldsSeq(text) {
		number, _ := strconv.Atoi(name[1:])
		at := rules.PointAt(g.Size-number, int(name[0])-'a', g.Size)
		if name == "pass" {
			at = rules.Pass
		} else if !at.IsOn(g.Size) {
			return nil, fmt.Errorf("the move %q; expected a point of the board", name)
		}
		line, c = line.With(rules.Step{Point: at, Colour: c}), c.Other()
	}
	return line, nil
}

// checkWitness replays a line by gomoku's rules alone. It uses nothing of the search.
func checkWitness(board, answer string, witness []byte) error {
	answer = strings.TrimSpace(answer)
	if len(witness) == 0 && (answer == "0" || answer == "unknown") {
		return nil
	}
	b, err := Puzzle().Parse([]byte(board), nil)
	if err != nil {
		return err
	}
	var decoded struct{ Line string }
	if err := json.Unmarshal(witness, &decoded); err != nil {
		return fmt.Errorf("a witness that cannot be read: %w", err)
	}
	g := rules.GameOf(b)
	line, err := parseLine(decoded.Line, &g)
	if err != nil {
		return err
	}
	r := referee{size: g.Size}
	v := r.Replay(&g)
	for i := range line.Len() {
		move := line.At(i)
		if v.Ending != rules.Unfinished {
			return errors.New("a move after the game's end; expected none")
		}
		if i%2 == 1 {
			if err := r.checkBlock(move); err != nil {
				return fmt.Errorf("move %d of the line: %w", i+1, err)
			}
		}
		r.Play(move.Point, move.Colour, &v)
	}
	if v.Ending != rules.ByFive || v.Five.Colour != g.ToMove() {
		return errors.New("a line that does not end in a five of the side to move; expected one")
	}
	if shown := strconv.Itoa((line.Len() + 1) / 2); answer != shown {
		return fmt.Errorf("the answer %q; expected %q from the witness", answer, shown)
	}
	return nil
}

// A referee judges threats by trying every point.
type referee struct {
	rules.Position
	size int
}

func (r *referee) wins(c fives.Colour) (wins []rules.Point) {
	for at := range rules.Points(r.size) {
		if r.Wins(at, c) {
			wins = append(wins, at)
		}
	}
	return wins
}

// checkBlock wants the defender to face a four, to have no win, and to stop the four if any move does.
func (r *referee) checkBlock(move rules.Step) error {
	attacker := move.Colour.Other()
	wins := r.wins(attacker)
	if len(wins) == 0 || len(r.wins(move.Colour)) > 0 {
		return errors.New("the defender faces no four, or could win; expected to be forced")
	}
	var blocks []rules.Point
	for at := range rules.Points(r.size) {
		if r.IsFree(at) && !r.Forbids(at, move.Colour) {
			r.Put(at, move.Colour)
			if !slices.ContainsFunc(wins, func(win rules.Point) bool { return r.Wins(win, attacker) }) {
				blocks = append(blocks, at)
			}
			r.Take(at)
		}
	}
	if len(blocks) > 0 && !slices.Contains(blocks, move.Point) {
		return errors.New("the defender lets the four pass; expected a block")
	}
	return nil
}
