package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// headGrowth is the factor by which a head is lengthened while it does not tell what its text holds.
const headGrowth = 16

// A source is a file on its way through a run. Once it is opened it has a text, a typed table or members,
// or has none of them and is not read.
type source struct {
	file    input.File
	spans   []Span  // the consecutive spans of the file; at least one
	archive *source // that it is a member of, or nil

	text    *text
	members iter.Seq2[input.File, error]
	// verdict says what the text holds, or why the file is not read.
	verdict detect.Verdict
	// isSuspect tells that the user should hear of it if the file is skipped.
	isSuspect bool
	// hasMembers and hasRows tell of an archive whether it has any file, and any that gives boards or a reject.
	hasMembers, hasRows bool
	// err is what cut the file short while it was opened. Unless it is fatal, it is damage.
	err error

	head    []byte         // the start of the text, or all of it
	sample  []byte         // the start of head, from which the verdict was reached
	ended   bool           // the text ends with head
	content *input.Content // nil unless the file is open
	// layers and charset are those of the content, which stay known when the file is closed.
	layers  []string
	charset string
}

// isWhole reports whether all of the file is asked for.
func (s *source) isWhole() bool { return s.spans[0].From == Cursor{} && s.spans[0].To == 0 }

// noteRows tells the archives around a source that it gives boards or a reject.
func (s *source) noteRows() {
	for a := s.archive; a != nil; a = a.archive {
		a.hasRows = true
	}
}

// spoilsRows reports whether damage puts all rows of its file in doubt. A wrong checksum does, and a cut does not.
func (e *Engine) spoilsRows(damage error) bool {
	return damage != nil && !e.config.Salvage && !input.IsCutOff(damage) && input.FaultOf(damage).Code == input.DamagedFile
}

// open opens a source and detects what it holds. If its text has at most maxLoad bytes, the text
// is loaded and the file closed again. A longer text and an archive stay open.
func (e *Engine) open(ctx context.Context, s *source, maxLoad int) {
	switch {
	case s.err != nil, s.spans[0].From.Ended:
		return
	case s.file.Open == nil:
		s.verdict.Fault = solver.Faultf(solver.NoBoards, "no plain file; expected one")
		return
	}
	s.content, s.err = input.Open(ctx, s.file)
	if s.err != nil {
		return
	}
	s.layers = s.content.Layers
	s.charset = s.content.Charset
	switch {
	case e.spoilsRows(s.content.Unsound):
		s.err = s.content.Unsound
		s.closeFile()
		return
	case s.content.Members != nil:
		s.members = s.content.Members
		return
	case s.content.Skip != "":
		s.verdict.Fault = solver.Faultf(solver.NoBoards, "it is %s", s.content.Skip)
		s.isSuspect = s.content.MayHoldBoards
		s.closeFile()
		return
	case s.content.IsParquet, s.content.IsArray:
		e.openTable(s, maxLoad)
		return
	}
	rest := s.content.Reader()
	if s.content.At == nil { // so that the checksum of a short stream is known before any row goes out
		maxLoad = max(maxLoad, int(e.config.ChunkSize))
	}
	if maxLoad > 0 {
		s.load(rest, maxLoad+1)
	}
	e.detect(s, rest)
	if s.verdict.Reading == nil || input.IsFatal(s.err) || e.spoilsRows(s.err) {
		s.closeFile()
		return
	}

	if s.isBinaryTable() { // JSON whose rows lie all over it, and which is held whole
		s.closeFile()
		return
	}

	t := &text{reading: s.verdict.Reading}
	if t.reading.Puzzle.Slow { // a loaded text is one chunk
		maxLoad = min(maxLoad, int(e.chunkSizeOf(s)))
	}
	switch {
	case s.ended && len(s.head) <= maxLoad:
		t.loaded = s.wholeHead()
		t.size = int64(len(t.loaded))
		t.isCutOff = s.err != nil
		s.closeFile()
	case s.content.At != nil:
		t.at = s.content.At
		t.size = s.content.Size
	default:
		if s.ended {
			rest = input.Failing{Err: cmp.Or(s.err, io.EOF)}
		}
		t.stream = newStreamBuffer(io.MultiReader(bytes.NewReader(s.head), rest))
		t.at = t.stream
		t.size = math.MaxInt64
	}
	s.text = t
}

// isBinaryTable reports whether the source's boards are read by parts of a table, and not as text.
func (s *source) isBinaryTable() bool {
	r := s.verdict.Reading
	return s.err == nil && r != nil && r.Table != nil && r.Table.Binary != nil
}

