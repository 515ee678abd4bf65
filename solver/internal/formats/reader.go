package formats

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// maxRecord is the limit of a game's text in bytes, in all formats but SGF.
const maxRecord = 1 << 20

// The codes of gomoku's own faults.
const (
	badPGN      = "bad_pgn"
	badRIF      = "bad_rif"
	badSGF      = "bad_sgf"
	otherGame   = "other_game"
	needsOption = "needs_option"
)

// A remainder is what is left to skip of an item that Continues.
type remainder uint8

const (
	nothingLeft remainder = iota
	restOfGame
	restOfSource
)

// A remedy is an option with the values that would mend a fault.
type remedy struct {
	option string
	values []string
}

// A reader implements [solver.RecordParser].
type reader struct {
	*source
	syntax     *syntax
	undeclared bool      // the source may only quote a record, so none is strong evidence
	left       remainder // of the last item

	// These hold for one item.
	window
	offset   int64
	game     rules.Game    // until it is settled, with the record's own rule and size, or none
	fault    *solver.Fault // the item's first
	remedy   remedy        // of that fault
	evidence solver.Evidence

	// These are kept for their memory.
	list     moveList
	board    solver.Board
	position *rules.Position
}

func newReader(s *source, format *syntax) *reader { return &reader{source: s, syntax: format} }

// sample yields the records in a text of the source, each with the reader that has just read it.
func (s *source) sample(format *syntax, text []byte) iter.Seq2[*reader, solver.Item] {
	return func(yield func(*reader, solver.Item) bool) {
		r := newReader(s, format)
		for at := 0; at < len(text); {
			item := r.Next(text[at:], int64(at), true)
			at += item.Size
			isCutByHead := at == len(text) && !s.whole && item.Fault != nil && item.Fault.Code == solver.ShortBoard
			if item.Kind != solver.Filler && item.Kind != solver.Title && !isCutByHead && !yield(r, item) {
				return
			}
		}
	}
}

// begin prepares for the item at the start of text.
func (r *reader) begin(text []byte, offset int64, final bool) {
	r.window = window{text: text, final: final}
	r.offset = offset
	r.fault = nil
	r.remedy = remedy{}
	r.evidence = solver.Strong
	if r.undeclared {
		r.evidence = solver.Slight
	}
	g := &r.game
	*g = rules.Game{Rule: rules.NoRule, Steps: g.Steps[:0], Black: g.Black[:0], White: g.White[:0], Times: g.Times[:0]}
}

// Next implements [solver.Reader].
func (r *reader) Next(text []byte, offset int64, final bool) solver.Item {
	isClipped := len(text) > r.syntax.limit
	r.begin(text[:min(len(text), r.syntax.limit)], offset, final && !isClipped)
	left := r.left
	kind, size := r.readItem()
	switch {
	case !r.needsMore:
	case !isClipped:
		r.left = left
		return solver.Item{}
	default:
		r.fault = solver.Faultf(solver.TooLarge, "a game or line of more than %d MiB; expected at most that", r.syntax.limit>>20)
		r.evidence = solver.Weak
		r.left = restOfGame
		kind, size = solver.Damaged, r.skip(1)
	}
	item := r.finish(kind)
	item.Size = size
	item.Lines = r.lineEnds(size)
	item.Continues = r.left != nothingLeft
	return item
}

func (r *reader) readItem() (kind solver.ItemKind, size int) {
	if r.left != nothingLeft {
		return solver.Filler, r.skip(0)
	}
	if blanks := r.pastLineEnd(r.pastBlanks(0)); blanks > 0 {
		return solver.Filler, blanks
	}
	return r.syntax.read(r)
}

// skip passes over as much of a remainder as the window has, from an index on, and returns its end.
func (r *reader) skip(from int) int {
	end := len(r.text)
	if !r.final {
		// What starts in the last bytes may be told only by more text. A line end is not cut in two.
		end = len(bytes.TrimRight(r.text[:max(end-maxLookahead, 0)], "\r\n"))
		if end == 0 && len(r.text) > 2*maxLookahead {
			end = bytes.LastIndexByte(r.text[:maxLookahead], '\n') + 1
			end = cmp.Or(end, maxLookahead)
		}
	}
	next := len(r.text)
	if r.left == restOfGame {
		next = r.syntax.find(&window{text: r.text, final: true}, from)
	}
	r.needsMore = end == 0
	if next <= end {
		r.left = nothingLeft
	}
	return min(next, end)
}

// readOtherLine reads a line that starts no game of the source's format.
func (r *reader) readOtherLine(text []byte, next int) (kind solver.ItemKind, size int) {
	switch {
	case isFiller(text):
		return solver.Filler, next
	case isTitle(text):
		return solver.Title, next
	}
	r.fail(solver.StrayLine, "the line %s; expected a game of %s", lines.Quote(text), r.syntax.name)
	return solver.Stray, next
}

