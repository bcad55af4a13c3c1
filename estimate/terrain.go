package estimate

import (
	"cmp"
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A terrain is a density seen as a flood recedes from it. Its vertices are
// numbered by rank, from the highest.
type terrain struct {
	order       []int32 // the vertex of each rank
	rank        []int32 // the rank of each vertex
	neighbors   *sparse.Matrix
	height      []float64
	threshold   func(v int32) float64 // the persistence that a peak at a vertex needs
	island      []int32               // a union-find in which each root is its island's summit
	leader      []int32               // whose cluster a vertex joins; itself for a mode
	persistence []float64             // of each peak
}

func newTerrain(c *call, logDensity []float64, threshold func(v int32) float64) *terrain {
	n := len(logDensity)
	type entry struct {
		height float64
		vertex int32
	}
	entries := make([]entry, n)
	for v, height := range logDensity {
		entries[v] = entry{height, int32(v)}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.height, a.height), int(a.vertex-b.vertex)) })
	t := &terrain{
		order: make([]int32, n), height: make([]float64, n), neighbors: c.arcs.Undirected(c.team), threshold: threshold,
		island: make([]int32, n), leader: make([]int32, n), persistence: make([]float64, n),
	}
	for rank, e := range entries {
		t.order[rank], t.height[rank] = e.vertex, e.height
	}
	t.rank = sparse.Positions(n, t.order)
	return t
}

// uncover adds the highest vertex still under water, and joins the islands that it touches.
func (t *terrain) uncover(v int32) {
	t.island[v], t.leader[v], t.persistence[v] = v, v, math.Inf(1)
	row := t.neighbors.Row(int(t.order[v]))
	for _, u := range row {
		t.leader[v] = min(t.leader[v], t.rank[u])
	}
	if t.leader[v] == v {
		return
	}
	t.island[v] = root(t.island, t.leader[v])
	// The lower islands must all join the highest, so that is found first.
	summit, shore := t.island[v], v
	for _, u := range row {
		if u = t.rank[u]; u < v && root(t.island, u) < summit {
			summit, shore = root(t.island, u), u
		}
	}
	for _, u := range row {
		if u = t.rank[u]; u < v {
			t.join(root(t.island, u), summit, shore, t.height[v])
		}
	}
}

// join connects the island of peak to that of summit, on which shore lies.
func (t *terrain) join(peak, summit, shore int32, pass float64) {
	if peak == summit {
		return
	}
	t.island[peak], t.persistence[peak] = summit, min(t.height[peak]-pass, math.MaxFloat64)
	if t.persistence[peak] < t.threshold(t.order[peak]) {
		t.leader[peak] = shore
	}
}

// root follows parents to their end, and halves the path.
func root(parent []int32, v int32) int32 {
	for parent[v] != v {
		parent[v] = parent[parent[v]]
		v = parent[v]
	}
	return v
}

func (t *terrain) clusters() *Clusters {
	var modes []int32
	size := make([]int, len(t.order))
	for v := range int32(len(t.order)) {
		t.leader[v] = root(t.leader, v)
		if size[t.leader[v]]++; t.leader[v] == v {
			modes = append(modes, v)
		}
	}
	slices.SortFunc(modes, func(a, b int32) int { return cmp.Or(size[b]-size[a], int(t.order[a]-t.order[b])) })
	c, number := &Clusters{Cluster: make([]int, len(t.order))}, t.island
	for i, mode := range modes {
		number[mode] = int32(i)
		c.Sizes, c.Archetypes = append(c.Sizes, size[mode]), append(c.Archetypes, int(t.order[mode]))
		c.Persistence = append(c.Persistence, t.persistence[mode])
	}
	for v, rank := range t.rank {
		c.Cluster[v] = int(number[t.leader[rank]])
	}
	return c
}
