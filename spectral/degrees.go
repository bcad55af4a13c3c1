package spectral

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// vertexGrain is the chunk size of loops that do a little for each vertex.
const vertexGrain = 2048

// measureDegrees sets the degrees, and the diagonal and the regularisation that
// follow from them.
func (f *fit) measureDegrees() error {
	f.Weighted = f.arcs.Weight != nil
	f.OutDegree = rowSums(f.team, f.arcs)
	switch {
	case f.reversed != nil:
		f.InDegree = rowSums(f.team, f.reversed)
	case f.opt.Directed:
		f.InDegree = slices.Clone(f.OutDegree)
	}
	if f.opt.AugmentDiagonal {
		f.augment()
	}
	if f.Method != MethodAdjacency {
		f.Regularization = f.opt.Regularization
		if f.opt.Regularize && f.Regularization == 0 {
			f.Regularization = mean(f.OutDegree)
		}
	}
	for _, degrees := range [][]float64{f.OutDegree, f.InDegree} {
		for v, degree := range degrees {
			if !(degree+f.Regularization <= math.MaxFloat64) {
				return fault.Invalidf("the degree of vertex %d overflows; scale the weights down", v)
			}
		}
	}
	return nil
}

func (f *fit) augment() {
	others := float64(max(f.arcs.Len()-1, 1))
	f.Diagonal = make([]float64, f.arcs.Len())
	for v, degree := range f.OutDegree {
		if f.InDegree == nil {
			f.Diagonal[v] = degree / others
		} else {
			f.Diagonal[v] = (degree/2 + f.InDegree[v]/2) / others
			f.InDegree[v] += f.Diagonal[v]
		}
		f.OutDegree[v] += f.Diagonal[v]
	}
}

func rowSums(team *parallel.Team, m *sparse.Matrix) []float64 {
	sums := make([]float64, m.Len())
	team.For(m.Len(), vertexGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			var sum float64
			if m.Weight == nil {
				sum = float64(m.Degree(v))
			}
			for _, weight := range m.RowWeights(v) {
				sum += weight
			}
			sums[v] = sum
		}
	})
	return sums
}

// mean divides first only if the sum would overflow, to keep whole numbers exact.
func mean(values []float64) float64 {
	var sum, shares float64
	n := float64(len(values))
	for _, x := range values {
		sum, shares = sum+x, shares+x/n
	}
	if math.IsInf(sum, 0) {
		return shares
	}
	return sum / n
}
