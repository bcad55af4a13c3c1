package latentgraph

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/spatial"
	"github.com/latentgraph/latentgraph/mds"
)

// A Fit says how well a model explains its graph. Over several weak components
// the shares are means, weighted by arcs.
type Fit struct {
	// Arcs is the share of arcs that the coordinates reproduce: those whose head
	// is among the k points nearest to a tail of out-degree k. In a large
	// component it is measured on about 1,000 tails.
	Arcs float64
	// Spectrum is the share of the spectrum of the geodesic distances that the
	// axes hold, as in [mds.Result.Explained].
	Spectrum float64
	// Symmetric reports that every arc has its opposite. The scale is then
	// constant and carries no information, and the density follows the degree.
	Symmetric bool
	// RefinedCoords and RefinedScale report whether the refinement was kept, in
	// the largest component, for the coordinates and for scale and density.
	RefinedCoords, RefinedScale bool
}

// Good reports whether the coordinates reproduce three quarters of the arcs or,
// as arcs may be drawn at random among near points, a third of them while the
// axes hold nine tenths of the spectrum. If not, the graph is not geometric or
// needs more axes, and its coordinates are only a rough map.
func (f Fit) Good() bool { return f.Arcs >= 0.75 || f.Arcs >= 1.0/3 && f.Spectrum >= 0.9 }

// String describes the fit in a line.
func (f Fit) String() string {
	verdict, remarks := "poor", ""
	if f.Good() {
		verdict = "good"
	}
	if f.RefinedCoords {
		remarks += "; refined"
	}
	if f.Symmetric {
		remarks += "; the graph is symmetric, so scale carries no information"
	}
	return fmt.Sprintf("%s fit: %.0f%% of arcs reproduced, %.0f%% of the spectrum held%s", verdict, 100*f.Arcs, 100*f.Spectrum, remarks)
}

func overallFit(parts []*part) Fit {
	largest := slices.MaxFunc(parts, func(a, b *part) int { return len(a.vertices) - len(b.vertices) })
	f := Fit{Symmetric: true, RefinedCoords: largest.refinedCoords, RefinedScale: largest.refinedScale}
	var total, lostArcs, lostSpectrum float64
	for _, p := range parts {
		arcs := float64(len(p.arcs.Col))
		total, lostArcs, lostSpectrum = total+arcs, lostArcs+arcs*(1-p.reproduced), lostSpectrum+arcs*(1-p.spectrum)
		f.Symmetric = f.Symmetric && p.symmetric
	}
	f.Arcs, f.Spectrum = 1-lostArcs/max(total, 1), 1-lostSpectrum/max(total, 1)
	return f
}

// spectrumShare returns what Explained would be for the leading axes alone.
func spectrumShare(layout *mds.Result, axes int) float64 {
	if axes >= layout.Rank {
		return layout.Explained
	}
	var kept, all float64
	for a, value := range layout.Values[:layout.Rank] {
		value /= layout.Values[0]
		if all += value * value; a < axes {
			kept = all
		}
	}
	return layout.Explained * kept / all
}

var searchers = sync.Pool{New: func() any { return new(spatial.Searcher) }}

// reproduced returns Fit.Arcs for one component.
func reproduced(team *parallel.Team, arcs *sparse.Matrix, coords *mat.Dense) float64 {
	const sample = 1000
	var tails []int
	for v := range arcs.Len() {
		if arcs.Degree(v) > 0 {
			tails = append(tails, v)
		}
	}
	_, axes := coords.Dims()
	tree := spatial.NewTree(team, mat.DenseCopyOf(coords).RawMatrix().Data, axes)
	if len(tails) == 0 || team.Err() != nil {
		return 1
	}
	count := min(len(tails), sample)
	var hits, all atomic.Int64
	team.For(count, 16, func(_, lo, hi int) {
		searcher := searchers.Get().(*spatial.Searcher)
		defer searchers.Put(searcher)
		for i := lo; i < hi && team.Err() == nil; i++ {
			v := tails[i*len(tails)/count]
			nearest, _ := searcher.Search(tree, coords.RawRowView(v), spatial.Nearest(arcs.Degree(v)+1))
			if self := slices.Index(nearest, int32(v)); self >= 0 {
				nearest[self] = nearest[len(nearest)-1]
			}
			nearest = nearest[:len(nearest)-1]
			slices.Sort(nearest)
			hits.Add(int64(sparse.Common(nearest, arcs.Row(v))))
			all.Add(int64(arcs.Degree(v)))
		}
	})
	return float64(hits.Load()) / float64(max(all.Load(), 1))
}
