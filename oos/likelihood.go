package oos

import (
	"cmp"
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/spectral"
)

const (
	defaultTolerance  = 1e-8
	defaultIterations = 200
	// mostIterations bounds a call that has no context to cancel it.
	mostIterations = 10000
	// originRadius is the length, relative to the longest, under which a fitted
	// position has no direction but the eigensolver's error.
	originRadius = 1e-6
	// floorDegree is the expected degree that the default ε forces on a vertex.
	floorDegree = 0.1
)

// A Likelihood is the constrained maximum-likelihood extension of an adjacency
// embedding. It is safe for concurrent use.
type Likelihood struct {
	n, dim             int
	design             *design
	toPosition         *mat.Dense
	epsilon, tolerance float64
	iterations         int

	// inside is a point deep in the polytope. It has the expected degree
	// insideDegree, and its multiples from leastScale to 1 are feasible.
	inside                   []float64
	insideDegree, leastScale float64

	reverse *Likelihood // nil when the graph is undirected
	solvers *sync.Pool  // of *newton
}

// MaxLikelihood returns the maximum-likelihood extension of the adjacency
// embedding e of an unweighted graph. With aᵢ = 1 if a new vertex has an edge to
// fitted vertex i and 0 if not, and J the signs of the eigenvalues, it finds
// the w that maximises
//
//	Σ aᵢ log pᵢ + (1−aᵢ) log(1−pᵢ),  pᵢ = XᵢᵀJw,  subject to ε ≤ pᵢ ≤ 1−ε for all i
//
// (Levin et al. 2021). Fitted vertices at the origin, such as isolated ones,
// have pᵢ = 0 whatever w is, and are left out; so are those within 10⁻⁶ of it,
// relative to the farthest.
//
// The default ε is as low as the graph needs: the bounds then admit a position
// whose expected degree is a tenth of an edge. If no position meets the bounds,
// the error is [ErrInfeasible].
//
// The model suits graphs near a random dot product graph. On a sparse real
// graph the bounds confine w to a narrow cone, and [LeastSquares] is both faster
// and closer to a refit. Directed graphs and coordinates computed elsewhere
// work as they do there.
//
// MaxLikelihood reads Epsilon, Tolerance and MaxIterations from opt, and keeps
// no reference to e.
func MaxLikelihood(e *spectral.Embedding, opt *Options) (*Likelihood, error) {
	if err := checkEmbedding(e); err != nil {
		return nil, err
	}
	o := opt.orDefault()
	switch {
	case e.Method != spectral.MethodAdjacency:
		return nil, fault.Invalidf("oos: the likelihood extends adjacency embeddings, not %v ones; use LeastSquares", e.Method)
	case e.Weighted:
		return nil, fault.Invalidf("oos: the likelihood needs an unweighted graph; use LeastSquares, or embed the graph without its weights")
	case !(o.Epsilon >= 0 && o.Epsilon < 0.5):
		return nil, fault.Invalidf("oos: Epsilon is %v; it must lie between 0 and 0.5", o.Epsilon)
	case !(o.Tolerance >= 0 && o.Tolerance <= math.MaxFloat64) || o.MaxIterations < 0:
		return nil, fault.Invalidf("oos: Tolerance is %v and MaxIterations %d; both must be finite and not negative", o.Tolerance, o.MaxIterations)
	}
	return bothWays(e,
		func(x *mat.Dense, _ []float64) (*Likelihood, error) { return newLikelihood(e, x, o) },
		func(out, in *Likelihood) { out.reverse, in.reverse = in, out })
}

func newLikelihood(e *spectral.Embedding, x *mat.Dense, o Options) (*Likelihood, error) {
	f, err := newFrame(e, x)
	if err != nil {
		return nil, err
	}
	l := &Likelihood{
		design: newDesign(basisOf(x, f)), toPosition: f.toPosition,
		tolerance: cmp.Or(o.Tolerance, defaultTolerance), iterations: min(cmp.Or(o.MaxIterations, defaultIterations), mostIterations),
	}
	l.n, l.dim = x.Dims()
	if l.inside, l.epsilon, err = findInside(l.design, o.Epsilon); err != nil {
		return nil, err
	}
	if !l.prepare() {
		return nil, errNoPosition()
	}
	return l, nil
}

// basisOf returns the orthonormal basis of x, with its rows at the origin made exactly zero.
func basisOf(x *mat.Dense, f frame) columns {
	n, rank := x.RawMatrix().Rows, f.toBasis.RawMatrix().Cols
	basis := newColumns(n, rank)
	row, squares := make([]float64, rank), make([]float64, n)
	for i := range n {
		multiplyRow(row, x.RawRowView(i), f.toBasis)
		basis.setRow(i, row)
		squares[i] = kernel.Dot(row, row)
	}
	clear(row)
	least := originRadius * originRadius * floats.Max(squares)
	for i, square := range squares {
		if square < least {
			basis.setRow(i, row)
		}
	}
	return basis
}

