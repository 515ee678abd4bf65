package solver

import "iter"

// Capabilities holds what a puzzle may offer beyond solving. Each is optional, and says what
// happens without it. The functions are safe for concurrent use, and neither change nor keep a Board.
// Where one takes rows and a row, that is the board's result.
type Capabilities struct {
	// Witness gives evidence for answers. Without it no answer has any.
	Witness *Witness
	// Canonical appends a form that two boards share exactly if a symmetry of the puzzle maps one
	// to the other. Data sets take their ids from it, so it must never change.
	// Without it the form is the board's text.
	Canonical func(dst []byte, b Board) []byte
	// Family appends a key that boards share if they belong in the same split of a data set.
	// Without it each board is on its own.
	Family func(dst []byte, b Board) []byte
	// Opening appends the first moves of a recorded game, as text that its images under the symmetries share.
	// Without it a table has no column opening.
	Opening func(dst []byte, b Board) []byte
	// Question returns the text that goes before a board so that the judge's output is the only
	// right reply: the rules, the board's format and any tie-break. Without it the Summary is used.
	Question func(b Board) string
	// Judge describes the inputs that other programs are written for.
	Judge Judge
	// Corners yields the boards at the puzzle's limits, on which solvers tend to go wrong, each with the name
	// of its group, such as "full boards". They are the same every time, the most telling come first, and each
	// is in memory of its own. Boards of different groups share no input. They may break the judge's
	// promises. Without it only the Kinds are tried.
	Corners iter.Seq2[string, Board]
	// Shrink yields simpler boards than b, the largest steps first. Each is a board that the Format
	// reads, in memory of its own, and no chain of them leads back. Without it boards stay as they are.
	Shrink func(b Board) iter.Seq[Board]
	// Draw returns a picture of a board with its witness. Without it the board's text is shown.
	Draw func(b Board, rows *Batch, row int) Picture
	// Outcome names the column that sorts boards into classes. Without it that is the first
	// Enum or Bool column, or else the last column.
	Outcome string
	// Places tells where on the board results lie, for a report's map.
	Places *Places
	// Counts names the Int32 columns that can be had by counting, without solving. A data set's card
	// says how well rules on them guess the answer. Without it only the most common answer is tried.
	Counts []string
	// Levels makes boards of graded difficulty. Without it no data set can be generated.
	Levels *Levels
	// Reply says how a model is to give its answer. Without it a reply must have the words of the judge's output.
	Reply *Reply
	// Positions yields the position before each move of a recorded game. Without it a board has none.
	Positions func(b Board) iter.Seq[Position]
	// Tactics returns a Tactic for each of the Positions. Without it their table has no such columns.
	Tactics func(b Board) []Tactic
	// DrawPly returns a picture of a recorded game after so many moves, with the forced win of the side to move.
	// It is not ok if the game is shorter.
	DrawPly func(b Board, ply int) (picture Picture, ok bool)
}

// A Witness is short evidence for an answer, as JSON.
type Witness struct {
	// Summary says what the JSON holds and what it proves.
	Summary string
	// Append appends the witness of a board, or nothing if its answer has none.
	Append func(dst []byte, b Board, rows *Batch, row int) []byte
	// Check returns an error unless the witness supports the answer, or is empty for an answer
	// that has none. It gets the judge's text of both, so that it need share no code with a solver.
	Check func(board, answer string, witness []byte) error
}

// A Judge describes the inputs of a puzzle's judge. The zero value takes any one board an input.
type Judge struct {
	// Promises reports whether the judge could give that board. It may be nil.
	Promises func(b Board) bool
	// Boards, if above 1, is how many boards to put in one input.
	Boards int
	// Cells, if not 0, bounds the cells of the boards that share an input.
	Cells int
}

// Places locates results on square boards.
type Places struct {
	Title string
	// Columns names the columns that the map shows in place of a chart each.
	Columns []string
	// Append appends the points of one row's result, and returns the side of its board.
	Append func(dst []Point, rows *Batch, row int) (points []Point, side int)
}

// A Point is a cell of a board, counted from 0 at the top left.
type Point struct{ Row, Col int }

// A Picture says what a board looks like, in a terminal or on a page.
type Picture struct {
	Rows, Cols int
	// Figure returns what stands at a point. It is valid as long as the Board is.
	Figure func(at Point) Figure
	// Marks holds the cells of the witness.
	Marks []Point
	// Joined tells that each mark leads to the next.
	Joined bool
	// Notated tells that columns have letters and rows count from the bottom, as in a list of moves,
	// and that text shows the moves' numbers too.
	Notated bool
	// Caption gives the result in words.
	Caption string
}

// A Figure is the look of one cell.
type Figure struct {
	Look   Look
	Symbol rune
	// Move, if not 0, is the number of the move that put it there.
	Move int
}

// A Look is a way to draw a cell. Plain text shows the Symbol alone, whatever the Look.
type Look uint8

// The looks of a Figure.
const (
	Vacant     Look = iota // an empty cell
	Closed                 // a cell that nothing can stand on
	Lettered               // its Symbol
	BlackStone             // a black disc
	WhiteStone             // a white disc
)

// OutcomeColumn returns the index of the column that sorts boards into classes.
func (p *Puzzle) OutcomeColumn() int {
	for i, column := range p.Columns {
		hasClasses := column.Type == Enum || column.Type == Bool
		if column.Name == p.Outcome || p.Outcome == "" && hasClasses {
			return i
		}
	}
	return len(p.Columns) - 1
}
