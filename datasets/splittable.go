package datasets

import (
	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/solver"
)

// A splitTable is what Hugging Face calls a config: a folder with the parts of each split.
type splitTable struct {
	name    string
	columns []solver.Column
	splits  []*partWriter
	digest  *xxh3.Hasher // of all its parts
	rows    []int64      // by split
	moved   []string     // the splits that a group was moved into, since they would have been empty
}

func newSplitTable(root, name string, columns []solver.Column, labels map[string]string, splits []Split) splitTable {
	t := splitTable{name: name, columns: columns, digest: xxh3.New(), rows: make([]int64, len(splits))}
	for _, split := range splits {
		t.splits = append(t.splits, newPartWriter(root, t.prefix(split), columns, labels, t.digest))
	}
	return t
}

// prefix returns what the names of a split's parts start with.
func (t *splitTable) prefix(split Split) string { return t.name + "/" + split.Name + "-" }

// pending returns the columns to which the next row of a split is added.
func (t *splitTable) pending(split uint8) []solver.Vector { return t.splits[split].pending.Columns }

// added notes that a row of about that size has been added to a split's pending columns.
func (t *splitTable) added(split uint8, source string, size int) error {
	t.rows[split]++
	return t.splits[split].added(source, size)
}

func (t *splitTable) total() int64 { return sum(t.rows) }

// emptySplits returns the names of the splits that have a share and no rows.
func (t *splitTable) emptySplits(splits []Split) (names []string) {
	for i, split := range splits {
		if t.rows[i] == 0 && split.Weight > 0 {
			names = append(names, split.Name)
		}
	}
	return names
}

func sum(counts []int64) (total int64) {
	for _, count := range counts {
		total += count
	}
	return total
}

func splitNames(splits []Split) (names []string) {
	for _, s := range splits {
		names = append(names, s.Name)
	}
	return names
}
