package multilevel

import (
	"slices"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// relabel is Permute without sorting the rows, which would take most of its time.
func relabel(team *parallel.Team, m *sparse.Matrix, order []int32) *sparse.Matrix {
	position, sizes := make([]int32, len(order)), make([]int, len(order)+1)
	team.For(len(order), 4*vectorGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			position[order[i]], sizes[i+1] = int32(i), m.Degree(int(order[i]))
		}
	})
	out := sparse.Allocate(sizes, m.Weight != nil)
	team.For(len(order), vectorGrain/2, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(out.Row(i), m.Row(int(order[i])))
			copy(out.RowWeights(i), m.RowWeights(int(order[i])))
		}
		heads := out.Col[out.Start[lo]:out.Start[hi]]
		for k, u := range heads {
			heads[k] = position[u]
		}
	})
	return out
}

// plainlyIrreducible reports whether a quick search shows that every vertex
// reaches vertex 0 and is reached from it. It can miss an irreducible chain.
func plainlyIrreducible(team *parallel.Team, m *sparse.Matrix) bool {
	var proved [2]bool
	team.For(2, 1, func(_, side, _ int) {
		if side == 0 {
			proved[0] = len(m.BreadthFirst(0, m.Len())) == m.Len()
		} else {
			proved[1] = allReachFirst(m)
		}
	})
	return proved[0] && proved[1]
}

// allReachFirst passes over the vertices not yet known to reach vertex 0, which
// needs no transpose, and gives up if that takes many passes.
func allReachFirst(m *sparse.Matrix) bool {
	reaches, pending := make([]bool, m.Len()), make([]int32, m.Len()-1)
	reaches[0] = true
	for i := range pending {
		pending[i] = int32(i + 1)
	}
	for budget := 4 * len(m.Col); len(pending) > 0 && budget > 0; {
		left := pending[:0]
		for _, v := range pending {
			row := m.Row(int(v))
			if reaches[v] = slices.ContainsFunc(row, func(u int32) bool { return reaches[u] }); !reaches[v] {
				left, budget = append(left, v), budget-len(row)
			}
		}
		if len(left) == len(pending) {
			return false
		}
		pending = left
		slices.Reverse(pending)
	}
	return len(pending) == 0
}
