package score

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// An answerKey holds a data set's answers by id.
type answerKey struct {
	name      string // for messages
	split     string // the only one that is used, or ""
	indexes   map[questionID]int32
	questions []question
	solutions []solution // each once
}

type questionID [16]byte

type question struct {
	solution int32 // an index
	replied  bool
}

// A solution is what many questions have in common.
type solution struct {
	puzzle, split, answer string
	level                 int32 // 0 if there is none
}

func readAnswerKey(ctx context.Context, puzzles solver.Registry, folder, split string) (*answerKey, error) {
	k := &answerKey{name: "the data set " + folder, split: split, indexes: map[questionID]int32{}}
	if _, err := os.Stat(folder); err != nil {
		return nil, err
	}
	known := map[solution]int32{}
	var splits []string
	for _, p := range puzzles {
		entries, _ := os.ReadDir(filepath.Join(folder, p.Name)) // a data set need not have every puzzle
		for _, entry := range entries {
			name, _, _ := strings.Cut(entry.Name(), "-")
			if filepath.Ext(entry.Name()) != schema.PartExtension || strings.HasPrefix(name, ".") {
				continue
			}
			splits = append(splits, name)
			if split != "" && name != split {
				continue
			}
			add := func(t *tabular.Table) error { return k.addPart(ctx, t, solution{puzzle: p.Name, split: name}, known) }
			if err := table.Read(filepath.Join(folder, p.Name, entry.Name()), add); err != nil {
				return nil, err
			}
		}
	}
	slices.Sort(splits)
	switch {
	case len(splits) == 0:
		return nil, fmt.Errorf("%s holds no questions; expected the folder of a data set", folder)
	case split != "" && !slices.Contains(splits, split):
		return nil, fmt.Errorf("%s has no split %q; expected one of %s", folder, split, strings.Join(slices.Compact(splits), ", "))
	case split != "":
		k.name = "the split " + split + " of " + folder
	}
	return k, nil
}

// addPart adds the questions of one file, whose puzzle and split s has.
func (k *answerKey) addPart(ctx context.Context, t *tabular.Table, s solution, known map[solution]int32) error {
	columns := []solver.Column{
		{Name: schema.ID, Type: solver.String}, {Name: schema.Answer, Type: solver.String}, {Name: schema.Level, Type: solver.Int32},
	}
	hasLevels := slices.Contains(t.Names(), schema.Level)
	if !hasLevels {
		columns = columns[:2]
	}
	return table.Scan(t, columns, "", func(rows *solver.Batch) error {
		for row := range rows.Len() {
			id, ok := parseID(string(rows.Columns[0].Bytes(row)))
			if !ok {
				return fmt.Errorf("the id %.40q; expected 32 hex digits", rows.Columns[0].Bytes(row))
			}
			s.answer = string(rows.Columns[1].Bytes(row))
			if hasLevels {
				s.level = rows.Columns[2].Int32s[row]
			}
			index, isKnown := known[s]
			if !isKnown {
				index = int32(len(k.solutions))
				known[s] = index
				k.solutions = append(k.solutions, s)
			}
			k.indexes[id] = int32(len(k.questions))
			k.questions = append(k.questions, question{solution: index})
		}
		return ctx.Err()
	})
}

func parseID(text string) (id questionID, ok bool) {
	if len(text) != hex.EncodedLen(len(id)) {
		return id, false
	}
	_, err := hex.Decode(id[:], []byte(text))
	return id, err == nil
}

// find returns the question with that id, or nil.
func (k *answerKey) find(text string) *question {
	id, ok := parseID(text)
	index, found := k.indexes[id]
	if !ok || !found {
		return nil
	}
	return &k.questions[index]
}

// missing counts the questions without a reply: in the chosen split, or else in each puzzle's splits that got any reply.
func (k *answerKey) missing() (count int64) {
	type part struct{ puzzle, split string }
	asked := map[part]bool{}
	unanswered := map[part]int64{}
	for _, q := range k.questions {
		s := &k.solutions[q.solution]
		if q.replied {
			asked[part{s.puzzle, s.split}] = true
		} else {
			unanswered[part{s.puzzle, s.split}]++
		}
	}
	for p, questions := range unanswered {
		if asked[p] || k.split != "" {
			count += questions
		}
	}
	return count
}
