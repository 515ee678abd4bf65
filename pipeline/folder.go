package pipeline

import (
	"context"
	"fmt"
)

func (r *runner) toFolder(_ context.Context, job *Job) (Summary, error) {
	return Summary{}, fmt.Errorf("the output %s is a folder; expected a .parquet, .csv or .jsonl file", job.Output)
}
