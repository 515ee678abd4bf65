package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/draw"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/page"
	"github.com/boardmill/boardmill/solver"
)

// The columns of games that are summed up. Those from blackMissed on come with --tactics.
const (
	gameSize = iota
	gameRule
	blackPlayer
	whitePlayer
	gameMoves
	gameWinner
	recordedWinner
	blackMissed
	whiteMissed
	firstMissed
)

var gameColumns = strings.Fields("size rule black_player white_player move_list winner recorded_winner black_missed white_missed first_missed_ply")

// A record is one side's results in some games.
type record struct{ games, wins, draws, losses, missed int64 }

func (r *record) add(result, side string, missed int32) {
	r.games++
	r.missed += int64(missed)
	switch result {
	case "none":
	case "draw":
		r.draws++
	case side:
		r.wins++
	default:
		r.losses++
	}
}

// score returns the share of the points of the games that have a result.
func (r *record) score() string {
	if decided := r.wins + r.draws + r.losses; decided > 0 {
		return human.Share(r.halfPoints(), 2*decided)
	}
	return "–"
}

func (r *record) halfPoints() int64 { return 2*r.wins + r.draws }

// records holds at most mostKeys records by name.
type records struct {
	byName map[string]*record
	isFull bool // some name found no room
}

func (r *records) add(name, result, side string, missed int32) {
	if r.byName == nil {
		r.byName = map[string]*record{}
	}
	if r.byName[name] == nil {
		if r.isFull = len(r.byName) == mostKeys; r.isFull {
			return
		}
		r.byName[name] = new(record)
	}
	r.byName[name].add(result, side, missed)
}

// top returns the n names with the most of something, and a note unless those are all.
func (r *records) top(n int, of func(*record) int64) (names []string, note page.HTML) {
	names = slices.SortedFunc(maps.Keys(r.byName), func(a, b string) int {
		return cmp.Or(cmp.Compare(of(r.byName[b]), of(r.byName[a])), cmp.Compare(a, b))
	})
	if r.isFull {
		note = page.Note(fmt.Sprintf("The top %d of the first %s that occur.", n, human.Number(len(names))))
	} else if len(names) > n {
		note = page.Note(fmt.Sprintf("The top %d of %s.", n, human.Number(len(names))))
	}
	return names[:min(n, len(names))], note
}

// gameStats sums up recorded games.
type gameStats struct {
	puzzle  *solver.Puzzle
	columns []int // the indexes of the gameColumns that the puzzle has

	players, rules, openings records           // the last two are black's
	openingOf                map[string]string // a cache, by the size and the first moves as they were played
	missed                   []rowRef          // the first games with a missed win
	missedExamples           []page.Figure
}

// newGameStats returns nil for a puzzle of anything else.
func newGameStats(p *solver.Puzzle) *gameStats {
	g := &gameStats{puzzle: p, openingOf: map[string]string{}}
	for _, name := range gameColumns {
		at := slices.IndexFunc(p.Columns, func(c solver.Column) bool { return c.Name == name })
		if at < 0 {
			break
		}
		g.columns = append(g.columns, at)
	}
	if len(g.columns) < blackMissed || p.Opening == nil || p.DrawPly == nil {
		return nil
	}
	return g
}

func (g *gameStats) hasTactics() bool { return len(g.columns) > firstMissed }

func (g *gameStats) add(rows *solver.Batch, path string, rowsBefore int64) {
	for row := range rows.Len() {
		column := func(i int) *solver.Vector { return &rows.Columns[g.columns[i]] }
		text := func(i int) string { return string(column(i).AppendText(nil, row)) }
		result := cmp.Or(text(recordedWinner), text(gameWinner))
		for i, side := range []string{"black", "white"} {
			var missed int32
			if g.hasTactics() {
				missed = column(blackMissed + i).Int32s[row]
			}
			if name := text(blackPlayer + i); name != "" {
				g.players.add(name, result, side, missed)
			}
		}
		g.rules.add(text(gameRule), result, "black", 0)
		if opening := g.opening(text(gameSize), text(gameMoves)); opening != "" {
			g.openings.add(opening, result, "black", 0)
		}
		if g.hasTactics() && !column(firstMissed).IsNull(row) && len(g.missed) < examplesShown {
			g.missed = append(g.missed, rowRef{path, rowsBefore + int64(row)})
		}
	}
}

