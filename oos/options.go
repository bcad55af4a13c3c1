package oos

import "github.com/latentgraph/latentgraph/spectral"

// Options adjusts an extension. A nil *Options or a zero field is the default.
type Options struct {
	// Workers is the number of goroutines for a batch. The default is
	// GOMAXPROCS. Results do not depend on it.
	Workers int
	// Progress, if set, is told how much of a batch is done.
	Progress func(stage string, fraction float64)

	// Epsilon is the least distance of an edge probability from 0 and 1 in
	// [MaxLikelihood]. The default follows the graph.
	Epsilon float64
	// Tolerance is the gain in log-likelihood under which a Newton step is the
	// last. The default is 1e-8.
	Tolerance float64
	// MaxIterations limits the Newton steps for one vertex. The default is 200,
	// and the most 10,000.
	MaxIterations int

	// Spectral adjusts the embedding that [FitAndExtend] makes.
	Spectral *spectral.Options
}

// orDefault returns a copy of the options that is safe to read.
func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}
