package engine

import (
	"context"
	"iter"

	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// A Finding is how a run would read one file.
type Finding struct {
	Name string
	// Layers names the archives and compressions around the text, the outermost first.
	Layers  []string
	Charset string // empty for UTF-8
	Verdict detect.Verdict
	// Skipped tells that the Verdict's fault gives no reject.
	Skipped bool
}

// Inspect opens each file and each member of an archive as a run does, and solves nothing.
// A Finding is valid until report returns.
func (e *Engine) Inspect(ctx context.Context, files []input.File, report func(Finding) error) error {
	r := &run{Engine: e, ctx: ctx}
	defer r.unclosed.closeAll()
	inTurn := func(sources iter.Seq[*source]) iter.Seq[*source] {
		return func(yield func(*source) bool) {
			for s := range sources {
				if r.openSource(s, 0); !yield(s) {
					return
				}
			}
		}
	}
	return pool.Catch(func() error {
		for s := range walk(sourcesOf(Whole(files)), inTurn) {
			if input.IsFatal(s.err) {
				return s.err
			}
			if s.members == nil || s.err != nil {
				s.noteDamage()
				found := Finding{Name: s.file.Name, Layers: s.containers(), Charset: s.charset, Verdict: s.verdict, Skipped: s.isSkipped()}
				if err := report(found); err != nil {
					return err
				}
			}
			r.close(s)
		}
		return nil
	})
}
