package formats

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// A move list is a game on one line, or on several if its turns are numbered:
//
//	h8 i9 g7 j9
//	H8, H9, I8, G8  1-0
//	white h8i9g7j9
//	1. h8 i9 2. g7 pass 3. f6
//
// PGN and RIF have such a list within each record.

const (
	listName     = "move lists"
	movesPerTurn = 2

	// The values of --letters. Go programs name the columns a to h, and then j.
	allLetters = "all"
	skipI      = "skip-i"
	columnI    = 'i' - 'a'
)

// A moveList holds the words of a move list: its moves, numbers and result, and what is none of these.
type moveList struct {
	size   int
	skipsI bool

	steps      rules.Steps
	recorded   rules.Result
	twoResults bool // that differ
	ended      bool // by a result after the moves
	hasChoice  bool // steps has a choice of Swap2
	inNumbers  bool // the moves are written as numbers

	junk      int // words that belong to no game
	firstJunk []byte
	junkMove  int // the number of the move that firstJunk stands for

	blanks     bool // stand between moves
	punctuated bool // other separators stand among them

	// The steps before the last quote and the last bracket, and those of the first string or list that has more than a turn.
	quoteAt, bracketAt, longItem int

	// Numbers before moves: "1. h8 i9 2. g7" or "1. h8 2. i9".
	numbers     int
	firstNumber int
	numberAt    int  // the steps before the last number
	irregular   bool // a number does not follow the one before, or has no moves or too many
}

func listSyntax(s *source) *syntax {
	format := &syntax{name: listName, limit: maxRecord, read: readList, find: findList}
	if s.lettersInDoubt() {
		format.refusal = lettersFault()
	}
	return format
}

// findList returns the start of the next line.
func findList(w *window, from int) int {
	_, next := w.line(from)
	return next
}

// guessList returns the start of the first line that is not a later part of a game with numbered turns.
func guessList(text []byte) int {
	const mostLines = 400
	w := window{text: text, final: true}
	first, _ := w.line(0)
	if !bytes.Contains(first, []byte(". ")) {
		return 0
	}
	for at, count := 0, 0; at < len(text) && count < mostLines; count++ {
		line, next := w.line(at)
		if number, _ := moveNumber(line); number == 1 {
			return at
		}
		at = next
	}
	return 0
}

func readList(r *reader) (kind solver.ItemKind, size int) {
	text, end := r.line(0)
	switch {
	case r.needsMore || isFiller(text):
		return solver.Filler, end
	case r.hasNumbers(text):
		r.readNumbers(text)
		return solver.Whole, end
	}
	l := r.readWords(text, r.letters == skipI)
	if moves := l.steps.Len(); moves == 0 && !isSheetError(text) && (isTitle(text) || !hasPointName(text)) || moves <= l.junk && isTitle(text) {
		return r.readOtherLine(text, end)
	}
	if l.isTurns() || l.junk > 0 {
		end = r.endOfTurns(end)
		l = r.readWords(r.text[:end], l.skipsI)
	}
	if startsWithID(text) {
		r.fail(solver.BadRow, "the line %s, whose first field is set apart; expected only moves, or a header that names the columns", lines.Quote(text))
	}
	r.takeMoves(l)
	r.rateList(l)
	return solver.Whole, end
}

// startsWithID reports whether a line is a table's row whose id looks like a move, as in "g1,h8 i9 g7".
// A delimiter then follows the first point, and something else the next two.
func startsWithID(text []byte) bool {
	var gaps [3][]byte
	for i := range gaps {
		_, _, size := pointName(text)
		if size == 0 || i == 0 && text[min(size, len(text)-1)] == ' ' {
			return false
		}
		rest := bytes.TrimLeft(text[size:], ",;|\t\" ")
		if len(rest) == 0 {
			return false
		}
		gaps[i], text = text[size:len(text)-len(rest)], rest
	}
	return len(gaps[0]) > 0 && !bytes.Equal(gaps[0], gaps[1]) && bytes.Equal(gaps[1], gaps[2])
}

// isTurns reports whether the words are numbered turns. A single number before more moves than a turn has is the game's.
func (l *moveList) isTurns() bool {
	return l.numbers > 1 || l.numbers == 1 && l.steps.Len()-l.numberAt <= movesPerTurn
}

