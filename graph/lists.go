package graph

import (
	"golang.org/x/exp/constraints"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// rowGrain is the chunk size of loops that do a little work for each arc.
const rowGrain = 2048

// FromLists returns the unweighted graph in which vertex v has arcs to out[v].
// A repeated entry counts once.
func FromLists[I constraints.Integer](out [][]I) (*CSR, error) {
	return fromLists(out, false)
}

// FromPaddedLists is [FromLists] for the output of an approximate neighbour
// search, such as FAISS, which pads short lists with −1. It skips that value;
// in an unsigned type, the value with all bits set, unless it is a vertex.
func FromPaddedLists[I constraints.Integer](out [][]I) (*CSR, error) {
	return fromLists(out, true)
}

func fromLists[I constraints.Integer](out [][]I, padded bool) (*CSR, error) {
	n := len(out)
	if err := checkSize(n); err != nil {
		return nil, err
	}
	team := fullTeam()
	defer team.Close()
	sizes := make([]int, n+1)
	err := team.Try(n, rowGrain, func(_, lo, hi int) (err error) {
		for v := lo; v < hi && err == nil; v++ {
			sizes[v+1], err = countHeads(v, out[v], n, padded)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	m := sparse.Allocate(sizes, false)
	team.For(n, rowGrain, func(_, lo, hi int) {
		col := m.Col[:m.Start[lo]]
		for _, list := range out[lo:hi] {
			for _, u := range list {
				if isVertex(u, n) {
					col = append(col, int32(u))
				}
			}
		}
	})
	return finish(m, m.Canonicalize(team))
}

// countHeads returns the number of vertices in the list of v.
func countHeads[I constraints.Integer](v int, list []I, n int, padded bool) (int, error) {
	count := len(list)
	for _, u := range list {
		switch {
		case isVertex(u, n):
		case u != ^I(0):
			return 0, rangeError(v, u, n)
		case !padded:
			return 0, fault.Invalidf("graph: the list of vertex %d holds %d, which looks like padding; use FromPaddedLists to skip it", v, u)
		default:
			count--
		}
	}
	return count, nil
}
