// Package pipeline reads boards from files, solves them on all cores, and writes the results in input order.
//
// [Run] does what "boardmill solve" does. [Stream] hands the rows to the caller instead.
// Both work for any puzzle in the [solver.Registry] that they are given.
//
// A board that cannot be solved is a [Reject], not an error: the run goes on, and the [Summary]
// counts it. An error means that the work was not finished; no half-written file is left then.
// A panic in a solver, a reader or a [Consumer] is such an error too, and its message has the stack.
package pipeline

import (
	"io"
	"time"

	"github.com/boardmill/boardmill/pipeline/internal/folder"
	"github.com/boardmill/boardmill/solver"
)

// Input says which boards to solve, and how.
type Input struct {
	Puzzles solver.Registry
	// Paths holds files, folders, s3:// URLs of either, and "-" for Stdin. With none, Stdin is read.
	Paths []string
	// Stdin is os.Stdin if nil.
	Stdin io.Reader
	// Include and Exclude choose among the files of folders and archives: a file must match a pattern of Include,
	// if there is one, and none of Exclude. A pattern without "/" matches a name, any other the path below the
	// folder or archive in Paths; "**" stands for any number of folders. A file that is itself in Paths is always read.
	Include, Exclude []string
	// Outputs holds the files and folders that the caller writes. They are never read: a folder or an
	// empty file is left out, and any other file among the inputs is an error. "/dev/stdout" is standard output.
	Outputs []string

	// Puzzle names the puzzle of all boards. If it is empty, each file's is told from its start.
	Puzzle  string
	Options solver.Options
	// Cells holds the caller's own words for cells, each with the puzzle's symbol that it stands for,
	// as in {"e": "."}. All other cells keep their meaning.
	Cells map[string]string
	// Column is a table's column of boards, if it is not "board": a name, a path such as "game.moves", a number from 1,
	// or "FIRST..LAST" for a column per cell.
	Column string
	// Planes, if not nil, says that a board is a list of planes, as in an array of the shape (boards, planes, rows, columns).
	// It holds the two, from 0, that have a 1 for each stone of the first and of the second player.
	Planes []int
	// Keep names the columns of tables that go into the result, as input_NAME.
	Keep []string
	// Salvage keeps the rows of a file whose damage cannot be located, such as one with a wrong checksum.
	Salvage bool

	// Variant names the method. A puzzle that has none of that name uses its default.
	Variant string
	// Strict stops at the first reject, and returns that Reject as the error.
	Strict bool
	// Workers is the number of cores if 0.
	Workers int

	// OnReject and OnWarning, if not nil, are called in input order, one at a time.
	OnReject  func(Reject)
	OnWarning func(message string)
	// OnProgress, if not nil, gets the bytes read and their total, which is 0 if it is not known.
	// It is called often and from any goroutine, and must be quick.
	OnProgress func(done, total int64)
}

// A Job is an Input and where its results go.
type Job struct {
	Input
	// Output is a file that ends in .parquet, .csv or .jsonl, a folder, or "" or "-" for Stdout.
	// A file or a folder may be an s3:// URL. A folder is resumed: only what it lacks is solved.
	// Symbolic links are followed. A pipe or a device is written to as Stdout is, and no rejects are stored.
	Output string
	// Stdout is os.Stdout if nil.
	Stdout io.Writer
	// Format is that of Stdout, or of a pipe or device that is not named as a table:
	// "judge" (or ""), "csv", "jsonl" or "parquet".
	Format string
	// WithBoard adds the column "board".
	WithBoard bool
	// WithID adds the column "id", as in a data set, and for games "opening".
	WithID bool
	// KeepAll gives the input's tables back: each record's own columns, then the result's, then "reject",
	// which holds the code of a rejected record. A result's column whose name is taken gets the prefix "boardmill_".
	KeepAll bool

	// Force lets a file be replaced that is no earlier result, and a folder be used though it holds something else
	// than this job's output. The rows of inputs that the job does not read are then removed. No input is ever replaced.
	Force bool
	// Append keeps a folder's rows of inputs that the job does not read. Only with Force are those of a changed input replaced.
	Append bool
	// PieceSize is about how many bytes of input go into one part of a folder; 256 MB if 0.
	PieceSize int64
	// Shard, if it is set, does only a share of a folder's pieces. A last run without it completes the folder.
	Shard Shard
	// Cluster, if not nil, has other machines solve a folder's pieces.
	Cluster Cluster
}

// A Shard is one of Count fair shares of a job. Index counts from 0.
type Shard struct{ Index, Count int }

// A Cluster is other machines. Package cluster makes one; its methods are not for other callers.
type Cluster interface{ folder.Cluster }

// A Summary has the results of a run.
type Summary struct {
	Boards  map[string]int64 // solved, by puzzle
	Rejects int64
	// Skipped holds the files in folders and archives that hold no boards.
	Skipped []string
	// Notes holds the puzzles' own counts, by what they count.
	Notes   map[string]int64
	Elapsed time.Duration
	// RejectsPath is the file or folder that has the rejects, if any were stored.
	RejectsPath string
	// Unwritten tells that the output was left as it was, because no board was found to replace its rows.
	Unwritten bool

	// Pieces is the number of pieces of a folder, or of a shard's share of it. Earlier runs had done
	// PiecesBefore of them and solved SolvedBefore boards; the counts above include theirs.
	Pieces, PiecesBefore int
	SolvedBefore         int64
}

// Solved returns the number of solved boards of all puzzles.
func (s *Summary) Solved() (n int64) {
	for _, boards := range s.Boards {
		n += boards
	}
	return n
}
