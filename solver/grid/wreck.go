package grid

// A wreck is what is left of a board that is already rejected. It is passed over in steps,
// so that a board of any size takes no memory.
type wreck struct {
	rows  int // that the board should still have
	width int
}

// skipWreck returns where the wreck ends, or where this step does; then r.wreck holds the rest.
func (r *reader) skipWreck(from place, w wreck) place {
	const step = 1 << 18
	r.wreck = nil
	for end := from; ; w.rows-- {
		if end.at-from.at > step {
			r.wreck = &wreck{w.rows, w.width}
			return end
		}
		l := r.significant(end, false)
		if l.end || !r.inWreck(&l, w) {
			return end
		}
		end = l.next
	}
}

func (r *reader) inWreck(l *line, w wreck) bool {
	if r.Shape == Square {
		return w.rows > 0 && l.likeRow() && l.width() == w.width
	}
	if r.opensBoard(l, w.width) {
		return false
	}
	if w.rows > 0 {
		return true
	}
	_, _, isSize := r.size(l)
	return l.likeRow() && !r.isWordy(l) && (!isSize || l.width() == w.width || l.isRow() && l.spaced() == r.Spaced)
}
