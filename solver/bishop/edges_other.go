//go:build !amd64 || purego

package bishop

func (m *smallMatcher) findEdges(side int) { m.findEdgesPortable(side) }
