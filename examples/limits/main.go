// Limits checks the limit theorems of Levin et al. (2021) by simulation. It
// embeds random dot product graphs with two blocks, places new vertices by each
// extension, and measures how far they land from the truth and how often their
// 95% regions hold it.
//
//	go run ./examples/limits -out out
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
)

type config struct {
	out              string
	sizes            []int
	graphs, arrivals int
	density          float64
}

func main() {
	cfg := config{sizes: []int{50, 100, 200, 500, 1000, 2000, 4000}}
	demo.OutFlag(&cfg.out)
	flag.IntVar(&cfg.graphs, "graphs", 40, "graphs of each size")
	flag.IntVar(&cfg.arrivals, "new", 200, "new vertices for each graph")
	flag.Float64Var(&cfg.density, "density", 1, "factor on every edge probability, from 0.05 to 1")
	demo.Main(0, func(ctx context.Context) error {
		_, err := run(ctx, cfg, os.Stdout)
		return err
	})
}

// run returns the outcomes by size and then by method.
func run(ctx context.Context, cfg config, w io.Writer) ([][]*outcome, error) {
	if cfg.graphs < 1 || cfg.arrivals < 5 || !(cfg.density >= 0.05 && cfg.density <= 1) {
		return nil, errors.New("-graphs must be at least 1, -new at least 5, and -density from 0.05 to 1")
	}
	table := demo.NewTable(fmt.Sprintf("%d new vertices in each of %d graphs; errors are relative RMS", cfg.arrivals, cfg.graphs),
		"n", "extension", "95% coverage", "new error", "fitted error", "ratio")
	var results [][]*outcome
	for _, n := range cfg.sizes {
		outcomes, err := simulate(ctx, n, cfg)
		if err != nil {
			return nil, err
		}
		for _, o := range outcomes {
			table.Row("%d\t%s\t%.3f\t%.4f\t%.4f\t%.3f", n, o.name, o.coverage(), o.newError(), o.fittedError(), o.newError()/o.fittedError())
		}
		results = append(results, outcomes)
	}
	if _, err := fmt.Fprintln(w, table); err != nil {
		return nil, err
	}
	return results, errors.Join(drawEllipses(cfg.out, results[len(results)/2]), drawTrends(cfg.out, results))
}