// openTable opens Parquet or an array. A file of at most maxLoad bytes is loaded and closed again.
func (e *Engine) openTable(s *source, maxLoad int) {
	content := s.content
	at := content.At
	isLoaded := content.Size <= int64(maxLoad)
	if isLoaded {
		s.head = growBytes(nil, int(content.Size))[:content.Size]
		_, s.err = io.ReadFull(io.NewSectionReader(at, 0, content.Size), s.head)
		at = bytes.NewReader(s.head)
	}
	text := s.describe()
	switch {
	case s.err != nil:
	case content.IsArray:
		text.Array, s.err = tabular.OpenArray(at, content.Size)
	default:
		text.Table, s.err = tabular.OpenParquet(at, content.Size)
	}
	if fault, ok := errors.AsType[*tabular.Error](s.err); ok && content.IsArray && fault.Code == tabular.Unsupported && !s.file.Named {
		s.verdict, s.isSuspect, s.err = detect.Verdict{Fault: (*solver.Fault)(fault), IsOther: true}, true, nil
	} else if s.err == nil {
		s.verdict = e.detector.Detect(text)
		s.takeVerdictsError()
	}
	if !s.isBinaryTable() {
		s.head = s.head[:0] // it is no text for a reject
	}
	if isLoaded || !s.isBinaryTable() {
		s.closeFile()
	}
}

// takeVerdictsError makes a failure to sample a table the source's. Damage to a table that is read is met again in its turn.
func (s *source) takeVerdictsError() {
	if err := s.verdict.Err; err != nil && (s.verdict.Reading == nil || input.IsFatal(err)) {
		s.err = cmp.Or(s.err, err)
	}
}

// describe returns what is known of a source apart from its content.
func (s *source) describe() detect.Text {
	text := detect.Text{Path: s.file.Path, Name: s.file.Name, Named: s.file.Named}
	for _, p := range input.Partitions(s.file.Name) {
		if text.Partitions == nil {
			text.Partitions = map[string]string{}
		}
		if !p.Null {
			text.Partitions[p.Key] = p.Value
		}
	}
	return text
}

// load reads on from rest until the head has that size or the text has ended.
func (s *source) load(rest io.Reader, size int) {
	for len(s.head) < size && !s.ended {
		if len(s.head) == cap(s.head) {
			// The stored size is exact for a plain file, where one more byte finds the end.
			likely := int(min(s.file.Size, int64(size)-1)) + 1
			s.head = growBytes(s.head, max(likely, 2*len(s.head)))
		}
		n, err := input.ReadFull(rest, s.head[len(s.head):min(cap(s.head), size)])
		s.head = s.head[:len(s.head)+n]
		s.ended = err != nil
		if !errors.Is(err, io.EOF) {
			s.err = err
		}
	}
}

// wholeHead returns the head, without the last line if damage has cut that short.
func (s *source) wholeHead() []byte {
	if s.err != nil {
		return wholeLines(s.head)
	}
	return s.head
}

// detect sets the verdict, from as much of the text as that takes.
func (e *Engine) detect(s *source, rest io.Reader) {
	text := s.describe()
	for size := detect.HeadSize; ; size = min(headGrowth*size, maxItem) {
		s.load(rest, size)
		if input.IsFatal(s.err) {
			return
		}
		head := s.wholeHead()
		text.Head = head[:min(size, len(head))]
		text.Final = s.ended && len(head) < size
		s.verdict = e.detector.Detect(text)
		s.sample = text.Head
		if !s.verdict.Unsure || size == maxItem {
			s.takeVerdictsError()
			return
		}
	}
}

func (s *source) closeFile() {
	if s.text != nil && s.text.stream != nil {
		s.text.stream.stop()
	}
	if s.content != nil {
		s.content.Close()
		s.content = nil
	}
}

// close ends the use of a source. Nothing may refer to its text any more.
func (r *run) close(s *source) {
	if s.content != nil {
		r.unclosed.remove(s)
		s.closeFile()
	}
	freeBytes(s.head)
	s.head, s.sample = nil, nil
}

// A sourceSet holds the sources whose files are open, so that a run that fails can close them.
type sourceSet struct {
	mu      sync.Mutex
	sources []*source
}

func (set *sourceSet) add(s *source) {
	set.mu.Lock()
	defer set.mu.Unlock()
	set.sources = append(set.sources, s)
}

func (set *sourceSet) remove(s *source) {
	set.mu.Lock()
	defer set.mu.Unlock()
	set.sources = slices.DeleteFunc(set.sources, func(other *source) bool { return other == s })
}

// closeAll closes members before their archives. No task may be running.
func (set *sourceSet) closeAll() {
	for _, s := range slices.Backward(set.sources) {
		s.closeFile()
	}
}
