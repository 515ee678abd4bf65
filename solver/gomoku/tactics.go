package gomoku

import (
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/forced"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

const (
	blackMissedColumn = columnCount + iota
	whiteMissedColumn
	firstMissedColumn
	searchedColumn
)

func tacticsOptions() []solver.Option {
	return []solver.Option{
		{Name: "tactics", Summary: "search every position for a forced win, and tell which were missed", Switch: true, Apply: addTactics},
		forced.DepthOption(func(p *solver.Puzzle, depth int) { p.DrawPly = plyDrawer(depth) }),
	}
}

func addTactics(p *solver.Puzzle, options solver.Options) {
	depth := forced.DepthOf(options)
	p.Columns = append(slices.Clip(p.Columns),
		solver.Column{Name: "black_missed", Type: solver.Int32},
		solver.Column{Name: "white_missed", Type: solver.Int32},
		solver.Column{Name: "first_missed_ply", Type: solver.Int32, Nullable: true},
		solver.Column{Name: "searched", Type: solver.Bool},
	)
	p.Variants = []solver.Variant{p.Variants[0]}
	p.Variants[0].New = func() solver.Solver { return &reviewer{depth: depth} }
	p.Slow = true
	p.Tactics = func(b solver.Board) []solver.Tactic { return tactics(b, depth) }
}

// A reviewer is a replayer that also counts the missed wins.
type reviewer struct {
	replayer
	depth int
}

func (s *reviewer) Solve(b solver.Board, out *solver.Batch) {
	s.replayer.Solve(b, out)
	g := rules.GameOf(b)
	v := s.position.Replay(&g)
	var missed [3]int32 // by colour
	var unsearched int64
	first := int32(solver.NullInt32)
	for ply, turn := range forced.Review(&g, &v, s.depth) {
		if !turn.Searched {
			unsearched++
		}
		if turn.Missed {
			missed[turn.ToMove]++
			if first == solver.NullInt32 {
				first = int32(ply)
			}
		}
	}
	out.Columns[blackMissedColumn].AddInt32(missed[fives.Black])
	out.Columns[whiteMissedColumn].AddInt32(missed[fives.White])
	out.Columns[firstMissedColumn].AddInt32(first)
	out.Columns[searchedColumn].AddBool(unsearched == 0)
	out.Note(forced.UnsearchedNote, unsearched)
}

// tactics returns a Tactic for each of a game's positions.
func tactics(b solver.Board, depth int) (all []solver.Tactic) {
	g := rules.GameOf(b)
	var p rules.Position
	v := p.Replay(&g)
	turns := forced.Review(&g, &v, depth)
	p.Reset(g.Size, g.Rule)
	for i := range v.Played() {
		step := g.Steps.At(i)
		if !step.SetUp {
			turn := turns[len(all)]
			all = append(all, solver.Tactic{
				WinIn: turn.In, WinLine: rules.AppendMoveList(nil, turn.Line, g.Size), Searched: turn.Searched,
				Missed: turn.Missed, MustBlock: turn.MustBlock, Forbidden: p.Fouls(step.Colour),
			})
		}
		p.Take(step.Point)
		if step.IsOn(g.Size) && step.Colour != fives.None {
			p.Put(step.Point, step.Colour)
		}
	}
	return all
}

// plyDrawer returns the capability DrawPly.
func plyDrawer(depth int) func(solver.Board, int) (solver.Picture, bool) {
	return func(b solver.Board, ply int) (solver.Picture, bool) {
		g := rules.GameOf(b)
		v := new(rules.Position).Replay(&g)
		all := g.Steps
		for i, moves := 0, 0; i < v.Steps; i++ {
			if next := all.At(i); !next.SetUp {
				if moves++; moves > ply {
					g.Steps = all.First(i)
					picture := forced.Picture(&g, next.Colour, forced.Find(&g, next.Colour, depth, true), depth)
					picture.Caption += fmt.Sprintf("; move %d was %s", moves, next.AppendName(nil, g.Size))
					return picture, true
				}
			}
		}
		if ply != v.Moves {
			return solver.Picture{}, false
		}
		if toMove := g.ToMove(); v.Ending == rules.Unfinished && toMove != fives.None {
			return forced.Picture(&g, toMove, forced.Find(&g, toMove, depth, true), depth), true
		}
		rows := solver.NewBatch(Puzzle().Columns)
		new(replayer).Solve(b, rows)
		final := picture(b, rows, 0)
		final.Notated = true
		return final, true
	}
}