// endOfTurns returns the end of the game whose first line, numbered or damaged, the list holds.
// Later turns belong to it in any case, so that no part of a damaged game is taken for a whole one.
func (r *reader) endOfTurns(end int) int {
	isOpen := r.list.isTurns() && !r.list.ended
	turns := r.list.numbers
	for {
		at := r.pastFiller(end)
		text, next := r.line(at)
		if first, _ := moveNumber(text); at == len(r.text) || first == 1 {
			return end
		}
		l := r.readWords(text, r.list.skipsI)
		isLaterTurns := l.isTurns() && l.firstNumber > 1
		isGame := l.junk == 0 && l.steps.Len() > movesPerTurn
		// A line may also finish the last turn, give the result, or be a damaged turn.
		isRest := isOpen && at == end && !isGame && (!isTitle(text) || resultOf(text) != rules.NoResult || l.numbers > 0)
		// A second turn, after this game had its own, shows that the next game has lost its number 1.
		below, _ := r.line(next)
		second, _ := moveNumber(below)
		isNextGame := turns > 1 && l.junk > 0 && (l.firstNumber == 2 || second == 2)
		if !isLaterTurns && !isRest || isNextGame {
			return end
		}
		turns += l.numbers
		isOpen = !endsWithScore(text)
		end = next
	}
}

// readListCell reads the whole window as one game.
func (r *reader) readListCell(isVerdict bool) {
	if r.hasNumbers(r.text) {
		r.readNumbers(r.text)
		return
	}
	// boardmill's own move lists have all letters.
	l := r.readWords(r.text, r.letters == skipI && !isVerdict)
	r.takeMoves(l)
	r.rateList(l)
	// Beside its games a table may have an engine's lines, which can be as long, but have no outcome.
	if r.evidence == solver.Strong && l.recorded == rules.NoResult && (r.fault != nil || !r.endsInFive()) {
		r.evidence = solver.Slight
	}
	if r.fault == nil && !isVerdict && (r.lettersInDoubt() || len(r.head) == 0 && r.letters == "" && r.winsOnlyWithoutI()) {
		r.fault = lettersFault()
	}
}

// readWords reads text into the reader's list.
func (r *reader) readWords(text []byte, skipsI bool) *moveList {
	l := &r.list
	*l = moveList{size: r.boardSize(), skipsI: skipsI, steps: l.steps[:0]}
	text = l.addStart(text)
	if !skipsI {
		l.steps, text = rules.CutMoveList(l.steps, text, l.size)
		l.blanks = len(l.steps) > 0
	}
	for len(text) > 0 {
		size := l.addMove(text)
		if size == 0 {
			size = l.addOther(text)
		}
		text = text[size:]
	}
	return l
}

// addStart takes a label such as "Game 12:" and a result that stand before the moves, and returns the rest.
func (l *moveList) addStart(text []byte) []byte {
	if len(text) < 2 || !isLetter(text[1]) {
		return text
	}
	if startsWith(text, "game") {
		if _, rest, ok := number(bytes.TrimLeft(text[len("game"):], " #")); ok && (startsWith(rest, ":") || startsWith(rest, ".")) {
			text = trim(rest[1:])
		}
	}
	if word := firstWord(text); isWord(word, "black", "white", "draw", "unknown") {
		l.recorded = resultOf(word)
		return text[len(word):]
	}
	return text
}

// pointName reads a letter and one or two digits. Its size is 0 for other text.
func pointName(text []byte) (col, number, size int) {
	if len(text) < 2 || !isLetter(text[0]) || !isDigit(text[1]) {
		return 0, 0, 0
	}
	col, number = int(text[0]|0x20-'a'), int(text[1]-'0')
	if len(text) == 2 || !isDigit(text[2]) {
		return col, number, 2
	}
	if len(text) > 3 && isDigit(text[3]) {
		return 0, 0, 0
	}
	return col, number*10 + int(text[2]-'0'), 3
}

// hasPointName is a quick test that all text with a move list passes: it has a letter before a digit.
func hasPointName(text []byte) bool {
	for i := 1; i < len(text); i++ {
		if isDigit(text[i]) && isLetter(text[i-1]) {
			return true
		}
	}
	return false
}

// hasAdjacentPoints reports whether a line has two points of some board with no word between them.
func hasAdjacentPoints(text []byte) bool {
	isPoint := func(text []byte) (rest []byte, ok bool) {
		_, number, size := pointName(text)
		return text[size:], 1 <= number && number <= rules.MaxSize
	}
	for at := range len(text) - 1 {
		if !isDigit(text[at+1]) {
			continue
		}
		if rest, ok := isPoint(text[at:]); ok && (at == 0 || !isLetter(text[at-1])) {
			if _, ok := isPoint(bytes.TrimLeft(rest, " \t,;\"'")); ok {
				return true
			}
		}
	}
	return false
}

