package solver

// Levels makes the boards of generated data sets, in groups that no count tells apart.
type Levels struct {
	// Summaries says for each level, from the easiest on, what its boards are like.
	Summaries []string
	// Group returns boards of a level, counted from 1, that depend only on r. They agree in their
	// size and in all of the puzzle's Counts, and no two have the same answer. No board may belong
	// to two levels. Group may fail and return nil, and is then called with another r.
	Group func(r *Rand, level int) []Board
	// Key, if not nil, appends a form that boards share if they are equal under a symmetry or differ
	// only in cells that cannot matter. Only one of such boards is made. Without it Canonical is used.
	Key func(dst []byte, b Board) []byte
}

// A Reply says how a model is asked for its answer, and what its words mean.
type Reply struct {
	// Question, if not empty, replaces the puzzle's in a prompt, for an answer of several lines.
	Question string
	// Form describes what follows "Answer:" in a reply's last line.
	Form string
	// Parse returns the judge's output, without its final newline, that a short text means.
	// It is not ok unless the text gives exactly one answer.
	Parse func(text string) (answer string, ok bool)
}

// A Position is a square board in a game of two sides, with the move that was played from it.
// Its slices are valid until the next Position is yielded.
type Position struct {
	Ply  int // the number of moves before it
	Size int
	Rule string
	// Cells holds, in reading order, 1 for a stone of the side to move, -1 for the other's, and else 0.
	Cells []int8
	// Canonical is a form that two positions share exactly if a symmetry maps the Cells of one
	// to the other's. Data sets take their ids from it, so it must never change.
	Canonical []byte
	ToMove    string
	Player    []byte // of the side to move; empty if unknown

	Next Point
	Pass bool // the move is a pass, and Next means nothing
	// Milliseconds is the time that the move took, or NullInt32.
	Milliseconds int32
	// Outcome is 1 if the side to move won the game, -1 if it lost, 0 for a draw, or NullInt32 if that is not sure.
	Outcome int32
}

// A Tactic is what a search for a forced win found in a Position.
type Tactic struct {
	WinIn     int    // the moves that the side to move needs, or 0 if it has no such win
	WinLine   []byte // both sides' moves
	Searched  bool   // false if the search gave up, and so found no win
	Missed    bool   // the move that was played lost the win
	MustBlock bool   // the other side could win at once
	Forbidden []int  // the indexes of the Cells that the side to move may not take
}
