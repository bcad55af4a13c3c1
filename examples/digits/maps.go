package main

import (
	"context"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
	"github.com/latentgraph/latentgraph/examples/internal/figure"
	"github.com/latentgraph/latentgraph/mds"
)

// drawMaps sets the pixels' two principal axes beside the recovered map, turned to match.
func (e experiment) drawMaps(ctx context.Context, out string) error {
	n := len(e.digits)
	distances := mat.NewSymDense(n, nil)
	for u := range n {
		for v := range u {
			distances.SetSym(u, v, e.trueDistance(u, v))
		}
	}
	projection, err := mds.Classical(ctx, distances, 2, nil)
	if err != nil {
		return err
	}
	recovered, residual, err := demo.Align(projection.Coords, e.ours.Coords())
	if err != nil {
		return err
	}
	_, paperResidual, err := demo.Align(projection.Coords, e.paper.Coords())
	if err != nil {
		return err
	}
	fmt.Printf("Procrustes error of the map against the pixels' two principal axes: %.2f (the paper's method: %.2f)\n\n", residual, paperResidual)
	draw := func(title string, coords *mat.Dense) *figure.Panel {
		p := figure.New(title, "axis 1", "axis 2")
		p.Equal = true
		return e.byDigit(p, mat.Col(nil, 0, coords), mat.Col(nil, 1, coords))
	}
	return figure.Layout{Columns: 2, Width: 340, Height: 300}.Save(out, "digits-map.png",
		draw("From the pixels", projection.Coords), draw("From the arcs alone", recovered))
}

func (e experiment) drawScatters(out string, d distance) error {
	actual, recovered := e.pairs(8000, d)
	distances := figure.New("Distances of random pairs", "true distance", "recovered distance")
	distances.Dot, distances.X.Min, distances.Y.Min = 0.5, 0, 0
	distances.Points("", actual, recovered, figure.Black)
	scales := e.byDigit(figure.New("Scales, by digit", "true radius", "recovered scale"), e.truth.Radii, e.ours.Scale())
	return figure.Layout{Columns: 2, Width: 340, Height: 260}.Save(out, "digits-distances.png", distances, scales)
}

func (e experiment) byDigit(p *figure.Panel, x, y []float64) *figure.Panel {
	for digit := range 10 {
		vertices := e.showing(digit)
		p.Points(strconv.Itoa(digit), demo.Pick(x, vertices), demo.Pick(y, vertices), figure.Color(digit))
	}
	return p
}
