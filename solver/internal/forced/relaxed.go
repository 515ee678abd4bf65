package forced

import (
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// In the relaxed game the defender only ever takes the point of the five and makes no threat, and the attacker commits
// no foul. Every true win is one there too. But there a four helps only by lending its stone to a later one, so
// each four is listed once with just those that it needs, as in Allis's dependency-based search. The game is won by a
// point that makes two fours, or under renju by a four whose block may be a foul.

const (
	// Beyond these the relaxed game is given up, and proves nothing.
	mostNodes  = 1024
	mostPoints = 128
)

// A set holds points by the numbers that relaxed gives them.
type set struct{ low, high uint64 }

func only(id uint8) set         { return set{1 << id, 1 << (id - 64)} }
func (s set) or(t set) set      { return set{s.low | t.low, s.high | t.high} }
func (s set) meets(t set) bool  { return s.low&t.low|s.high&t.high != 0 }
func (s set) has(id uint8) bool { return s.meets(only(id)) }
func (s set) len() int          { return bits.OnesCount64(s.low) + bits.OnesCount64(s.high) }
func (s set) within(t set) bool { return s.or(t) == t }

// stones are those that some fours and their blocks add to the board.
type stones struct{ own, other set }

// with returns the stones of both, and whether no point has two colours.
func (s stones) with(t stones) (stones, bool) {
	both := stones{s.own.or(t.own), s.other.or(t.other)}
	return both, !both.own.meets(both.other)
}

// A four is a move and its block. Its stones include those of the fours that it needs.
type four struct {
	stones
	move, block uint8
}

// relaxed is the state of one relaxed game.
type relaxed struct {
	limit   int
	nodes   int
	fours   []four
	ids     [32][32]uint8 // from 1; 0 for a point that no four has
	points  []rules.Point // by id
	byMove  [mostPoints][]int16
	byBlock [mostPoints][]int16

	over     bool   // the game is won or given up
	win      stones // empty if it was given up
	hitLimit bool   // something was left out for its length
}

// A plan is the free points that a win of the relaxed game takes. While they stay free, that game need not be played again.
type plan struct {
	moves, count int
	points       [mostPoints]rules.Point
}

func (p *plan) holds(s *search, limit int) bool {
	for _, at := range p.points[:p.count] {
		if !s.IsFree(at) {
			return false
		}
	}
	return p.count > 0 && p.moves <= limit
}

// relax returns the fewest moves that a win may take if that is above limit. Otherwise it returns 0, and fills an empty plan.
func (s *search) relax(limit int, found *plan) int {
	r := &s.relaxed
	r.reset(limit)
	for _, l := range s.lines {
		own, bit := s.Line(l.at, l.d, s.attacker)
		if starts := holding(own, 3); starts != 0 {
			for starts &= s.windows(l, s.attacker, own); starts != 0; starts &= starts - 1 {
				r.addWindow(l, bit, 31<<bits.TrailingZeros32(starts)&^own, stones{})
			}
		}
	}
	for i := 0; i < len(r.fours) && !r.over; i++ {
		s.follow(i)
	}
	if s.rule == rules.Renju && s.attacker == fives.White {
		for i := 0; i < len(r.fours) && !r.over; i++ {
			s.seekFoul(&r.fours[i], r.fours[i].stones, 0)
		}
	}
	s.nodes -= r.nodes
	switch {
	case r.over:
		found.moves = r.win.own.len() + 1
		for id, at := range r.points {
			if r.win.own.or(r.win.other).has(uint8(id)) {
				found.points[found.count] = at
				found.count++
			}
		}
		return 0
	case r.hitLimit:
		return limit + 1
	default:
		return never
	}
}

func (r *relaxed) reset(limit int) {
	for id, at := range r.points {
		r.ids[at.Row][at.Col] = 0
		r.byMove[id], r.byBlock[id] = r.byMove[id][:0], r.byBlock[id][:0]
	}
	r.points = append(r.points[:0], rules.Point{})
	r.limit, r.nodes, r.fours = limit, 0, r.fours[:0]
	r.over, r.win, r.hitLimit = false, stones{}, false
}

func (r *relaxed) idOf(at rules.Point) uint8 { return r.ids[at.Row&31][at.Col&31] }

// spend counts a node, and gives the game up if it has grown too large.
func (r *relaxed) spend() {
	r.nodes++
	r.over = r.over || r.nodes > mostNodes || len(r.points)+2 > mostPoints
}

// fits reports whether so many fours leave a move for the five.
func (r *relaxed) fits(fours int) bool {
	r.hitLimit = r.hitLimit || fours >= r.limit
	return fours < r.limit
}

// follow adds the fours that use the stone of a four, and perhaps those of earlier ones.
func (s *search) follow(index int) {
	r := &s.relaxed
	f := r.fours[index]
	at := r.points[f.move]
	for d := range fives.Direction(4) {
		l := line{at, d}
		own, bit := s.Line(at, d, s.attacker)
		starts := s.windows(l, s.attacker, own) & (31 << bit >> 4)
		var lent, blocked uint32 // by other fours; by this one's blocks
		for free := (starts | starts<<1 | starts<<2 | starts<<3 | starts<<4) &^ own; free != 0; free &= free - 1 {
			switch id := r.idOf(at.Along(d, bits.TrailingZeros32(free)-bit)); {
			case id == 0:
			case f.own.has(id):
				own |= free & -free
			case f.other.has(id):
				blocked |= free & -free
			case len(r.byMove[id]) > 0 && int(r.byMove[id][0]) < index:
				lent |= free & -free
			}
		}
		for ; starts != 0; starts &= starts - 1 {
			if window := 31 * (starts & -starts); window&blocked == 0 && bits.OnesCount32(window&(own|lent)) >= 3 {
				r.fill(l, bit, window&^own, window&lent, f.stones, index)
			}
		}
	}
}

// fill fills all but two gaps of a window in every way, with the stones of the fours before an index. Only the gaps in lent have any.
func (r *relaxed) fill(l line, bit int, gaps, lent uint32, have stones, index int) {
	if bits.OnesCount32(gaps) == 2 {
		r.addWindow(l, bit, gaps, have)
	}
	for ; bits.OnesCount32(gaps) > 2 && lent != 0 && !r.over; lent &= lent - 1 {
		for _, i := range r.byMove[r.idOf(l.at.Along(l.d, bits.TrailingZeros32(lent)-bit))] {
			if both, ok := have.with(r.fours[i].stones); ok && int(i) < index && r.fits(both.own.len()+1) {
				r.fill(l, bit, gaps&^(lent&-lent), lent&(lent-1), both, index)
			}
		}
	}
}

// addWindow adds the two fours of a window with two gaps.
func (r *relaxed) addWindow(l line, bit int, gaps uint32, have stones) {
	if r.over || !r.fits(have.own.len()+1) {
		return
	}
	if r.spend(); r.over {
		return
	}
	var ids [2]uint8
	for i, gap := range [2]int{bits.TrailingZeros32(gaps), bits.Len32(gaps) - 1} {
		at := l.at.Along(l.d, gap-bit)
		if r.idOf(at) == 0 {
			r.ids[at.Row][at.Col] = uint8(len(r.points))
			r.points = append(r.points, at)
		}
		if ids[i] = r.idOf(at); have.own.or(have.other).has(ids[i]) {
			return
		}
	}
	r.add(ids[0], ids[1], have)
	r.add(ids[1], ids[0], have)
}

// add adds a four, unless it is known to need no more. It ends the game if the move makes another four too.
func (r *relaxed) add(move, block uint8, have stones) {
	f := four{stones{have.own.or(only(move)), have.other.or(only(block))}, move, block}
	for _, i := range r.byMove[move] {
		known := &r.fours[i]
		if known.block == block {
			if known.own.within(f.own) && known.other.within(f.other) {
				return
			}
		} else if both, ok := f.with(known.stones); ok && !r.over && !f.other.has(known.block) && !known.other.has(block) && r.fits(both.own.len()) {
			r.over, r.win = true, both
		}
	}
	r.byMove[move] = append(r.byMove[move], int16(len(r.fours)))
	r.byBlock[block] = append(r.byBlock[block], int16(len(r.fours)))
	r.fours = append(r.fours, f)
}

// seekFoul ends the game if black's block of a four may be a foul, once the board also has some stones and perhaps those of more fours.
// It numbers the points on the block's lines, and adds black stones only to those from a number on.
func (s *search) seekFoul(f *four, have stones, from int) {
	r := &s.relaxed
	at := r.points[f.block]
	var addable [4]uint32
	threats, hoped := 0, 0
	for d := range fives.Direction(4) {
		black, bit := s.Line(at, d, fives.Black)
		room := s.room(line{at, d}, fives.Black) & uint32(uint64(0x1FF)<<bit>>4)
		for free := room &^ black; free != 0; free &= free - 1 {
			place := bits.TrailingZeros32(free)
			switch id := r.idOf(at.Along(d, place-bit)); {
			case id == 0:
			case have.own.has(id):
				room &^= 1 << place
			case have.other.has(id):
				black |= 1 << place
			case 32*int(d)+place >= from && slices.ContainsFunc(r.byBlock[id], func(i int16) bool { return r.goesBefore(i, f, have) }):
				addable[d] |= 1 << place
			}
		}
		if most := mostThreats(black|addable[d], room, bit); most > 0 {
			threats, hoped = threats+mostThreats(black, room, bit), hoped+most
		} else {
			addable[d] = 0
		}
	}
	if threats >= 2 {
		r.over, r.win = true, have
	}
	for d := fives.Direction(0); d < 4 && hoped >= 2; d++ {
		_, bit := s.Line(at, d, fives.Black)
		for free := addable[d]; free != 0; free &= free - 1 {
			place := bits.TrailingZeros32(free)
			for _, i := range r.byBlock[r.idOf(at.Along(d, place-bit))] {
				if !r.over && r.goesBefore(i, f, have) {
					both, _ := have.with(r.fours[i].stones)
					r.spend()
					s.seekFoul(f, both, 32*int(d)+place+1)
				}
			}
		}
	}
}

// goesBefore reports whether the four at an index can be played before f, beside some stones.
func (r *relaxed) goesBefore(index int16, f *four, have stones) bool {
	earlier := &r.fours[index]
	both, ok := have.with(earlier.stones)
	return ok && !earlier.own.has(f.move) && !earlier.other.has(f.block) && r.fits(both.own.len())
}

// mostThreats returns 2 if some of these stones could make an overline or two fours through a bit, 1 if a four or an open three, and else 0.
func mostThreats(black, room uint32, bit int) (most int) {
	for starts := runs(room); starts != 0; starts &= starts - 1 {
		most += max(bits.OnesCount32(31*(starts&-starts)&black)-3, 0)
	}
	for starts := runs(room) & (room >> 5); starts != 0 && most == 0; starts &= starts - 1 {
		if inner := 30 * (starts & -starts); inner>>bit&1 != 0 && bits.OnesCount32(inner&black) >= 3 {
			most = 1
		}
	}
	if bits.OnesCount32(black&room) < 5 {
		return min(most, 1)
	}
	return min(most, 2)
}
