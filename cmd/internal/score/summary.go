package score

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/texttable"
)

// summaryFormat is the version of a Summary's JSON.
const summaryFormat = 1

// A Summary is the scores of all replies. Its lists are in the order of the models' names.
type Summary struct {
	Format int `json:"format"`
	// Overall holds each model's score on all of its questions.
	Overall []Score `json:"overall"`
	// Scores holds a model's score on each puzzle, and after each those on its levels.
	Scores []Score `json:"scores"`
	// Differences holds for each two models their difference on all puzzles, and then on each.
	Differences []Difference `json:"differences"`

	Missing    int64 `json:"missing"`    // questions without a reply, counted for each model; they are not scored
	Repeated   int64 `json:"repeated"`   // replies after a model's first to a question
	Unknown    int64 `json:"unknown"`    // rows that are damaged or belong to no question
	Unreadable int64 `json:"unreadable"` // replies without one final answer, which are scored as wrong
}

// A Score is a model's accuracy on all puzzles, on one, or on one level of it.
type Score struct {
	Model      string `json:"model,omitempty"`
	Puzzle     string `json:"puzzle,omitempty"`
	Level      int32  `json:"level,omitempty"`
	Questions  int64  `json:"questions"`
	Replies    int64  `json:"replies"`
	Correct    int64  `json:"correct"`
	Unreadable int64  `json:"unreadable"`
	// Accuracy is the mean of the questions' shares of right replies. Low and High are its 95% interval.
	Accuracy float64 `json:"accuracy"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	// Baseline is the accuracy of always giving a puzzle's most common answer to these questions.
	Baseline float64 `json:"baseline"`
	// PassAtK is the chance that K replies to a question hold a right one. K is the fewest that a question has.
	K       int64   `json:"k"`
	PassAtK float64 `json:"pass_at_k"`
	// Majority is the accuracy of each question's most common readable answer.
	Majority float64 `json:"majority"`
}

// A Difference is Model's accuracy less Other's on the questions that both have answered, with its 95% interval.
type Difference struct {
	Model      string  `json:"model"`
	Other      string  `json:"other"`
	Puzzle     string  `json:"puzzle,omitempty"`
	Questions  int64   `json:"questions"`
	Difference float64 `json:"difference"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
}

// A Table is a part of a Summary as people read it.
type Table struct {
	Titles []string
	Words  int // the number of columns, at the start, that hold no numbers
	Rows   [][]string
}

// everything stands for all puzzles or all levels.
const everything = "all"

// Percent writes an accuracy.
func Percent(share float64) string { return human.Fixed(100*share, 1) + "%" }

// hasSeveralPuzzles reports whether a row about all puzzles says more than the others.
func (s *Summary) hasSeveralPuzzles() bool {
	return slices.ContainsFunc(s.Scores, func(score Score) bool { return score.Puzzle != s.Scores[0].Puzzle })
}

// ScoreTable has a row for each score. It has columns for models and for several replies only if there are such.
func (s *Summary) ScoreTable() Table {
	t := Table{Words: 1, Titles: []string{"puzzle", "level", "replies", "correct", "unreadable", "accuracy", "95% interval", "baseline"}}
	hasModels := slices.ContainsFunc(s.Overall, func(score Score) bool { return score.Model != "" })
	if hasModels {
		t.Words, t.Titles = 2, slices.Insert(t.Titles, 0, "model")
	}
	if s.Repeated > 0 {
		t.Titles = append(t.Titles, "k", "pass@k", "majority")
	}
	scores := s.Scores
	if s.hasSeveralPuzzles() {
		scores = slices.Concat(s.Overall, s.Scores)
		slices.SortStableFunc(scores, func(a, b Score) int { return strings.Compare(a.Model, b.Model) })
	}
	for _, score := range scores {
		level := everything
		if score.Level != 0 {
			level = strconv.Itoa(int(score.Level))
		}
		row := []string{
			cmp.Or(score.Puzzle, everything), level, human.Number(score.Replies), human.Number(score.Correct), human.Number(score.Unreadable),
			Percent(score.Accuracy), Percent(score.Low) + " to " + Percent(score.High), Percent(score.Baseline),
		}
		if hasModels {
			row = slices.Insert(row, 0, score.Model)
		}
		if s.Repeated > 0 {
			row = append(row, human.Number(score.K), Percent(score.PassAtK), Percent(score.Majority))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// DifferenceTable has a row for each difference, in percentage points.
func (s *Summary) DifferenceTable() Table {
	points := func(share float64) string { return fmt.Sprintf("%+.1f", 100*share) }
	t := Table{Words: 3, Titles: []string{"model", "against", "puzzle", "questions", "difference", "95% interval"}}
	showsAll := s.hasSeveralPuzzles()
	for _, d := range s.Differences {
		if d.Puzzle != "" || showsAll {
			t.Rows = append(t.Rows, []string{
				d.Model, d.Other, cmp.Or(d.Puzzle, everything), human.Number(d.Questions), points(d.Difference), points(d.Low) + " to " + points(d.High),
			})
		}
	}
	return t
}

// WriteText writes the tables, and the counts below them. It ignores write errors.
func (s *Summary) WriteText(w io.Writer) {
	s.ScoreTable().writeText(w)
	if len(s.Differences) > 0 {
		fmt.Fprintln(w)
		s.DifferenceTable().writeText(w)
	}
	fmt.Fprintf(w, "Scored as wrong: %s unreadable. Not scored: %s missing, %s unknown.\n",
		human.Number(s.Unreadable), human.Number(s.Missing), human.Number(s.Unknown))
}

func (t Table) writeText(w io.Writer) {
	var columns []texttable.Column
	for i, title := range t.Titles {
		if i < t.Words {
			columns = append(columns, texttable.Left(title))
		} else {
			columns = append(columns, texttable.Right(title))
		}
	}
	text := texttable.New(columns...)
	for _, row := range t.Rows {
		text.Add(row...)
	}
	text.WriteText(w)
}
