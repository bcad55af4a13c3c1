package randomwalk

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// smallestNormal is the least float64 that has all its digits.
const smallestNormal = 0x1p-1022

// withBackwardSteps returns m + ηmᵀ.
func withBackwardSteps(team *parallel.Team, m *sparse.Matrix, eta float64) (*sparse.Matrix, error) {
	for arc, w := range m.Weight {
		if eta*w < smallestNormal || w > math.MaxFloat64/2 {
			next, _ := slices.BinarySearch(m.Start, arc+1)
			return nil, fault.Invalidf("randomwalk: arc %d→%d has weight %v, too near the limits of a float64 "+
				"for backward steps; rescale the weights", next-1, m.Col[arc], w)
		}
	}
	return sparse.Combine(team, m, m.Transpose(team), func(forward, back float64) float64 { return forward + eta*back }), nil
}

// withTeleport returns the chances of each step, with one more vertex through
// which every jump passes. A chance too small for a float64 is left out.
func withTeleport(team *parallel.Team, m *sparse.Matrix, teleport float64, targets []float64) *sparse.Matrix {
	n := m.Len()
	return sparse.Generate(team, n+1, true, func(v int, row *sparse.Row) {
		switch {
		case v == n:
			addTargets(row, n, targets)
		case m.Degree(v) == 0 || teleport == 1:
			row.Add(int32(n), 1)
		default:
			unit, total := strength(m, v)
			scale := (1 - teleport) / total
			weights, chance := m.RowWeights(v), scale
			for k, u := range m.Row(v) {
				if weights != nil {
					chance = scale * (weights[k] / unit)
				}
				if chance > 0 {
					row.Add(u, chance)
				}
			}
			row.Add(int32(n), teleport)
		}
	})
}

// addTargets need not make its row sum to 1: that would only change how long
// the walk waits at the extra vertex, which is not part of the result.
func addTargets(row *sparse.Row, n int, targets []float64) {
	for u := range n {
		if targets == nil {
			row.Add(int32(u), 1)
		} else if targets[u] > 0 {
			row.Add(int32(u), targets[u])
		}
	}
}

// strength returns the weight out of v as a product, which might overflow.
func strength(m *sparse.Matrix, v int) (unit, total float64) {
	weights := m.RowWeights(v)
	if len(weights) == 0 {
		return 1, float64(m.Degree(v))
	}
	for _, w := range weights {
		total += w
	}
	if total >= 1e-100 && total <= 1e100 {
		return 1, total
	}
	unit, total = slices.Max(weights), 0
	for _, w := range weights {
		total += w / unit
	}
	return unit, total
}

// closedClass returns the one strong component that no arc leaves, or an error
// that lists them if there are more.
func closedClass(m *sparse.Matrix) ([]int32, error) {
	label, count := m.StrongComponents()
	open := make([]bool, count)
	for v, c := range label {
		open[c] = open[c] || slices.ContainsFunc(m.Row(v), func(u int32) bool { return label[u] != c })
	}
	members, _ := sparse.Group(label, count)
	closed := slices.DeleteFunc(members, func(class []int32) bool { return open[label[class[0]]] })
	if len(closed) == 1 {
		return closed[0], nil
	}
	classes := make([][]int, len(closed))
	for c, class := range closed {
		for _, v := range class {
			classes[c] = append(classes[c], int(v))
		}
	}
	return nil, &ClosedClassesError{Classes: classes}
}
