// Package pathname shortens paths for what is passed on to other people, since the folders above an input are private.
package pathname

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Names maps each input, as the names of its sources start, to what is shown of it.
type Names map[string]string

// New gives each input its own name, after as many of its folders as tell it from the other inputs.
func New(paths []string) Names {
	names := Names{}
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

// Of returns the path of a source from its input's name down.
func (n Names) Of(source string) string {
	for end := len(source); end >= 0; end = strings.LastIndexByte(source[:end], '/') {
		if name, ok := n[source[:end]]; ok {
			return strings.TrimPrefix(name+source[end:], "/")
		}
	}
	return source // from standard input
}
