package rank

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/bench/internal/stats"
)

// A class is the boards whose cells lie between the same two powers of two, with a solver's mean time on them.
type class struct {
	least, most, boards int
	cells, time         float64 // the means
}

// classes returns a solver's times by size, from the smallest on.
func (s *Standing) classes() (classes []class) {
	byPower := map[int]class{}
	for _, b := range s.boards {
		power := bits.Len(uint(b.cells() - 1))
		c, seen := byPower[power]
		if !seen {
			c.least = b.cells()
		}
		byPower[power] = class{min(c.least, b.cells()), max(c.most, b.cells()), c.boards + 1, c.cells + float64(b.cells()), c.time + s.timeOn(b)}
	}
	for _, power := range slices.Sorted(maps.Keys(byPower)) {
		c := byPower[power]
		c.cells, c.time = c.cells/float64(c.boards), c.time/float64(c.boards)
		classes = append(classes, c)
	}
	return classes
}

// exponent is the median slope of time against cells on log axes (Theil and Sen). It goes by the larger half of
// the classes, since fixed costs flatten the rest, and leaves out a program's start-up and what is lost in it.
func (s *Standing) exponent() *float64 {
	const leastOverStartUp, leastSpread = 1.5, 2
	classes := filter(s.classes(), func(c class) bool { return c.time > leastOverStartUp*s.StartUp.Value })
	classes = classes[max(min(len(classes)/2, len(classes)-3), 0):]
	var slopes []float64
	for i, large := range classes {
		for _, small := range classes[:i] {
			if spread := large.cells / small.cells; spread >= leastSpread {
				slopes = append(slopes, math.Log((large.time-s.StartUp.Value)/(small.time-s.StartUp.Value))/math.Log(spread))
			}
		}
	}
	if len(slopes) == 0 {
		return nil
	}
	return new(stats.Median(slopes))
}

// overtakes returns the cells from which on s is faster than other, if it is clearly slower on some
// smaller boards, clearly faster on some larger ones, and nowhere the other way round.
func (s *Standing) overtakes(other *Standing) (cells float64, ok bool) {
	// Boards are timed one by one to within about these: a factor, and nanoseconds.
	const clearFactor, clearGap = 1.25, 20
	var logCells, lag float64 // of the last class in which s is clearly slower
	others := other.classes()
	for i, c := range s.classes() {
		// A solver that takes only the smaller boards has fewer classes, and may have fewer boards in its last.
		if i == len(others) || others[i].boards != c.boards {
			break
		}
		theirs := others[i].time
		if max(c.time, theirs) < clearFactor*min(c.time, theirs)+clearGap {
			continue
		}
		switch logRatio := math.Log(c.time / theirs); {
		case logRatio > 0 && !ok:
			logCells, lag = math.Log(c.cells), logRatio
		case logRatio > 0 || lag == 0:
			return 0, false
		case !ok:
			cells, ok = math.Exp(logCells+(math.Log(c.cells)-logCells)*lag/(lag-logRatio)), true
		}
	}
	return cells, ok
}
