package rules

// A Result is who won. Black's and white's have the value of their fives.Colour.
type Result uint8

// The results.
const (
	NoResult Result = iota
	BlackWins
	WhiteWins
	Draw
)

// ResultNames holds the name of each result.
var ResultNames = [...]string{NoResult: "none", BlackWins: "black", WhiteWins: "white", Draw: "draw"}

// Opposite returns the result with the colours swapped.
func (r Result) Opposite() Result {
	return [...]Result{NoResult: NoResult, BlackWins: WhiteWins, WhiteWins: BlackWins, Draw: Draw}[r]
}
