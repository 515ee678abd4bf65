//go:build !amd64 || purego

package coin

func (s *search) fill(text []byte) int { return s.fillPortable(text) }

func (s *search) finish() { s.finishPortable() }

func finishAny(all *[lanes]search) { all[0].finishPortable() }