// addMove adds the move that text starts with, and returns its size, or 0 if there is none.
func (l *moveList) addMove(text []byte) int {
	at := rules.Pass
	col, number, size := pointName(text)
	switch {
	case l.ended || l.skipsI && col == columnI:
		return 0
	case size > 0:
		if l.skipsI && col > columnI {
			col--
		}
		at = rules.PointAt(l.size-number, col, l.size)
	case startsWith(text, "--") && endsWord(text[len("--"):]) && (len(l.steps) > 0 || l.numbers > 0):
		size = len("--")
	case startsWith(text, "pass") && endsWord(text[len("pass"):]):
		size = len("pass")
	case isWord(text, "off"): // which ends a game
		at, size = rules.Nowhere, len("off")
	default:
		return 0
	}
	l.steps = l.steps.WithMove(at)
	return size
}

// endsWord reports whether a word ends before rest, which may be the next move of a list without blanks.
func endsWord(rest []byte) bool {
	_, _, size := pointName(rest)
	return len(rest) == 0 || size > 0 || separatorSize(rest) > 0 || startsWith(rest, "pass")
}

// separatorSize returns the length of the white space or punctuation that text starts with.
func separatorSize(text []byte) int {
	switch text[0] {
	case ' ', '\n', '\r', ',', ';', '|', '"', '\'', '[', ']', '(', ')':
		return 1
	case '-', "，"[0], "、"[0]:
		for _, separator := range [...]string{"->", "，", "、"} {
			if startsWith(text, separator) {
				return len(separator)
			}
		}
	}
	return blankSize(text)
}

// firstWord returns text up to a separator, or up to a letter after a digit, where a move may start.
func firstWord(text []byte) []byte {
	for size := 1; size < len(text); size++ {
		if isLetter(text[size]) && isDigit(text[size-1]) || !isLetter(text[size]) && separatorSize(text[size:]) > 0 {
			return text[:size]
		}
	}
	return text
}

// addOther adds the separator, comment, number, result or junk that text starts with, and returns its size.
func (l *moveList) addOther(text []byte) int {
	if size := separatorSize(text); size > 0 {
		l.punctuated = l.punctuated || isGraphic(text[0])
		l.blanks = l.blanks || !isGraphic(text[0])
		switch text[0] {
		case '"', '\'':
			l.endItem(&l.quoteAt)
		case '[', ']':
			l.endItem(&l.bracketAt)
		}
		return size
	}
	if n, size := moveNumber(text); size > 0 && !l.ended {
		moves := l.steps.Len() - l.numberAt
		l.firstNumber = cmp.Or(l.firstNumber, n)
		l.irregular = l.irregular || n != l.firstNumber+l.numbers || moves > movesPerTurn || (moves == 0) != (l.numbers == 0)
		l.numbers++
		l.numberAt = l.steps.Len()
		return size
	}
	word := firstWord(text)
	// A move whose letter became "#" starts no comment.
	if isComment(text) && (len(text) == 1 || !isDigit(text[1])) {
		length, _, _ := lines.Cut(text)
		if word[0] == '#' && (len(word) == len("#W") || len(word) == length) {
			l.endWith(resultOf(word[1:]))
		}
		return length
	}
	if end := bytes.IndexByte(text[:min(len(text), maxLookahead)], '}'); text[0] == '{' && end > 0 && l.numbers > 0 {
		return end + 1 // a comment of PGN
	}
	if !l.addChoice(word, text[len(word):]) && !l.addResult(word) {
		if l.junk == 0 {
			l.firstJunk, l.junkMove = word, l.steps.Len()+1
		}
		l.junk++
	}
	return len(word)
}

// endItem notes the moves since a quote or a bracket, and moves start past them.
func (l *moveList) endItem(start *int) {
	if moves := l.steps.Len() - *start; moves > movesPerTurn {
		l.longItem = cmp.Or(l.longItem, moves)
	}
	*start = l.steps.Len()
}

