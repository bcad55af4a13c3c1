// This file judges a layout on arcs that its fit did not see. It holds out a
// block of the adjacency matrix, as in bi-cross-validation (Owen and Perry 2009):
// all pairs between a few probes and a quarter of the other vertices. The score
// is the recall of the probes' hidden neighbours among the hidden vertices.

package mds

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/ordinal"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

const (
	// One vertex in hiddenEvery is hidden. A probe so keeps most of its list, and
	// lies nearly where it would with all of it.
	hiddenEvery = 4
	// At most one vertex in probeEvery is a probe, so that the fit sees 15 in 16 of the pairs.
	probeEvery = 8
	// A probe's list is at most longestProbe times the mean. A hub's would outweigh the
	// others, and any layout that puts hubs in its middle predicts much of it.
	longestProbe = 4
)

type holdout struct {
	graph   *sparse.Matrix
	role    []ordinal.Role
	hidden  []int32
	queries []query // of the probes; the heads are positions in hidden
	arcs    float64 // the number of heads in all
}

func newHoldout(arcs *sparse.Matrix, seed uint64) *holdout {
	n := arcs.Len()
	h := &holdout{graph: arcs, role: make([]ordinal.Role, n)}
	rng, probes := rand.New(rand.NewPCG(seed, hiddenEvery)), min(1.0/probeEvery, recallSample/float64(n))
	lists := 0
	for v := range n {
		lists += min(arcs.Degree(v), 1)
	}
	longest := longestProbe * (len(arcs.Col) / max(lists, 1))
	for v := range h.role {
		switch draw := rng.Float64(); {
		case draw < 1.0/hiddenEvery:
			h.role[v], h.hidden = ordinal.Hidden, append(h.hidden, int32(v))
		case 1-draw < probes && arcs.Degree(v) <= longest:
			h.role[v] = ordinal.Probe
		}
	}
	position := sparse.Positions(n, h.hidden)
	for v, role := range h.role {
		if role != ordinal.Probe {
			continue
		}
		q := query{tail: int32(v), self: -1}
		for _, u := range arcs.Row(v) {
			if position[u] >= 0 {
				q.heads = append(q.heads, position[u])
			}
		}
		if len(q.heads) > 0 {
			h.queries, h.arcs = append(h.queries, q), h.arcs+float64(len(q.heads))
		}
	}
	return h
}

// visible returns the arcs that are not held out, and those that they need to stay connected.
func (h *holdout) visible(team *parallel.Team) *sparse.Matrix {
	arcs, heldOut := h.graph, make([]bool, len(h.graph.Col))
	mark := func(keep func(v int, u int32) bool) {
		team.For(arcs.Len(), rowGrain, func(_, lo, hi int) {
			for v := lo; v < hi; v++ {
				for arc := arcs.Start[v]; arc < arcs.Start[v+1] && h.role[v] != 0; arc++ {
					u := arcs.Col[arc]
					heldOut[arc] = h.role[v].HoldsOut(h.role[u]) && !keep(v, u)
				}
			}
		})
	}
	mark(func(int, int32) bool { return false })
	visible := arcs.Without(team, heldOut)
	piece, count := visible.WeakComponents(team)
	if count == 1 {
		return visible
	}
	mark(func(v int, u int32) bool { return piece[v] != piece[u] })
	return arcs.Without(team, heldOut)
}

// A score says how well a layout predicts the held-out arcs.
type score struct {
	hits  []float64 // how many of each probe's hidden neighbours it finds
	share float64   // of all the held-out arcs
	// foreign is the share of predictions that are over two hops from their probe.
	// Noise in the arcs makes few, and a fold in the layout many.
	foreign float64
}

func (h *holdout) score(team *parallel.Team, coords *mat.Dense) score {
	s := score{hits: make([]float64, len(h.queries))}
	if len(h.queries) == 0 {
		return s
	}
	foreign := make([]float64, len(h.queries))
	searchNear(team, coords, pickRows(coords, h.hidden), h.queries, func(i int, nearest []int32, squares []float64) {
		q := h.queries[i]
		s.hits[i] = q.hits(nearest, squares)
		last := slices.Sorted(slices.Values(squares))[len(q.heads)-1]
		for j, u := range nearest {
			if squares[j] <= last && !withinTwoHops(h.graph, int(q.tail), int(h.hidden[u])) {
				foreign[i]++
			}
		}
	})
	for i, hits := range s.hits {
		s.share, s.foreign = s.share+hits/h.arcs, s.foreign+foreign[i]/h.arcs
	}
	return s
}

// withinTwoHops reports whether v and u share a neighbour, or one reaches the
// other in at most two arcs.
func withinTwoHops(arcs *sparse.Matrix, v, u int) bool {
	reaches := func(from, to int) bool {
		lists := func(w int32) bool { _, found := arcs.Find(int(w), to); return found }
		return lists(int32(from)) || slices.ContainsFunc(arcs.Row(from), lists)
	}
	return sparse.Common(arcs.Row(v), arcs.Row(u)) > 0 || reaches(v, u) || reaches(u, v)
}

// gain returns how far after is ahead of before, in standard errors of the
// difference. It is 0 if they do not differ.
func gain(before, after score) float64 {
	var sum, squares float64
	for i := range before.hits {
		difference := after.hits[i] - before.hits[i]
		sum, squares = sum+difference, squares+difference*difference
	}
	return sum / math.Sqrt(max(squares, 1))
}
