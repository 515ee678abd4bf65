package score

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unique"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// An answerKey holds a data set's answers by id.
type answerKey struct {
	name    string // for messages
	split   string // the only one that is used, or ""
	entries map[questionID]entry
	sizes   map[part]int64 // in questions
}

type questionID [16]byte

// An entry is a question in little memory.
type entry struct {
	solution unique.Handle[solution]
	group    unique.Handle[string]
}

// A solution is what many questions have in common.
type solution struct {
	part
	answer string
	level  int32 // 0 if there is none
}

type part struct{ puzzle, split string }

func readAnswerKey(ctx context.Context, puzzles solver.Registry, folder, split string) (*answerKey, error) {
	k := &answerKey{name: "the data set " + folder, split: split, entries: map[questionID]entry{}, sizes: map[part]int64{}}
	if _, err := os.Stat(folder); err != nil {
		return nil, err
	}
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
			add := func(t *tabular.Table) error { return k.addFile(ctx, t, part{p.Name, name}) }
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

func (k *answerKey) addFile(ctx context.Context, t *tabular.Table, of part) error {
	columns := []solver.Column{{Name: schema.ID, Type: solver.String}, {Name: schema.Answer, Type: solver.String}}
	isGenerated := slices.Contains(t.Names(), schema.Level)
	if isGenerated {
		columns = append(columns, solver.Column{Name: schema.Level, Type: solver.Int32}, solver.Column{Name: schema.Group, Type: solver.String})
	}
	return table.Scan(t, columns, "", func(rows *solver.Batch) error {
		for row := range rows.Len() {
			id, ok := parseID(string(rows.Columns[0].Bytes(row)))
			if !ok {
				return fmt.Errorf("the id %.40q; expected 32 hex digits", rows.Columns[0].Bytes(row))
			}
			s, group := solution{part: of, answer: string(rows.Columns[1].Bytes(row))}, ""
			if isGenerated {
				s.level, group = rows.Columns[2].Int32s[row], string(rows.Columns[3].Bytes(row))
			}
			k.entries[id] = entry{unique.Make(s), unique.Make(group)}
			k.sizes[of]++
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

// find returns the question with an id. With an error, it has nothing but that id.
func (k *answerKey) find(text string) (question, error) {
	id, ok := parseID(text)
	e, found := k.entries[id]
	if !ok || !found {
		return question{id: text}, fmt.Errorf("the id %.40q; expected one of %s", text, k.name)
	}
	s := e.solution.Value()
	return question{id: strings.ToLower(text), puzzle: s.puzzle, answer: s.answer, level: s.level, group: e.group.Value()}, nil
}

// missing counts for each model the questions without its reply: in the chosen split, or else in each puzzle's splits that got any reply.
func (k *answerKey) missing(t *Tally) int64 {
	asked, models := map[part]bool{}, map[string]bool{}
	var expected, answered int64
	for q, attempts := range t.held {
		id, _ := parseID(q.id)
		asked[k.entries[id].solution.Value().part] = true
		for _, a := range attempts {
			models[a.model] = true
			answered++
		}
	}
	for p, questions := range k.sizes {
		if asked[p] || k.split != "" {
			expected += questions
		}
	}
	return expected*int64(max(1, len(models))) - answered
}
