package schema

import "strings"

// The columns that every table of solved boards or of rejects starts with.
const (
	Source = "source"
	Record = "record"
	Line   = "line"
)

// Board is the column of a board's text, in the tables that are written and in those that are read.
const Board = "board"

// Opening is the column beside ID in a table of solved games.
const Opening = "opening"

// Kind is the column beside Board in a table of generated boards.
const Kind = "kind"

// The further columns of a table of rejects.
const (
	Puzzle  = "puzzle"
	Code    = "code"
	Message = "message"
	Text    = "text"
)

// The further columns of a data set.
const (
	ID       = "id"
	Split    = "split"
	Question = "question"
	Answer   = "answer"
	Witness  = "witness"
)

// The further columns of a generated data set.
const (
	Level  = "level"
	Group  = "group"
	Prompt = "prompt"
)

// The further columns of a table of positions.
const (
	Ply     = "ply"
	Size    = "size"
	Rule    = "rule"
	Cells   = "cells"
	ToMove  = "to_move"
	NextRow = "next_row"
	NextCol = "next_col"
	MoveMS  = "move_ms"
	Player  = "player"
	Outcome = "outcome"
)

// The further columns of a table of positions with tactics.
const (
	WinIn     = "win_in"
	WinLine   = "win_line"
	Searched  = "searched"
	Missed    = "missed"
	MustBlock = "must_block"
	Forbidden = "forbidden"
)

// PositionsSuffix follows a puzzle's name in that of its table of positions.
const PositionsSuffix = "-positions"

// The further columns of a model's replies, and of their scores.
const (
	Model     = "model"
	Reply     = "reply"
	Extracted = "extracted"
	Correct   = "correct"
)

// Reject is the last column of a user's table that is given back whole. It holds the code of a rejected row.
const Reject = "reject"

// TakenPrefix stands before the name of a result's column in such a table, if the user's has that name.
const TakenPrefix = "boardmill_"

// PlainName returns a result's column without the prefixes that keep it apart from the user's.
func PlainName(column string) string {
	for strings.HasPrefix(column, TakenPrefix) {
		column = column[len(TakenPrefix):]
	}
	return column
}

// KeptPrefix stands before the name of a column that is carried over from an input table.
const KeptPrefix = "input_"

// The keys of the labels in a Parquet file's metadata.
const (
	FormatLabel  = "boardmill.format"
	VersionLabel = "boardmill.version"
	PuzzleLabel  = "boardmill.puzzle"
	VariantLabel = "boardmill.variant"
	// OptionsLabel holds a part of the [Options], and is left out if none was set.
	OptionsLabel = "boardmill.options"
)