// openingMoves is the length of a puzzle's Opening.
const openingMoves = 3

// opening returns a game's size, a blank and its Opening, or "" if it is too short for one.
func (g *gameStats) opening(size, moveList string) string {
	moves := strings.SplitN(moveList, " ", openingMoves+1)
	if len(moves) < openingMoves {
		return ""
	}
	played := size + " " + strings.Join(moves[:openingMoves], " ")
	opening, ok := g.openingOf[played]
	if !ok {
		if b, err := g.parseOpening(played); err == nil {
			opening = size + " " + string(g.puzzle.Opening(nil, b))
		}
		if len(g.openingOf) == mostKeys {
			clear(g.openingOf)
		}
		g.openingOf[played] = opening
	}
	return opening
}

func (g *gameStats) parseOpening(opening string) (solver.Board, error) {
	size, moves, _ := strings.Cut(opening, " ")
	return g.puzzle.Parse([]byte(moves), solver.Options{"size": size, "letters": "all"})
}

// fetchMissed draws the first missed win of some games.
func (g *gameStats) fetchMissed(ctx context.Context, placeOf func(row map[string]string) string) error {
	for _, at := range g.missed {
		row, read, err := readRow(at, g.puzzle)
		if err != nil {
			return err
		}
		b, err := boardOf(ctx, g.puzzle, read, row) // move_list would lack the set-up stones
		if err != nil {
			continue
		}
		ply, _ := strconv.Atoi(row[gameColumns[firstMissed]])
		if picture, ok := g.puzzle.With(read.PuzzleOptions).DrawPly(b, ply); ok && len(picture.Marks) > 0 {
			figure := draw.SVG(picture)
			figure.Source = fmt.Sprintf("%s, ply\u00a0%d", placeOf(row), ply)
			g.missedExamples = append(g.missedExamples, figure)
		}
	}
	return nil
}

func (g *gameStats) html() (body page.HTML) {
	if len(g.players.byName) > 0 {
		body += page.Heading("Standings") + g.players.table("player", g.hasTactics(), (*record).halfPoints)
	}
	byGames := func(r *record) int64 { return r.games }
	body += page.Heading("Black's score by rule") + g.rules.table("rule", false, byGames) +
		page.Note("A result is the recorded one, or else that on the board. A draw is half a point; games without a result do not count in a score.")

	openings, note := g.openings.top(examplesShown, byGames)
	var figures []page.Figure
	for _, opening := range openings {
		if b, err := g.parseOpening(opening); err == nil {
			picture, _ := g.puzzle.DrawPly(b, openingMoves)
			_, picture.Caption, _ = strings.Cut(opening, " ")
			figure, r := draw.SVG(picture), g.openings.byName[opening]
			figure.Source = fmt.Sprintf("%s; black's score: %s", human.Count(r.games, "game"), r.score())
			figures = append(figures, figure)
		}
	}
	if len(figures) > 0 {
		body += page.Heading("Commonest openings") + page.Gallery(figures) + note
	}
	if len(g.missedExamples) > 0 {
		body += page.Heading("Missed wins") + page.Gallery(g.missedExamples)
	}
	return body
}

func (r *records) table(title string, withMissed bool, order func(*record) int64) page.HTML {
	const mostRows = 50
	titles := []string{"games", "wins", "draws", "losses", "score"}
	if withMissed {
		titles = append(titles, "missed wins")
	}
	columns := []page.Column{{Title: title}}
	for _, title := range titles {
		columns = append(columns, page.Column{Title: title, Numeric: true})
	}
	names, note := r.top(mostRows, order)
	var rows [][]page.HTML
	for _, name := range names {
		n := r.byName[name]
		cells := []string{name, human.Number(n.games), human.Number(n.wins), human.Number(n.draws), human.Number(n.losses), n.score(), human.Number(n.missed)}
		var row []page.HTML
		for _, cell := range cells[:len(columns)] {
			row = append(row, page.Text(cell))
		}
		rows = append(rows, row)
	}
	return page.Table(columns, rows) + note
}