// fail notes a fault, unless the item has one already.
func (r *reader) fail(code, format string, args ...any) {
	if r.fault == nil {
		r.fault = solver.Faultf(code, format, args...)
	}
}

// finish returns the item that has been read. A game is Whole only if it has no fault once it is settled.
func (r *reader) finish(kind solver.ItemKind) solver.Item {
	if kind == solver.Whole {
		r.settle()
		if r.fault == nil {
			r.game.Store(&r.board)
			return solver.Item{Kind: kind, Board: r.board, Evidence: r.evidence}
		}
		kind = solver.Damaged
	}
	return solver.Item{Kind: kind, Fault: r.fault, Evidence: r.evidence}
}

// setSize takes the size that a record states.
func (r *reader) setSize(width, height int) {
	switch {
	case width != height:
		r.fail(solver.BadSize, "a size of %d×%d; expected a square board", width, height)
	case width < rules.MinSize:
		r.fail(solver.TooSmall, "a size of %d×%d; expected at least %d", width, height, rules.MinSize)
	case width > rules.MaxSize:
		r.fail(solver.TooLarge, "a size of %d×%d; expected at most %d", width, height, rules.MaxSize)
	default:
		r.game.Size = width
	}
}

// readSize takes a size that is written as "15", "15x15" or "15:15".
func (r *reader) readSize(text []byte) {
	width, rest, ok := number(text)
	height := width
	if ok && len(rest) > 0 && (rest[0] == ':' || rest[0]|0x20 == 'x') {
		height, rest, ok = number(rest[1:])
	}
	if ok && len(rest) == 0 {
		r.setSize(width, height)
	} else {
		r.fail(solver.BadSize, "%s as the size; expected a number", lines.Quote(text))
	}
}

// boardSize and judgingRule return what the game is judged by, given what its record has said so far.
func (r *reader) boardSize() int { return cmp.Or(r.game.Size, r.size, rules.DefaultSize) }

func (r *reader) judgingRule() rules.Rule {
	switch {
	case r.rule != rules.NoRule:
		return r.rule
	case r.game.Rule != rules.NoRule:
		return r.game.Rule
	}
	return rules.Freestyle
}

// replay returns the verdict of the game under a rule.
func (r *reader) replay(rule rules.Rule) rules.Verdict {
	if r.position == nil {
		r.position = new(rules.Position)
	}
	return r.position.Judge(&rules.Game{Size: r.boardSize(), Rule: rule, Steps: r.game.Steps})
}

// verdict returns the verdict of a game whose moves, size and rule have been read.
func (r *reader) verdict() *rules.Verdict {
	if g := &r.game; !g.Judged {
		g.Verdict = r.replay(r.judgingRule())
		g.Judged = true
	}
	return &r.game.Verdict
}

// endsInFive reports whether the game's last move wins it, which hardly happens in text that is no gomoku.
func (r *reader) endsInFive() bool {
	v := r.verdict()
	return v.Ending == rules.ByFive && v.Steps == r.game.Steps.Len()
}

// settle gives the game the size and rule that it is judged by. One that is only assumed stands
// unless the game contradicts it and fits another.
func (r *reader) settle() {
	g := &r.game
	if g.Steps.Len() > rules.MaxSteps {
		r.fail(solver.TooLarge, "a game of more than %d moves and set-up stones; expected at most that many", rules.MaxSteps)
	}
	g.AssumedRule = r.rule == rules.NoRule && g.Rule == rules.NoRule
	g.AssumedSize = r.size == 0 && g.Size == 0
	if r.fault == nil && g.AssumedSize {
		r.checkAssumedSize()
	}
	if r.fault == nil && g.AssumedRule && g.Recorded != rules.NoResult {
		r.checkAssumedRule()
	}
	g.Size, g.Rule = r.boardSize(), r.judgingRule()
}

// checkAssumedSize fails a game that is lost by a move off the default board, if a larger one has all its points.
func (r *reader) checkAssumedSize() {
	const size = rules.DefaultSize
	steps, v := r.game.Steps, r.verdict()
	if v.Ending != rules.ByIllegalMove || steps.At(v.Steps-1).IsOn(size) {
		return
	}
	needed := 0
	for i := range steps.Len() {
		at := steps.At(i).Point
		if at == rules.Nowhere {
			return
		}
		if at != rules.Pass {
			needed = max(needed, int(at.Col)+1, size-int(at.Row))
		}
	}
	r.askForSize(needed, steps.At(v.Steps-1).AppendName(nil, size))
}

// askForSize fails a game whose move needs a board of at least that size, unless there is none.
func (r *reader) askForSize(needed int, move []byte) {
	if needed > rules.MaxSize || r.fault != nil {
		return
	}
	r.fail(needsOption, "the move %s, which is off a board of 15×15, and no size; expected --size with the board's, %d or more",
		lines.Quote(move), needed)
	r.remedy.option = sizeOption
	for _, usual := range [...]int{19, 20, rules.MaxSize} {
		if needed <= usual && (usual < rules.MaxSize || len(r.remedy.values) == 0) {
			r.remedy.values = append(r.remedy.values, strconv.Itoa(usual))
		}
	}
}

