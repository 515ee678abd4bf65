package score

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver/all"
)

// graded returns the answer that a reply gives, and whether that is the wanted one.
func graded(puzzle, answer, reply string) (extracted string, correct bool) {
	var s scorer
	s.Puzzles = all.Puzzles()
	r := row{question: question{puzzle: puzzle, answer: answer}, replies: []string{reply}}
	s.grade(&r)
	return r.extracted[0], r.extracted[0] == r.answer
}

// styles has the ways to give the answer A. X is another one that the reply mentions.
var styles = []string{
	"A", " A.\n", "`A`", "**A**", "## Answer\nA",
	"Answer: A", "Maybe X.\nANSWER:A", "Answer: X\nNo, that was wrong.\n**Final Answer:** A", "Answer: **A**.", "Answer:\n\nA",
	"Answer: A (and not X)", "Answer: A, because X fails", "Answer:\n```\nA\n```", "Answer: A ✅", "Answer: A, the rest fails",
	"Is it X or not\nAnswer: A", "---\nAnswer: A", "- Answer: A", "Final-Answer: A", "So, here is my final answer: A",
	"Answer: A\n\nI hope that this helps!", "Answer: A\n\n**Explanation:** X fails.", "Answer: A\n\nThis answer is optimal.",
	`{"answer": "A"}`, `{"answer": "A", "reason": "X fails"}`,
	`So $\boxed{A}$`, `\boxed{X} is wrong. \[ \boxed{\text{A}} \]`, `Answer: $\boxed{A}$`, `\boxed{\displaystyle A}`, `\boxed{\text{Answer: A}}`,
	`The most that do not attack each other is \boxed{A}.`, `X cannot move, so \boxed{A}`,
	"<answer>A</answer>", "X?\n<answer>\nA\n</answer>", "<answer>A", "<answer>Answer: A</answer>",
	"The answer is A.", "I think the answer is A", "Since X does not work, the answer is A.",
	"Answer: X\nThat is wrong. The correct answer is A.", "First \\boxed{X}.\n\nThe final answer is **A**.",
	"<think>Answer: X</think>A", `\boxed{X}</think> Answer: A`, "Answer: A<think>Answer: X", "Answer: A<|im_end|>",
	"On this board the answer is A.", "Conclusion: the answer is A", "This means that the answer is A", "X is wrong, so the answer is A, and that is all.", "The answer to the puzzle is A",
	"The answer is A for this 5x5 board.", "Answer: A\nLet me know if anything is wrong.", "Answer: A\nDo you want one more example?", "Answer: A\nConfidence: 95%",
	"[THINK]Answer: X[/THINK]A", "<|channel|>analysis<|message|>Answer: X<|end|><|channel|>final<|message|>A<|return|>",
}

// noAnswers has replies that give neither A nor X.
var noAnswers = []string{
	// No mark.
	"", "A or X", "X\nA", "I considered A for a while", "Loser: **A**", "Error: A", "~~A~~", "**A** moves first.", "I tried X.\n\nA",
	"Try this:\n```\nA\n```", "<think>Answer: A", "<think>Answer: A</think>", "[THINK]Answer: A",
	// The mark is not that of the final answer.
	"Wrong answer: A", "Wrong final answer: A", "Your answer: A", "Not the answer: A", `Wrong answer: \boxed{A}`, "A tempting answer is A",
	"I don't think the answer is A", "Maybe the answer is A", "If a cell were moved, the answer is A.", "Answer: X or Answer: A",
	`\boxed{X} or \boxed{A}`, `\boxed{X}, \boxed{A}`, `It is not \boxed{A}`, "Answer: A\nAnswer: unsure",
	"Example: Answer: A", "Is the answer: A", "❌ Answer: A", `1\boxed{A}`,
	"Some say the answer is A.", "You claimed the answer is A", "Is it true that the answer is A", "assuming luck, the answer is A", "No answer",
	"Wrong:\nAnswer: A", "A tempting but wrong answer would be:\n\n\\boxed{A}", `Loser: \boxed{A}`, `Error: \boxed{A}`, `2 \times \boxed{A}`,
	// It holds no one answer.
	"Answer: A or X", "Answer: A/X", "Answer: A, X", "Answer: A?", "Answer: != A", "Answer: ~~A~~", `\boxed{A`, "<answer>A or X</answer>",
	// What follows corrects it.
	"Answer: A (or X)", "Answer: A. Or maybe X", `Answer: \boxed{A} or X`, "Answer: A. No, X.", "Answer: A (could be X)", `Answer: \boxed{A} + 1`,
	"Answer: A\n\nCorrection: X", "Answer: A\n\nX", "Answer: A\nOn a second look I get X here.", "Answer: A\nThat is wrong.", "~~Answer: A~~",
	`\boxed{A} is not it`, "Answer: A\nBecause of a slip, it is X.",
	"Answer: A\nI take that back.", "Answer: A\nNever mind.", "Answer: A\nThat's not the answer.", "Answer: A\nNo.", "Answer: A (at least)",
	"Answer: A\nExplanation: the true result is X.", "Answer: A, and X", "Answer: A\nLet me know; it is X.",
	`~~\boxed{A}~~`, `\boxed{A}?`, "<answer>A</answer> Edit: X", "The answer is A. Well, it is not A.", "Answer: A\nExplanation: oops, it is X",
}

