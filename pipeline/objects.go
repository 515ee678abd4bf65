package pipeline

import (
	"context"

	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/s3"
)

// objects finds a run's inputs in S3.
type objects struct {
	client  *s3.Client // nil until it is needed
	outputs []string   // the names of the run's outputs, which are never read
}

// find is the Finder's Find, but also takes URLs.
func (o *objects) find(ctx context.Context, finder *input.Finder, name string) ([]input.File, error) {
	if !s3.IsURL(name) {
		return finder.Find(ctx, name)
	}
	if o.client == nil {
		var err error
		if o.client, err = s3.Connect(); err != nil {
			return nil, err
		}
	}
	return o.client.Find(ctx, name, finder.Filter, o.outputs)
}
