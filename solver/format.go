package solver

import "fmt"

// A Format is the text of a puzzle's boards.
type Format interface {
	// NewReader returns a Reader of the judge's text, for one goroutine. Several may read parts of one source.
	NewReader(src Source) Reader
	// Append appends the judge's text of one board, without a count line or a final newline.
	Append(dst []byte, b Board) []byte
	// Frame returns the lines that the judge's input has before and after that many boards.
	Frame(boards int64) (before, after string)
}

// A Source is what a Reader may know of its text as a whole.
type Source struct {
	// Name is the absolute path or the URL of the file, with a member's path after its archive's.
	// It is empty for a table's values, and for text that is no file's.
	Name string
	// Head is the sample: the first kilobytes of the text, in whole lines if it has short ones.
	Head []byte
	// Whole tells that Head is all of the text.
	Whole   bool
	Options Options
	// Cells holds the user's own words for cells, each with the symbol that it stands for.
	Cells map[string]string
}

// A Lister is a Format whose text can be written in several ways. Files are read by its Dialects and not by
// NewReader, so a Format that embeds a Lister and replaces the one must replace the other too.
type Lister interface {
	Format
	// Dialects lists the ways in which a source may be written, and nothing if it is clearly none
	// of them. It need not choose: the pipeline tries each on the head, and takes the one that fits.
	// It is called for every file and every puzzle, so it must be quick.
	Dialects(src Source) []Dialect
	// Hints lists settings under which a source that was refused might be read.
	// The pipeline tries them, and tells the user of those that work.
	Hints(src Source) []Hint
}

// A Dialect is one way in which a source writes its boards.
type Dialect struct {
	// NewReader returns a Reader for one goroutine.
	NewReader func() Reader
	// Describe tells a person how the boards are laid out and how their cells are written.
	Describe func() (layout, cells string)
	// Declared tells that the text's opening words name this dialect. It is then taken untried.
	Declared bool
	// Refusal, if not nil, says why a declared source is not read: it is of a format that is not
	// supported, or needs an option. With the code [NoBoards], it holds something else than boards.
	Refusal *Fault
	// Partial tells that the head ends within a preamble on which the boards of a declared source
	// depend. The source is then listed again with a longer head.
	Partial bool
	// Judge tells that this is the judge's own text, which wins if other dialects fit too.
	Judge bool
	// Clean tells that the text may be given to a [CleanSolver].
	Clean bool
	// Open tells that the boards that a CleanSolver takes are [Item.Open].
	Open bool
}

// A Hint is settings to add to the user's, beside the name of the puzzle.
type Hint struct {
	Options Options
	Cells   map[string]string
}

// Dialects lists the dialects of a source. A Format that is no [Lister] has only one.
func Dialects(f Format, src Source) []Dialect {
	if lister, ok := f.(Lister); ok {
		return lister.Dialects(src)
	}
	return []Dialect{{
		NewReader: func() Reader { return f.NewReader(src) },
		Describe:  func() (layout, cells string) { return "the puzzle's own text", "" },
		Clean:     len(src.Cells) == 0,
	}}
}

// A Reader cuts UTF-8 text into items. The Boards that it returns are valid until its next call.
type Reader interface {
	// Next reads the item at the start of text, which is not empty and lies at offset in the
	// source. final tells that the source ends with text.
	//
	// The source is read in parallel, so the result may depend only on the Source, the offset
	// and the text, not on earlier calls (but see Item.Continues), nor on where text is cut:
	// a Reader that would look past the end of text that is not final returns NeedMore.
	Next(text []byte, offset int64, final bool) Item
	// Guess returns where an item probably starts in text, which begins at some line's start:
	// len(text) if none does, and -1 if only counting lines can tell. A wrong guess costs time only.
	Guess(text []byte) int
	// Parse reads text that holds exactly one board, such as a cell of a table, in any dialect.
	// The item is Whole or Damaged, and has no Size or Lines.
	Parse(text []byte) Item
}

// A RecordParser is a Reader whose boards take facts from the other columns of a table's row.
type RecordParser interface {
	Reader
	// Fields lists the facts, each as the names that its column may have in any letter case.
	// The first of those that a table has is used.
	Fields() [][]string
	// ParseRecord is Parse with the text of each field, which is nil if it is null or absent.
	ParseRecord(text []byte, fields [][]byte) Item
}

// An ItemKind says what a stretch of text is.
type ItemKind uint8

// The kinds of item. Whole, Damaged, Stray and Broken ones are the records of a text.
const (
	NeedMore ItemKind = iota // call again with more text
	Filler                   // blank lines and comments
	Title                    // words that are passed over
	Whole                    // a board
	Damaged                  // a board that cannot be solved; it takes a record number
	Stray                    // wrong, but no board
	Count                    // a line that says how many boards follow
	Broken                   // the end of a block whose lines do not add up; see Item.Open
)

// Evidence says how far a board shows that its text is meant as the puzzle's. Unless the user names
// the puzzle, a text is read only if a board of its head is evidence.
type Evidence uint8

// The degrees of evidence.
const (
	Strong Evidence = iota
	// Slight is a board so small that other text has the like. It counts unless most lines around it are titles.
	Slight
	// Weak is a whole board that could be anything, such as a few digits, or a damaged one that is hardly like a board.
	Weak
)

// An Item is one stretch of a source's text.
type Item struct {
	Kind  ItemKind
	Size  int // bytes, at least 1 unless the kind is NeedMore or the item before it Continues
	Lines int // line ends among them

	Board  Board  // of Whole
	Fault  *Fault // of Damaged, Stray and Broken
	Boards int64  // of Count

	// Evidence is that of a Whole or Damaged item.
	Evidence Evidence
	// Assumed, if not empty, names what was assumed of a Whole board. A run's summary counts it.
	Assumed string
	// Open tells that nothing marks the item's end as the end of a board. Open items and the one
	// after them make a block. If that ends with a Broken item, its boards may have been cut at the
	// wrong lines, and the whole block becomes one reject.
	Open bool
	// Continues says that the next item depends on this one, so that the same Reader is called next.
	// A Reader returns the rest of an item that is too large to hold in this way, as Filler.
	Continues bool
}

// A Fault says why text is no board.
type Fault struct {
	Code    string // a stable word to group by
	Message string // "what was found; what was expected"
}

// The codes of faults that puzzles share.
const (
	BadCell    = "bad_cell"
	BadRow     = "bad_row"
	BadSize    = "bad_size"
	ShortBoard = "short_board"
	LongBoard  = "long_board"
	TooLarge   = "too_large"
	TooSmall   = "too_small"
	StrayLine  = "stray_line"
	NoBoards   = "no_boards"
)

// Faultf returns a Fault with a formatted message.
func Faultf(code, format string, args ...any) *Fault {
	return &Fault{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Error returns the message.
func (f *Fault) Error() string { return f.Message }
