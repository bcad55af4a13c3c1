package ordinal

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

const (
	// tiny stands in for the distance between points that coincide.
	tiny = 1e-100

	rowGrain    = 256
	vectorGrain = 8192 // both hold whole bundles
)

// A contest lists, for each vertex, the vertices that decide where its ball
// ends: its out-neighbours, which belong inside, and then its rivals, the
// nearest of those that do not.
type contest struct {
	team     *parallel.Team
	n, dim   int
	both     *sparse.Matrix // the arcs in both directions
	rows     *sparse.Matrix // room for each list
	spans    []span
	inverse  []float64 // 1/radius
	loosest  []float64 // the least inverse allowed
	standing []float64 // the first inverse over its neighbours' mean, at most 1
	margin   float64   // the half-width of a rim, as a share of the radius
	scouts   []scout   // one for each worker
	bundles  []bundle
	forces   *scatter
}

// A span marks out a list. Neighbours and rivals each ascend by distance, so
// those near the rim are the entries from first to end.
type span struct{ degree, filled, first, end int32 }

func newContest(team *parallel.Team, arcs *sparse.Matrix, dim int) *contest {
	n := arcs.Len()
	c := &contest{
		team: team, n: n, dim: dim, both: arcs.Undirected(team), spans: make([]span, n),
		inverse: make([]float64, n), loosest: make([]float64, n),
		scouts: make([]scout, team.Size()), bundles: make([]bundle, parallel.Chunks(n, lanes)),
	}
	start := make([]int, n+1)
	for v := range n {
		if k := arcs.Degree(v); k > 0 {
			start[v+1], c.spans[v] = 2*k+3*dim+2, span{degree: int32(k), filled: int32(k)}
		}
	}
	c.rows = sparse.Allocate(start, false)
	team.For(n, vectorGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			copy(c.rows.Row(v), arcs.Row(v))
		}
	})
	return c
}

func (c *contest) degree(v int) int { return int(c.spans[v].degree) }

func (c *contest) neighbors(v int) []int32 { return c.rows.Row(v)[:c.degree(v)] }

// row returns the part of v's list that is near the rim, and the number of
// out-neighbours at its head. It is empty if v has no neighbours or no rivals.
func (c *contest) row(v int) (list []int32, inside int) {
	s := c.spans[v]
	return c.rows.Row(v)[s.first:s.end], c.degree(v) - int(s.first)
}

// distances returns the distances from v to the listed vertices, reusing dst.
// Like every layout in this package, x holds one axis after another.
func (c *contest) distances(dst, x []float64, v int, list []int32) []float64 {
	dst = slices.Grow(dst[:0], len(list))[:len(list)]
	clear(dst)
	for ; len(x) > c.n; x = x[c.n:] {
		centre := x[v]
		for i, u := range list {
			gap := x[u] - centre
			dst[i] += gap * gap
		}
	}
	centre := x[v]
	for i, u := range list {
		gap := x[u] - centre
		dst[i] = math.Sqrt(dst[i] + gap*gap)
	}
	return dst
}

// rim returns the vertices near enough to the edge of v's ball to resist a
// move, with their distances, reusing the buffers.
func (c *contest) rim(list []int32, dist, x []float64, v int) ([]int32, []float64) {
	row, inside := c.row(v)
	dist = c.distances(dist, x, v, row)
	list = list[:0]
	for i, r := range dist {
		beyond := r*c.inverse[v] - 1
		if i >= inside {
			beyond = -beyond
		}
		if r > 0 && (beyond > -c.margin || i == inside-1 || i == inside) {
			dist[len(list)] = r
			list = append(list, row[i])
		}
	}
	return list, dist[:len(list)]
}
