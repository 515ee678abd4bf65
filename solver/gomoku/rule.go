package gomoku

import "strings"

type rule uint8

const (
	freestyle rule = iota
	standard
	caro
	renju
	noRule
)

var ruleNames = [...]string{freestyle: "freestyle", standard: "standard", caro: "caro", renju: "renju"}

// ruleCalled returns the rule of that name, in any letter case.
func ruleCalled(name string) rule {
	for r, known := range ruleNames {
		if strings.EqualFold(name, known) {
			return rule(r)
		}
	}
	return noRule
}

// leagueRule returns the rule that the name of a folder or a Gomocup league starts with.
func leagueRule[T string | []byte](name T) rule {
	for r, known := range ruleNames {
		if startsWith(name, known) {
			return rule(r)
		}
	}
	if startsWith(name, "fastgame") {
		return freestyle
	}
	return noRule
}

// ruleWords holds what SGF's RU may contain. The first that it does decides.
var ruleWords = [...]struct {
	word string
	rule rule
}{
	{"freestyle", freestyle}, {"renju", renju}, {"caro", caro}, {"standard", standard}, {"free", freestyle},
	{"无禁", freestyle}, {"無禁", freestyle}, {"有禁", renju}, {"连珠", renju}, {"連珠", renju},
	// Renju's opening rules.
	{"rif", renju}, {"sakata", renju}, {"soosyrv", renju}, {"taraguchi", renju}, {"tarannikov", renju}, {"yamaguchi", renju},
}

// recordedRule returns the rule that SGF's RU names, by a word or by Gomocup's number.
func recordedRule(value []byte) rule {
	switch string(value) {
	case "0":
		return freestyle
	case "1":
		return standard
	case "4":
		return renju
	case "9":
		return caro
	}
	if r := leagueRule(value); r != noRule && r != standard {
		return r
	}
	for _, known := range &ruleWords {
		for at := range value {
			if startsWith(value[at:], known.word) && (at == 0 || known.word != "rif" || !isLetter(value[at-1])) {
				return known.rule
			}
		}
	}
	return noRule
}
