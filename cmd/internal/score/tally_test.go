package score

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-4 }

func TestIndependentRepliesGetWilsonsInterval(t *testing.T) {
	// Newcombe's example of 81 in 263.
	var tally Tally
	for i := range 263 {
		tally.add("", question{puzzle: "stones", answer: "true"}, []string{strconv.FormatBool(i < 81)})
	}
	if s := tally.Summary().Scores[0]; !near(s.Low, 0.2553) || !near(s.High, 0.3662) {
		t.Errorf("the interval is %v to %v", s.Low, s.High)
	}
}

func TestSeveralRepliesGiveTheMeanPassAtKAndTheVote(t *testing.T) {
	var tally Tally
	for id, answers := range map[string][]string{
		"won": {"7", "", "", ""}, "tied": {"7", "8"}, "lost": {"7", "8", "8"}, "unreadable": {"", ""},
	} {
		for _, answer := range answers {
			tally.add("", question{id: id, puzzle: "coin", answer: "7"}, []string{answer})
		}
	}
	s := tally.Summary().Scores[0]
	if s.Questions != 4 || s.Replies != 11 || s.Unreadable != 5 || s.K != 2 ||
		!near(s.Accuracy, (1.0/4+1.0/2+1.0/3)/4) || !near(s.PassAtK, (1.0/2+1+2.0/3)/4) || !near(s.Majority, 1.5/4) {
		t.Errorf("the score is %+v", s)
	}
}

func TestModelsThatAlwaysAgreeMayStillDiffer(t *testing.T) {
	var tally Tally
	for i := range 100 {
		q := question{id: strconv.Itoa(i), puzzle: "coin", answer: "7"}
		tally.add("a", q, []string{"7"})
		if i < 50 {
			tally.add("b", q, []string{"7"})
		}
	}
	if d := tally.Summary().Differences[0]; d.Questions != 50 || d.Difference != 0 || !near(d.Low, -0.06) || !near(d.High, 0.06) {
		t.Errorf("the difference is %+v", d)
	}
}

// A simulation has two models answer groups of questions. Each model is as good as a random skill on all of a group,
// so its replies to one group depend on each other. The mean skills are 0.6 and 0.5.
type simulation struct {
	name                       string
	groups, questions, replies int
}

func (s simulation) run(r *rand.Rand, tellsGroups bool) *Summary {
	var tally Tally
	for group := range s.groups {
		shared := 0.2 * (r.Float64() - 0.5)
		skills := []float64{0.6 + shared + 0.6*(float64(r.IntN(2))-0.5), 0.5 + shared + 0.8*(float64(r.IntN(2))-0.5)}
		for i := range s.questions {
			q := question{id: strconv.Itoa(group*s.questions + i), puzzle: "stones", answer: "true"}
			if tellsGroups {
				q.group = strconv.Itoa(group)
			}
			for model, skill := range skills {
				for range s.replies {
					tally.add(strconv.Itoa(model), q, []string{strconv.FormatBool(r.Float64() < skill)})
				}
			}
		}
	}
	return tally.Summary()
}

// coverage returns how often the intervals of the difference and of the first model's accuracy hold the truth.
func (s simulation) coverage(runs int, tellsGroups bool) (difference, accuracy float64) {
	r := rand.New(rand.NewPCG(1, 2))
	for range runs {
		summary := s.run(r, tellsGroups)
		if d := summary.Differences[0]; d.Low <= 0.1 && 0.1 <= d.High {
			difference++
		}
		if a := summary.Overall[0]; a.Low <= 0.6 && 0.6 <= a.High {
			accuracy++
		}
	}
	return difference / float64(runs), accuracy / float64(runs)
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("simulates thousands of evaluations")
	}
	const runs = 1000
	for _, s := range []simulation{
		{"single questions", 100, 1, 1}, {"pairs", 50, 2, 1}, {"few groups", 15, 4, 1}, {"several replies", 30, 3, 4},
	} {
		difference, accuracy := s.coverage(runs, true)
		t.Logf("%s: the difference is covered in %.1f%% of runs, the accuracy in %.1f%%", s.name, 100*difference, 100*accuracy)
		if min(difference, accuracy) < 0.93 || max(difference, accuracy) > 0.97 {
			t.Errorf("%s: expected 93 to 97%%", s.name)
		}
	}
	if difference, _ := (simulation{"", 15, 4, 1}).coverage(runs/4, false); difference > 0.9 {
		t.Errorf("%.1f%% are covered without the groups too, so this test shows nothing about them", 100*difference)
	}
}