// moveNumber reads a number such as "3.", "3)" or "3:". Its size is 0 for other text, such as the score "1:0".
func moveNumber(text []byte) (n, size int) {
	n, rest, ok := number(text)
	if !ok || len(rest) == 0 || rest[0] != '.' && rest[0] != ')' && rest[0] != ':' || len(rest) > 1 && isDigit(rest[1]) {
		return 0, 0
	}
	return n, len(text) - len(rest) + 1
}

// addResult reports whether a word belongs to the result after the moves, and takes it if so.
func (l *moveList) addResult(word []byte) bool {
	word = bytes.TrimSuffix(word, []byte("."))
	if l.ended {
		return isWord(word, "wins", "won", "win")
	}
	// A lone B, W or 0 is more likely what is left of a move.
	if len(word) > 1 {
		l.endWith(resultOf(word))
	}
	l.ended = l.ended || string(word) == "*"
	return l.ended
}

// endWith ends the moves with a result, if that is one. One that came before it stays.
func (l *moveList) endWith(stated rules.Result) {
	if stated != rules.NoResult {
		l.ended = true
		l.recorded = cmp.Or(l.recorded, stated)
		l.twoResults = l.twoResults || stated != l.recorded
	}
}

func endsWithScore(text []byte) bool {
	word := text[bytes.LastIndexAny(text, " \t")+1:]
	return scoreOf(word) != rules.NoResult || string(word) == "*"
}

// PlayOK writes a word for each seat in turn. So Swap2's choice of a colour stands among the moves,
// with passes that bring the turn to the seat that has white. Until takeMoves, these points stand for it.
var (
	choosesBlack = rules.Point{Row: -1, Col: -3}
	choosesWhite = rules.Point{Row: -1, Col: -4}
)

// swap2Cases lists the ways to choose. Without a choice, the first seat keeps black.
var swap2Cases = [...]struct {
	stones int // before the words
	words  []rules.Point
	swaps  bool
}{
	{3, []rules.Point{choosesBlack}, true},
	{3, []rules.Point{choosesWhite, rules.Pass}, false},
	{5, []rules.Point{rules.Pass, choosesWhite, rules.Pass}, true},
	{5, []rules.Point{rules.Pass, choosesBlack}, false},
}

// addChoice reports whether a word is Swap2's choice, and adds it if so. A colour with neither a move
// nor a score after it is the result.
func (l *moveList) addChoice(word, rest []byte) bool {
	if l.numbers == 0 || l.hasChoice || l.ended || !isWord(word, "black", "white") {
		return false
	}
	if rest = bytes.TrimSpace(rest); len(rest) == 0 || isComment(rest) || !hasPointName(rest) && !endsWithScore(rest) {
		return false
	}
	choice := choosesWhite
	if isWord(word, "black") {
		choice = choosesBlack
	}
	l.steps = l.steps.WithMove(choice)
	l.hasChoice = true
	return true
}

// takeMoves gives the game the moves and result of a list, or notes what is wrong with them.
func (r *reader) takeMoves(l *moveList) {
	switch {
	case l.junk > 0:
		r.fail(solver.BadCell, "%s as move %d; expected a point such as h8", lines.Quote(l.firstJunk), l.junkMove)
	case l.longItem > 0 && l.longItem < l.steps.Len():
		r.fail(solver.LongBoard, "a list in which one item has %d of the moves; expected one game, not a list of games", l.longItem)
	case !l.isTurns():
	case l.firstNumber > 1:
		r.fail(solver.ShortBoard, "moves numbered from %d; expected them from 1", l.firstNumber)
	case l.irregular || l.steps.Len()-l.numberAt > movesPerTurn || l.steps.Len() == l.numberAt:
		r.fail(solver.BadCell, "move numbers that do not fit the moves; expected 1, 2, 3 and so on, each with one move or two")
	}
	g := &r.game
	g.Recorded = l.recorded
	g.UnusedResult = l.twoResults
	if !l.hasChoice {
		g.Steps = append(g.Steps, l.steps...)
		return
	}
	for _, c := range swap2Cases {
		// A game may be resigned before the last pass.
		end := min(c.stones+len(c.words), l.steps.Len())
		var words []rules.Point
		for i := c.stones; i < end; i++ {
			words = append(words, l.steps.At(i).Point)
		}
		if !slices.Equal(words, c.words[:len(words)]) || !slices.Contains(words, choosesBlack) && !slices.Contains(words, choosesWhite) {
			continue
		}
		g.Steps = append(g.Steps, l.steps.First(c.stones)...)
		for i := end; i < l.steps.Len(); i++ {
			g.Steps = g.Steps.WithMove(l.steps.At(i).Point)
		}
		if c.swaps {
			g.Black, g.White = g.White, g.Black
			g.Recorded = g.Recorded.Opposite()
		}
		return
	}
	r.fail(solver.BadCell, "a colour among the moves; expected it only as PlayOK writes Swap2's choice")
}

