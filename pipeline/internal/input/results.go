package input

import (
	"bufio"
	"bytes"
	"io"
	"path"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
)

// IsNamedPart reports whether the file is a part of a folder of results, of a data set, or of one of
// their tables, and the user has named that very folder. Its boards are then wanted.
func (f File) IsNamedPart() bool {
	return schema.IsPart(f.Below) && strings.Count(f.Below, "/") <= 1 && path.Dir(f.Below) != schema.RejectsTable
}

// skipResult passes over an opened file that is one of boardmill's own results, unless the user has named it.
// Its boards, if it has any, are those of other inputs over again.
func (c *Content) skipResult(f File) (err error) {
	var isResult bool
	switch {
	case f.Named, f.IsNamedPart(), c.Members != nil, c.Skip != "", c.IsArray:
	case !c.IsParquet:
		isResult = table.StartsResult(c.firstLine(), f.Filter.Puzzles)
	default:
		isResult, err = table.IsResult(io.NewSectionReader(c.At, 0, c.Size), f.Filter.Puzzles)
	}
	if isResult {
		c.Skip = "a result of boardmill, which is read only if it is named"
	}
	return err
}

// firstLine returns the text's first line, and leaves it to be read. A failure is left to be met then too.
func (c *Content) firstLine() []byte {
	if line, _, found := bytes.Cut(c.start, []byte{'\n'}); found {
		return line
	}
	var taken bytes.Buffer
	line, err := bufio.NewReader(io.TeeReader(io.LimitReader(c.Reader(), table.MaxHeader), &taken)).ReadBytes('\n')
	if c.Stream != nil {
		if err != nil && taken.Len() < table.MaxHeader {
			c.Stream = Failing{err}
		}
		c.Stream = io.MultiReader(&taken, c.Stream)
	}
	return line
}