// findInside returns a point far from the lower bounds, and ε, which it
// chooses if the one given is 0.
func findInside(d *design, epsilon float64) (inside []float64, chosen float64, err error) {
	s := newNewton(d)
	const anyFloor = idleProbability / 2
	if s.reset(anyFloor, math.Inf(1)); !s.shortest(s.p) {
		return nil, 0, errNoPosition()
	}
	suitable := floorDegree * anyFloor / d.total(s.p)
	epsilon = cmp.Or(epsilon, suitable)
	lo, hi := kernel.Extremes(s.p)
	floats.ScaleTo(s.z, 0.5/hi, s.x)
	if s.reset(epsilon, 1-epsilon); lo*0.5/hi < epsilon {
		if !s.shortest(s.p) {
			return nil, 0, fault.Newf(ErrInfeasible, "oos: no position keeps every edge probability between ε = %v and 1−ε; leave Epsilon at 0, which gives %.3g", epsilon, suitable)
		}
		copy(s.z, s.x)
	}
	// A vertex joined to all others is pushed away from every lower bound. Any
	// feasible point will do, so falling short of that optimum is no error.
	d.probabilities(s.p, s.z)
	for i := range s.outcome {
		s.outcome[i] = 1
	}
	s.maximize(1, defaultIterations)
	least, _ := kernel.Extremes(s.p)
	floats.Scale(max(0.9, min(epsilon/least, 1)), s.z) // off the upper bounds too
	return s.z, epsilon, nil
}

func errNoPosition() error {
	return fault.Newf(ErrInfeasible, "oos: no position gives every fitted vertex a positive edge probability; use LeastSquares, or embed one connected component")
}

// prepare derives the fields that are not saved, and reports whether the
// likelihood is defined at inside.
func (l *Likelihood) prepare() bool {
	d := l.design
	p := make([]float64, d.basis.rows)
	d.probabilities(p, l.inside)
	least, most := kernel.Extremes(p)
	l.insideDegree, l.leastScale = d.total(p), l.epsilon/least
	l.solvers = &sync.Pool{New: func() any { return newNewton(d) }}
	return allFinite(p) && least > 0 && most < 1
}

// Len returns the number of fitted vertices.
func (l *Likelihood) Len() int {
	if l == nil {
		return 0
	}
	return l.n
}

// Dim returns the length of a position.
func (l *Likelihood) Dim() int {
	if l == nil {
		return 0
	}
	return l.dim
}

// Epsilon returns the ε in use.
func (l *Likelihood) Epsilon() float64 {
	if l == nil {
		return 0
	}
	return l.epsilon
}

// Reverse returns the extension for the other direction of a directed graph,
// as [Linear.Reverse] does.
func (l *Likelihood) Reverse() *Likelihood {
	if l == nil || l.reverse == nil {
		return l
	}
	return l.reverse
}

// Embed stores in dst the position of a new vertex with edges to the given
// fitted vertices, in any order; a repeat counts once. A vertex with no edges
// is placed as near the origin as ε allows.
//
// It takes a few Newton steps of O(n d²) time each, and does not allocate in a
// steady state. If they do not reach the optimum it returns ErrNotConverged.
func (l *Likelihood) Embed(dst []float64, neighbors []int) error {
	return l.solve(neighbors, func(s *newton) error {
		if err := checkDst(dst, l.dim); err != nil {
			return err
		}
		multiplyRow(dst, s.z, l.toPosition)
		if !allFinite(dst) {
			return errHugeCoordinates()
		}
		return nil
	})
}

// EmbedAll places many new vertices in parallel, a row each, with the same bits as Embed.
func (l *Likelihood) EmbedAll(ctx context.Context, neighbors [][]int, opt *Options) (*mat.Dense, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	return embedAll(ctx, len(neighbors), l.dim, 1+(1<<15)/(l.n*l.dim+1000), opt, func(_, i int, dst []float64) error {
		return l.Embed(dst, neighbors[i])
	})
}

// Covariance stores in dst the inverse of the observed information at the
// position that Embed gives, the usual estimate of its covariance. It ignores
// the bounds, so it describes a position that none of them holds back. An empty
// dst is resized.
func (l *Likelihood) Covariance(dst *mat.SymDense, neighbors []int) error {
	return l.solve(neighbors, func(s *newton) error {
		s.differentiate()
		if !s.start(s.z, s.hessian, s.gradient) {
			return errHugeCoordinates()
		}
		return storeCovariance(dst, sumSquares(s.dim, l.dim, func(j int, x []float64) float64 {
			multiplyRow(x, s.basisRow(j), l.toPosition)
			return 1
		}))
	})
}

func (l *Likelihood) check() error {
	if l == nil || l.n == 0 {
		return fault.Invalidf("oos: the Likelihood is empty; make one with MaxLikelihood or load one")
	}
	return nil
}

// solve calls use with a solver that stands at a new vertex's optimum.
func (l *Likelihood) solve(neighbors []int, use func(*newton) error) error {
	if err := l.check(); err != nil {
		return err
	}
	if err := checkNeighbors(neighbors, l.n); err != nil {
		return err
	}
	s := l.solvers.Get().(*newton)
	defer l.solvers.Put(s)
	clear(s.outcome)
	degree := 0.0
	for _, v := range neighbors {
		degree += 1 - s.outcome[v]
		s.outcome[v] = 1
	}
	s.reset(l.epsilon, 1-l.epsilon)
	s.begin(l.inside, min(max(degree/l.insideDegree, l.leastScale), 1))
	if !s.maximize(l.tolerance, l.iterations) {
		return fault.Newf(ErrNotConverged, "oos: the likelihood did not reach its optimum in %d steps; raise MaxIterations, Tolerance or Epsilon, or use LeastSquares", l.iterations)
	}
	return use(s)
}
