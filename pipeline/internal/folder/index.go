package folder

import (
	"context"

	"github.com/boardmill/boardmill/pipeline/internal/engine"
)

// startOf returns the cursor at which a piece starts within its file.
func (f *Folder) startOf(_ context.Context, i int) (engine.Cursor, error) {
	return *f.receipts[i-1].End, nil
}
