package datasets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/schema"
)

const manifestFormat = 1

// A manifest says which files of a folder are the data set's, so that a rebuild replaces only those.
// The zero value stands for a folder without a data set.
type manifest struct {
	Format int `json:"format"`
	// Job is the identity of the job that built it.
	Job   string   `json:"job"`
	Parts []string `json:"parts"`
	// Cards holds the digest of the card as it was written, by which an edited card is noticed.
	// It is a list in every stored manifest, and one of an interrupted early build has two.
	Cards []string `json:"cards"`
}

func (m *manifest) exists() bool { return m.Format != 0 }

// readManifest returns the zero manifest if there is no file.
func readManifest(path string) (manifest, error) {
	var m manifest
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	} else if err != nil {
		return m, err
	}
	if json.Unmarshal(text, &m) != nil || m.Format != manifestFormat || slices.ContainsFunc(m.Parts, isNoPart) {
		return m, fmt.Errorf("%s is damaged or from a later version; expected format %d", path, manifestFormat)
	}
	return m, nil
}

// isNoPart reports whether a name cannot be that of a part. Parts get removed, so a manifest
// must not be able to name any other file, least of all one outside its folder.
func isNoPart(name string) bool {
	return !filepath.IsLocal(name) || strings.Count(name, "/") != 1 || path.Ext(name) != schema.PartExtension
}

// hasTable reports whether the data set has a part in the folder of that name.
func (m *manifest) hasTable(table string) bool {
	return slices.ContainsFunc(m.Parts, func(part string) bool { return path.Dir(part) == table })
}

func digestOf(text []byte) string { return string(boardid.Append(nil, xxh3.Hash128(text))) }
