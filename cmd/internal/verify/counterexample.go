package verify

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/internal/terminal"
)

// A counterexample is an input that the subject fails on.
type counterexample struct {
	failedTrial
	shrunk   bool
	cutShort string // why shrinking did not come to its end, if it did not
}

// isLarge reports whether the input is too large to print.
func (c *counterexample) isLarge() bool {
	const mostLines, mostBytes = 60, 4000
	input := c.input()
	return len(input) > mostBytes || bytes.Count(input, []byte{'\n'}) > mostLines
}

// print writes the failure, its input and both answers. It leaves out a large input that has been saved.
// savedAs names the file that holds the input, if one does.
func (c *counterexample) print(w io.Writer, savedAs string) {
	origin := terminal.Printable(c.origins[c.board])
	if c.shrunk {
		origin = "an input shrunk from " + origin
	}
	fmt.Fprintf(w, "%s: %s on %s\n", c.puzzle.Name, c.what(), origin)
	if c.cutShort != "" {
		fmt.Fprintln(w, c.cutShort)
	} else if c.shrunk && len(c.boards) > 1 && c.fault == judge.WrongAnswer {
		fmt.Fprintln(w, "It takes more than one board: look for state that is left over from the board before.")
	}
	if c.fault == judge.TimeOut {
		fmt.Fprintln(w, "If the program is only slow, a longer --timeout lets the test go on.")
	}
	if input := c.input(); c.isLarge() && savedAs != "" {
		fmt.Fprintf(w, "\ninput: %s, saved as %s\n", human.Count(len(input), "byte"), terminal.Printable(savedAs))
	} else if savedAs != "" {
		fmt.Fprintf(w, "\ninput (saved as %s):\n%s", terminal.Printable(savedAs), input)
	} else {
		fmt.Fprintf(w, "\ninput:\n%s", input)
	}
	for _, q := range c.quotes {
		fmt.Fprintf(w, "\n%s:\n%s", q.label, clip(q.text))
	}
}

// clip makes a program's output safe for a terminal, and leaves out the middle of a long one.
func clip(text string) string {
	const linesAtEachEnd, longestLine = 8, 200
	if strings.TrimSpace(text) == "" {
		return "(nothing)\n"
	}
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	var clipped strings.Builder
	for i, line := range lines {
		if i < linesAtEachEnd || i >= len(lines)-linesAtEachEnd {
			line = strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    ")
			if len(line) > longestLine {
				line = strings.ToValidUTF8(line[:longestLine], "") + "…"
			}
			clipped.WriteString(terminal.Printable(line) + "\n")
		} else if i == linesAtEachEnd {
			clipped.WriteString("…\n")
		}
	}
	return clipped.String()
}
