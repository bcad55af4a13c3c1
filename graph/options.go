package graph

import (
	"context"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// Options tunes the builders and samplers. Nil and zero fields are the defaults.
type Options struct {
	// Workers is the number of goroutines. The default is GOMAXPROCS. Results
	// do not depend on it.
	Workers int
	// Progress, if set, receives the fraction of each stage that is done, one
	// call at a time.
	Progress func(stage string, fraction float64)
	// Seed selects the graph that a random builder or a sampler draws.
	Seed uint64
	// MaxBytes limits the memory for the result's arcs, which a large k, radius
	// or probability makes quadratic; 0 means 4 GiB. Beyond it, the error is
	// [ErrTooLarge].
	MaxBytes int64
}

// A job is one call of a builder or a sampler. The caller closes its team.
type job struct {
	Options
	team *parallel.Team
}

func (o *Options) start(ctx context.Context) *job {
	j := new(job)
	if o != nil {
		j.Options = *o
	}
	j.team = parallel.NewTeam(ctx, j.Workers)
	return j
}

func (j *job) meter(stage string, total int) *parallel.Meter {
	return parallel.NewMeter(j.Progress, stage, float64(total))
}

// The memory of an arc's head and of its weight.
const headBytes, weightBytes = 4, 8

// afford checks that arcs of the given size fit in MaxBytes.
func (j *job) afford(arcs float64, bytesEach int) error {
	return fault.Afford(arcs*float64(bytesEach)/8, j.MaxBytes, "graph: the arcs", "ask for a sparser graph")
}
