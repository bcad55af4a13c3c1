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
	var options Options
	if o != nil {
		options = *o
	}
	if options.MaxBytes <= 0 {
		options.MaxBytes = 4 << 30
	}
	return options
}

// allow reports whether a result of so many distances is within the limit.
func (o Options) allow(distances float64, remedy string) error {
	if bytes := 8 * distances; bytes > float64(min(o.MaxBytes, maxAllocation)) {
		return fault.Newf(ErrTooLarge, "geodesic: the distances need %.0f bytes, over the limit of %d; %s, or raise Options.MaxBytes",
			bytes, min(o.MaxBytes, maxAllocation), remedy)
	}
	return nil
}

// maxAllocation is the most that make accepts without a panic: 2³¹−1 bytes on a
// 32-bit machine and 2⁴⁷−1 on a 64-bit one.
const maxAllocation = 1<<(31+16*(^uint(0)>>63)) - 1
