package folder

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/version"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
)

// Format is the version of the manifest, the plan and the receipts.
const Format = 1

// appendedFormat is that of a plan with inputs that are gone. The versions that would remove their rows refuse it.
const appendedFormat = 2

// planMark lets workers see that the plan is still theirs without reading it.
const planMark = schema.Scratch + "plan"

func receiptName(piece string) string { return schema.WorkFolder + piece + ".json" }

func partName(table, piece string) string {
	return table + "/" + schema.PartPrefix + piece + schema.PartExtension
}

// pieceOf returns the piece that a receipt or a part belongs to, and "" for any other name.
func pieceOf(name string) string {
	table, base := path.Split(name)
	piece := strings.TrimPrefix(strings.TrimSuffix(base, path.Ext(base)), schema.PartPrefix)
	isPiece := strings.Map(zeroDigit, piece) == "000000-000000"
	if isPiece && (name == receiptName(piece) || name == partName(path.Clean(table), piece)) {
		return piece
	}
	return ""
}

func zeroDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return '0'
	}
	return r
}

// A receipt says that a piece is done. It is written after the piece's parts, and so is the commit.
type receipt struct {
	Format int `json:"format"`
	// Version is that of the program that solved the piece. Early receipts have none.
	Version string `json:"boardmill_version,omitempty"`
	Key     string `json:"key"`
	engine.Tally
	Parts []part `json:"parts"`
	// End is where the next piece starts, if that is in the same file.
	End *engine.Cursor `json:"end,omitempty"`
}

// A part is one Parquet file: a piece's rows of one table.
type part struct {
	Path string `json:"path"`
	Rows int64  `json:"rows"`
	Size int64  `json:"size"`
	Hash string `json:"xxh3_128"`
	Tag  string `json:"etag,omitempty"`
}

// A manifest describes the folder to its users. It has counts and parts only once it is complete.
type manifest struct {
	Complete bool   `json:"complete"`
	Version  string `json:"boardmill_version"`
	plan
	Counts  *counts  `json:"counts,omitempty"`
	Skipped []string `json:"skipped"`
	Kept    []string `json:"kept_columns,omitempty"`
	Parts   []part   `json:"parts"`
}

type counts struct {
	Boards  map[string]int64 `json:"boards"`
	Rejects int64            `json:"rejects"`
	Notes   map[string]int64 `json:"notes,omitempty"`
}

func (f *Folder) newManifest() manifest {
	return manifest{Version: version.String(), plan: f.plan, Skipped: []string{}, Parts: []part{}}
}

// write stores a record as one line of JSON.
func write[T any](ctx context.Context, s store.Store, name string, record T) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return store.Put(ctx, s, name, append(text, '\n'))
}

// read returns nil for a record that is missing or damaged.
func read[T any](ctx context.Context, s store.Store, name string) (*T, error) {
	text, err := store.Get(ctx, s, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	record := new(T)
	if json.Unmarshal(text, record) != nil {
		return nil, nil
	}
	return record, nil
}

// readPlan returns the folder's plan, or else the manifest's copy of it, or nil.
func readPlan(ctx context.Context, s store.Store) (*plan, error) {
	for _, name := range []string{schema.Plan, schema.Manifest} {
		p, err := read[plan](ctx, s, name)
		if err != nil {
			return nil, err
		}
		if p != nil && (p.Format > appendedFormat || p.Format >= Format && p.PieceSize > 0) {
			p.saved = name == schema.Plan
			return p, nil
		}
	}
	return nil, nil
}
