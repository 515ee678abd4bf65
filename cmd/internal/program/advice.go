package program

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/internal/remedy"
)

// advice says, for each setting that a library's error can refer to, which flag sets it and how that helps.
var advice = map[remedy.Setting]struct{ flag, text string }{
	remedy.Force:     {"force", "--force uses it anyway, and removes only boardmill's own files"},
	remedy.Append:    {"append", "--append keeps them, --force removes them"},
	remedy.Repeat:    {"force", "if it is another file, --append --force adds it"},
	remedy.Replace:   {"force", "--force replaces what is there"},
	remedy.Format:    {"format", "see --format"},
	remedy.Output:    {"output", "choose it with -o"},
	remedy.PieceSize: {"piece-size", "see --piece-size"},
	remedy.Puzzle:    {"puzzle", "choose one with -p"},
	remedy.Rows:      {"rows", "as in --rows train=1000,test=200"},
	remedy.Keep:      {"keep", "see --keep"},
	remedy.SplitBy:   {"split-by", "see --split-by"},
	remedy.Strict:    {"strict", "without --strict it goes on"},
	remedy.Variant:   {"variant", "'boardmill list' shows them"},

	remedy.Accept:       {"accept", "--accept . lets an intended change through"},
	remedy.Base:         {"base", "as in --base main"},
	remedy.History:      {"history", "as in --history history"},
	remedy.Machine:      {"machine", "give --machine"},
	remedy.RevisionTime: {"revision-time", "give --revision and --revision-time"},
	remedy.Timeout:      {"timeout", "see --timeout"},
}

// explain returns an error's text, followed by the flag that would help if the command has one.
func explain(cmd *cobra.Command, err error) string {
	// A command runs only boardmill's own code, so a panic is our fault, and its stack is of no use to the user.
	if cause, ok := errors.AsType[*pool.PanicError](err); ok {
		return fmt.Sprintf("internal error, please report it with the input: %v", cause.Value)
	}
	help, exists := advice[remedy.Of(err)]
	if !exists || cmd.Flags().Lookup(help.flag) == nil {
		return err.Error()
	}
	return err.Error() + " (" + help.text + ")"
}
