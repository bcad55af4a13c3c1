package main

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/oos"
	"github.com/latentgraph/latentgraph/spectral"
)

type method struct {
	name  string
	embed oos.Embedder
}

var methods = []method{{"ASE", spectral.Adjacency}, {"LSE", spectral.Laplacian}}

// A curve holds the mean accuracy and the best time at each share.
type curve struct{ accuracy, milliseconds []float64 }

func measure(ctx context.Context, in input, m method, shares []float64, repeats int) (curve, error) {
	var c curve
	rng, n := rand.New(rand.NewPCG(1, 2)), in.graph.Len()
	for _, share := range shares {
		mean, best := 0.0, math.Inf(1)
		for range repeats {
			sample := rng.Perm(n)[:int(share*float64(n))]
			start := time.Now()
			x, err := embedFrom(ctx, in, m, sample)
			if err != nil {
				return curve{}, err
			}
			best = min(best, 1000*time.Since(start).Seconds())
			right, err := voteAccuracy(ctx, x, in.labels)
			if err != nil {
				return curve{}, err
			}
			mean += right / float64(repeats)
		}
		c.accuracy, c.milliseconds = append(c.accuracy, mean), append(c.milliseconds, best)
	}
	return c, nil
}

// embedFrom embeds a whole graph directly, so that the baseline does not pay
// for taking a subgraph.
func embedFrom(ctx context.Context, in input, m method, sample []int) (*mat.Dense, error) {
	opt := &spectral.Options{ByValue: true} // like links with like in both graphs
	if len(sample) == in.graph.Len() {
		e, err := m.embed(ctx, in.graph, in.dim, opt)
		if err != nil {
			return nil, err
		}
		return e.X, nil
	}
	all, err := oos.FitAndExtend(ctx, in.graph, sample, m.embed, in.dim, &oos.Options{Spectral: opt})
	if err != nil {
		return nil, err
	}
	return all.X, nil
}

// voteAccuracy scales the rows of x to unit length, and returns the share whose
// label is the commonest among their ten nearest.
func voteAccuracy(ctx context.Context, x *mat.Dense, labels []int) (float64, error) {
	for v := range labels {
		if length := floats.Norm(x.RawRowView(v), 2); length > 0 {
			floats.Scale(1/length, x.RawRowView(v))
		}
	}
	nearest, err := graph.KNN(ctx, x, 10, nil)
	if err != nil {
		return 0, err
	}
	right := 0
	for v, label := range labels {
		var votes [classes]float64
		for _, u := range nearest.AppendOut(nil, v) {
			votes[labels[u]]++
		}
		if floats.MaxIdx(votes[:]) == label {
			right++
		}
	}
	return float64(right) / float64(len(labels)), nil
}
