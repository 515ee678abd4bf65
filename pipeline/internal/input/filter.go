package input

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

// A Filter says which files of folders and archives are looked at. The zero Filter takes all but
// hidden files and the bookkeeping of tools, which no Filter takes.
//
// A pattern without "/" matches a name. Any other matches the path below the folder or archive
// that the user named, which may stand before it. "**" stands for any number of folders.
// A pattern that matches a folder or an archive matches all that is in it.
type Filter struct {
	// Include, unless it is empty, holds the patterns of which a file must match one.
	// A file that is named as an archive is opened all the same, since its members may match.
	Include []string
	// Exclude holds the patterns of which a file must match none.
	Exclude []string
	// Puzzles are those whose tables of results are known as such, and passed over once they are opened.
	Puzzles solver.Registry
}

// IsZero reports whether there is no pattern.
func (f Filter) IsZero() bool { return len(f.Include)+len(f.Exclude) == 0 }

// Check returns an error for the first pattern that is malformed.
func (f Filter) Check() error {
	for _, pattern := range slices.Concat(f.Include, f.Exclude) {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("the malformed pattern %q; expected one such as '*.psq' or 'old/**'", pattern)
		}
	}
	return nil
}

var archiveName = regexp.MustCompile(`(?i)\.(zip|tar|tar\.\w+|tgz|tbz2?|txz|tzst)$`)

// IsWanted reports whether the file's Filter takes it. A file that the user named is always wanted.
func (f File) IsWanted() bool {
	if f.Named {
		return true
	}
	include := f.Filter.Include
	return !f.isExcluded() && (len(include) == 0 || f.matches(include) || archiveName.MatchString(f.Below))
}

// isExcluded reports whether the file, or the folder that it stands for, is left out whatever is included.
func (f File) isExcluded() bool {
	for name := range strings.SplitSeq(f.Below, "/") {
		if isHidden(name) {
			return true
		}
	}
	return schema.IsRecord(f.Below) || f.matches(f.Filter.Exclude)
}

// matches reports whether a pattern matches the file, or a folder or an archive on the way down to it.
func (f File) matches(patterns []string) bool {
	for _, pattern := range patterns {
		pattern = strings.TrimSuffix(pattern, "/")
		byName := !strings.Contains(pattern, "/")
		pattern = strings.TrimPrefix(pattern, "./")
		root := strings.TrimPrefix(strings.TrimSuffix(f.Name, f.Below), "./")
		withoutRoot := strings.TrimPrefix(pattern, root)
		for at := path.Clean(f.Below); at != "." && at != "/"; at = path.Dir(at) {
			if byName && doublestar.MatchUnvalidated(pattern, path.Base(at)) ||
				doublestar.MatchUnvalidated(pattern, at) || doublestar.MatchUnvalidated(withoutRoot, at) {
				return true
			}
		}
	}
	return false
}

// isHidden reports whether a name is one that systems and tools leave beside the user's files, such as
// .git, .DS_Store and __MACOSX, or that Spark, Hive and Dask leave beside a table. Some hold unfinished copies of its rows.
func isHidden(name string) bool {
	switch name {
	case ".", "..":
		return false
	case "__MACOSX", "_temporary", "_SUCCESS", "_metadata", "_common_metadata", "_spark_metadata", "_delta_log", "_impala_insert_staging":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_started_") || strings.HasPrefix(name, "_committed_") ||
		strings.HasSuffix(name, "_$folder$") || strings.HasSuffix(name, ".crc")
}

// versionLogs holds the table formats that keep deleted rows in their old files, by the path of their log within the table's folder.
var versionLogs = []struct {
	format string
	hint   string // a part of any such path, which is quicker to look for
	path   *regexp.Regexp
}{
	{"Delta Lake", "_delta_log", regexp.MustCompile(`(^|/)_delta_log(/|$)`)},
	{"Iceberg", ".metadata.json", regexp.MustCompile(`(^|/)metadata/[^/]+\.metadata\.json(\.gz)?$`)},
	{"Hudi", ".hoodie", regexp.MustCompile(`(^|/)\.hoodie(/|$)`)},
}

// CheckNotVersioned returns a fault if an entry of a folder or an archive belongs to the log of a Delta Lake,
// Iceberg or Hudi table that is not excluded. Only that log tells which rows of the table's files still count.
func (f File) CheckNotVersioned() error {
	for _, log := range versionLogs {
		if !strings.Contains(f.Below, log.hint) {
			continue
		}
		at := log.path.FindStringIndex(f.Below)
		if at == nil {
			continue
		}
		table := File{Name: strings.TrimSuffix(f.Name, f.Below[at[0]:]), Below: f.Below[:at[0]], Filter: f.Filter}
		if !table.isExcluded() {
			return solver.Faultf(Unsupported, "%s is a table of %s, whose old files still hold deleted rows; expected plain files "+
				"(export the table to Parquet, for example with DuckDB or Spark, or leave it out with --exclude)",
				strings.TrimSuffix(table.Name, "/"), log.format)
		}
	}
	return nil
}
