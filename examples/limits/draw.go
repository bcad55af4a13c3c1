package main

import (
	"fmt"
	"math"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
	"github.com/latentgraph/latentgraph/examples/internal/figure"
	"github.com/latentgraph/latentgraph/oos"
)

func drawEllipses(dir string, outcomes []*outcome) error {
	const mostPoints = 500
	var panels []*figure.Panel
	for _, o := range outcomes {
		p := figure.New(fmt.Sprintf("%s, n = %d", o.name, o.n), "first coordinate", "second coordinate")
		p.Equal = true
		for block, estimates := range o.estimates {
			estimates = estimates[:min(len(estimates), mostPoints)]
			p.Points(fmt.Sprintf("new vertices of block %d", block+1), coordinate(estimates, 0), coordinate(estimates, 1), figure.Color(block))
		}
		for block := range o.truth {
			region, err := o.predicted(block)
			if err != nil {
				return err
			}
			ellipse := outline(region)
			p.Line("predicted 95% ellipse", coordinate(ellipse, 0), coordinate(ellipse, 1), figure.Black)
		}
		panels = append(panels, p)
	}
	return figure.Save(dir, "limits-ellipses.png", len(panels), panels...)
}

func coordinate(points [][]float64, axis int) []float64 {
	return demo.Map(points, func(point []float64) float64 { return point[axis] })
}

// outline returns points around a region in the plane.
func outline(r *oos.Region) [][]float64 {
	const steps = 90
	points := make([][]float64, steps+1)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / steps)
		for k, center := range r.Center {
			points[i] = append(points[i], center+cos*r.Radii[0]*r.Axes.At(0, k)+sin*r.Radii[1]*r.Axes.At(1, k))
		}
	}
	return points
}

func drawTrends(dir string, results [][]*outcome) error {
	coverage := figure.New("Coverage of the 95% regions", "fitted vertices", "share that hold the truth")
	accuracy := figure.New("Error of new vertices", "fitted vertices", "relative RMS error")
	ratio := figure.New("New against fitted vertices", "fitted vertices", "ratio of errors")
	sizes := demo.Map(results, func(r []*outcome) float64 { return float64(r[0].n) })
	for k, m := range methods {
		outcomes := demo.Map(results, func(r []*outcome) *outcome { return r[k] })
		coverage.Curve(m.name, sizes, demo.Map(outcomes, (*outcome).coverage), figure.Color(k))
		accuracy.Curve(m.name, sizes, demo.Map(outcomes, (*outcome).newError), figure.Color(k))
		ratio.Curve(m.name, sizes, demo.Map(outcomes, func(o *outcome) float64 { return o.newError() / o.fittedError() }), figure.Color(k))
	}
	const theory = "theory: 95%, 1/√n, 1"
	last := results[len(results)-1][0]
	coverage.Dashed(theory, sizes, demo.Map(sizes, func(float64) float64 { return level }), figure.Gray)
	accuracy.Dashed(theory, sizes, demo.Map(sizes, func(n float64) float64 { return last.newError() * math.Sqrt(float64(last.n)/n) }), figure.Gray)
	ratio.Dashed(theory, sizes, demo.Map(sizes, func(float64) float64 { return 1 }), figure.Gray)
	figure.Log(&accuracy.Y, 0.02, 0.05, 0.1, 0.2, 0.5)
	for _, p := range []*figure.Panel{coverage, accuracy, ratio} {
		figure.Log(&p.X, 50, 200, 1000, 4000)
	}
	return figure.Save(dir, "limits.png", 3, coverage, accuracy, ratio)
}
