package geodesic

import (
	"cmp"
	"slices"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Neighbor is a vertex and its distance from the vertex asked about.
type Neighbor struct {
	Vertex   int
	Distance float64
}

// Nearest returns the k vertices nearest to v, nearest first and without v
// itself. It returns fewer if v's weak component has no more.
//
// Under [New] many direct neighbours of v lie at the same distance, its scale.
// As in Hashimoto, Sun and Jaakkola (2015), those come first whose
// out-neighbours have the greatest Jaccard index with v's. Vertices that no arc
// joins to v follow those that one does, and remaining ties break by index.
//
// The search stops at the k-th distance, so its cost does not depend on the
// graph's size.
func (m *Metric) Nearest(v, k int) ([]Neighbor, error) {
	if err := m.check(v); err != nil {
		return nil, err
	}
	if k < 0 {
		return nil, fault.Invalidf("geodesic: k is %d; it cannot be negative", k)
	}
	source := m.places[v]
	c := m.component(source.component)
	if k = min(k, c.Len()-1); k == 0 {
		return nil, nil
	}
	s := m.borrow(&c.Matrix)
	defer m.release(s)
	s.start(source.local)
	for len(s.settled) <= k || s.queue.least() == s.dist[s.settled[k]] {
		s.settle()
	}
	found := make([]Neighbor, len(s.settled)-1)
	for i, u := range s.settled[1:] {
		found[i] = Neighbor{int(c.vertex[u]), s.dist[u]}
	}
	for lo, hi := 0, 0; lo < k; lo = hi {
		for hi < len(found) && found[hi].Distance == found[lo].Distance {
			hi++
		}
		m.breakTie(v, found[lo:hi])
	}
	return found[:k:k], nil
}

// breakTie orders vertices that are equally far from v.
func (m *Metric) breakTie(v int, tied []Neighbor) {
	if len(tied) == 1 {
		return
	}
	type scored struct {
		vertex int
		score  float64
	}
	ranking := make([]scored, 0, 64)
	for _, u := range tied {
		score := -1.0
		if m.hasArc(v, u.Vertex) || m.hasArc(u.Vertex, v) {
			score = m.jaccard(v, u.Vertex)
		}
		ranking = append(ranking, scored{u.Vertex, score})
	}
	slices.SortFunc(ranking, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.vertex-b.vertex)
	})
	for i, u := range ranking {
		tied[i].Vertex = u.vertex
	}
}

func (m *Metric) hasArc(from, to int) bool {
	_, found := slices.BinarySearch(m.arcs.Row(from), int32(to))
	return found
}

// jaccard returns the share of the out-neighbours of u or v that both have,
// loops left out.
func (m *Metric) jaccard(u, v int) float64 {
	few, many := m.arcs.Row(u), m.arcs.Row(v)
	if len(few) > len(many) {
		few, many, u, v = many, few, v, u
	}
	common := 0
	if len(many) < 16*len(few) {
		common = sparse.Common(few, many)
	} else {
		// A merge would make a query at a hub quadratic in its degree.
		for _, w := range few {
			if m.hasArc(v, int(w)) {
				common++
			}
		}
	}
	total := len(few) + len(many)
	for _, ends := range [][2]int{{u, v}, {v, u}} {
		if m.hasArc(ends[0], ends[0]) {
			total--
			if m.hasArc(ends[1], ends[0]) {
				common--
			}
		}
	}
	return float64(common) / float64(max(total-common, 1))
}
