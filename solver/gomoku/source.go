package gomoku

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// A source is what the options, the path and the first kilobytes say of all games in a text.
type source struct {
	head       []byte
	fileName   string
	optionRule rule
	folderRule rule
	optionSize int    // or 0
	nameResult result // of the first psq game
	isManual   bool   // games in it are likely to be examples

	surveyed bool
	forms    forms
}

// forms is a set of the ways to write a game.
type forms uint8

const (
	psqForm forms = 1 << iota
	sgfForm
	listForm
)

func sourceOf(src solver.Source) source {
	s := source{head: src.Head, optionRule: ruleCalled(src.Options["rule"]), folderRule: noRule}
	if size := src.Options["size"]; size != "" && checkSize(size) == nil {
		s.optionSize, _ = strconv.Atoi(size)
	}
	folders, name := splitPath(src.Name)
	s.fileName, s.nameResult = name, resultInName(name)
	s.isManual = startsWith(name, "readme") || hasExtension(name, ".md") || hasExtension(name, ".rst")
	for folders != "" && s.folderRule == noRule {
		folders, name = splitPath(folders)
		s.folderRule = leagueRule(name)
	}
	return s
}

// splitPath takes both slashes, as archives made on Windows have either.
func splitPath(path string) (folders, name string) {
	slash := strings.LastIndexAny(path, `/\`)
	return path[:max(slash, 0)], path[slash+1:]
}

// hasExtension reports whether a name has the extension, perhaps before that of a compressor.
func hasExtension(name, extension string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
	return len(name) > len(extension) && startsWith(name[len(name)-len(extension):], extension)
}

// resultInName returns the result in a Gomocup name such as 0_0_10_2.psq.
func resultInName(name string) result {
	stem, _, _ := strings.Cut(name, ".")
	if !hasExtension(name, ".psq") || strings.Count(stem, "_") != 3 || strings.Trim(stem, "0123456789_") != "" {
		return noResult
	}
	switch stem[strings.LastIndexByte(stem, '_')+1:] {
	case "0":
		return draw
	case "1":
		return blackWins
	case "2":
		return whiteWins
	}
	return noResult
}

// recordedAt returns the result that the name gives the psq game at an offset. Of joined games
// it can only be the first's.
func (s *source) recordedAt(offset int64) result {
	if s.nameResult == noResult || offset < 0 || offset > int64(len(s.head)) || findPSQHeader(s.head[:offset]) >= 0 {
		return noResult
	}
	return s.nameResult
}

// size returns the size of a game that states none.
func (s *source) size() int {
	if s.optionSize != 0 {
		return s.optionSize
	}
	return defaultSize
}

// complete gives g, which has the rule and size of its record or none, those that it is judged by.
func (s *source) complete(g *game) {
	switch {
	case s.optionRule != noRule:
		g.rule = s.optionRule
	case g.rule != noRule:
	case s.folderRule != noRule:
		g.rule = s.folderRule
	default:
		g.rule = freestyle
		g.assumed |= assumedRule
	}
	if g.size == 0 {
		if g.size = s.size(); s.optionSize == 0 {
			g.assumed |= assumedSize
		}
	}
}

// holds reports whether the source plainly has games of a form. Only then is unclear text taken for one.
func (s *source) holds(form forms) bool {
	if !s.surveyed {
		s.surveyed, s.forms = true, s.survey()
	}
	return s.forms&form != 0
}

func (s *source) survey() (found forms) {
	if hasExtension(s.fileName, ".psq") {
		found |= psqForm
	}
	if hasExtension(s.fileName, ".sgf") {
		found |= sgfForm
	}
	var list moveList
	for text, first := s.head, true; len(text) > 0 && found&listForm == 0; {
		length, next, _ := lines.Cut(text)
		switch line := trim(text[:length]); {
		case isFiller(line):
		case isPSQHeader(line):
			found |= psqForm
		case line[0] == '(' && (&window{text: text, final: true}).opensSGF(bytes.IndexByte(text, '(')):
			found |= sgfForm
		case !mayHaveMove(line):
			first = false
		default:
			list.reset(s.size())
			if list.read(line); list.isPlain() || first && list.junk == 0 && list.opensAtCentre() {
				found |= listForm
			}
			first = false
		}
		text = text[next:]
	}
	return found
}
