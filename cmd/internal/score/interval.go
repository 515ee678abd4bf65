package score

import (
	"maps"
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"
)

// A sample has a value for each question, and estimates their mean with a 95% interval.
// The questions of one group are a cluster: their values may depend on each other.
type sample struct {
	alone  moments // of the questions without a group, which need not be held
	groups map[string]cluster
}

type cluster struct{ size, sum float64 }

// moments holds sums over clusters.
type moments struct{ clusters, size, sum, sizeSize, sizeSum, sumSum float64 }

func (m *moments) add(c cluster) {
	m.clusters++
	m.size += c.size
	m.sum += c.sum
	m.sizeSize += c.size * c.size
	m.sizeSum += c.size * c.sum
	m.sumSum += c.sum * c.sum
}

func (s *sample) add(group string, value float64) {
	if group == "" {
		s.alone.add(cluster{1, value})
		return
	}
	if s.groups == nil {
		s.groups = map[string]cluster{}
	}
	c := s.groups[group]
	s.groups[group] = cluster{c.size + 1, c.sum + value}
}

func (s *sample) moments() moments {
	m := s.alone
	for _, group := range slices.Sorted(maps.Keys(s.groups)) { // in order, so that rounding is the same in each run
		m.add(s.groups[group])
	}
	return m
}

func (m moments) mean() float64 { return m.sum / m.size }

// variance returns the cluster-robust variance of the mean. It needs two clusters.
func (m moments) variance() float64 {
	mean := m.mean()
	squares := max(0, m.sumSum-2*mean*m.sizeSum+mean*mean*m.sizeSize)
	return m.clusters / (m.clusters - 1) * squares / (m.size * m.size)
}

// shareInterval is for values from 0 to 1 that come from some number of replies. It is Wilson's interval for as many
// independent replies as would be equally precise, so it is exactly his if each cluster is one reply.
func (m moments) shareInterval(replies float64) (low, high float64) {
	p := m.mean()
	if m.clusters < 2 {
		return wilson(p, 1)
	}
	effective := m.size // where all replies are right or all wrong, nothing shows how they depend on each other
	if p > 0 && p < 1 {
		effective = min(replies, p*(1-p)/m.variance()*replies/(replies-1))
	}
	// Few clusters give an unsure variance.
	return wilson(p, max(1, effective*math.Pow(studentT(replies-1)/studentT(m.clusters-1), 2)))
}

// differenceInterval is Student's interval, for values from -1 to 1.
func (m moments) differenceInterval() (low, high float64) {
	if m.clusters < 2 {
		return -1, 1
	}
	// Where all values agree the variance is 0, but 3 in n questions might still differ: the rule of three.
	margin := max(studentT(m.clusters-1)*math.Sqrt(m.variance()), 3/m.size)
	return max(-1, m.mean()-margin), min(1, m.mean()+margin)
}

// studentT returns the quantile at 97.5% of Student's distribution.
func studentT(freedom float64) float64 {
	const most = 1000 // beyond this the quantile hardly changes, and the library's series may not converge
	return stats.InvCDF(stats.TDist{V: min(freedom, most)})(0.975)
}

// wilson returns the 95% score interval of a share p of n trials. Unlike the normal one, it holds near 0 and 1.
func wilson(p, n float64) (low, high float64) {
	const z = 1.959964 // the normal distribution's quantile at 97.5%
	centre := p + z*z/(2*n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	scale := 1 + z*z/n
	return max(0, (centre-spread)/scale), min(1, (centre+spread)/scale)
}
