package mds

import "github.com/latentgraph/latentgraph/internal/fault"

// Options adjusts a scaling. A nil *Options or a zero field is the default.
type Options struct {
	// Workers is the number of goroutines. The default is GOMAXPROCS. Results
	// do not depend on it.
	Workers int
	// Progress, if set, is told how much of the work is done.
	Progress func(stage string, fraction float64)
	// Seed chooses the eigensolver's start. It matters only among the axes of
	// a repeated eigenvalue.
	Seed uint64
	// Tolerance bounds each axis's residual, relative to its eigenvalue. The
	// default is 1e-8.
	Tolerance float64
	// MaxIterations limits the eigensolver, which then returns ErrNotConverged.
	// The default is ample.
	MaxIterations int
	// MaxBytes limits the size of the coordinates, of the eigensolver's vectors,
	// and of the copy that is made of distances that cannot be read in place.
	// The default is 4 GiB.
	MaxBytes int64
}

func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}

// check reports a bad option, or a bad number of axes for n points.
func (o Options) check(n, dim int) error {
	switch {
	case dim < 1:
		return fault.Invalidf("mds: the number of axes is %d; it must be at least 1", dim)
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return fault.Invalidf("mds: Options.Tolerance is %v; it must lie between 0 and 1", o.Tolerance)
	case o.MaxIterations < 0:
		return fault.Invalidf("mds: Options.MaxIterations is %d; it cannot be negative", o.MaxIterations)
	}
	return fault.Afford(float64(n)*float64(dim), o.MaxBytes, "mds: the coordinates", "ask for fewer axes")
}
