package formats

import (
	"bytes"
	"slices"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// PGN is chess's format: tags, and then a move list. PlayOK writes gomoku in it.
//
//	[Black "ann"]
//	[White "bo"]
//	[Result "0-1"]
//	[GameType "61,15"]
//
//	1. h8 a1 2. i8 black 3. a3 j8 4. a5 k8 5. a7
//	l8 0-1

const pgnName = "PGN"

// The tags that are used, as indexes of pgnTagNames.
const (
	eventTag = iota
	siteTag
	blackTag
	whiteTag
	resultTag
	gameTypeTag
	variantTag
	gameTag
	pgnTagCount
)

var pgnTagNames = [pgnTagCount]string{"Event", "Site", "Black", "White", "Result", "GameType", "Variant", "Game"}

// pgnTags holds a record's values by tag, and nil for a tag that it lacks.
type pgnTags [pgnTagCount][]byte

// pgnSyntax refuses a source unless the tags of a record in its head say gomoku, or its game ends in a five.
func pgnSyntax(s *source) *syntax {
	format := &syntax{name: pgnName, limit: maxRecord, read: readPGN, find: findPGN}
	for _, item := range s.sample(format, s.head) {
		if item.Kind != solver.Stray && item.Evidence == solver.Strong {
			return format
		}
	}
	format.refusal = solver.Faultf(solver.NoBoards, "PGN with no sign of gomoku; expected a tag that names it, or a game that ends in a five")
	return format
}

// opensPGN reports whether a tag that PGN requires starts at an index.
func opensPGN(w *window, at int) bool {
	if w.peek(at) != '[' {
		return false
	}
	name, _, size := cutTag(w.text[at:min(len(w.text), at+maxLookahead)])
	return size > 0 && (slices.Contains(pgnTagNames[:], string(name)) || isWord(name, "date", "round"))
}

// findPGN finds a tag below a line that is none.
func findPGN(w *window, from int) int {
	return w.findStart(from, '[', func(at int) bool {
		before := bytes.TrimSpace(w.text[max(at-maxLookahead, 0):at])
		return len(before) > 0 && before[len(before)-1] != ']' && opensPGN(w, at)
	})
}

// cutTag reads the tag that text starts with, within its line. Its size is 0 for other text.
func cutTag(text []byte) (name, value []byte, size int) {
	name, rest, _ := bytes.Cut(text, []byte(`"`))
	value, rest, isClosed := bytes.Cut(rest, []byte(`"]`))
	name, isOpened := bytes.CutPrefix(name, []byte("["))
	name = trim(name)
	isOdd := func(c byte) bool { return !isLetter(c) && !isDigit(c) && c != '_' }
	if !isOpened || !isClosed || len(name) == 0 || slices.ContainsFunc(name, isOdd) || slices.ContainsFunc(value, isLineEnd) {
		return nil, nil, 0
	}
	return name, value, len(text) - len(rest)
}

// resemblesTag reports whether a line starts or ends as a tag does, so that one wrong byte cannot hide it.
func resemblesTag(text []byte) bool {
	return len(text) > 0 && text[0] == '[' || bytes.HasSuffix(text, []byte(`"]`)) && bytes.Count(text, []byte(`"`)) == 2 && !isDigit(text[0])
}

func readPGN(r *reader) (kind solver.ItemKind, size int) {
	first, next := r.line(0)
	if number, _ := moveNumber(first); number == 0 && !resemblesTag(first) || isFiller(first) {
		return r.readOtherLine(first, next)
	}
	var tags pgnTags
	start := r.readTags(&tags)
	if start == 0 {
		r.fail(badPGN, "moves without tags before them; expected tags, as the other records have them")
	}
	end, lineCount := r.endOfMovetext(start)

	g := &r.game
	site := bytes.TrimPrefix(tags[siteTag], []byte("www."))
	isPlayOK := tags[gameTypeTag] != nil || startsWith(site, "playok") || startsWith(site, "kurnik")
	if isPlayOK {
		g.Rule = rules.Standard
	} else if rule := ruleIn(tags[variantTag]); rule != rules.NoRule {
		g.Rule = rule
	}
	// PlayOK's GameType is its number for the game, and the size.
	game, side, _ := bytes.Cut(tags[gameTypeTag], []byte(","))
	if side, _, _ = bytes.Cut(side, []byte(",")); tags[gameTypeTag] != nil {
		r.readSize(side)
	}

	// Until Swap2 is applied, the players and the result are those of the first seat and the second.
	g.Black = appendEscapedName(g.Black, knownName(tags[blackTag]))
	g.White = appendEscapedName(g.White, knownName(tags[whiteTag]))
	l := r.readWords(r.text[start:end], r.letters == skipI && !isPlayOK)
	tagged := rules.Game{Black: g.Black, White: g.White, Recorded: l.recorded}
	takeResult(&tagged, tags[resultTag])
	if l.junk == 0 {
		r.checkPGN(l, &tags, isPlayOK, lineCount)
	}
	l.recorded, l.twoResults = tagged.Recorded, tagged.UnusedResult
	r.takeMoves(l)
	if string(game) != "61" && !tags.nameGomoku() && (r.fault != nil || !r.endsInFive()) {
		r.evidence = solver.Weak
	}
	return solver.Whole, end
}

// readTags reads the tags at the start of the window, and returns their end. A tag that the record has
// already starts the next one.
func (r *reader) readTags(tags *pgnTags) (end int) {
	for {
		at := r.pastSpace(end)
		text, next := r.line(at)
		if !resemblesTag(text) {
			return end
		}
		name, value, size := cutTag(text)
		tag := slices.Index(pgnTagNames[:], string(name))
		switch {
		case size == 0:
			r.fail(badPGN, `the line %s; expected a tag such as [Black "ann"]`, lines.Quote(text))
		case tag >= 0 && tags[tag] != nil:
			return at
		case tag >= 0:
			tags[tag] = value
		}
		end = next
		if 0 < size && size < len(text) {
			end = r.pastBlanks(at) + size
		}
	}
}

// endOfMovetext returns the end of the moves that follow an index, and the number of their lines.
// They end with their score, or else before a tag or a title.
func (r *reader) endOfMovetext(from int) (end, lineCount int) {
	for end = from; ; lineCount++ {
		at := r.pastFiller(end)
		text, next := r.line(at)
		// A file without a final line end has the next one's first tag in its last line.
		line := window{text: r.text[:next], final: true}
		if tag := line.findStart(at, '[', func(at int) bool { return opensPGN(&line, at) }); tag < next {
			text, next = trim(r.text[at:tag]), tag
		}
		isWords := isTitle(text) && !isDigit(text[0]) && !hasPointName(text) && !isWord(firstWord(text), "black", "white", "--")
		if len(text) == 0 || resemblesTag(text) || isWords {
			return end, lineCount
		}
		end = next
		if endsWithScore(text) {
			return end, lineCount + 1
		}
	}
}

// checkPGN notes where sound words do not make a whole record. PlayOK's are held to their fixed form.
func (r *reader) checkPGN(l *moveList, tags *pgnTags, isPlayOK bool, lineCount int) {
	tagged := scoreOf(tags[resultTag])
	switch {
	case !l.ended && (isPlayOK || lineCount == 0 || lineCount > 1 && l.numbers == 0):
		r.fail(solver.ShortBoard, "a PGN record that is cut off at move %d; expected its result at the end", l.steps.Len())
	case l.ended && tagged != rules.NoResult && tagged != l.recorded:
		r.fail(badPGN, "the result %s in its tag, and another after the moves; expected the same", lines.Quote(tags[resultTag]))
	case !isPlayOK || len(l.steps) == 0:
	case l.steps.Len() > 1 && l.steps.At(1).Point == rules.Pass:
		r.fail(badPGN, "an opening of renju, with fifth moves to choose from; expected PlayOK's gomoku")
	case !l.isTurns() || l.numberAt != movesPerTurn*(l.numbers-1):
		r.fail(solver.BadCell, "move numbers that do not fit the moves; expected two moves after each but the last")
	default:
		r.checkOnBoard(l)
	}
}

// checkOnBoard fails a game with a point off the board, which a server does not let anyone play.
func (r *reader) checkOnBoard(l *moveList) {
	for i := range l.steps.Len() {
		if at := l.steps.At(i).Point; !at.IsOn(l.size) && (at.Col >= 0 || at == rules.Nowhere) {
			r.fail(solver.BadCell, "%q as move %d; expected a point on the board", at.AppendName(nil, l.size), i+1)
		}
	}
}

// nameGomoku reports whether a tag that names the game or the event has the word gomoku or renju.
func (t *pgnTags) nameGomoku() bool {
	return slices.ContainsFunc([]int{eventTag, variantTag, gameTag}, func(tag int) bool {
		value := bytes.ToLower(t[tag])
		return bytes.Contains(value, []byte("gomoku")) || bytes.Contains(value, []byte("renju"))
	})
}

// knownName returns a player's tag, or nil for PGN's way to say that it is not known.
func knownName(value []byte) []byte {
	if string(value) == "?" {
		return nil
	}
	return value
}
