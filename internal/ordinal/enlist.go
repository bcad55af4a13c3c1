package ordinal

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

const (
	// maxFanOut bounds the neighbours through which a vertex looks for rivals,
	// which keeps the search linear in the arcs whatever the degree.
	maxFanOut = 12
	// A missing arc under this share of the neighbours' upper quartile is no sign
	// of a wrong layout: the graph has lost it, or is built on an annulus.
	hollow = 0.85
	// Vertices within skin margins of a rim may cross into it during a round.
	skin = 1.7
	// maxSwell bounds how far a radius may outgrow those around it.
	maxSwell = 3
)

// enlist draws up the lists for the layout x and the current margin. Unless it
// is to search, it only sorts the old lists.
func (c *contest) enlist(x []float64, search bool) error {
	err := c.team.Try(c.n, rowGrain, func(worker, lo, hi int) error {
		s := &c.scouts[worker]
		if s.seen == nil {
			s.seen = make([]int32, c.n)
		}
		for v := lo; v < hi; v++ {
			if c.degree(v) == 0 {
				continue
			}
			found := c.rows.Row(v)[:c.spans[v].filled]
			if search {
				found = c.scout(s, v, found)
			}
			c.shortlist(s, x, v, found)
		}
		for v := lo; v < hi; v += lanes {
			c.pack(v)
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.forces = newScatter(c.team, c.n, c.n, c.dim, func(v int) (first, last int) {
		first, last = v, v
		list, _ := c.row(v)
		for _, u := range list {
			first, last = min(first, int(u)), max(last, int(u))
		}
		return first, last
	})
	c.tether()
	return nil
}

// A scout is one worker's scratch space.
type scout struct {
	seen   []int32 // the stamp of the last search that met each vertex
	stamp  int32
	found  []int32
	dist   []float64
	ranked []uint64
	ranker kernel.Ranker
	copied [kernel.MaxRanked]uint64
	_      [64]byte // keeps workers off each other's cache lines
}

// scout returns v's out-neighbours, and after them possible rivals: its last ones
// and vertices within two hops. Unlike a spatial search, that costs the same in
// any dimension.
func (c *contest) scout(s *scout, v int, last []int32) []int32 {
	s.stamp++
	s.seen[v], s.found = s.stamp, s.found[:0]
	limit := 4*c.degree(v) + 32 // each of a hub's neighbours would read all of its row
	s.collect(c.neighbors(v))
	s.collect(c.both.Row(v))
	near := len(s.found)
	for i := range min(near, maxFanOut) {
		row := c.both.Row(int(s.found[i*near/min(near, maxFanOut)]))
		s.collect(row[:min(len(row), limit)])
	}
	s.collect(last)
	return s.found
}

// collect adds the vertices that the current search has not met.
func (s *scout) collect(vertices []int32) {
	count, seen, stamp := len(s.found), s.seen, s.stamp
	found := slices.Grow(s.found, len(vertices))[:count+len(vertices)]
	for _, u := range vertices {
		found[count] = u
		if seen[u] != stamp {
			count++
		}
		seen[u] = stamp
	}
	s.found = found[:count]
}

// shortlist keeps the nearest rivals found, and marks who could reach v's rim.
func (c *contest) shortlist(s *scout, x []float64, v int, found []int32) {
	room, inside := c.rows.Row(v), c.degree(v)
	s.dist = c.distances(s.dist, x, v, found)
	s.rank(found, inside)
	size := min(len(room), len(s.ranked))
	for i, r := range s.ranked[:size] {
		room[i], s.dist[i] = int32(uint32(r)), float64(math.Float32frombits(uint32(r>>32)))
	}
	if size == inside || s.dist[inside-1] == 0 {
		c.spans[v], c.inverse[v] = span{degree: int32(inside), filled: int32(size)}, 0
		return
	}
	if c.inverse[v] == 0 {
		lost := displaced(s.dist[:inside], s.dist[inside:size])
		c.inverse[v] = 1 / max(s.dist[max(inside-1-lost, 0)], s.dist[inside+max(lost-1, 0)], s.dist[inside-1]/maxSwell)
	}
	first, end := max(0, inside-c.dim-2), min(size, inside+c.dim+2)
	for first > 0 && s.dist[first-1]*c.inverse[v] > 1-skin*c.margin {
		first--
	}
	for end < size && s.dist[end]*c.inverse[v] < 1+skin*c.margin {
		end++
	}
	c.spans[v] = span{int32(inside), int32(size), int32(first), int32(end)}
}

// displaced returns how many of the neighbours are not among as many nearest
// vertices, given their distances and the rivals', both ascending.
func displaced(neighbors, rivals []float64) (lost int) {
	for lost < min(len(neighbors), len(rivals)) && rivals[lost] < neighbors[len(neighbors)-1-lost] {
		lost++
	}
	return lost
}

// rank sorts the neighbours and the rivals by distance, each as a float32 above
// its vertex. The order also makes the branches of the loss predictable.
func (s *scout) rank(found []int32, inside int) {
	s.ranked = s.ranked[:0]
	for i, u := range found {
		s.ranked = append(s.ranked, uint64(math.Float32bits(float32(s.dist[i])))<<32|uint64(u))
	}
	s.sort(s.ranked[:inside])
	edge := math.Float32frombits(uint32(s.ranked[inside*3/4] >> 32))
	deep := uint64(math.Float32bits(hollow*edge)) << 32
	rivals := slices.DeleteFunc(s.ranked[inside:], func(r uint64) bool { return r < deep })
	s.sort(rivals)
	s.ranked = s.ranked[:inside+len(rivals)]
}

// sort is slices.Sort, but quicker where the distances are few and distinct.
func (s *scout) sort(entries []uint64) {
	if kernel.WorthRanking(len(entries)) {
		for i, entry := range entries {
			s.ranker.Keys[i], s.copied[i] = int32(entry>>32), entry
		}
		if ranks := s.ranker.Rank(len(entries)); kernel.Distinct(ranks) {
			for i, rank := range ranks {
				entries[rank] = s.copied[i]
			}
			return
		}
	}
	slices.Sort(entries)
}

// tether limits each radius by its neighbours'. Seen from far away all points
// are equally distant, so a vertex that fits nowhere would gain by leaving.
func (c *contest) tether() {
	first := c.standing == nil
	if first {
		c.standing = make([]float64, c.n)
	}
	c.team.For(c.n, rowGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			var around float64
			for _, u := range c.neighbors(v) {
				around += c.inverse[u] / float64(c.degree(v))
			}
			if first && around > 0 {
				c.standing[v] = min(1, c.inverse[v]/around)
			}
			c.loosest[v] = around * c.standing[v] / maxSwell
		}
	})
}
