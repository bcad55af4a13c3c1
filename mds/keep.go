// This file decides what to keep of a refinement that predicts well. Arcs cannot
// tell a layout from one that is stretched without changing angles, so the radii
// are also checked against the given scales, which assume no flatness.

package mds

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"github.com/latentgraph/latentgraph/internal/ordinal"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

const (
	// The logarithms of radii and scales usually differ by a standard deviation of
	// 0.05 to 0.25. Beyond mostDisagreement the layout is a distorted projection,
	// as of a sphere in the plane. So it is if curvature explains mostWarp of that,
	// unless they differ by under leastDisagreement, which leaves nothing to explain.
	leastDisagreement, mostDisagreement, mostWarp = 0.05, 0.45, 0.4
	// A layout that predicts exactShare of the arcs is the geometry itself.
	exactShare = 0.85
	// Crumpling alone lets a layout predict up to crumpleGain more of them.
	crumpleGain = 0.07
	// Radii follow the noise in the arcs once sharpMissed of them are missed.
	sharpMissed = 0.07
	// A rough layout blurs the boundary of a ball by about roughAllowance radii.
	roughAllowance = 0.25
)

// finish completes the best candidate on all the arcs, and keeps what is sound of it.
func (s *selection) finish(rough, best candidate) error {
	l, err := s.solver.Finish(best.Layout, s.meter)
	if err != nil {
		return err
	}
	unit, disagreement := compareRadii(l.Radii, s.scale)
	coords, err := principal(s.team, l.Coords, unit)
	if err != nil {
		return err
	}
	dim := localDimension(s.team, coords, len(s.trusted.Col)/s.trusted.Len())
	flat := dim > float64(s.axes)-0.5
	// A layout with axes to spare is no projection. If it predicts better, the scales are at fault.
	vindicated := !flat && gain(rough.score, best.score) >= clearGain
	if math.IsNaN(disagreement) || disagreement > mostDisagreement && !vindicated {
		return nil
	}
	s.review()
	if flat && disagreement > leastDisagreement && s.solver.Warp() > mostWarp*disagreement {
		return nil
	}
	s.dim = dim
	if flat {
		s.dim = float64(s.axes)
	}
	// Unless ranks hold it, a curved space can crumple in its spare axes. So an exact rough
	// layout of one stays, if the refinement predicts hardly more.
	s.refinedCoords = flat || s.all.Weight != nil || rough.share < max(exactShare, best.share-crumpleGain)
	if s.refinedCoords {
		s.coords, s.heldOut = coords, best.share
	}
	// In many spare axes the radii are free to drift, and the scales are the better.
	if best.share >= exactShare || flat && best.foreign <= coherentShare && l.Missed < sharpMissed {
		s.takeRadii(l.Radii, unit)
	}
	return nil
}

// review takes the solver's verdict on the arcs.
func (s *selection) review() {
	s.reviewed = true
	s.strayTails, s.strayHeads = s.solver.Strays()
}

// reviewRough takes back the untrusted arcs that are short in a layout which was
// fitted to no arc in particular, so that all its trusted ones serve as held out.
func (s *selection) reviewRough() {
	length := func(v int, u int32) float32 {
		return float32(floats.Distance(s.coords.RawRowView(v), s.coords.RawRowView(int(u)), 2) / s.scale[v])
	}
	var lengths []float32
	for v := 0; v < s.trusted.Len(); v += 1 + s.trusted.Len()/recallSample {
		for _, u := range s.trusted.Row(v) {
			lengths = append(lengths, length(v, u))
		}
	}
	if len(lengths) == 0 {
		return
	}
	_, back := ordinal.StrayLengths(lengths, roughAllowance)
	s.reviewed = true
	untrusted := s.all.Missing(s.team, s.trusted)
	for v := range s.all.Len() {
		for arc := s.all.Start[v]; arc < s.all.Start[v+1]; arc++ {
			if u := s.all.Col[arc]; untrusted[arc] && !(length(v, u) < back) {
				s.strayTails, s.strayHeads = append(s.strayTails, int32(v)), append(s.strayHeads, u)
			}
		}
	}
}

// takeRadii replaces the scales by the radii times unit, where there are any. The
// scale of a symmetric graph is constant by assumption.
func (s *selection) takeRadii(radii []float64, unit float64) {
	s.refinedScale = !s.trusted.IsSymmetric(s.team)
	for v, radius := range radii {
		if s.refinedScale && radius > 0 {
			s.scale[v] = unit * radius
		}
	}
}

// compareRadii returns the factor that takes the positive radii to the unit of the
// scales, and the standard deviation of the logarithms of their ratios. That is
// NaN if there are none.
func compareRadii(radii, scale []float64) (unit, deviation float64) {
	var count, sum, squares float64
	for v, radius := range radii {
		if radius > 0 {
			gap := math.Log(scale[v] / radius)
			count, sum, squares = count+1, sum+gap, squares+gap*gap
		}
	}
	mean := sum / max(count, 1)
	return math.Exp(mean), math.Sqrt(max(0, squares/count-mean*mean))
}

// localDimension estimates the intrinsic dimension of a layout from how fast the
// distance to the a-th nearest point grows with a (after Levina and Bickel 2004).
// It compares about a = k/2 and 2k, as the fit leaves a gap at a = k.
func localDimension(team *parallel.Team, coords *mat.Dense, k int) float64 {
	n, axes := coords.Dims()
	k = max(2, min(max(k, 4), n/16)) // Larger neighbourhoods would feel the edges of the cloud.
	queries, heads := make([]query, min(n, recallSample)), make([]int32, k)
	for i := range queries {
		queries[i] = query{tail: int32(i * n / len(queries)), heads: heads}
	}
	near, far := make([]float64, len(queries)), make([]float64, len(queries))
	searchNear(team, coords, coords, queries, func(i int, _ []int32, squares []float64) {
		sorted := slices.Sorted(slices.Values(squares)) // The first is the point itself.
		near[i], far[i] = math.Sqrt(sorted[k/2]), math.Sqrt(sorted[2*k])
	})
	unit, _ := compareRadii(near, far)
	// Among Poisson points, dim times the log of that ratio has this mean.
	expected := mathext.Digamma(float64(2*k)) - mathext.Digamma(float64(k/2))
	return max(1, min(expected/math.Log(unit), float64(axes)))
}
