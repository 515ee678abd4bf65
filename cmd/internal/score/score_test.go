package score

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver/all"
)

func graded(puzzle, answer, text string) grade {
	var s scorer
	s.Puzzles = all.Puzzles()
	return s.grade(reply{puzzle: puzzle, answer: answer, text: text})
}

// styles has the ways to give the answer A. X is another one that the reply mentions.
var styles = []string{
	"A", " A.\n", "Answer: A", "Maybe X.\nANSWER:A", "Answer: X\nNo, that was wrong.\n**Final Answer:** A", "Answer: **A**.",
	"Answer:\n\nA", "Answer: A\n\nThis answer is better than X.", "Answer: A (and not X)", "Answer: A, because X fails",
	`So $\boxed{A}$`, `\boxed{X} is wrong. \[ \boxed{\text{A}} \]`, `Answer: $\boxed{A}$`, "<answer>A</answer>", "X?\n<answer>\nA\n</answer>",
	"**Step 1:** try X.\nIt is **A**", "Not X but:\n```\nA\n```", "```text\nA\n```\nDone.", "Answer:\n```\nA\n```", "`A`",
	"The answer is A.", "## Answer\nA", "I tried X.\n\nA", `{"answer": "A"}`,
	"<think>Answer: X</think>A", `\boxed{X}</think> Answer: A`, "Answer: A<think>Answer: X",
	"[THINK]Answer: X[/THINK]A", "<|channel|>analysis<|message|>Answer: X<|end|><|channel|>final<|message|>A<|return|>",
	"Answer: A<|im_end|>", "Answer: A ✅", `\boxed{\displaystyle A}`, "<answer>A", "<answer>X fails, so **A**</answer>",
	`{"answer": "A", "reason": "X fails"}`, "Answer: A, the rest fails", "Is it X or not\nAnswer: A", "It is **A** because X fails.",
	"Answer: X\nThat is wrong. The correct answer is A.", "First \\boxed{X}.\n\nThe final answer is **A**.", "---\nAnswer: A",
	"**A**\n\n**Explanation:** look at the board.", "Final-Answer: A", "Answer: A\nIf a cell were moved, the answer is X.",
}

// noAnswers has replies that give neither A nor X.
var noAnswers = []string{
	"", "A or X", "Answer: A or X", "Answer: A (or X)", "Answer: A. Or maybe X", "Answer: A/X", "Answer: A, X", "Answer: A?",
	`\boxed{X} or \boxed{A}`, `Answer: \boxed{A} or X`, "**X** or **A**", "It is not **A**", "X\nA", "<think>Answer: A",
	"<think>Answer: A</think>", "Answer: A\nAnswer: unsure", "I considered A for a while", `\boxed{A`,
	"Answer: A. No, X.", "Answer: A (could be X)", "Answer: X or Answer: A", `\boxed{X}, \boxed{A}`, "[THINK]Answer: A",
	"It cannot be **A**.", "It is not a **A** case.", `Answer: \boxed{A} + 1`, "Answer: != A", "<answer>A or X</answer>",
}

func TestEachStyleOfEachPuzzle(t *testing.T) {
	answers := map[string][]string{
		"omok": {"1 3 4", "1\n3 4", "0", "2 3 4", "1 4 3"}, "tictactoe": {"valid", "invalid"}, "bishop": {"7", "17", "0"},
		"stones": {"WHITE", "BLACK"}, "coin": {"1", "-1", "11"}, "gomoku": {"black", "white", "draw", "none"},
	}
	for _, p := range all.Puzzles() {
		if answers[p.Name] == nil {
			t.Errorf("no answers of %s to test", p.Name)
		}
		for _, given := range answers[p.Name] {
			for _, other := range answers[p.Name] {
				if strings.Join(strings.Fields(other), " ") != strings.Join(strings.Fields(given), " ") {
					checkStyles(t, p.Name, given, other)
				}
			}
		}
	}
}

func checkStyles(t *testing.T, puzzle, given, other string) {
	t.Helper()
	fill := strings.NewReplacer("Answer", "Answer", "ANSWER", "ANSWER", "A", given, "X", other).Replace
	for _, style := range styles {
		right, wrong := graded(puzzle, given, fill(style)), graded(puzzle, other, fill(style))
		if !right.correct || wrong.correct || !wrong.readable {
			t.Errorf("%s: %q gives %q", puzzle, fill(style), right.extracted)
		}
	}
	for _, style := range noAnswers {
		if g := graded(puzzle, given, fill(style)); g.readable || g.correct {
			t.Errorf("%s: %q gives %q; expected nothing", puzzle, fill(style), g.extracted)
		}
	}
}