// checkAssumedRule fails a game that does not fit freestyle, and fits another rule. Only a
// game with a recorded result is held to this: lists of bare moves often go on after a win.
func (r *reader) checkAssumedRule() {
	g := &r.game
	fits := func(v rules.Verdict) bool {
		return v.Steps == g.Steps.Len() && (v.Ending == rules.Unfinished || v.Winner == g.Recorded)
	}
	v := r.verdict()
	if fits(*v) {
		return
	}
	for _, rule := range [...]rules.Rule{rules.Standard, rules.Caro, rules.Renju} {
		if fits(r.replay(rule)) {
			r.remedy = remedy{ruleOption, append(r.remedy.values, rules.RuleNames[rule])}
		}
	}
	if len(r.remedy.values) > 0 {
		r.fail(needsOption, "a game with no rule, whose record goes against freestyle at move %d and fits %s; expected --rule",
			v.Moves, r.remedy.values[0])
	}
}

// Guess implements [solver.Reader].
func (r *reader) Guess(text []byte) int {
	if r.syntax.name == listName {
		return guessList(text)
	}
	return r.syntax.find(&window{text: text, final: true}, 0)
}

// RoundTrips tells solver.Puzzle.Solve that Parse reads all that Append writes, so that it can check a board.
func (*reader) RoundTrips() {}

// Parse implements [solver.Reader].
func (r *reader) Parse(text []byte) solver.Item { return r.ParseRecord(text, nil) }

// The fields of a table's row. The last two are those of boardmill's own verdict.
const (
	resultField = iota
	ruleField
	sizeField
	blackField
	whiteField
	winnerField
	endingField
	fieldCount
)

// Fields implements [solver.RecordParser].
func (*reader) Fields() [][]string {
	return [][]string{
		resultField: {"recorded_winner", "winner", "result"},
		ruleField:   {"rule"},
		sizeField:   {"size"},
		blackField:  {"black_player"},
		whiteField:  {"white_player"},
		winnerField: {"winner"},
		endingField: {"ending"},
	}
}

// ParseRecord implements [solver.RecordParser]. What the game's own text says goes before the fields.
func (r *reader) ParseRecord(text []byte, fields [][]byte) solver.Item {
	var row [fieldCount][]byte
	for i, field := range fields {
		row[i] = trim(field)
	}
	r.begin(bytes.TrimSpace(trim(text)), -1, true)
	g := &r.game
	if size := row[sizeField]; len(size) > 0 && r.size == 0 {
		r.readSize(bytes.TrimSuffix(size, []byte(".0"))) // as pandas writes a column with nulls
	}
	g.Rule = ruleIn(row[ruleField])
	isVerdict := len(row[endingField]) > 0 && slices.Contains(rules.EndingNames[:], string(row[endingField]))
	r.readCell(isVerdict)

	if len(g.Black) == 0 {
		g.Black = appendName(g.Black, row[blackField])
	}
	if len(g.White) == 0 {
		g.White = appendName(g.White, row[whiteField])
	}
	if result := row[resultField]; len(result) == 1 && isDigit(result[0]) {
		g.UnusedResult = true // tables have 0 for a draw, for black and for white
	} else {
		takeResult(g, result)
	}
	if isVerdict && r.fault == nil && r.rule == rules.NoRule && r.size == 0 {
		r.checkVerdict(row[winnerField], row[endingField])
	}
	return r.finish(solver.Whole)
}

// readCell reads the game that is to fill the window. Text in no record format is one move list.
func (r *reader) readCell(isVerdict bool) {
	kind, size := solver.Whole, len(r.text)
	switch {
	case len(r.text) == 0 && isVerdict: // a game without moves
		r.evidence = solver.Weak
	case opensPSQ(&r.window, 0):
		kind, size = (&psq{folderRule: rules.NoRule}).read(r)
	case opensSGF(&r.window, 0):
		kind, size = sgf{}.read(r)
	case opensPGN(&r.window, 0):
		kind, size = readPGN(r)
	default:
		r.readListCell(isVerdict)
	}
	if rest := bytes.TrimSpace(r.text[size:]); len(rest) > 0 || kind != solver.Whole {
		r.fail(solver.LongBoard, "%s after the game; expected one game", lines.Quote(rest))
	}
}

// checkVerdict fails a row of boardmill's own whose moves do not give its verdict. A move list has
// neither set-up stones nor colours, so it cannot stand for every game of SGF.
func (r *reader) checkVerdict(winner, ending []byte) {
	v := r.verdict()
	if string(ending) != rules.EndingNames[v.Ending] || len(winner) > 0 && string(winner) != rules.ResultNames[v.Winner] {
		r.fail(solver.BadCell, "moves that do not give their row's winner and ending, as after set-up stones; "+
			"expected the column board of --with-board, or --rule to judge them anew")
	}
}
