package main

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
	"github.com/latentgraph/latentgraph/examples/internal/figure"
	"github.com/latentgraph/latentgraph/geodesic"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/mds"
)

// A score holds a method's correlations with the truth.
type score struct {
	scale     float64 // Spearman, with the radius
	near, all float64 // Pearson, with the distance: in the nearest 5% of pairs, and in all
	densest   int     // the digit with the greatest median density
}

// geometry compares the recovered scales, distances and map with the true ones, and
// returns our score.
func (e experiment) geometry(ctx context.Context, out string) (score, error) {
	n := len(e.digits)
	truth := mat.NewDense(n, n, nil)
	for u := range n {
		for v := range u {
			d := e.distance(u, v)
			truth.Set(u, v, d)
			truth.Set(v, u, d)
		}
	}
	// The baseline knows nothing of scale: it counts hops, and takes a vertex with
	// few arcs in for a remote one.
	hops, err := geodesic.New(e.truth.Graph, nil)
	if err != nil {
		return score{}, err
	}
	reversed, err := graph.Transpose(e.truth.Graph)
	if err != nil {
		return score{}, err
	}
	remoteness := make([]float64, n)
	for v := range remoteness {
		remoteness[v] = -float64(reversed.OutDegree(v))
	}

	table := demo.NewTable("Correlation with the truth", "method", "scale (Spearman)", "nearest 5% of distances", "all distances", "densest digit")
	var scores []score
	for _, method := range []struct {
		name   string
		scale  []float64
		metric *geodesic.Metric
	}{
		{"latentgraph", e.ours.Scale(), e.ours.Metric()},
		{"the paper's method", e.paper.Scale(), e.paper.Metric()},
		{"in-degree and hop counts", remoteness, hops},
	} {
		s, err := e.score(ctx, truth, method.scale, method.metric)
		if err != nil {
			return s, err
		}
		table.Row("%s\t%.3f\t%.3f\t%.3f\t%d", method.name, s.scale, s.near, s.all, s.densest)
		scores = append(scores, s)
	}
	fmt.Println(table)

	if err := e.drawMaps(ctx, out, truth); err != nil {
		return score{}, err
	}
	return scores[0], e.drawScatters(ctx, out, truth)
}

// pairs returns the true and recovered distances from the first 100 digits to all
// others that a path reaches.
func pairs(ctx context.Context, truth *mat.Dense, metric *geodesic.Metric) (actual, recovered []float64, err error) {
	sources := make([]int, 100)
	for u := range sources {
		sources[u] = u
	}
	from, err := metric.From(ctx, sources, nil)
	if err != nil {
		return nil, nil, err
	}
	for u := range sources {
		for v, d := range from.RawRowView(u) {
			if v != u && !math.IsInf(d, 1) {
				actual, recovered = append(actual, truth.At(u, v)), append(recovered, d)
			}
		}
	}
	return actual, recovered, nil
}

func (e experiment) score(ctx context.Context, truth *mat.Dense, scale []float64, metric *geodesic.Metric) (score, error) {
	actual, recovered, err := pairs(ctx, truth, metric)
	if err != nil {
		return score{}, err
	}
	near := demo.Order(actual)[:1+len(actual)/20]
	// Every vertex has k arcs, so the least scale is the greatest density.
	medians := make([]float64, 10)
	for digit := range medians {
		medians[digit] = demo.Quantile(0.5, demo.Pick(scale, e.showing(digit)))
	}
	return score{
		scale:   demo.Spearman(scale, e.truth.Radii),
		near:    demo.Pearson(demo.Pick(actual, near), demo.Pick(recovered, near)),
		all:     demo.Pearson(actual, recovered),
		densest: floats.MinIdx(medians),
	}, nil
}

// drawMaps sets the pixels' two principal axes beside the recovered map, turned to match.
func (e experiment) drawMaps(ctx context.Context, out string, truth *mat.Dense) error {
	projection, err := mds.Classical(ctx, truth, 2, nil)
	if err != nil {
		return err
	}
	flat := mat.NewDense(len(e.digits), 2, nil)
	flat.Copy(e.ours.Coords())
	alignment, err := mds.Procrustes(projection.Coords, flat, nil)
	if err != nil {
		return err
	}
	recovered, err := alignment.Apply(flat)
	if err != nil {
		return err
	}
	fmt.Printf("Procrustes error of the map against the pixels' two principal axes: %.2f\n\n", alignment.Residual)
	panels := []*figure.Panel{
		e.byDigit(figure.New("From the pixels", "axis 1", "axis 2"), mat.Col(nil, 0, projection.Coords), mat.Col(nil, 1, projection.Coords)),
		e.byDigit(figure.New("From the arcs alone", "axis 1", "axis 2"), mat.Col(nil, 0, recovered), mat.Col(nil, 1, recovered)),
	}
	panels[0].Equal, panels[1].Equal = true, true
	return figure.Layout{Columns: 2, Width: 340, Height: 300}.Save(out, "digits-map.png", panels...)
}

func (e experiment) drawScatters(ctx context.Context, out string, truth *mat.Dense) error {
	actual, recovered, err := pairs(ctx, truth, e.ours.Metric())
	if err != nil {
		return err
	}
	var shown []int
	for i := 0; i < len(actual); i += 1 + len(actual)/8000 {
		shown = append(shown, i)
	}
	distances := figure.New("Distances between digits", "true distance", "recovered distance")
	distances.Dot, distances.X.Min, distances.Y.Min = 0.5, 0, 0
	distances.Points("", demo.Pick(actual, shown), demo.Pick(recovered, shown), figure.Black)
	scales := e.byDigit(figure.New("Scale of each digit", "true radius", "recovered scale"), e.truth.Radii, e.ours.Scale())
	return figure.Layout{Columns: 2, Width: 340, Height: 260}.Save(out, "digits-distances.png", distances, scales)
}

func (e experiment) byDigit(p *figure.Panel, x, y []float64) *figure.Panel {
	for digit := range 10 {
		vertices := e.showing(digit)
		p.Points(strconv.Itoa(digit), demo.Pick(x, vertices), demo.Pick(y, vertices), figure.Color(digit))
	}
	return p
}
