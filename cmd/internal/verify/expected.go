package verify

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// answerExtensions are those of the file that holds the answers to NAME.in.
var answerExtensions = []string{".out", ".ans"}

// AnswerFiles returns the names under which the expected answers to a source are looked for.
func AnswerFiles(source string) (names []string) {
	if stem, isInput := strings.CutSuffix(source, ".in"); isInput {
		for _, extension := range answerExtensions {
			names = append(names, stem+extension)
		}
	}
	return names
}

// expectedOutputs compares our answers to the boards of each NAME.in with the words of NAME.out or NAME.ans.
type expectedOutputs struct {
	// onDifference is told of the first difference in each file.
	onDifference func(message string)
	// matched and different count the files.
	matched, different int

	source string
	record int64 // the last that was compared
	name   string
	file   io.Closer // nil while there is nothing to compare with
	words  *bufio.Scanner

	archive     *zip.ReadCloser // the last that held a source
	archivePath string
}

// add compares the answer to a source's next board.
func (e *expectedOutputs) add(source string, record, line int64, answer []byte) error {
	if source != e.source || record <= e.record {
		if err := errors.Join(e.finish(), e.start(source)); err != nil {
			return err
		}
	}
	next := e.record + 1
	e.record = record
	if e.file == nil {
		return nil
	}
	if record != next {
		return e.differ("%s: not compared from board %d on, which is a reject", e.name, next)
	}
	want := strings.Fields(string(answer))
	for i, word := range want {
		if !e.words.Scan() {
			return e.differ("%s: no more answers; expected %q for board %d (%s:%d)",
				e.name, strings.Join(want[i:], " "), record, source, line)
		}
		if got := e.words.Text(); got != word {
			return e.differ("%s: %.80q; expected %q for board %d (%s:%d)",
				e.name, strings.Join(append(want[:i:i], got), " "), strings.Join(want, " "), record, source, line)
		}
	}
	return nil
}

// start opens the file of expected answers that belongs to a source, if there is one.
func (e *expectedOutputs) start(source string) error {
	e.source, e.record = source, 0
	for _, e.name = range AnswerFiles(source) {
		file, err := e.open(e.name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		// PowerShell redirects output as UTF-16, with a byte order mark.
		e.file = file
		e.words = bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
		e.words.Split(bufio.ScanWords)
		return nil
	}
	return nil
}

// open opens a file. If the name leads through a zip archive, it opens that member.
func (e *expectedOutputs) open(name string) (fs.File, error) {
	for at := range name {
		if name[at] != '/' {
			continue
		}
		if info, err := os.Stat(name[:at]); err != nil || info.IsDir() {
			continue
		}
		if name[:at] != e.archivePath {
			e.closeArchive()
			e.archivePath = name[:at]
			e.archive, _ = zip.OpenReader(e.archivePath) // nil for another kind of archive
		}
		if e.archive == nil || !fs.ValidPath(name[at+1:]) {
			return nil, fs.ErrNotExist
		}
		return e.archive.Open(name[at+1:])
	}
	return os.Open(name)
}

// differ reports a difference, unless a read error caused it, and ends the comparison with this file.
func (e *expectedOutputs) differ(format string, args ...any) error {
	if e.words.Err() == nil {
		e.different++
		e.onDifference(fmt.Sprintf(format, args...))
	}
	return e.closeFile()
}

// finish is called after a source's last board.
func (e *expectedOutputs) finish() error {
	if e.file == nil {
		return nil
	}
	if e.words.Scan() {
		return e.differ("%s: %.80q after the answer to board %d; expected no more, as %s ends there",
			e.name, e.words.Text(), e.record, e.source)
	}
	e.matched++
	return e.closeFile()
}

func (e *expectedOutputs) closeFile() error {
	if e.file == nil {
		return nil
	}
	_ = e.file.Close()
	e.file = nil
	if e.words.Err() != nil {
		return fmt.Errorf("cannot read %s: %w", e.name, e.words.Err())
	}
	return nil
}

func (e *expectedOutputs) closeArchive() {
	if e.archive != nil {
		_ = e.archive.Close()
	}
}
