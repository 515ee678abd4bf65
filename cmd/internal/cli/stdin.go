package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/pipeline"
)

// hintAfter is how long a silent pipe may keep the user waiting without an explanation.
const hintAfter = 2 * time.Second

// HasPipedInput reports whether in.Stdin is no terminal and holds anything. It waits for the first
// byte, and prints hint if that takes long. It replaces in.Stdin with a reader that still has that byte.
func HasPipedInput(cmd *cobra.Command, in *pipeline.Input, hint string) bool {
	if file, ok := in.Stdin.(*os.File); ok && terminal.Is(file) {
		return false
	}
	stdin := bufio.NewReader(in.Stdin)
	peeked := make(chan error, 1)
	go func() {
		_, err := stdin.Peek(1)
		peeked <- err
	}()
	hintDue := time.After(hintAfter)
	for {
		select {
		case err := <-peeked:
			in.Stdin = stdin
			return err == nil
		case <-hintDue:
			fmt.Fprintln(cmd.ErrOrStderr(), hint)
		case <-cmd.Context().Done():
			return false
		}
	}
}

// CheckGenerated refuses the flags that say how to read boards, for a run that generates them.
func CheckGenerated(in pipeline.Input) error {
	if len(in.Options) > 0 || in.Column != "" || in.Planes != nil || len(in.Keep) > 0 {
		return errors.New("flags for reading boards without an INPUT; expected none, as boards are generated")
	}
	return nil
}
