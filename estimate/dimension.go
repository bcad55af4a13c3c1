package estimate

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/ball"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// Dimension estimates the dimension of the hidden points from the share of
// their neighbours that the ends of an arc have in common.
func Dimension(ctx context.Context, g graph.Graph, opt *Options) (float64, error) {
	c, err := begin(ctx, g, opt)
	if err != nil {
		return 0, err
	}
	defer c.team.Close()
	rng := rand.New(rand.NewPCG(c.Seed, 1))
	var common, total float64
	for range min(8*len(c.arcs.Col), 10_000) {
		v := rng.IntN(c.arcs.Len())
		if row := c.arcs.Row(v); len(row) > 1 {
			common += float64(sparse.Common(row, c.arcs.Row(int(row[rng.IntN(len(row))]))))
			total += float64(len(row) - 1)
		}
	}
	if common == 0 {
		return 1, nil
	}
	lo, hi := 1.0, max(1, math.Log2(float64(c.arcs.Len())))
	for range 30 {
		if mid := (lo + hi) / 2; ball.NeighborOverlap(mid) > common/total {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo, nil
}