func TestAnswersAreComparedByMeaning(t *testing.T) {
	for _, c := range []struct{ puzzle, text, want string }{
		{"tictactoe", "Answer: not valid", "invalid"}, {"tictactoe", "Answer: not invalid", ""}, {"tictactoe", "It is Valid!", "valid"},
		{"coin", "Answer: −1", "-1"}, {"coin", "Answer: - 1", ""}, {"coin", `\boxed{\infty}`, "-1"}, {"coin", "Answer: 7 jumps", "7"},
		{"bishop", "Answer: 7.0", "7"}, {"bishop", "Answer: 7.5", ""}, {"bishop", "Answer: .7", ""}, {"bishop", "Answer: 7-8", ""},
		{"bishop", "Answer: > 7", ""}, {"bishop", "seven bishops", "7"}, {"bishop", "Answer: 7 - 8", ""},
		{"stones", "Answer: White wins", "WHITE"}, {"stones", "Answer: White loses", ""}, {"gomoku", "Answer: a tie", "draw"},
		{"omok", "Answer: black at (3, 4)", "1\n3 4"}, {"omok", "Answer: 2, column 4, row 3", "2\n3 4"}, {"omok", "Answer: 1", ""},
		{"omok", "Answer: row 1, column 3, colour 2", "2\n1 3"}, {"omok", "Answer: Black (1), row 3, column 4", "1\n3 4"},
		{"omok", "Answer: black, column 3, 4", "1\n4 3"}, {"omok", "Answer: 1 1 3 4", ""}, {"omok", "Answer: no winner", "0"},
		{"coin", "Answer: \u20111", "-1"}, {"coin", `Answer: -\boxed{1}`, ""}, {"coin", "It is −**1**", ""}, {"coin", "Answer: -1 (∞)", "-1"},
		{"bishop", "Answer: 4 + 3 = 7", "7"}, {"bishop", "Dark squares give **4**. Light ones give 3, so 7 fit.", ""},
		{"bishop", "The most that do not attack each other is **7**.", "7"}, {"bishop", "Answer: 7 bishops can be placed.", "7"},
		{"bishop", "Answer: 7; 8", ""}, {"bishop", "4 and 3\n#### 7", "7"},
		{"stones", "**White** loses.", ""}, {"stones", "White wins against **Black**.", ""},
		{"stones", "**White** moves first, so Black wins.", ""}, {"stones", "Answer: Black (White loses)", "BLACK"},
		{"tictactoe", "It is in**valid**", ""}, {"tictactoe", "Two lines? **No**. So the board is a valid one.", ""},
		{"tictactoe", "It is **valid**. No rule is broken.", "valid"}, {"tictactoe", "Answer: No, invalid", "invalid"},
	} {
		p, _ := all.Puzzles().Find(c.puzzle)
		if got, _ := extract(c.text, p.Reply.Parse); got != c.want {
			t.Errorf("%s: %q gives %q; expected %q", c.puzzle, c.text, got, c.want)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, style := range styles {
		f.Add(style)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if g := graded("omok", "0", text); g.correct != (g.extracted == "0") {
			t.Errorf("%q gives %q, and correct is %v", text, g.extracted, g.correct)
		}
	})
}

func TestEachLineIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	stdin, requests := io.Pipe()
	responses, rows := io.Pipe()
	job := Job{Rows: rows, Format: table.JSONL}
	job.Puzzles = all.Puzzles()
	job.Paths = []string{"-"}
	job.Stdin = stdin
	go func() {
		_, err := Run(t.Context(), job)
		rows.CloseWithError(err)
	}()
	defer func() { _ = requests.Close() }()
	answers := bufio.NewReader(responses)
	fmt.Fprintln(requests) // which tells that the input is lines, whichever comes first
	for request, want := range map[string]bool{
		`{"puzzle":"coin","answer":-1,"reply":"Answer: -1"}`: true,
		`{"puzzle":"coin","answer":"1","reply":"-1"}`:        false,
		`{"puzzle":"coin","answer":"1","reply":null}`:        false,
		`{"puzzle":"chess","answer":"1","reply":"1"}`:        false,
		`{"puzzle":`: false,
		`# no JSON`:  false,
		`{"puzzle":"coin","answer":"1","loss":NaN,"Reply":"` + strings.Repeat("So. ", 100_000) + `\nAnswer: 1"}`: true,
	} {
		fmt.Fprintln(requests, request)
		line, err := answers.ReadBytes('\n')
		var row struct{ Correct bool }
		if err != nil || json.NewDecoder(bytes.NewReader(line)).Decode(&row) != nil || row.Correct != want {
			t.Errorf("%.80s is answered with %s, %v", request, line, err)
		}
	}
}

func TestWilsonGivesThePublishedInterval(t *testing.T) {
	// Newcombe's example of 81 in 263.
	if low, high := wilson(81.0/263, 263); math.Abs(low-0.2553) > 1e-4 || math.Abs(high-0.3662) > 1e-4 {
		t.Errorf("the interval is %v to %v", low, high)
	}
}
