package table

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// Read opens a table that this package wrote, or a copy that another tool has rewritten. Errors name the file.
func Read(path string, use func(*tabular.Table) error) error {
	if _, ok := FormatOf(path); !ok {
		return fmt.Errorf("%s: no table; expected a folder, or a file that ends in .parquet, .csv or .jsonl", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	t, err := tabular.Open(file)
	if err == nil {
		err = use(t)
	}
	if _, isNamed := errors.AsType[*os.PathError](err); err != nil && !isNamed {
		return fmt.Errorf("%s: %w", path, err)
	}
	return err
}

// Scan passes a table's rows to use, a batch of those columns at a time. A value that does not fit its column is an error.
// If unless is not empty, it leaves out the rows that have a value in the column of that name.
func Scan(t *tabular.Table, columns []solver.Column, unless string, use func(*solver.Batch) error) error {
	names := t.Names()
	var indexes []int
	for _, column := range columns {
		i := slices.Index(names, column.Name)
		if i < 0 {
			return fmt.Errorf("no column %s; expected one", column.Name)
		}
		indexes = append(indexes, i)
	}
	if unless != "" {
		indexes = append(indexes, slices.Index(names, unless))
	}
	rows := solver.NewBatch(columns)
	for batch, err := range t.Scan(indexes) {
		if err != nil {
			return err
		}
		for _, record := range batch.Records {
			if record.Fault != nil {
				return fmt.Errorf("line %d: %w", record.Line+1, record.Fault)
			}
		}
		rows.Reset()
		for i := range columns {
			for row, value := range batch.Columns[i] {
				if unless != "" && len(batch.Columns[len(columns)][row].Text) > 0 {
					continue
				}
				if !addValue(&rows.Columns[i], value) {
					return fmt.Errorf("%.40q in the column %s; expected a value that boardmill writes there", value.Text, columns[i].Name)
				}
			}
		}
		if err := use(rows); err != nil {
			return err
		}
	}
	return nil
}

// addValue reports whether the value fits the column. In CSV a null is an empty field.
func addValue(to *solver.Vector, value tabular.Value) bool {
	if len(value.Text) == 0 && to.Nullable {
		to.AddNull()
		return true
	}
	switch to.Type {
	case solver.String:
		to.AddString(value.Text)
		return true
	case solver.Bool:
		b, err := strconv.ParseBool(string(value.Text))
		to.AddBool(b)
		return err == nil
	case solver.Int32:
		n, err := strconv.Atoi(string(value.Text))
		to.AddInt32(int32(n))
		return err == nil && int(int32(n)) == n
	case solver.Int64:
		n, err := strconv.ParseInt(string(value.Text), 10, 64)
		to.AddInt64(n)
		return err == nil
	default:
		code := slices.IndexFunc(to.Values, func(name string) bool { return name == string(value.Text) })
		to.AddCode(uint8(code))
		return code >= 0
	}
}