// rateList says how far a list shows that its text is gomoku. Names in source code, hex digits, rows of
// coin and the squares of chess all look like moves.
func (r *reader) rateList(l *moveList) {
	const (
		hexColumns   = 1<<6 - 1
		chessSquares = 1<<8 - 1 // as columns or rows
		fewMoves     = 3
		someMoves    = 5
		manyMoves    = 10
		wideSpread   = 4
	)
	steps := r.game.Steps
	if len(steps) == 0 {
		r.fail(solver.ShortBoard, "no moves; expected points such as h8")
	}
	if r.fault == nil && r.endsInFive() {
		return
	}
	var columns, rows uint32
	points := 0
	for i := range steps.Len() {
		if at := steps.At(i); at.Col >= 0 && l.size-int(at.Row) <= rules.MaxSize {
			columns |= 1 << at.Col
			rows |= 1 << (l.size - int(at.Row) - 1)
			points++
		}
	}
	spread := min(bits.OnesCount32(columns), bits.OnesCount32(rows))
	centre := rules.Point{Row: int8(l.size / 2), Col: int8(l.size / 2)}
	// Among other lines, two moves may be the first turn of a game that has a line for each.
	isGame := points >= fewMoves || points > 1 && bytes.IndexByte(bytes.TrimSpace(r.head), '\n') < 0
	opensAtCentre := isGame && steps.At(0).Point == centre && (l.blanks || bits.OnesCount32(columns) > 1)
	isInCorner := columns&^hexColumns == 0 || (columns|rows)&^chessSquares == 0
	isPlayedOut := r.fault == nil && r.verdict().Steps == steps.Len() && r.verdict().Ending != rules.ByIllegalMove
	isPlain := l.blanks && !l.punctuated && isPlayedOut || l.recorded != rules.NoResult
	isLongEnough := points >= someMoves || points >= fewMoves && isPlain
	switch {
	case 2*l.junk > points || !opensAtCentre && (isInCorner || spread < 2 || !isLongEnough):
		r.evidence = solver.Weak
	case points < manyMoves || spread < wideSpread || !isPlayedOut:
		r.evidence = solver.Slight
	}
}

func lettersFault() *solver.Fault {
	return solver.Faultf(needsOption, "move lists that seem to leave out the column i, as Go programs do; expected --letters skip-i, or --letters all")
}

// seemsToSkipI reports whether no move list in a text has the column i, and either one ends in a five
// only without that column, or the columns on both its sides are in much use.
func seemsToSkipI(s *source, text []byte) bool {
	const muchUse = 6
	if s.letters != "" || !bytes.ContainsAny(text, "jJ") || !hasAdjacentPoints(text) {
		return false
	}
	var moves [rules.MaxSize]int // by column
	wins := false
	for r, item := range s.sample(&syntax{name: listName, limit: maxRecord, read: readList, find: findList}, text) {
		if item.Kind == solver.Stray || item.Evidence == solver.Weak || r.list.inNumbers || r.list.junk > 0 {
			continue
		}
		for i := range r.game.Steps.Len() {
			if col := r.game.Steps.At(i).Col; col >= 0 {
				moves[col]++
			}
		}
		if moves[columnI] > 0 {
			return false
		}
		wins = wins || r.winsOnlyWithoutI()
	}
	return wins || min(moves[columnI-1], moves[columnI+1]) >= muchUse
}

// winsOnlyWithoutI reports whether the game has no move in the column i, and ends in a five only if that is taken out.
func (r *reader) winsOnlyWithoutI() bool {
	if r.verdict().Ending == rules.ByFive {
		return false
	}
	steps := r.game.Steps
	shifted := r.list.steps[:0]
	for i := range steps.Len() {
		s := steps.At(i)
		if s.Col == columnI {
			return false
		}
		if s.Col > columnI {
			s.Col--
		}
		shifted = shifted.With(s)
	}
	v := r.position.Replay(&rules.Game{Size: r.boardSize(), Rule: r.judgingRule(), Steps: shifted})
	return v.Ending == rules.ByFive && v.Steps == steps.Len()
}
