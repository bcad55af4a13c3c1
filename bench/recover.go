package main

import (
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/mds"
)

func init() { operations["recover"] = runRecover }

// runRecover times Recover and its model's queries. No other tool does this job;
// the nearest is Isomap, which is given the coordinates that Recover must find.
func runRecover(s *suite) error {
	cloud := mixture(2)
	return s.eachGraph([]graphFamily{cloud.knn()}, []int{5000, 10_000, 100_000, 1_000_000}, func(input string, g *graph.CSR) error {
		n := g.Len()
		var model *latentgraph.Model
		var peak uint64
		errorOf := func(coords *mat.Dense) float64 {
			alignment, err := mds.Procrustes(cloud.draw(n, s.seed), coords, nil)
			if err != nil {
				return math.NaN()
			}
			return alignment.Residual
		}
		t := trial{
			operation: "Recover", input: input, size: n,
			ours: func() (err error) {
				defer watchMemory(&peak)()
				model, err = latentgraph.Recover(s.ctx, g, &latentgraph.Options{Workers: s.workers})
				return err
			},
			remark: func() string {
				remark := fmt.Sprintf("our error %.4f", errorOf(model.Coords()))
				if n == 1_000_000 {
					remark += fmt.Sprintf("; peak %d bytes an arc", peak/uint64(g.NumArcs()))
				}
				return remark
			},
		}
		if n == 5000 {
			t.peers, t.tolerance = []peer{{name: "scikit-learn Isomap", function: "isomap.sklearn", patient: true}}, 0.05
			t.export = func() arrays {
				return arrays{"k": {isomapNeighbors}, "axes": {2}}.withMatrix("points", cloud.draw(n, s.seed))
			}
			t.differ = func(answer arrays) float64 { return errorOf(mat.NewDense(n, 2, answer["coords"])) }
		}
		debug.FreeOSMemory()
		if err := s.compare(t); err != nil || (n != 10_000 && n != 1_000_000) {
			return err
		}
		return s.timeQueries(input, g, model)
	})
}

func (s *suite) timeQueries(input string, g *graph.CSR, model *latentgraph.Model) error {
	const calls = 5000
	var neighbors []int
	for _, query := range []struct {
		name string
		ask  func(v int) error
	}{
		{"Model.Place", func(v int) error {
			neighbors = g.AppendOut(neighbors[:0], v)
			_, err := model.Place(neighbors)
			return err
		}},
		{"Model.Nearest, 10", func(v int) error { _, err := model.Nearest(v, 10); return err }},
	} {
		err := s.compare(trial{operation: query.name, input: input, size: g.Len(), calls: calls, ours: func() error {
			for v := range calls {
				if err := query.ask(v); err != nil {
					return err
				}
			}
			return nil
		}})
		if err != nil {
			return err
		}
	}
	return nil
}

// watchMemory raises peak to the most memory that the process holds from the
// system, input included, until stop is called.
func watchMemory(peak *uint64) (stop func()) {
	done, tick := make(chan struct{}), time.Tick(10*time.Millisecond)
	go func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for {
			metrics.Read(samples)
			*peak = max(*peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-tick:
			case done <- struct{}{}:
				return
			}
		}
	}()
	return func() { <-done }
}
