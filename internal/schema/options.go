package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Options are all the settings that decide what a run's rows are. The engine is built from them,
// a folder's plan stores them as they are, and a table's label holds those that find its boards again.
type Options struct {
	Puzzle        string            `json:"puzzle,omitempty"`
	Variant       string            `json:"variant,omitempty"`
	PuzzleOptions map[string]string `json:"puzzle_options,omitempty"`
	Cells         map[string]string `json:"cells,omitempty"`
	Column        string            `json:"column,omitempty"`
	Planes        []int             `json:"planes,omitempty"`
	// Keep also tells that the input is a table, where that is in doubt.
	Keep      []string `json:"keep,omitempty"`
	WithBoard bool     `json:"with_board,omitempty"`
	WithID    bool     `json:"with_id,omitempty"`
	KeepAll   bool     `json:"keep_all,omitempty"`
	Include   []string `json:"include,omitempty"`
	Exclude   []string `json:"exclude,omitempty"`
	Salvage   bool     `json:"salvage,omitempty"`
}

// list returns the options that are set, each with its name and its quoted value.
func (o Options) list() []string {
	var list []string
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				list = append(list, fmt.Sprintf("%s %q", name, value))
			}
		}
	}
	add("puzzle", o.Puzzle)
	add("variant", o.Variant)
	for _, name := range slices.Sorted(maps.Keys(o.PuzzleOptions)) {
		add(name, o.PuzzleOptions[name])
	}
	for _, word := range slices.Sorted(maps.Keys(o.Cells)) {
		add("cells", word+"="+o.Cells[word])
	}
	add("column", o.Column)
	if o.Planes != nil {
		add("planes", fmt.Sprint(o.Planes))
	}
	add("keep", o.Keep...)
	add("include", o.Include...)
	add("exclude", o.Exclude...)
	if o.Salvage {
		list = append(list, "salvage")
	}
	if o.WithBoard {
		list = append(list, "with-board")
	}
	if o.WithID {
		list = append(list, "with-id")
	}
	if o.KeepAll {
		list = append(list, "keep-all")
	}
	return list
}

// String describes the options in a message.
func (o Options) String() string {
	list := o.list()
	if len(list) == 0 {
		return "no options"
	}
	return "the options [" + strings.Join(list, ", ") + "]"
}

// Key is the same exactly for the same options. It goes into the keys of stored receipts,
// so its form must not change.
func (o Options) Key() string {
	list := o.list()
	if len(list) == 0 {
		return "no options"
	}
	return "--" + strings.Join(list, " --")
}

// AddLabel adds the options that say how a source is read to a table's labels, unless none is set.
func (o Options) AddLabel(labels map[string]string) {
	o.Variant, o.WithBoard, o.WithID, o.KeepAll, o.Include, o.Exclude = "", false, false, false, nil, nil
	if text, err := json.Marshal(o); err == nil && string(text) != "{}" {
		labels[OptionsLabel] = string(text)
	}
}

// ParseOptions reads the value of OptionsLabel, which is empty for a table without it.
func ParseOptions(label string) (o Options, err error) {
	if label != "" {
		err = json.Unmarshal([]byte(label), &o)
	}
	return o, err
}
