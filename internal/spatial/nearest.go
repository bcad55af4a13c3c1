package spatial

import (
	"math"
	"sync/atomic"

	"github.com/latentgraph/latentgraph/internal/parallel"
)

// EachNearest visits every row of points with its k nearest other rows, in the
// order of their indices, for 1 ≤ k < rows. It searches a tree or sieves all
// pairs, whichever a trial shows to be faster; the results are the same.
func EachNearest(team *parallel.Team, meter *parallel.Meter, points []float64, dim, k int, visit Visitor) error {
	t := NewTree(team, points, dim)
	if t.prefersSieve(team, k) {
		return newSieve(team, t, points, k).each(team, meter, visit)
	}
	return t.Each(team, meter, func(int) Limit { return nearestRow(k) }, visit)
}

// prefersSieve searches for a few points, and reports whether the leaves that
// they scan cost more than comparing all pairs would.
func (t *Tree) prefersSieve(team *parallel.Team, k int) bool {
	const fewestDims, trials = 5, 16
	if t.dim < fewestDims || t.dim > maxSieveDims || t.Len() == 0 {
		return false
	}
	// These are rough cycles for one point.
	dim, leaves := float64(t.dim), t.root().hi
	scan := 6*dim + 30
	sieve := float64(leaves)*(dim/2+4) + float64(k+4)*(2*dim+200)
	breakEven := int(sieve / scan)
	if breakEven >= leaves {
		return false
	}
	var scanned atomic.Int64
	searchers := make(searchers, team.Size())
	team.For(trials, 1, func(worker, trial, _ int) {
		s, leaf, budget := searchers.of(worker), (2*trial+1)*leaves/(2*trials), 2*breakEven+2
		s.budget = budget
		s.moveTo(t, leaf)
		s.begin(0, Nearest(k), math.Inf(1))
		s.climb(t.root(), 1)
		scanned.Add(int64(budget - s.budget))
	})
	return scanned.Load() > int64(trials*breakEven)
}
