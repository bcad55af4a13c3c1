package estimate

import (
	"context"
	"math"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// Clusters is a partition of the vertices by the modes of a density. Clusters
// are numbered from 0, largest first, and by their archetypes among equals.
type Clusters struct {
	// Cluster[v] is the cluster of vertex v.
	Cluster []int
	// Sizes[c] is the number of vertices in cluster c.
	Sizes []int
	// Archetypes[c] is the densest vertex of cluster c: its mode.
	Archetypes []int
	// Persistence[c] is how far one must descend from that mode, in log density,
	// to reach a higher one. It is +Inf for the highest in each weak component.
	Persistence []float64
}

// Modes sends each vertex uphill to a peak of logDensity, such as
// [Result.LogDensity], always stepping to its densest neighbour in either
// direction. Noise makes many shallow peaks, so one that rises less than
// [Options.Persistence] above the pass to a higher peak joins the cluster across
// that pass (Chazal, Guibas, Oudot and Skraba 2013). No cluster spans two weak
// components. Of equally dense vertices the first counts as the higher.
//
// Where hubs join everything there is one mode; pass the graph of mutual arcs
// ([graph.Mutual]) to find local ones. It takes O(arcs + n log n) time.
func Modes(ctx context.Context, g graph.Graph, logDensity []float64, opt *Options) (*Clusters, error) {
	c, err := begin(ctx, g, opt)
	if err != nil {
		return nil, err
	}
	defer c.team.Close()
	if len(logDensity) != c.arcs.Len() {
		return nil, fault.Invalidf("estimate: logDensity has %d entries for %d vertices", len(logDensity), c.arcs.Len())
	}
	for v, value := range logDensity {
		if !(math.Abs(value) <= math.MaxFloat64) {
			return nil, fault.Invalidf("estimate: logDensity is %v at vertex %d; it must be finite", value, v)
		}
	}
	meter := parallel.NewMeter(c.Progress, "modes", float64(len(logDensity)))
	threshold, err := c.thresholds()
	if err != nil {
		return nil, err
	}
	t := newTerrain(c, logDensity, threshold)
	const grain = 1 << 14
	for lo := 0; lo < len(t.order); lo += grain {
		if err := c.team.Err(); err != nil {
			return nil, err
		}
		meter.Reach(float64(lo))
		for rank := lo; rank < min(lo+grain, len(t.order)); rank++ {
			t.uncover(int32(rank))
		}
	}
	clusters := t.clusters()
	meter.Finish()
	return clusters, nil
}

// thresholds allows, by default, for the highest peak that chance makes in each
// component: a log density read from k neighbours errs by about 1/√k, and there
// are about n/k independent readings. Errors build up further in few dimensions,
// where there are fewer ways around a chance dip; that factor is empirical.
func (c *call) thresholds() (func(v int32) float64, error) {
	if c.Persistence > 0 {
		return func(int32) float64 { return c.Persistence }, nil
	}
	dim, err := c.dimension()
	if err != nil {
		return nil, err
	}
	label, count := c.arcs.WeakComponents(c.team)
	vertices, arcs := make([]float64, count), make([]float64, count)
	for v, component := range label {
		vertices[component]++
		arcs[component] += float64(c.arcs.Degree(v))
	}
	return func(v int32) float64 {
		n := vertices[label[v]]
		k := max(arcs[label[v]]/n, 1)
		return max(0.9, 2.5/dim) * math.Sqrt(2*math.Log(1+n/k)/k)
	}, nil
}
