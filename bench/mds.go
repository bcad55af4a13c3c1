package main

import (
	"math"

	"gonum.org/v1/gonum/mat"
	gonummds "gonum.org/v1/gonum/stat/mds"

	"github.com/latentgraph/latentgraph/geodesic"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/mds"
)

func init() {
	operations["mds"] = runMDS
	operations["isomap"] = runIsomap
}

const (
	layoutAxes      = 2
	isomapNeighbors = 16
)

// runMDS scales city-block distances, which fill the whole spectrum.
func runMDS(s *suite) error {
	const input = "city block d=3"
	for _, n := range []int{100, 1000} {
		if !s.wants(input, n) {
			continue
		}
		dist := mat.NewSymDense(n, synth.Distances(synth.Mixture(n, 3, s.seed), 1).RawMatrix().Data)
		gonum := peer{name: "gonum", inGo: func() (arrays, error) {
			var coords mat.Dense
			gonummds.TorgersonScaling(&coords, nil, dist)
			return arrays{}.withMatrix("coords", coords.Slice(0, n, 0, layoutAxes)), nil
		}}
		err := s.compareLayouts(trial{operation: "classical MDS", input: input, size: n, peers: []peer{gonum}},
			func() (mat.Matrix, error) { return dist, nil })
		if err != nil {
			return err
		}
	}
	return nil
}

func runIsomap(s *suite) error {
	for _, cloud := range []cloudFamily{mixture(3), mixture(10)} {
		for _, n := range []int{100, 5000} {
			if !s.wants(cloud.name, n) {
				continue
			}
			points := cloud.draw(n, s.seed)
			err := s.compareLayouts(trial{
				operation: "exact Isomap", input: cloud.name, size: n,
				export: func() arrays {
					return arrays{"k": {isomapNeighbors}, "axes": {layoutAxes}}.withMatrix("points", points)
				},
				peers: []peer{{name: "scikit-learn", function: "isomap.sklearn", patient: true}},
			}, func() (mat.Matrix, error) { return s.isomapDistances(points) })
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *suite) isomapDistances(points *mat.Dense) (mat.Matrix, error) {
	near, err := graph.Nearest(s.ctx, points, isomapNeighbors, &graph.Options{Workers: s.workers})
	if err != nil {
		return nil, err
	}
	metric, err := geodesic.NewLengths(near.Graph, near.Lengths)
	if err != nil {
		return nil, err
	}
	return metric.AllPairs(s.ctx, &geodesic.Options{Workers: s.workers})
}

// compareLayouts completes a trial in which our side scales the given distances.
func (s *suite) compareLayouts(t trial, distances func() (mat.Matrix, error)) error {
	var layout *mds.Result
	t.ours = func() error {
		dist, err := distances()
		if err == nil {
			layout, err = mds.Classical(s.ctx, dist, layoutAxes, &mds.Options{Workers: s.workers})
		}
		return err
	}
	t.tolerance = 1e-7
	t.differ = func(answer arrays) float64 {
		alignment, err := mds.Procrustes(layout.Coords, mat.NewDense(t.size, layoutAxes, answer["coords"]), &mds.ProcrustesOptions{Rigid: true})
		if err != nil {
			return math.NaN()
		}
		return alignment.Residual
	}
	return s.compare(t)
}
