package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/pipeline"
)

// shownRejects is how many rejects are printed if a table holds them all.
const shownRejects = 20

// A Reporter shows a run's progress, rejects, warnings and summary on standard error.
type Reporter struct {
	// Partial tells that the run does only a share of a job, which need not have boards.
	Partial bool

	stderr  io.Writer
	bar     *terminal.Bar // nil if there is none
	quiet   bool
	stored  bool
	rejects int
}

// NewReporter hooks a Reporter into an Input. stored tells that the run writes its rejects to
// a table, and its results not to standard output. The caller must Close the Reporter.
func NewReporter(cmd *cobra.Command, in *pipeline.Input, quiet, stored bool) *Reporter {
	r := &Reporter{stderr: cmd.ErrOrStderr(), quiet: quiet, stored: stored}
	typed := len(in.Paths) == 0 && in.Stdin == os.Stdin && terminal.Is(os.Stdin)
	if typed && !quiet {
		fmt.Fprintln(r.stderr, "Reading boards from the terminal; end with Ctrl-D.")
	}
	// A bar would garble boards that are typed and results that are printed.
	if !quiet && !typed && (stored || !terminal.Is(cmd.OutOrStdout())) {
		r.bar = terminal.NewBar(r.stderr, "solving", terminal.Bytes)
		r.stderr = r.bar
		in.OnProgress = r.bar.Set
	}
	in.OnReject = r.reject
	in.OnWarning = r.Warn
	return r
}

// NewGeneratingReporter is NewReporter for a run that reads nothing, and whose progress counts boards.
func NewGeneratingReporter(cmd *cobra.Command, in *pipeline.Input, quiet bool) *Reporter {
	r := &Reporter{stderr: cmd.ErrOrStderr(), quiet: quiet}
	if !quiet {
		r.bar = terminal.NewBar(r.stderr, "generating", terminal.Items)
		r.stderr = r.bar
		in.OnProgress = r.bar.Set
	}
	in.OnWarning = r.Warn
	return r
}

func (r *Reporter) reject(reject pipeline.Reject) {
	r.rejects++
	if r.rejects <= shownRejects || !r.stored {
		fmt.Fprintln(r.stderr, terminal.Printable(reject.Error()))
	} else if r.rejects == shownRejects+1 {
		fmt.Fprintln(r.stderr, "(further rejects are only stored)")
	}
}

// Warn prints a warning.
func (r *Reporter) Warn(message string) {
	fmt.Fprintln(r.stderr, "warning:", terminal.Printable(message))
}

// Tell prints what is going on, unless the run is quiet.
func (r *Reporter) Tell(message string) {
	if !r.quiet {
		fmt.Fprintln(r.stderr, terminal.Printable(message))
	}
}

// Close removes the progress bar. It may be called twice.
func (r *Reporter) Close() {
	if r.bar != nil {
		r.bar.Close()
	}
}

// Finish prints the closing summary, which names the output unless that is "" or "-".
// It returns program.ErrFindings if there were rejects, or no boards at all.
func (r *Reporter) Finish(s pipeline.Summary, output string) error {
	r.Close()
	noBoards := s.Solved() == 0 && !r.Partial
	switch {
	case s.Unwritten:
		r.Warn("found no board, so " + output + " stays as it was")
		output = ""
	case noBoards:
		r.Warn("found no board")
	}
	if !r.quiet {
		for _, line := range summaryLines(s, output) {
			fmt.Fprintln(r.stderr, terminal.Printable(line))
		}
	}
	if s.Rejects > 0 || noBoards {
		return program.ErrFindings
	}
	return nil
}
