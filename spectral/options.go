package spectral

import (
	"cmp"
	"math"

	"github.com/latentgraph/latentgraph/internal/eigen"
	"github.com/latentgraph/latentgraph/internal/fault"
)

// Options control an embedding. A nil *Options or a zero field is the default.
type Options struct {
	// ByValue takes the largest eigenvalues, not those of largest magnitude,
	// which suits a graph in which like links with like. Singular values and
	// Eigenmaps always rank so.
	ByValue bool

	// Directed returns Y and singular values even if the graph happens to be
	// symmetric, so that a pipeline for directed graphs sees one shape.
	Directed bool

	// AugmentDiagonal adds degree/(n−1) to each vertex's loop, where the degree
	// is the mean of out- and in-degree. It estimates the diagonal that a graph
	// without loops lacks, which matters most when the graph is small.
	AugmentDiagonal bool

	// Regularization is a τ ≥ 0 that Laplacian and Eigenmaps add to every
	// degree, so that small, loosely attached groups do not take over the axes.
	// Regularize makes it the mean degree if it is 0 (Qin and Rohe 2013).
	Regularization float64
	Regularize     bool

	// MaxDim is the number of eigenvalues from which a dimension of 0 is chosen.
	// The default is 32.
	MaxDim int

	// Elbow is the elbow of the spectrum that a dimension of 0 stands for,
	// counted from 1, or the last if there are fewer. The default is the last of
	// the first three at which the spectrum has a clear gap, or else the second.
	Elbow int

	// Tolerance bounds each axis's residual: ‖Mu − λu‖ ≤ Tolerance·|λ|, or
	// 1e-12·‖M‖ if that is more. The default is 1e-8.
	Tolerance float64

	// MaxIterations bounds the number of Lanczos steps. The default is
	// 10,000 + 100·dim.
	MaxIterations int

	// MaxBytes bounds the solver's memory once the dimension is over 128, and so
	// on its way to being quadratic in the vertices. The default is 4 GiB.
	MaxBytes int64

	// Seed chooses the starting vectors. Beyond rounding, it affects only which
	// basis a repeated eigenvalue gets.
	Seed uint64

	// Workers is the number of goroutines. The default is GOMAXPROCS, or 1 for a
	// small sparse graph.
	Workers int

	// Progress, if set, is told what fraction of a stage is done.
	Progress func(stage string, fraction float64)
}

// resolve returns the options with their defaults filled in.
func (opt *Options) resolve() (Options, error) {
	o := *cmp.Or(opt, &Options{})
	switch {
	case !(o.Regularization >= 0 && o.Regularization <= math.MaxFloat64):
		return o, fault.Invalidf("spectral: Regularization is %g; it must be finite and not negative", o.Regularization)
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return o, fault.Invalidf("spectral: Tolerance is %g; it must be at least 0 and below 1", o.Tolerance)
	case o.MaxDim < 0 || o.Elbow < 0 || o.MaxIterations < 0 || o.MaxBytes < 0:
		return o, fault.Invalidf("spectral: MaxDim, Elbow, MaxIterations and MaxBytes are %d, %d, %d and %d; none may be negative",
			o.MaxDim, o.Elbow, o.MaxIterations, o.MaxBytes)
	}
	o.MaxDim = cmp.Or(o.MaxDim, 32)
	o.Tolerance = cmp.Or(o.Tolerance, eigen.DefaultTolerance)
	return o, nil
}