func TestEachStyleOfEachPuzzle(t *testing.T) {
	answers := map[string][]string{
		"omok": {"1 3 4", "1\n3 4", "0", "2 3 4", "1 4 3"}, "tictactoe": {"valid", "invalid"}, "bishop": {"7", "17", "0"},
		"stones": {"WHITE", "BLACK"}, "coin": {"1", "-1", "11"}, "gomoku": {"black", "white", "draw", "none"}, "vcf": {"3", "0", "10"},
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
	fill := strings.NewReplacer("Answer", "Answer", "A tempting", "A tempting", "ANSWER", "ANSWER", "A", given, "X", other).Replace
	for _, style := range styles {
		if extracted, correct := graded(puzzle, given, fill(style)); !correct {
			t.Errorf("%s: %q gives %q", puzzle, fill(style), extracted)
		}
		if _, correct := graded(puzzle, other, fill(style)); correct {
			t.Errorf("%s: %q passes for %q", puzzle, fill(style), other)
		}
	}
	for _, style := range noAnswers {
		if extracted, _ := graded(puzzle, given, fill(style)); extracted != "" {
			t.Errorf("%s: %q gives %q; expected nothing", puzzle, fill(style), extracted)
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
		{"coin", "**Final answer:** 1,057", "1057"}, {"coin", `\boxed{1{,}057}`, "1057"}, {"coin", "Answer: 1,05", ""},
		{"coin", "Answer: 1,0577", ""}, {"coin", "Answer: 1, 057", ""}, {"coin", "Answer: ~7", ""}, {"omok", "Answer: 1,13,14", "1\n13 14"},
		{"bishop", "Answer: 7 bishops can be placed.", "7"}, {"bishop", "Answer: 7; 8", ""}, {"bishop", "Answer: 7\nSo 7 bishops fit.", "7"},
		{"stones", `\boxed{White} loses.`, ""}, {"stones", "Answer: Black, since White cannot move", "BLACK"},
		{"stones", "Answer: White\nWhite loses.", ""}, {"stones", "Answer: White (Black loses)", "WHITE"}, {"stones", `\boxed{White} cannot win`, ""},
		{"stones", "The answer is White, as Black can't move.", "WHITE"}, {"tictactoe", "Answer: invalid (wrong number of marks)", "invalid"},
		{"bishop", "Answer: 7\nIt is two here.", ""}, {"bishop", "Answer: 7\nOne bishop.", ""}, {"omok", "Answer: 1 3 4\nBlack at (4, 4).", ""},
		{"tictactoe", "Answer: valid. No rule is broken.", "valid"}, {"tictactoe", "Answer: No, invalid", "invalid"},
		{"tictactoe", "Answer: invalid\nThe board is not valid.", "invalid"}, {"tictactoe", "Answer: valid\nThe board is not valid.", ""},
	} {
		p, _ := all.Puzzles().Find(c.puzzle)
		if got := extract(c.text, p.Reply.Parse); got != c.want {
			t.Errorf("%s: %q gives %q; expected %q", c.puzzle, c.text, got, c.want)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, style := range styles {
		f.Add(style)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if extracted, _ := graded("stones", "WHITE", text); !strings.Contains(strings.ToLower(text), strings.ToLower(extracted)) {
			t.Errorf("%q gives %q, which it does not name", text, extracted)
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
		`{"puzzle":"coin","answer":-1,"reply":"Answer: -1"}`:      true,
		`{"puzzle":"coin","answer":"1","reply":"-1"}`:             false,
		`{"puzzle":"coin","answer":"1","reply":null}`:             false,
		`{"puzzle":"chess","answer":"1","reply":"1"}`:             false,
		`{"puzzle":"omok","answer":"1 3 4","reply":"[1, 3, 4]"}`:  true,
		`{"puzzle":"coin","answer":"1","reply":"[\"1\", \"2\"]"}`: false,
		`{"puzzle":"coin","answer":"1","reply":[]}`:               false,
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
