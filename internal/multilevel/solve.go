package multilevel

import (
	"cmp"
	"errors"
	"slices"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// errRange says that the work must go on in logarithms.
var errRange = errors.New("a number left the range of linear arithmetic")

// Options control [Solve]. Zero fields are the defaults.
type Options struct {
	Tolerance     float64   // on the relative error of every entry; 1e-6
	MaxIterations int       // 1,000
	LogStart      []float64 // the logarithm of a first guess, finite
	Mixes         bool      // the caller knows that there is no bottleneck
	Meter         *parallel.Meter
}

// A Solution is a positive vector, up to a factor.
type Solution struct {
	X          []float64 // within about 1e±150, or else logarithms
	Logs       bool      // whether X holds logarithms
	Iterations int
	Error      float64 // a cautious estimate of the greatest relative error
}

// Solve returns the x that balances the flows of a chain with the given rates:
// x_i Σ_j m_ij = Σ_j x_j m_ji. The canonical m is irreducible and has no loops.
func Solve(team *parallel.Team, m *sparse.Matrix, opt Options) (*Solution, error) {
	opt.Tolerance, opt.MaxIterations = cmp.Or(opt.Tolerance, 1e-6), cmp.Or(opt.MaxIterations, 1000)
	if m.IsSymmetric(team) {
		return &Solution{X: slices.Repeat([]float64{1}, m.Len())}, nil
	}
	if pendants, rest := findPendants(m); pendants != nil {
		return solveAroundPendants(team, m, pendants, rest, opt)
	}
	// Iterating costs about as much as this many multiplications.
	if e := planElimination(m, 150*work(m.Len(), len(m.Col))); e != nil {
		return solveExactly(team, e, m.Weight)
	}
	return solveIteratively(team, m, opt)
}

func solveExactly(team *parallel.Team, e *elimination, rates []float64) (*Solution, error) {
	err := e.solve(team, linear, rates)
	if errors.Is(err, errRange) {
		err = e.solve(team, logarithmic, logarithmic.all(rates))
	}
	if err != nil {
		return nil, err
	}
	s := new(Solution)
	s.X, s.Logs = narrow(e.x)
	return s, nil
}

func solveIteratively(team *parallel.Team, m *sparse.Matrix, opt Options) (*Solution, error) {
	// Renumbering pays on a graph of low dimension, and on any but a random one
	// once a vector is too long for the cache.
	const cachedVertices = 50_000
	n := m.Len()
	growth := m.Growth(0, min(n/8, 4096))
	expands := growth >= 1.5
	var order []int32
	if !expands || n > cachedVertices && growth < float64(len(m.Col)/n)/2 {
		order = m.LocalOrder()
		m, opt.LogStart = relabel(team, m, order), sparse.Pick(opt.LogStart, order)
	}
	it := newIteration(team, m, opt)
	it.finest.in.scattered = expands && n <= 1<<18
	if err := it.run(expands); err != nil {
		return nil, err
	}
	l := it.finest
	s := &Solution{X: l.x, Logs: l.arithmetic == logarithmic, Iterations: it.count, Error: it.bound}
	if order != nil {
		s.X = l.stay // no longer needed
		team.For(n, 4*vectorGrain, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				s.X[order[i]] = l.x[i]
			}
		})
	}
	return s, nil
}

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
