package formats

import (
	"bytes"
	"html"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// rif reads RenjuNet's database, which is XML. A game names its rule and players by ids, whose tables
// come before all games and are taken from the source's head. All other elements are filler.
//
//	<database>
//	<rules><rule id="1" name="RIF" category="1"/></rules>
//	<players><player id="1" name="Ann" surname="Ash"/><player id="2" name="Bo" surname="Birch"/></players>
//	<games><game id="1" rule="1" black="1" white="2" bresult="1"><move>h8 a1 i8</move></game></games>
//	</database>
//
// encoding/xml cannot serve: it neither starts in the middle of a file nor goes on after damage.
type rif struct {
	start   int64 // of the database's tag
	rules   map[string]rules.Rule
	players map[string][]byte
}

const (
	rifName = "RenjuNet's RIF"
	rifSize = 15 // of all its boards
)

func rifSyntax(s *source) *syntax {
	f := &rif{start: -1, rules: map[string]rules.Rule{}, players: map[string][]byte{}}
	format := &syntax{name: rifName, limit: maxRecord, read: f.read, find: findRIF, partial: !s.whole}
	w := &window{text: s.head, final: true}
	for at := nextTag(w, -1); at < len(w.text); at = nextTag(w, at) {
		name, rest := tagName(w, at)
		switch {
		case name == "database" && f.start < 0:
			f.start = int64(at)
		case name == "rule":
			f.rules[string(attribute(rest, "id"))] = rifRule(attribute(rest, "name"), attribute(rest, "category"))
		case name == "player":
			full := html.UnescapeString(string(attribute(rest, "name")) + " " + string(attribute(rest, "surname")))
			f.players[string(attribute(rest, "id"))] = appendName(nil, trim([]byte(full)))
		case name == "game" || name == "database" || name == "/database":
			format.partial = false
			return format
		}
	}
	return format
}

// opensRIF reports whether XML starts at an index whose root is a database with one of RIF's sections first.
func opensRIF(w *window, at int) bool {
	for w.has(at, "<?") || w.has(at, "<!") {
		at = nextTag(w, at)
	}
	if name, _ := tagName(w, at); name != "database" {
		return false
	}
	for at = nextTag(w, at); w.has(at, "<!"); {
		at = nextTag(w, at)
	}
	switch name, _ := tagName(w, at); name {
	case "countries", "cities", "months", "rules", "openings", "players", "tournaments", "games":
		return bytes.Contains(w.text[at:], []byte("bresult")) || name != "games" && name != "players" || bytes.Contains(w.text[at:], []byte("surname"))
	}
	return false
}

// rifRule returns the rule that goes with an opening rule. Its category is 1 for renju and 2 for gomoku.
func rifRule(name, category []byte) rules.Rule {
	named := ruleIn(name)
	switch {
	case string(category) == "1":
		return rules.Renju
	case string(category) == "2" && named != rules.Freestyle, named == rules.NoRule && startsWith(name, "gomoku"):
		return rules.Standard
	}
	return named
}

// findRIF finds a game, or the start or end of a database.
func findRIF(w *window, from int) int {
	return w.findStart(from, '<', func(at int) bool {
		name, _ := tagName(w, at)
		return name == "game" || name == "database" || name == "/database"
	})
}

// read reads from one tag to the next, or a whole game. Every item but the database's closing tag must
// have a tag after it, which tells a database that is cut off wherever that happens.
func (f *rif) read(r *reader) (kind solver.ItemKind, size int) {
	name, _ := tagName(&r.window, 0)
	next := nextTag(&r.window, 0)
	switch {
	case name == "game":
		return solver.Whole, f.readGame(r)
	case name == "move":
		r.fail(badRIF, "moves without a <game> before them; expected one")
		return solver.Whole, findRIF(&r.window, 1)
	case name == "database" && r.offset > f.start:
		return r.refuseRest("a second database")
	case name == "/database":
		for end := r.pastSpace(len("</database>")); end < len(r.text); end = r.pastSpace(end) {
			comment := bytes.Index(r.text[end:], []byte("-->"))
			if !r.has(end, "<!--") || comment < 0 && r.end() > 0 {
				return r.refuseRest("a second database or other text after </database>")
			}
			end += comment + len("-->")
		}
		return solver.Filler, len(r.text)
	case next == len(r.text):
		r.fail(solver.ShortBoard, "a database that is cut off; expected its closing </database>")
		return solver.Stray, next
	}
	return solver.Filler, next
}

// refuseRest rejects the rest of the source, whose games would get the first database's rules and players.
func (r *reader) refuseRest(what string) (kind solver.ItemKind, size int) {
	r.fail(badRIF, "%s, which is not read; expected each database in a file of its own", what)
	r.left = restOfSource
	return solver.Stray, 1
}

// readGame reads the game at the start of the window, and returns where its closing tag starts.
func (f *rif) readGame(r *reader) (end int) {
	r.game.Size = rifSize
	at := nextTag(&r.window, 0)
	f.readAttributes(r, r.text[len("<game"):at])
	for moves := 0; ; {
		name, rest := tagName(&r.window, at)
		next := nextTag(&r.window, at)
		switch {
		case name == "/game":
			if moves != 1 {
				r.fail(badRIF, "a game with %d elements <move>; expected one", moves)
			}
			return at
		case at == len(r.text) || name == "game" || name == "/games" || name == "database" || name == "/database":
			r.fault = solver.Faultf(solver.ShortBoard, "a RIF game that is cut off; expected its closing </game>")
			return at
		case name == "move":
			moves++
			closing, _ := tagName(&r.window, next)
			text, isOpen := bytes.CutPrefix(bytes.TrimSpace(rest[:next-at-len("<move")]), []byte(">"))
			if isOpen && closing == "/move" {
				r.readRIFMoves(text)
			} else if string(text) != "/>" {
				r.fail(badRIF, "damaged tags around the moves; expected <move> and </move>")
			}
		}
		at = next
	}
}

func (r *reader) readRIFMoves(text []byte) {
	recorded := r.game.Recorded
	l := r.readWords(text, false)
	r.takeMoves(l)
	r.checkOnBoard(l)
	if l.ended || bytes.ContainsAny(text, "#/") {
		r.fail(solver.BadCell, "%s as the moves; expected only points such as h8", lines.Quote(text))
	}
	r.game.Recorded = recorded
}

// readAttributes reads a game's tag from after its name. An id that is not listed gives no rule or no player.
func (f *rif) readAttributes(r *reader, text []byte) {
	g := &r.game
	for {
		name, value, rest := cutAttribute(text)
		_, afterDigits, _ := number(value)
		isSound := len(afterDigits) == 0
		switch string(name) {
		case "":
			if text = bytes.TrimSpace(text); string(text) != ">" {
				r.fail(badRIF, `%s in a game's tag; expected attributes such as bresult="1"`, lines.Quote(text))
			}
			return
		case "rule":
			if rule, isListed := f.rules[string(value)]; isListed {
				g.Rule = rule
			}
		case "black":
			g.Black = append(g.Black[:0], f.players[string(value)]...)
		case "white":
			g.White = append(g.White[:0], f.players[string(value)]...)
		case "bresult":
			g.Recorded = rifResults[string(value)]
			isSound = g.Recorded != rules.NoResult || len(value) == 0
		default:
			isSound = true
		}
		if !isSound {
			r.fail(badRIF, "%s as the game's %s; expected an id, or a result of 1, 0 or 0.5", lines.Quote(value), name)
		}
		text = rest
	}
}

// rifResults holds the result for black's points.
var rifResults = map[string]rules.Result{
	"1": rules.BlackWins, "1.0": rules.BlackWins, "0": rules.WhiteWins, "0.0": rules.WhiteWins, "0.5": rules.Draw, ".5": rules.Draw,
}

// rifTags holds the names of the tags that are used.
var rifTags = [...]string{
	"game", "/game", "move", "/move", "player", "rule", "games", "/games", "database", "/database",
	"countries", "cities", "months", "rules", "openings", "players", "tournaments",
}

// tagName returns the name of the tag at an index if it is one of rifTags, and the window's text after it.
func tagName(w *window, at int) (name string, rest []byte) {
	if w.peek(at) != '<' {
		return "", nil
	}
	end := at + 1
	if w.peek(end) == '/' {
		end++
	}
	for isNameByte(w.peek(end)) {
		end++
	}
	for _, known := range &rifTags {
		if string(w.text[at+1:end]) == known {
			return known, w.text[end:]
		}
	}
	return "", nil
}

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == ':' }

