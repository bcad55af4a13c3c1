package latentgraph

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/ball"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/mds"
)

// What a refinement must show to be tried and kept. docs/recovery.md gives the reasons.
const (
	leastVertices   = 32
	leastStartShare = 0.05 // of the arcs reproduced, below which the start is no guide
	leastFinalShare = 0.6
	// Any surface can be stitched flat, but a wrong one tears.
	leastStitchedShare, mostStitchedMissed = 0.85, 0.02
	mostMissed                             = 0.12
	foldShare                              = 0.004 // of the arcs: more than sampling explains
	// A sparse graph has hinges, about which a layout can fold with little to show for it.
	sparseDegree, leastSparseShare = 7, 0.965
	// Radii follow noise in the arcs sooner than coordinates do.
	mostMissedForScale = 0.08
	// If curvature explains more than this of how far the radii are from the
	// walk's scales, the walk is the nearer to the truth.
	mostWarp = 0.4
)

// refineAll refines each part, if the options allow, and measures its fit.
func refineAll(ctx context.Context, team *parallel.Team, parts []*part, o Options) error {
	refine, stage := !o.Plain && !o.NoRefine, "fit"
	if refine {
		stage = "refinement"
	}
	return eachPart(team, parts, stage, o, func(c int, team *parallel.Team, opt *mds.Options) error {
		p := parts[c]
		// A space that will not lie flat may still fit, curved, in more axes.
		for _, axes := range slices.Compact([]int{o.flatAxes(), min(o.layoutAxes(), 2*o.flatAxes()+1)}) {
			if refine && !p.refinedCoords && !p.refinedScale {
				if err := p.refine(ctx, team, axes, axes == o.flatAxes(), opt); err != nil {
					return err
				}
			}
		}
		p.reproduced = reproduced(team, p.arcs, leading(p.coords, o.Axes))
		return team.Err()
	})
}

// refine tries a refinement in the leading axes, and keeps what the graph bears out.
func (p *part) refine(ctx context.Context, team *parallel.Team, axes int, flat bool, opt *mds.Options) error {
	n := len(p.vertices)
	// With no more neighbours than unknowns, any vertex can be made to fit.
	degree := float64(len(p.arcs.Col)) / float64(n)
	if n < leastVertices || degree <= float64(axes+1) || degree > float64(n)/2 {
		return nil
	}
	start := leading(p.coords, axes)
	before := reproduced(team, p.arcs, start)
	if before < leastStartShare {
		return nil
	}
	r, after, err := p.bestRefinement(ctx, team, start, flat, opt)
	if err != nil {
		return err
	}
	needed := leastFinalShare
	if degree < sparseDegree {
		needed = leastSparseShare
	}
	logScale, change := p.refinedLogScale(r.Radii)
	if r.Missed > mostMissed || r.Warp > mostWarp*change || after < max(before, needed) {
		return nil
	}
	shift := ball.Center(logScale)
	// Only the scales improve reliably where a curved space can crumple, and on a
	// line, which any smooth stretch leaves with its arcs.
	if p.refinedCoords = flat && axes > 1; p.refinedCoords {
		p.coords.Zero()
		start.Scale(math.Exp(-shift), r.Coords)
	}
	if p.refinedScale = !p.symmetric && r.Missed <= mostMissedForScale; p.refinedScale {
		for v := range p.scale {
			p.scale[v] = math.Exp(logScale[v])
		}
	}
	return nil
}

// bestRefinement refines start and, while that leaves folds, stitched layouts of
// ever smaller patches. It returns the best, and the share of arcs that it reproduces.
func (p *part) bestRefinement(ctx context.Context, team *parallel.Team, start *mat.Dense, flat bool, opt *mds.Options) (*mds.Refinement, float64, error) {
	best, err := mds.Ordinal(ctx, p.arcs, start, opt)
	if err != nil {
		return nil, 0, err
	}
	share := reproduced(team, p.arcs, best.Coords)
	_, axes := start.Dims()
	for _, balls := range []int{5 * axes * axes, 2 * axes * axes} {
		// A fold loses arcs to vertices that are not at the rim, and that Missed does not see.
		if folded := 1-share > best.Missed+foldShare; !folded || !flat || axes < 2 || axes > 3 || best.Missed > mostMissed {
			break
		}
		if start, err = p.stitch(ctx, team, axes, balls); errors.Is(err, errNoQuilt) {
			continue
		} else if err != nil {
			return nil, 0, err
		}
		next, err := mds.Ordinal(ctx, p.arcs, start, opt)
		if err != nil {
			return nil, 0, err
		}
		// Long arms may drift across each other, so the rims are the better judge.
		stitched := reproduced(team, p.arcs, next.Coords)
		if next.Missed < min(0.9*best.Missed, mostStitchedMissed) && stitched > leastStitchedShare {
			best, share = next, stitched
		}
	}
	return best, share, nil
}

// refinedLogScale returns the logarithms of the radii, and the standard deviation
// of their differences from the walk's. Where a radius is missing, or too far
// from the walk's to be believed, the walk's stands.
func (p *part) refinedLogScale(radii []float64) (logScale []float64, change float64) {
	const credible = 5
	logScale = make([]float64, len(radii))
	var sum, squares float64
	for v, radius := range radii {
		logScale[v] = math.Log(p.scale[v])
		if gap := math.Log(radius) - logScale[v]; math.Abs(gap) < credible {
			logScale[v] += gap
			sum, squares = sum+gap, squares+gap*gap
		}
	}
	n := float64(len(radii))
	return logScale, math.Sqrt(max(0, squares/n-sum*sum/(n*n)))
}

// leading returns a view of the first axes of coords.
func leading(coords *mat.Dense, axes int) *mat.Dense {
	raw := coords.RawMatrix()
	raw.Cols = axes
	var view mat.Dense
	view.SetRawMatrix(raw)
	return &view
}
