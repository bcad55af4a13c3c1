package geodesic

import "github.com/latentgraph/latentgraph/internal/fault"

// Options adjusts a search from many sources. A nil *Options or a zero field is
// the default.
type Options struct {
	// Workers is the number of goroutines. The default is GOMAXPROCS. Results
	// do not depend on it.
	Workers int
	// Progress, if set, is told how much of the work is done.
	Progress func(stage string, fraction float64)
	// MaxBytes limits the size of the result, at 8 bytes a distance. The
	// default is 4 GiB, which holds all pairs of 23,170 vertices.
	MaxBytes int64
}

func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}

// allow reports a result of more distances than the limit allows.
func (o Options) allow(distances float64, remedy string) error {
	return fault.Afford(distances, o.MaxBytes, "geodesic: the distances", remedy)
}
