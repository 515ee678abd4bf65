package grid

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

// A dialect is how one source writes its boards.
type dialect struct {
	*Format
	*alphabet

	// shape and the limits of a side are the format's own, unless a board of one line is folded
	// into rows, or size lines are left out. Both make the shape a Square.
	shape            Shape
	minSide, maxSide int

	// spaced tells that rows have gaps between their cells.
	spaced bool
	// leftLabels and rightLabels tell that a row has its coordinate on that side.
	leftLabels, rightLabels bool
	// doubleSpaced and ruled tell that blank lines, or drawn ones, stand between rows and so are no boundaries.
	doubleSpaced, ruled bool
	// dashes is the width of the rows if their empty cells look like a drawn line, as in "--X--", and otherwise 0.
	dashes int
	// gridLike tells that boards of one line, which may have any length, look like the rows of a larger board.
	gridLike bool
	// firstRecord is the offset of the first row, size or count.
	firstRecord int64

	// These describe the rows of square boards, their line end and their cells, if a vector kernel can read them.
	// They change no result.
	even          clean.Rows
	evenEnd       string
	evenSpellings spellings
}

// judgeDialect returns the dialect of the judge's own text.
func (f *Format) judgeDialect(src solver.Source) *dialect {
	d := &dialect{Format: f, alphabet: f.alphabetWith(src.Cells), shape: f.Shape, minSide: f.MinSide, maxSide: f.MaxSide, spaced: f.Spaced}
	if side, err := strconv.Atoi(src.Options[sideOption]); err == nil && (f.Shape == Square || f.Shape == SizedSide) {
		d.minSide, d.maxSide = max(side, f.MinSide), min(side, f.MaxSide)
	}
	return d
}

func (d *dialect) fits(side int) bool { return d.minSide <= side && side <= d.maxSide }

// sampleLines is how many rows and numbers settle a dialect.
const sampleLines = 64

// A sample is the first rows and numbers of a head.
type sample struct {
	lines []line
	rows  []line // those that are no numbers
	// These count the pairs of lines with nothing, with only blank lines, and with a drawn line between them.
	adjacent, blanks, rules int
	// hasWords tells that other lines came between, and isFull that the sample ends before the head does.
	hasWords, isFull bool
	// hidesBoard tells that one of those lines has a board of a fixed length among its words.
	hidesBoard bool
}

// sample reads the head under the dialect as it is so far.
func (d *dialect) sample(head []byte) (s sample) {
	r := reader{dialect: d}
	r.begin(head, 0, true)
	between := &s.adjacent
	seen := 0
	for l := r.scan(0, anySpelling); l.kind != endOfText && l.kind != tooLong && seen < sampleLines; l = r.scan(l.next, anySpelling) {
		r.symbols = r.symbols[:0]
		if l.kind == number || l.kind == cells {
			seen++
		}
		switch {
		case l.kind == number, l.kind == cells && !d.hasWord(l.text), l.isRowLike():
			if len(s.lines) > 0 && between != nil {
				*between++
			}
			between = &s.adjacent
			s.lines = append(s.lines, l)
		case l.kind != blank:
			between = nil
			s.hasWords = true
			s.hidesBoard = s.hidesBoard || d.Fold > 0 && l.kind == cells && d.holdsBoard(l.text)
		case between != nil && len(bytes.Trim(l.text, " \t,;")) > 0:
			between = &s.rules
		case between == &s.adjacent:
			between = &s.blanks
		}
	}
	s.isFull = seen == sampleLines
	for _, l := range s.lines {
		// One or two numbers say nothing of how rows are written, unless they cannot be a size.
		mayBeSize := l.count == 1 && l.width < 3
		if d.shape == SizedBoth {
			mayBeSize = l.count == 2
		}
		mayBeCount := l.count == 1 && l.start == s.lines[0].start
		if !mayBeSize && !mayBeCount && l.width > 1 {
			s.rows = append(s.rows, l)
		}
	}
	return s
}

