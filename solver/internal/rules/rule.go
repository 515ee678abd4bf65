package rules

import "strings"

// A Rule says what wins a game.
type Rule uint8

// The rules, and NoRule for a record that names none.
const (
	Freestyle Rule = iota
	Standard
	Caro
	Renju
	NoRule
)

// RuleNames holds the name of each rule.
var RuleNames = [...]string{Freestyle: "freestyle", Standard: "standard", Caro: "caro", Renju: "renju"}

// RuleCalled returns the rule of that name, in any letter case.
func RuleCalled(name string) Rule {
	for r, known := range RuleNames {
		if strings.EqualFold(name, known) {
			return Rule(r)
		}
	}
	return NoRule
}

// Text says in a question what wins under the rule.
func (r Rule) Text() string {
	const line = " stones in a row, column or diagonal"
	return [...]string{
		Freestyle: "A player wins with five or more" + line + ".",
		Standard:  "A player wins with exactly five" + line + "; six or more do not win.",
		Caro: "A player wins with exactly five" + line + ", unless enemy stones block both ends; " +
			"the edge does not block, and six or more do not win.",
		Renju: "Black wins with exactly five" + line + ", and white with five or more. " +
			"Black loses at once by a move that makes six or more, two fours or two threes, unless it also makes exactly five. " +
			"A four is one move from a five. A three is one move from a straight four, which has two ways to a five, " +
			"and counts only if that move would not itself be such a foul.",
	}[r]
}
