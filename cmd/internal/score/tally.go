package score

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Tally collects grades and sums them up. The zero value is empty.
type Tally struct {
	// held has the replies to each question with an id, to which more may come. asked has those questions in their order.
	held  map[question][]attempt
	asked []question
	sums  map[scope]*sums
}

// A question is what a reply answers. It has no group, id or level if the input gives none.
type question struct {
	id, puzzle, answer, group string
	level                     int32
}

// An attempt is one model's replies to one question.
type attempt struct {
	model string
	votes []vote
}

// A vote counts the replies that give one answer, which is "" if they are unreadable.
type vote struct {
	answer  string
	replies int64
}

// A scope is the replies that one Score is about. Its puzzle is "" for all, and its level 0.
type scope struct {
	model, puzzle string
	level         int32
}

type sums struct {
	shares                       sample // of right replies
	replies, correct, unreadable int64
	majority                     float64
	outcomes                     map[outcome]int64           // questions
	answers                      map[string]map[string]int64 // questions, by puzzle and answer
}

// An outcome is how a model did on one question.
type outcome struct{ replies, correct int64 }

// add counts a model's answers to a question.
func (t *Tally) add(model string, q question, answers []string) {
	if q.id == "" {
		a := attempt{model: model}
		a.add(answers)
		t.count(q, a)
		return
	}
	if t.held == nil {
		t.held = map[question][]attempt{}
	}
	attempts := t.held[q]
	if attempts == nil {
		t.asked = append(t.asked, q)
	}
	at, found := slices.BinarySearchFunc(attempts, model, func(a attempt, model string) int { return strings.Compare(a.model, model) })
	if !found {
		attempts = slices.Insert(attempts, at, attempt{model: model})
		t.held[q] = attempts
	}
	attempts[at].add(answers)
}

func (a *attempt) add(answers []string) {
	for _, answer := range answers {
		if at := slices.IndexFunc(a.votes, func(v vote) bool { return v.answer == answer }); at >= 0 {
			a.votes[at].replies++
		} else {
			a.votes = append(a.votes, vote{answer, 1})
		}
	}
}

// giving counts the replies that give an answer.
func (a attempt) giving(answer string) int64 {
	for _, v := range a.votes {
		if v.answer == answer {
			return v.replies
		}
	}
	return 0
}

func (a attempt) outcome(q question) outcome {
	o := outcome{correct: a.giving(q.answer)}
	for _, v := range a.votes {
		o.replies += v.replies
	}
	return o
}

func (o outcome) share() float64 { return float64(o.correct) / float64(o.replies) }

// majority returns the chance that the readable answer with the most replies is right, if a tie is broken at random.
func (a attempt) majority(q question) float64 {
	correct, tied := a.giving(q.answer), 0
	for _, v := range a.votes {
		switch {
		case correct == 0 || v.answer != "" && v.replies > correct:
			return 0
		case v.answer != "" && v.replies == correct:
			tied++
		}
	}
	return 1 / float64(tied)
}

// passAt returns the chance that k of the replies, drawn without replacement, hold a right one.
func (o outcome) passAt(k int64) float64 {
	allWrong := 1.0
	for drawn := range k {
		allWrong *= float64(max(0, o.replies-o.correct-drawn)) / float64(o.replies-drawn)
	}
	return 1 - allWrong
}

// maxAnswers bounds the different answers that are counted for a baseline. The most common is met long before.
const maxAnswers = 10_000

// count adds a finished attempt to each scope that it is in.
func (t *Tally) count(q question, a attempt) {
	if t.sums == nil {
		t.sums = map[scope]*sums{}
	}
	o := a.outcome(q)
	for _, in := range slices.Compact([]scope{{a.model, "", 0}, {a.model, q.puzzle, 0}, {a.model, q.puzzle, q.level}}) {
		s := t.sums[in]
		if s == nil {
			s = &sums{outcomes: map[outcome]int64{}, answers: map[string]map[string]int64{}}
			t.sums[in] = s
		}
		s.shares.add(q.group, o.share())
		s.replies += o.replies
		s.correct += o.correct
		s.unreadable += a.giving("")
		s.majority += a.majority(q)
		s.outcomes[o]++
		if s.answers[q.puzzle] == nil {
			s.answers[q.puzzle] = map[string]int64{}
		}
		if answers := s.answers[q.puzzle]; len(answers) < maxAnswers || answers[q.answer] > 0 {
			answers[q.answer]++
		}
	}
}

// Summary returns the scores. It ends the Tally's use.
func (t *Tally) Summary() *Summary {
	for _, q := range t.asked {
		for _, a := range t.held[q] {
			t.count(q, a)
		}
	}
	s := &Summary{Format: summaryFormat, Overall: []Score{}, Scores: []Score{}, Differences: t.differences()}
	for _, in := range slices.SortedFunc(maps.Keys(t.sums), func(a, b scope) int {
		return cmp.Or(strings.Compare(a.model, b.model), strings.Compare(a.puzzle, b.puzzle), cmp.Compare(a.level, b.level))
	}) {
		score := t.sums[in].score(in)
		if in.puzzle != "" {
			s.Scores = append(s.Scores, score)
			continue
		}
		s.Overall = append(s.Overall, score)
		s.Unreadable += score.Unreadable
		s.Repeated += score.Replies - score.Questions
	}
	return s
}

func (s *sums) score(in scope) Score {
	m := s.shares.moments()
	score := Score{
		Model: in.model, Puzzle: in.puzzle, Level: in.level,
		Questions: int64(m.size), Replies: s.replies, Correct: s.correct, Unreadable: s.unreadable,
		Accuracy: m.mean(), Majority: s.majority / m.size,
	}
	score.Low, score.High = m.shareInterval(float64(s.replies))
	var guessed int64
	for _, answers := range s.answers {
		guessed += slices.Max(slices.Collect(maps.Values(answers)))
	}
	score.Baseline = float64(guessed) / m.size
	outcomes := slices.SortedFunc(maps.Keys(s.outcomes), func(a, b outcome) int {
		return cmp.Or(cmp.Compare(a.replies, b.replies), cmp.Compare(a.correct, b.correct))
	})
	score.K = outcomes[0].replies
	var passed float64
	for _, o := range outcomes {
		passed += float64(s.outcomes[o]) * o.passAt(score.K)
	}
	score.PassAtK = passed / m.size
	return score
}

// differences compares each two models on the questions that both have answered.
func (t *Tally) differences() []Difference {
	type pair struct{ model, other, puzzle string }
	samples := map[pair]*sample{}
	for _, q := range t.asked {
		attempts := t.held[q]
		for i, a := range attempts {
			for _, b := range attempts[i+1:] {
				for _, p := range []pair{{a.model, b.model, ""}, {a.model, b.model, q.puzzle}} {
					if samples[p] == nil {
						samples[p] = new(sample)
					}
					samples[p].add(q.group, a.outcome(q).share()-b.outcome(q).share())
				}
			}
		}
	}
	differences := []Difference{}
	for p, s := range samples {
		m := s.moments()
		d := Difference{Model: p.model, Other: p.other, Puzzle: p.puzzle, Questions: int64(m.size), Difference: m.mean()}
		d.Low, d.High = m.differenceInterval()
		differences = append(differences, d)
	}
	slices.SortFunc(differences, func(a, b Difference) int {
		return cmp.Or(strings.Compare(a.Model, b.Model), strings.Compare(a.Other, b.Other), strings.Compare(a.Puzzle, b.Puzzle))
	})
	return differences
}