// most reports whether more than half of the rows have a trait.
func (s *sample) most(has func(*line) bool) bool {
	count := 0
	for i := range s.rows {
		if has(&s.rows[i]) {
			count++
		}
	}
	return 2*count > len(s.rows)
}

// width returns the commonest width of the rows.
func (s *sample) width() (commonest int) {
	counts := map[int]int{}
	for _, l := range s.rows {
		if counts[l.width]++; counts[l.width] > counts[commonest] {
			commonest = l.width
		}
	}
	return commonest
}

// Dialects implements [solver.Lister]. It lists the dialect of the head's first rows, and for a
// puzzle of sized squares also the same without size lines, if the head has none.
func (f *Format) Dialects(src solver.Source) []solver.Dialect {
	d, s := f.settle(src)
	isOtherText := s.hasWords && !s.hidesBoard && !slices.ContainsFunc(s.lines, func(l line) bool { return l.isRowLike() })
	if isOtherText && (src.Whole || s.isFull) {
		return nil
	}
	dialects := []solver.Dialect{d.export(&s)}
	// Only the judge closes its input with that word, however the cells were saved since.
	lastLine := bytes.TrimRight(src.Head, "\r\n\t ,;")
	lastLine = lastLine[bytes.LastIndexAny(lastLine, "\r\n")+1:]
	dialects[0].Judge = dialects[0].Judge || f.Closing != "" && d.shape == f.Shape && bytes.EqualFold(lastLine, []byte(f.Closing))
	if f.Shape == SizedSide && len(s.rows) > 0 && !slices.ContainsFunc(s.lines, func(l line) bool { return l.count == 1 && !d.isAlsoRow(&l) }) {
		unsized := *d
		unsized.shape, unsized.minSide = Square, max(d.minSide, 2)
		dialects = append(dialects, unsized.export(&s))
	}
	return dialects
}

// settle returns the dialect of a source's first rows, and those rows.
func (f *Format) settle(src solver.Source) (*dialect, sample) {
	d := f.judgeDialect(src)
	d.firstRecord = math.MaxInt64
	s := d.sample(src.Head)
	if len(s.lines) == 0 {
		return d, s
	}
	if !f.hasAnyLength() {
		d.leftLabels = d.hasLabels(&s, func(words [][]byte) []byte { return words[0] })
		d.rightLabels = d.hasLabels(&s, func(words [][]byte) []byte { return words[len(words)-1] })
	}
	hasDashes := func(l line) bool {
		return l.isSound() && bytes.ContainsAny(l.text, "-_+┼") && !bytes.ContainsAny(l.text, "0123456789")
	}
	// Full boards do not tell how an empty cell is written, so there a line as long as theirs is a board too.
	hasEmpty := func(l line) bool { return bytes.ContainsAny(l.text, ".bB0") }
	if slices.ContainsFunc(s.rows, hasDashes) || f.Fold > 0 && s.width() == f.MaxSide && !slices.ContainsFunc(s.rows, hasEmpty) {
		d.dashes, d.spaced = s.width(), d.isSpaced(&s)
	}
	if d.leftLabels || d.rightLabels || d.dashes > 0 {
		if s = d.sample(src.Head); len(s.lines) == 0 {
			return d, s
		}
	}
	d.spaced = d.isSpaced(&s)
	if d.spaced && f.hasAnyLength() {
		width := s.width()
		d.gridLike = s.most(func(l *line) bool { return l.width == width })
	}
	if f.Fold > 0 && s.most(func(l *line) bool { return l.width < 2*f.Fold }) {
		d.shape, d.minSide, d.maxSide = Square, f.Fold, f.Fold
	}
	if d.shape == Line { // a table, if anything
		d.leftLabels, d.rightLabels = false, false
	}
	d.doubleSpaced = s.adjacent == 0 && s.blanks > s.rules
	d.ruled = s.adjacent == 0 && !d.doubleSpaced
	d.firstRecord = int64(s.lines[0].start)
	if d.shape == Square && len(s.rows) > 0 {
		d.findEvenRows(&s, src.Head)
	}
	return d, s
}

