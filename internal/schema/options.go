package schema

import "encoding/json"

// ReadOptions are the settings with which a table's boards were read. The same ones find them in their sources again.
type ReadOptions struct {
	Puzzle        string            `json:"puzzle,omitempty"`
	PuzzleOptions map[string]string `json:"puzzle_options,omitempty"`
	Cells         map[string]string `json:"cells,omitempty"`
	Column        string            `json:"column,omitempty"`
	// Keep also tells that the input is a table, where that is in doubt.
	Keep    []string `json:"keep,omitempty"`
	Salvage bool     `json:"salvage,omitempty"`
}

// AddLabel adds the options to a table's labels, unless none is set.
func (o ReadOptions) AddLabel(labels map[string]string) {
	if text, err := json.Marshal(o); err == nil && string(text) != "{}" {
		labels[OptionsLabel] = string(text)
	}
}

// ParseReadOptions reads the value of OptionsLabel, which is empty for a table without it.
func ParseReadOptions(label string) (o ReadOptions, err error) {
	if label != "" {
		err = json.Unmarshal([]byte(label), &o)
	}
	return o, err
}
