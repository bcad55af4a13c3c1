package spatial

import "math"

// A Limit says which points a search returns: the Count nearest of those whose
// squared distance is at most Radius2.
type Limit struct {
	Count   int
	Radius2 float64
	// Sorted asks for the nearest first. Otherwise the order is arbitrary but
	// repeatable, except that the farthest is last when Count are found.
	Sorted bool
}

// Nearest limits a search to the k nearest points.
func Nearest(k int) Limit { return Limit{Count: k, Radius2: math.Inf(1)} }

// Within limits a search to squared distances of at most radius2.
func Within(radius2 float64) Limit { return Limit{Count: math.MaxInt32, Radius2: radius2} }

// A Visitor receives the neighbours of one point and their squared distances.
// It may reorder or overwrite the slices, but must not keep them. Workers call
// it at the same time, for different points.
type Visitor func(worker, point int, neighbors []int32, dist2 []float64)

// A shortlist gathers the candidates of one query. Appending freely and
// selecting now and then costs less than keeping a heap in order.
type shortlist struct {
	Limit
	entries []entry // the key is the bits of a distance, which order as it does
	worst   entry   // nothing after this can be wanted
	crowded int     // the length at which to prune
}

func (s *shortlist) reset(limit Limit) {
	*s = shortlist{
		Limit:   limit,
		entries: s.entries[:0],
		worst:   entry{math.Float64bits(limit.Radius2), math.MaxUint64},
		crowded: limit.Count,
	}
	if limit.Count <= 0 {
		s.worst.key, s.crowded = math.Float64bits(-1), math.MaxInt
	}
}

// bound returns the distance beyond which no point is wanted.
func (s *shortlist) bound() float64 { return math.Float64frombits(s.worst.key) }

// add takes a point that is within the bound.
func (s *shortlist) add(dist float64, index int32) {
	s.entries = append(s.entries, entry{math.Float64bits(dist), uint64(index)})
}

// tighten prunes the list if it is crowded, and returns the bound.
func (s *shortlist) tighten() float64 {
	if len(s.entries) >= s.crowded {
		s.prune()
	}
	return s.bound()
}

func (s *shortlist) prune() {
	selectEntry(s.entries, s.Count-1)
	s.entries = s.entries[:s.Count]
	s.worst = s.entries[s.Count-1]
	s.crowded = s.Count + s.Count/2 + 2
}

// A result holds the slices that a search hands out.
type result struct {
	neighbors []int32
	dist      []float64
}

// of finishes a shortlist and returns its points.
func (r *result) of(s *shortlist) (neighbors []int32, dist []float64) {
	if n := len(s.entries); n > 0 && n >= s.Count && s.entries[n-1] != s.worst {
		s.prune()
	}
	if s.Sorted {
		sortEntries(s.entries)
	}
	n := len(s.entries)
	if n > len(r.dist) {
		r.neighbors, r.dist = make([]int32, 2*n), make([]float64, 2*n)
	}
	neighbors, dist = r.neighbors[:n], r.dist[:n]
	for i, e := range s.entries {
		neighbors[i], dist[i] = int32(e.index), math.Float64frombits(e.key)
	}
	return neighbors, dist
}