// isSpaced reports whether most sound rows have gaps between their cells.
func (d *dialect) isSpaced(s *sample) bool {
	balance := 0
	for _, l := range s.rows {
		if l.isSound() && l.spaced {
			balance++
		} else if l.isSound() {
			balance--
		}
	}
	if balance != 0 {
		return balance > 0
	}
	// Rows of two cells pass for size lines, but show by standing next to one.
	for i, l := range s.lines[1:] {
		if before := s.lines[i]; l.width == 2 && l.isSound() && before.count > 0 && before.next == l.start && (before.count == 2) == (d.shape == SizedBoth) {
			return l.spaced
		}
	}
	return d.Spaced
}

// hasLabels reports whether the words on one side of at least half of the rows count up, or down,
// from those of the row before, and one of them is no cell or most rows would not be sound with them as cells.
func (d *dialect) hasLabels(s *sample, side func(words [][]byte) []byte) bool {
	const fewestSteps, mostWords = 2, 128
	isUnsound := func(l line) bool { return !l.isSound() }
	if !slices.ContainsFunc(s.rows, isUnsound) {
		return false
	}
	steps := map[int]int{}
	last := noLabel
	hasForeignLabel := false
	for _, l := range s.rows {
		words := d.splitWords(d.withoutComment(l.text), mostWords)
		if len(words) < 2 {
			continue
		}
		label := labelOf(side(words))
		step := stepOf(last, label)
		steps[step]++
		hasForeignLabel = hasForeignLabel || step != 0 && d.cellOf(side(words)).spellings == 0
		last = label
	}
	counting := max(steps[1], steps[-1])
	return counting >= fewestSteps && 2*counting >= len(s.rows) && (hasForeignLabel || s.most(func(l *line) bool { return isUnsound(*l) }))
}

// findEvenRows notes how the first row is written, if its cells are single bytes at even distances.
func (d *dialect) findEvenRows(s *sample, head []byte) {
	first := s.rows[0]
	shared := d.sharedSpellings(s)
	step := 1
	if first.spaced {
		step = 2
	}
	size := step*(first.width-1) + 1
	if shared == 0 || d.spellingOf(shared).assumed != "" || len(d.own) > 0 || d.leftLabels || d.rightLabels || first.spaced != d.spaced ||
		!d.fits(first.width) || first.width > clean.MaxRowCells || len(bytes.TrimRight(first.text, " \t,;")) != size || head[first.next-1] != '\n' {
		return
	}
	words := strings.Join(d.spellingOf(shared).words, "")
	if strings.ContainsAny(words, "-_+") && d.dashes != first.width || first.spaced && asciiClasses[first.text[1]&0x7f] == inWord {
		return
	}
	if bytes.ContainsFunc(first.text, func(c rune) bool { return 'a' <= c && c <= 'z' }) {
		words = strings.ToLower(words)
	}
	d.even = clean.Rows{Width: first.width, Size: first.next - first.start}
	if first.spaced {
		d.even.Gap = first.text[1]
	}
	for _, c := range []byte(words) {
		d.even.Allow(c, d.ascii[c].symbol)
	}
	d.evenEnd, d.evenSpellings = string(head[first.start+size:first.next]), shared
}

// sharedSpellings returns those that all sound rows of a sample have.
func (d *dialect) sharedSpellings(s *sample) spellings {
	shared := anySpelling
	for _, l := range s.rows {
		if l.isSound() {
			shared &= l.spellings
		}
	}
	return shared
}

