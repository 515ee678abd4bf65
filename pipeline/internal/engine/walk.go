package engine

import (
	"iter"
	"slices"
)

// An opening opens sources, and yields each in order once it is open.
type opening func(sources iter.Seq[*source]) iter.Seq[*source]

// walk yields all sources of a run in input order, opened. The members of an archive are sources
// too, and come just before the archive, which must stay open until they are read.
func walk(sources iter.Seq[*source], open opening) iter.Seq[*source] {
	return func(yield func(*source) bool) {
		for s := range open(sources) {
			if s.members != nil {
				for member := range walk(membersOf(s), open) {
					if !yield(member) {
						return
					}
				}
			}
			if !yield(s) {
				return
			}
		}
	}
}

// sourcesOf yields a source for each span and the spans that continue it.
func sourcesOf(spans []Span) iter.Seq[*source] {
	return func(yield func(*source) bool) {
		for len(spans) > 0 {
			n := 1
			for n < len(spans) && spans[n].Continues {
				n++
			}
			if !yield(&source{file: spans[0].File, spans: spans[:n]}) {
				return
			}
			spans = spans[n:]
		}
	}
}

// membersOf yields a source for each member of an archive. Damage that ends the list becomes the archive's error.
func membersOf(archive *source) iter.Seq[*source] {
	whole := []Span{{}}
	return func(yield func(*source) bool) {
		for file, damage := range archive.members {
			if archive.err = damage; damage != nil {
				return
			}
			archive.hasMembers = true
			if !yield(&source{file: file, spans: whole, archive: archive}) {
				return
			}
		}
	}
}

// containers names the archives and compressions around a source's content, the outermost first.
func (s *source) containers() []string {
	if s.archive == nil {
		return s.layers
	}
	return slices.Concat(s.archive.containers(), s.layers)
}
