package program

import (
	"testing"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/internal/pool"
)

func TestAPanicIsShownWithoutItsStack(t *testing.T) {
	err := pool.Catch(func() error { panic("a bug") })
	if got := explain(new(cobra.Command), err); got != "internal error, please report it with the input: a bug" {
		t.Errorf("got %q", got)
	}
}