// export returns the dialect as the pipeline sees it.
func (d *dialect) export(s *sample) solver.Dialect {
	const judges spellings = 1
	shared := d.sharedSpellings(s)
	hasOtherGaps := s.most(func(l *line) bool { return bytes.ContainsAny(l.text, ",;|[") })
	isClean := d.shape == d.Shape && d.minSide == d.MinSide && d.maxSide == d.MaxSide && len(d.own) == 0 && shared&judges != 0 &&
		d.spaced == d.Spaced && !d.leftLabels && !d.rightLabels && !hasOtherGaps
	hasCount := len(s.lines) > 0 && s.lines[0].count == 1
	spelling := d.spellingOf(cmp.Or(shared, judges))
	return solver.Dialect{
		NewReader: func() solver.Reader { return &reader{dialect: d} },
		Describe:  func() (layout, cells string) { return d.describe(spelling) },
		Judge:     isClean && (hasCount || !d.Counted),
		Clean:     isClean && (d.shape == Line || !d.doubleSpaced),
		Open:      d.shape == Square,
	}
}

func (d *dialect) describe(s *spelling) (layout, cells string) {
	layout = [...]string{
		Line:      "one line a board",
		Square:    "square boards without a size line",
		SizedSide: "a line with the size, then the rows",
		SizedBoth: "a line with the numbers of rows and columns, then the rows",
	}[d.shape]
	if d.leftLabels || d.rightLabels {
		layout += "; a label beside each row"
	}
	if d.shape != Line && (d.doubleSpaced || d.ruled) {
		layout += "; blank or drawn lines between rows"
	}
	if d.spaced {
		return layout, s.String() + ", with gaps between"
	}
	return layout, s.String() + ", with nothing between"
}

// Hints implements [solver.Lister].
func (f *Format) Hints(src solver.Source) []solver.Hint {
	var hints []solver.Hint
	_, s := f.settle(src)
	if (f.Shape == Square || f.Shape == SizedSide) && s.most((*line).isSound) {
		hints = append(hints, solver.Hint{Options: solver.Options{sideOption: strconv.Itoa(s.width())}})
	}
	if f.Empty == 0 || len(src.Cells) > 0 {
		return hints
	}
	if words := f.likelyWords(src.Head); len(words) > 0 {
		hints = append(hints, solver.Hint{Cells: words})
	}
	if !f.hasAnyLength() && s.most(func(l *line) bool { return l.isRowLike() && bytes.ContainsFunc(l.text, unicode.IsLetter) }) {
		hints = append(hints, solver.Hint{Cells: map[string]string{" ": string(f.Empty)}})
	}
	return hints
}

// likelyWords gives the commonest words of a head the symbols that it lacks: digits in their order,
// and other words from the commonest on, starting with the empty cell.
func (f *Format) likelyWords(head []byte) map[string]string {
	a := f.alphabetWith(nil)
	counts := map[string]int{}
	total := 0
	for n := 0; n < sampleLines && len(head) > 0; n++ {
		length, next, _ := lines.Cut(head)
		words := a.splitWords(head[:length], sampleLines)
		if len(words) == 1 {
			words = bytes.SplitN(words[0], nil, sampleLines)
		}
		for _, word := range words {
			counts[string(word)]++
		}
		total += len(words)
		head = head[next:]
	}
	words := make([]string, 0, len(counts))
	for word := range counts {
		words = append(words, word)
	}
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	words = words[:min(len(words), len(f.Symbols))]
	covered := 0
	for _, word := range words {
		covered += counts[word]
	}
	const fewestCells = 9
	if covered < fewestCells || 4*covered < 3*total || len(words) < 2 {
		return nil // the text is not mostly a few words
	}
	if f.hasAnyLength() && (covered < total || len(words) < len(f.Symbols)) {
		return nil
	}
	if strings.Trim(strings.Join(words, ""), "0123456789") == "" {
		slices.Sort(words)
	}

	free := string(f.Empty) + strings.ReplaceAll(f.Symbols, string(f.Empty), "")
	var unknown []string
	for _, word := range words {
		if c := a.cellOf([]byte(word)); c.spellings != 0 && (c.spellings&1 != 0 || isLetter(word[0])) {
			free = strings.ReplaceAll(free, string(c.symbol), "")
		} else {
			unknown = append(unknown, word)
		}
	}
	meanings := map[string]string{}
	for i, word := range unknown[:min(len(unknown), len(free))] {
		meanings[word] = free[i : i+1]
	}
	return meanings
}
