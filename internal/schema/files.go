// Package schema owns the names of the files, columns and labels that boardmill stores.
//
// Users' queries and later versions of boardmill rely on these names, so none may change.
// Names within a folder are relative to it and have slashes.
package schema

import (
	"path/filepath"
	"regexp"
	"strings"
)

// The names that the output folder of solve and a data set have in common.
const (
	// RejectsTable is the folder of the table of rejects. Every other table's folder is named after its puzzle.
	RejectsTable = "_rejects"
	// PartPrefix and PartExtension stand around the number of a part, which is one file of a table.
	// A data set's parts have the name of their split in place of the prefix.
	PartPrefix    = "part-"
	PartExtension = ".parquet"
	// WorkFolder holds what readers of the tables do not need: the lock, temporary files, the plan and receipts.
	WorkFolder = "_pieces/"
	// Lock is the file that a run locks. Leases holds the files that replace it where there are no locks.
	Lock   = WorkFolder + "lock"
	Leases = WorkFolder + "leases/"
)

// The names in the output folder of solve.
const (
	Manifest = "_manifest.json"
	Plan     = WorkFolder + "plan.json"
	// Scratch holds what shards and workers share while they run. A complete folder has none.
	Scratch = WorkFolder + "scratch/"
)

// The names in a data set.
const (
	DatasetManifest = "_dataset.json"
	DatasetCard     = "README.md"
	// DatasetStage is where a data set is built. It is hidden from readers, and named as temporary files are.
	DatasetStage = ".boardmill-stage.tmp/"
)

var (
	partName   = regexp.MustCompile(`(^|/)(part-\d{6}-\d{6}|[^/]+-\d{5})\.parquet$`)
	recordName = regexp.MustCompile(`(^|/)(_manifest\.json|_dataset\.json|_pieces/(plan\.json|lock|\d{6}-\d{6}\.json|(scratch|leases)/.*))$`)
)

// IsPart reports whether a path ends as that of a part does, in the output of solve or in a data set.
func IsPart(path string) bool {
	return strings.HasSuffix(path, PartExtension) && partName.MatchString(path)
}

// IsRecord reports whether a path ends as that of a manifest does, or of a file in the WorkFolder.
func IsRecord(path string) bool {
	return (strings.HasSuffix(path, ".json") || strings.Contains(path, WorkFolder)) && recordName.MatchString(path)
}

// RejectsBeside returns where the rejects of a table in one file go: X.rejects.csv for X.csv.
func RejectsBeside(table string) string {
	extension := filepath.Ext(table)
	return strings.TrimSuffix(table, extension) + ".rejects" + extension
}
