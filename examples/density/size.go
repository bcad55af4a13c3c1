package main

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
	"github.com/latentgraph/latentgraph/examples/internal/figure"
)

var degrees = []struct {
	name string
	of   func(n float64) float64
}{
	{"log n", math.Log},
	{"√n", math.Sqrt},
	{"50", func(float64) float64 { return 50 }},
}

// againstSize measures accuracy on a Gaussian mixture as the sample grows. For each
// panel's title it returns the correlations with the true log density, a row a size.
func againstSize(ctx context.Context, out string, sizes []int, seeds int) (map[string]*mat.Dense, error) {
	table := demo.NewTable(fmt.Sprintf("Correlation with the true log density (median of %d samples)", seeds),
		append([]string{"graph", "n", "k"}, names...)...)
	results := map[string]*mat.Dense{}
	var panels []*figure.Panel
	for _, dim := range []int{1, 2} {
		for _, degree := range degrees {
			title := fmt.Sprintf("d = %d, k = %s", dim, degree.name)
			var rows []float64
			for _, n := range sizes {
				k := int(math.Ceil(degree.of(float64(n))))
				row, err := medianCorrelations(ctx, n, k, dim, seeds)
				if err != nil {
					return nil, err
				}
				table.Numbers(fmt.Sprintf("%s\t%d\t%d", title, n, k), "%.3f", row...)
				rows = append(rows, row...)
			}
			results[title] = mat.NewDense(len(sizes), len(rows)/len(sizes), rows)
			p := plotColumns(figure.New(title, "points n", "correlation with true log density"), sizes, results[title])
			figure.Log(&p.X, 100, 1000, 10000)
			p.Y.Min, p.Y.Max = min(p.Y.Min, 0), 1
			panels = append(panels, p)
		}
	}
	fmt.Println(table)
	return results, figure.Save(out, "density-size.png", len(degrees), panels...)
}

func medianCorrelations(ctx context.Context, n, k, dim, seeds int) ([]float64, error) {
	var samples [][]float64
	for seed := range uint64(seeds) {
		t, err := runTrial(ctx, demo.TwoGaussians(), n, k, dim, seed)
		if err != nil {
			return nil, err
		}
		samples = append(samples, t.correlations())
	}
	medians := make([]float64, len(samples[0]))
	for e := range medians {
		medians[e] = demo.Quantile(0.5, demo.Map(samples, func(s []float64) float64 { return s[e] }))
	}
	return medians, nil
}

// plotColumns adds a curve for each estimator's column of values, with ours on top.
func plotColumns(p *figure.Panel, x []int, values *mat.Dense) *figure.Panel {
	for e := values.RawMatrix().Cols - 1; e >= 0; e-- {
		p.Curve(names[e], demo.Floats(x), mat.Col(nil, e, values), colors[e])
	}
	return p
}
