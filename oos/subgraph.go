package oos

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/spectral"
)

// An Embedder is [spectral.Adjacency], [spectral.Laplacian] or [spectral.Eigenmaps].
type Embedder func(ctx context.Context, g graph.Graph, dim int, opt *spectral.Options) (*spectral.Embedding, error)

// Extended is the result of [FitAndExtend].
type Extended struct {
	// X and Y have a row for every vertex of the whole graph, with the meaning
	// that they have in Fit. Y is nil when the graph is undirected.
	X, Y *mat.Dense
	// Fit is the embedding of the subgraph. Its vertex i is sample[i].
	Fit *spectral.Embedding
	// Unreached lists, in order, the vertices with no arc to or from the
	// sample. Nothing is known about them, and they lie at the origin.
	Unreached []int
}

// FitAndExtend embeds the subgraph of g on the distinct vertices in sample, and
// places every other vertex by [LeastSquares] from its arcs to the sample. It
// trades accuracy for time: a random share s of the vertices holds s² of the
// arcs, and errors grow about as 1/√s (Levin et al. 2021). It suits graphs in
// which a vertex keeps tens of neighbours in the sample.
//
// To fit m random vertices, pass rand.Perm(g.Len())[:m]. The dimension and
// Options.Spectral go to embed.
func FitAndExtend(ctx context.Context, g graph.Graph, sample []int, embed Embedder, dim int, opt *Options) (*Extended, error) {
	if embed == nil {
		return nil, fault.Invalidf("oos: embed is nil; pass spectral.Adjacency, spectral.Laplacian or spectral.Eigenmaps")
	}
	whole, err := graph.Compile(g)
	if err != nil {
		return nil, fmt.Errorf("oos: %w", err)
	}
	sub, err := graph.Subgraph(whole, sample)
	if err != nil {
		return nil, fmt.Errorf("oos: the sample: %w", err)
	}
	o, out := opt.orDefault(), sparse.Of(whole)
	team := parallel.NewTeam(ctx, o.Workers)
	defer team.Close()
	fitting := o.forSpectral()
	// The sample of a directed graph may happen to be symmetric.
	fitting.Directed = fitting.Directed || !out.IsSymmetric(team)
	fit, err := embed(ctx, sub, dim, &fitting)
	if err != nil {
		return nil, cmp.Or(team.Err(), fmt.Errorf("oos: the sample: %w", err))
	}
	extension, err := LeastSquares(fit)
	if err != nil {
		return nil, err
	}
	if extension.n != len(sample) {
		return nil, fault.Invalidf("oos: embed returned %d rows for a sample of %d", extension.n, len(sample))
	}

	s := sampleIndex{position: sparse.Positions(out.Len(), nil), reached: make([]bool, out.Len())}
	for i, v := range sample {
		s.position[v] = int32(i)
	}
	result := &Extended{Fit: fit}
	if result.X, err = s.extend(ctx, out, extension, fit.X, opt); err != nil {
		return nil, err
	}
	if fit.Y != nil {
		if result.Y, err = s.extend(ctx, out.Transpose(team), extension.Reverse(), fit.Y, opt); err != nil {
			return nil, err
		}
	}
	for v, reached := range s.reached {
		if !reached {
			result.Unreached = append(result.Unreached, v)
		}
	}
	return result, nil
}

// forSpectral returns o.Spectral, with o's Workers and Progress unless it has its own.
func (o *Options) forSpectral() spectral.Options {
	fitting := *cmp.Or(o.Spectral, &spectral.Options{})
	fitting.Workers = cmp.Or(fitting.Workers, o.Workers)
	if fitting.Progress == nil {
		fitting.Progress = o.Progress
	}
	return fitting
}

// A sampleIndex relates the vertices of a graph to a sample of them.
type sampleIndex struct {
	position []int32 // in the sample, or −1
	reached  []bool
}

// extend returns the fitted rows for the sample, and for every other vertex what
// l makes of its row of arcs.
func (s sampleIndex) extend(ctx context.Context, arcs *sparse.Matrix, l *Linear, fitted *mat.Dense, opt *Options) (*mat.Dense, error) {
	return embedChunks(ctx, arcs.Len(), l.dim, l.grain(len(arcs.Col)/arcs.Len()), opt, func(_, lo, hi int, dst []float64) error {
		var neighbors []int
		var weights []float64
		for v := lo; v < hi; v++ {
			neighbors, weights = s.arcsToSample(neighbors[:0], weights[:0], arcs, v)
			s.reached[v] = s.reached[v] || len(neighbors) > 0
			w := dst[(v-lo)*l.dim:][:l.dim]
			if i := s.position[v]; i >= 0 {
				copy(w, fitted.RawRowView(int(i)))
			} else if err := l.Embed(w, neighbors, weights); err != nil {
				return fmt.Errorf("%w (vertex %d)", err, v)
			}
		}
		return nil
	})
}

func (s sampleIndex) arcsToSample(neighbors []int, weights []float64, arcs *sparse.Matrix, v int) ([]int, []float64) {
	for arc := arcs.Start[v]; arc < arcs.Start[v+1]; arc++ {
		if i := s.position[arcs.Col[arc]]; i >= 0 {
			neighbors = append(neighbors, int(i))
			if arcs.Weight != nil {
				weights = append(weights, arcs.Weight[arc])
			}
		}
	}
	return neighbors, weights
}
