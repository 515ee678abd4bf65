package datasets

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/pipeline"
)

// A data set is made to be published. This file keeps out of it what is private to the user: paths, and their tables' other columns.

// publicNames maps each input, as the names of its sources start, to what a data set shows of it.
type publicNames map[string]string

// newPublicNames gives each input its own name, after as many of its folders as tell it from the other inputs.
func newPublicNames(paths []string) publicNames {
	names := publicNames{}
	open := map[string][]string{} // the parts of each input that has no name yet
	for _, input := range paths {
		input = strings.TrimRight(strings.ToValidUTF8(filepath.ToSlash(input), "\uFFFD"), "/")
		open[input] = slices.DeleteFunc(strings.Split(path.Clean(input), "/"), func(part string) bool { return part == "" || part == "." || part == ".." })
	}
	for depth := 1; len(open) > 0; depth++ {
		counts := map[string]int{}
		for input, parts := range open {
			names[input] = path.Join(parts[max(0, len(parts)-depth):]...)
			counts[names[input]]++
		}
		for input, parts := range open {
			if counts[names[input]] == 1 || depth >= len(parts) {
				delete(open, input)
			}
		}
	}
	return names
}

// of returns the path of a source from its input's name down.
func (n publicNames) of(source string) string {
	for end := len(source); end >= 0; end = strings.LastIndexByte(source[:end], '/') {
		if name, ok := n[source[:end]]; ok {
			return strings.TrimPrefix(name+source[end:], "/")
		}
	}
	return source // from standard input
}

var quotation = regexp.MustCompile(`"(\\.|[^"\\])*"`)

// reject returns what may be published of a reject. Where that is no board, its message may quote anything.
func (n publicNames) reject(r pipeline.Reject) pipeline.Reject {
	source := n.of(r.Source)
	r.Source, r.Message, r.Text = source, strings.ReplaceAll(r.Message, r.Source, source), r.Board
	if r.Board == "" {
		r.Message = quotation.ReplaceAllLiteralString(r.Message, `"…"`)
	}
	return r
}
