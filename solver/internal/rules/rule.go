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
