package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Limit says which points a search returns: the Count nearest of those whose
// squared distance is at most Radius2.
type Limit struct {
	Count   int
	Radius2 float64
	// Sorted asks for the nearest first, and ByIndex for the lowest index first.
	// With neither, the order is arbitrary but repeatable, except that the
	// farthest is last when Count are found.
	Sorted, ByIndex bool
}

// Unlimited is the Count that leaves only the radius to limit a search.
const Unlimited = math.MaxInt32

// Nearest limits a search to the k nearest points.
func Nearest(k int) Limit { return Limit{Count: k, Radius2: math.Inf(1)} }

// nearestRow is Nearest in the order of a graph's row.
func nearestRow(k int) Limit { return Limit{Count: k, Radius2: math.Inf(1), ByIndex: true} }

// Within limits a search to squared distances of at most radius2.
func Within(radius2 float64) Limit { return Limit{Count: Unlimited, Radius2: radius2} }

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

	neighbors []int32 // the result, once finished
	dist      []float64
}

// reset empties the list. It will take no point beyond guess, so if it ends up
// short the search must be repeated with a larger one.
func (s *shortlist) reset(limit Limit, guess float64) {
	s.Limit, s.entries = limit, s.entries[:0]
	s.worst, s.crowded = entry{math.Float64bits(limit.Radius2), math.MaxUint64}, limit.Count
	switch {
	case limit.Count <= 0:
		s.worst.key, s.crowded = math.Float64bits(-1), math.MaxInt
	case guess < limit.Radius2 && limit.Count < Unlimited/2:
		s.worst.key, s.crowded = math.Float64bits(guess), 2*limit.Count
	}
}

// short reports whether points beyond the bound may still be wanted.
func (s *shortlist) short() bool { return len(s.entries) < s.Count && s.bound() < s.Radius2 }

// bound returns the distance beyond which no point is wanted.
func (s *shortlist) bound() float64 { return math.Float64frombits(s.worst.key) }

// add takes a point that is within the bound.
func (s *shortlist) add(dist float64, index int32) {
	s.entries = append(s.entries, entry{math.Float64bits(dist), uint64(index)})
}

// addBlock takes the points of a block that hits selects.
func (s *shortlist) addBlock(hits uint32, dist *[leafSize]float64, indices *[leafSize]int32) {
	n, worst := len(s.entries), s.worst
	s.entries = slices.Grow(s.entries, leafSize)
	room, added := (*[leafSize]entry)(s.entries[n:n+leafSize]), 0
	for ; hits != 0; hits &= hits - 1 {
		p := bits.TrailingZeros32(hits) % leafSize
		e := entry{math.Float64bits(dist[p]), uint64(indices[p])}
		room[uint(added)%leafSize] = e
		added += e.precedes(worst)
	}
	s.entries = s.entries[:n+added]
}

// A judge is the scratch space for pruning and finishing shortlists.
type judge struct {
	ranker kernel.Ranker
	sorter sparse.RowSorter
}

// tighten prunes a list if it is crowded, and returns its bound.
func (j *judge) tighten(s *shortlist) float64 {
	if len(s.entries) >= s.crowded || s.worst.key == 0 && len(s.entries) > s.Count {
		j.prune(s)
	}
	return s.bound()
}

// prune keeps the Count first entries of a list, with the worst of them last.
func (j *judge) prune(s *shortlist) {
	if s.worst.key == 0 || !kernel.WorthRanking(len(s.entries)) || !j.pruneByRank(s) {
		selectEntry(s.entries, s.Count-1)
	}
	s.entries = s.entries[:s.Count]
	s.worst = s.entries[s.Count-1]
	s.crowded = s.Count + s.Count/2 + 2
}

// pruneByRank drops what the upper halves of the keys can rule out, and reports
// whether that settled it, as it does unless there is a near tie.
func (j *judge) pruneByRank(s *shortlist) bool {
	entries := s.entries
	keys := j.ranker.Keys[:len(entries)]
	for i, e := range entries {
		keys[i] = int32(e.key >> 32)
	}
	kept, last, worstAt := 0, int32(s.Count-1), -1
	for i, rank := range j.ranker.Rank(len(entries))[:len(entries)] {
		entries[kept] = entries[i]
		worstAt ^= (worstAt ^ kept) & -isZero(rank-last)
		kept += int(uint32(rank-last-1) >> 31)
	}
	s.entries = entries[:kept]
	if kept > s.Count || worstAt < 0 {
		return false
	}
	entries[worstAt], entries[last] = entries[last], entries[worstAt]
	return true
}

// isZero returns 1 for 0 and otherwise 0, without a branch.
func isZero(x int32) int { return int((uint64(uint32(x)) - 1) >> 63) }

// finish sets the result of a list.
func (j *judge) finish(s *shortlist) {
	if n := len(s.entries); n > 0 && n >= s.Count && s.entries[n-1] != s.worst {
		j.prune(s)
	}
	if s.Sorted {
		sortEntries(s.entries)
	}
	n := len(s.entries)
	neighbors, dist := slices.Grow(s.neighbors[:0], n)[:n], slices.Grow(s.dist[:0], n)[:n]
	for i, e := range s.entries {
		neighbors[i], dist[i] = int32(e.index), math.Float64frombits(e.key)
	}
	if s.ByIndex {
		j.sorter.Sort(neighbors, dist)
	}
	s.neighbors, s.dist = neighbors, dist
}
