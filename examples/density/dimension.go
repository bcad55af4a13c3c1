package main

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
	"github.com/latentgraph/latentgraph/examples/internal/figure"
)

// byDimension has a row for each dimension and a column for each estimator.
type byDimension struct {
	rms, correlation *mat.Dense
	// slope is that of the estimated log density on the true one. Below 1, the
	// estimate is too flat.
	slope *mat.Dense
}

// againstDimension measures accuracy on a standard normal at k = √n.
func againstDimension(ctx context.Context, out string, n int, dims []int) (byDimension, error) {
	const count = metric + 1
	k := int(math.Ceil(math.Sqrt(float64(n))))
	r := byDimension{mat.NewDense(len(dims), count, nil), mat.NewDense(len(dims), count, nil), mat.NewDense(len(dims), count, nil)}
	table := demo.NewTable(fmt.Sprintf("Log density of a standard normal (n = %d, k = %d): RMS error, slope, correlation", n, k),
		append([]string{"d"}, names[:count]...)...)
	for i, dim := range dims {
		t, err := runTrial(ctx, demo.Mixture{distuv.UnitNormal}, n, k, dim, 1)
		if err != nil {
			return r, err
		}
		r.correlation.SetRow(i, t.correlations()[:count])
		row := fmt.Sprint(dim)
		for e, logDensity := range t.estimates[:count] {
			_, slope := stat.LinearRegression(t.truth, logDensity, nil, false)
			r.slope.Set(i, e, slope)
			r.rms.Set(i, e, demo.RMS(demo.Level(logDensity, t.truth), t.truth))
			row += fmt.Sprintf("\t%.2f, %.2f, %.3f", r.rms.At(i, e), slope, r.correlation.At(i, e))
		}
		table.Row("%s", row)
	}
	fmt.Println(table)

	panels := []*figure.Panel{
		plotColumns(figure.New("Error", "dimension d", "RMS error of log density"), dims, r.rms),
		plotColumns(figure.New("Flattening", "dimension d", "slope on true log density"), dims, r.slope),
		plotColumns(figure.New("Accuracy up to that slope", "dimension d", "correlation with true log density"), dims, r.correlation),
	}
	panels[0].Y.Min, panels[1].Y.Min, panels[2].Y.Max = 0, 0, 1
	return r, figure.Save(out, "density-dimension.png", 3, panels...)
}
