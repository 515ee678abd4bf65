package report

import (
	"context"
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/page"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

// rejectStats counts the rejects by cause. Its size does not grow with their number.
type rejectStats struct {
	rows  int64
	codes counter
	first map[string]string // by code, the first reject's place and message
}

var rejectColumns = []solver.Column{
	{Name: schema.Code, Type: solver.String},
	{Name: schema.Message, Type: solver.String},
	sourceColumn,
	lineColumn,
}

func (r *rejectStats) addTable(ctx context.Context, t *resultTable) error {
	return t.scan(rejectColumns, func(rows *solver.Batch) error {
		code, message, source, line := &rows.Columns[0], &rows.Columns[1], &rows.Columns[2], &rows.Columns[3]
		for row := range rows.Len() {
			if r.codes.add(code.Bytes(row)) {
				first := fmt.Sprintf("%s:%s: %s", source.Bytes(row), line.AppendText(nil, row), message.Bytes(row))
				path := string(source.Bytes(row)) // which the message may name again
				r.first[string(code.Bytes(row))] = strings.ReplaceAll(first, path, shownSource(path))
			}
		}
		r.rows += int64(rows.Len())
		return ctx.Err()
	})
}

func (r *rejectStats) html() page.HTML {
	const mostCauses = 50
	var rows [][]page.HTML
	for _, cause := range r.codes.top(mostCauses) {
		rows = append(rows, []page.HTML{
			page.Code(cause.label), page.Text(human.Number(cause.count)),
			page.Text(human.Share(cause.count, r.rows)), page.Text(r.first[cause.label]),
		})
	}
	return page.Table([]page.Column{
		{Title: "cause"}, {Title: "rejects", Numeric: true}, {Title: "share", Numeric: true}, {Title: "the first"},
	}, rows)
}