// nextTag returns where the first tag after an index starts, or the window's end.
// It passes over a comment or a CDATA section that starts at the index.
func nextTag(w *window, at int) int {
	for _, section := range [...][2]string{{"<!--", "-->"}, {"<![", "]]>"}} {
		if at >= 0 && w.has(at, section[0]) {
			at = w.findStart(at, section[1][0], func(at int) bool { return w.has(at, section[1]) })
		}
	}
	return w.findStart(at+1, '<', func(int) bool { return true })
}

// cutAttribute reads the attribute that follows the white space at text's start. The name is empty for other text.
func cutAttribute(text []byte) (name, value, rest []byte) {
	w := window{text: text, final: true}
	start := w.pastSpace(0)
	end := start
	for isNameByte(w.peek(end)) {
		end++
	}
	equals := w.pastSpace(end)
	open := w.pastSpace(equals + 1)
	mark := w.peek(open)
	if start == 0 || w.peek(equals) != '=' || mark != '"' && mark != '\'' {
		return nil, nil, nil
	}
	value, rest, isClosed := bytes.Cut(text[open+1:], []byte{mark})
	if !isClosed {
		return nil, nil, nil
	}
	return text[start:end], value, rest
}

// attribute returns the value of one of the attributes that text starts with, or nil.
func attribute(text []byte, wanted string) []byte {
	for {
		name, value, rest := cutAttribute(text)
		if len(name) == 0 || string(name) == wanted {
			return value
		}
		text = rest
	}
}
