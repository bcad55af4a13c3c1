package oos

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A placingRule is how far a Placer trusts the detail of its layout.
type placingRule struct {
	sharpness    float64 // the slope of the logistic at the rim; 0 takes the centroid
	scaleFrom    scaleSource
	radiusFactor float64 // scale over fitted radius, since their units may differ
}

type scaleSource int

const (
	fromDensities scaleSource = iota // the neighbours' mean density
	fromScales                       // their mean scale
	fromRadius                       // the fitted ball
)

// calibrationSize is the number of vertices that each rule is tried on.
const calibrationSize = 48

// calibrate picks the rule that best returns a sample of the graph's own
// vertices to their places. Of equals it takes the simpler.
func (p *Placer) calibrate() {
	var sample []int
	var sites []*site
	for v := 0; v < len(p.scale); v++ {
		if p.arcs.Degree(v) > 0 {
			sample, sites = append(sample, v), append(sites, p.surround(p.arcs.Row(v), v))
			v += len(p.scale) / calibrationSize
		}
	}
	var radii []float64
	least := math.Inf(1)
	for _, sharpness := range []float64{0, 5, 20, 65} {
		var miss float64
		fitted := make([]float64, len(sample))
		for i, v := range sample {
			var centre []float64
			centre, fitted[i] = sites[i].fit(sharpness)
			miss += math.Sqrt(floats.Distance(centre, p.coords.RawRowView(v), 2) / p.scale[v]) // the root tames outliers
		}
		if miss < least {
			least, radii, p.rule.sharpness = miss, fitted, sharpness
		}
	}
	p.calibrateScale(sample, radii)
}

func (p *Placer) calibrateScale(sample []int, radii []float64) {
	var factors []float64
	for i, v := range sample {
		if radii[i] > 0 {
			factors = append(factors, p.scale[v]/radii[i])
		}
	}
	p.rule.radiusFactor = 1
	if slices.Sort(factors); len(factors) > 0 {
		p.rule.radiusFactor = factors[len(factors)/2]
	}
	trial, least := p.rule, math.Inf(1)
	for trial.scaleFrom = range fromRadius + 1 {
		var miss float64
		for i, v := range sample {
			miss += math.Abs(math.Log(p.scaleOf(p.arcs.Row(v), radii[i], trial) / p.scale[v]))
		}
		if miss < least {
			least, p.rule = miss, trial
		}
	}
}
