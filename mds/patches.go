// This file lays a component out by patch alignment, as in MDS-MAP(P) (Shang and
// Ruml 2004): it scales overlapping patches of the graph one at a time, and
// aligns each with those before it. The cost is a few times that of Isomap.
//
// Shortest paths bend around a shape's hollows, so scaling them all at once
// straightens a C or an S, and may flip stretches of it over. No small move undoes
// a flip. Patches are nearly convex, and their overlaps keep them one way up.

package mds

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/sparse"
)

const (
	// A ball counts as at least 1/mostBalls of the graph, since a large graph needs
	// no more patches than a small one of the same shape.
	mostBalls = 1280
	// patchLandmarks is ample for a convex patch in two or three axes.
	patchLandmarks = 16
	// Errors add up from patch to patch and bend a long shape, so a refinement holds to
	// such a start only patchHold times as firmly as to others.
	patchHold = 0.03
	// The first keptShare of a patch is kept. The rest is its less accurate edge.
	keptShare = 2.0 / 3
)

// patchBalls returns the sizes of patch to try, in balls. Larger patches overlap
// more surely, and smaller ones fit narrower arms. A line cannot be folded over,
// and beyond three axes a graph is only a few patches wide.
func patchBalls(axes int) []int {
	if axes < 2 || axes > 3 {
		return nil
	}
	return []int{5 * axes * axes, 2 * axes * axes}
}

// A patchwork is a patch alignment in progress.
type patchwork struct {
	*part
	both     *sparse.Matrix
	aligned  *mat.Dense
	placed   []bool
	position []int32 // in the current patch, or −1
}

// alignPatches returns a layout from patches with the vertices of so many balls.
// It returns nil if the part is too small for that, or if a patch meets the
// others at a single point and could turn about it.
func (p *part) alignPatches(ctx context.Context, axes, balls int) (*mat.Dense, error) {
	n := p.visible.Len()
	size := balls * max(len(p.visible.Col)/n, n/mostBalls, 1)
	if 2*size > n {
		return nil, nil
	}
	w := patchwork{p, p.visible.Undirected(p.team), mat.NewDense(n, axes, nil), make([]bool, n), slices.Repeat([]int32{-1}, n)}
	order := w.grow(0, n)
	w.release(order)
	for _, v := range order {
		if w.placed[v] {
			continue
		}
		patch := w.grow(v, size)
		local, err := scaleGeodesics(ctx, p.visible.SubgraphByTable(p.team, patch, w.position), sparse.Pick(p.scale, patch), patchLandmarks, axes, p.options)
		if err != nil || !w.attach(patch, local.Coords) {
			return nil, err
		}
		w.release(patch)
	}
	return w.aligned, nil
}

// grow returns up to size vertices, by their hops from v, and notes their positions.
func (w *patchwork) grow(v int32, size int) []int32 {
	patch := append(make([]int32, 0, size), v)
	w.position[v] = 0
	for next := 0; next < len(patch) && len(patch) < size; next++ {
		for _, u := range w.both.Row(int(patch[next])) {
			if w.position[u] < 0 && len(patch) < size {
				w.position[u], patch = int32(len(patch)), append(patch, u)
			}
		}
	}
	return patch
}

func (w *patchwork) release(patch []int32) {
	for _, v := range patch {
		w.position[v] = -1
	}
}

// attach aligns a patch's layout with the vertices already placed, and places
// its inner ones. It reports whether the overlap fixed the alignment.
func (w *patchwork) attach(patch []int32, local *mat.Dense) bool {
	var target, source []float64
	for i, v := range patch {
		if w.placed[v] {
			target, source = append(target, w.aligned.RawRowView(int(v))...), append(source, local.RawRowView(i)...)
		}
	}
	if _, axes := local.Dims(); len(target) > 0 {
		shared := len(target) / axes
		fit, err := Procrustes(mat.NewDense(shared, axes, target), mat.NewDense(shared, axes, source), &ProcrustesOptions{Rigid: true})
		if err == nil {
			local, err = fit.Apply(local)
		}
		if err != nil {
			return false
		}
	}
	for i, v := range patch[:int(keptShare*float64(len(patch)))] {
		if !w.placed[v] {
			w.aligned.SetRow(int(v), local.RawRowView(i))
			w.placed[v] = true
		}
	}
	return true
}
