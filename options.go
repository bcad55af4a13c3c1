package latentgraph

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// Options adjusts [Recover]. A nil *Options or a zero field is the default.
type Options struct {
	// Dim is the dimension of the hidden space, which may be fractional. The
	// default is estimated from the graph.
	Dim float64
	// Axes is the number of coordinates. The default is Dim, rounded, from 1 to
	// 32. Axes that the layout does not need are zero.
	Axes int
	// Plain selects the pipeline of the paper: a walk that never steps backwards,
	// and no refinement.
	Plain bool
	// NoRefine skips the refinement, which takes most of the time and removes
	// most of the error.
	NoRefine bool

	// Seed picks the sample from which Dim is estimated.
	Seed uint64
	// Workers is the number of goroutines. The default is GOMAXPROCS. Results
	// do not depend on it.
	Workers int
	// Progress, if set, is told how much of each stage is done.
	Progress func(stage string, fraction float64)
	// MaxBytes limits the size of the coordinates. The default is 4 GiB.
	MaxBytes int64
}

const (
	maxDim         = 1e9
	maxDefaultAxes = 32
)

// orDefault returns a copy of the options that is safe to read.
func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}

func (o Options) check() error {
	switch {
	case !(o.Dim >= 0 && o.Dim <= maxDim):
		return fault.Invalidf("latentgraph: Options.Dim is %v; it must be positive and at most %g, or 0 to estimate it", o.Dim, maxDim)
	case o.Axes < 0:
		return fault.Invalidf("latentgraph: Options.Axes is %d; it must be positive, or 0 to follow Dim", o.Axes)
	}
	return nil
}

// flatAxes returns the number of axes that a flat space of dimension Dim needs.
func (o Options) flatAxes() int { return int(min(max(math.Round(o.Dim), 1), maxDefaultAxes)) }

// layoutAxes returns the number of axes to lay the graph out in. Where Axes is
// too few, the coordinates are the leading axes of a full layout.
func (o Options) layoutAxes() int { return max(o.Axes, o.flatAxes()) }
