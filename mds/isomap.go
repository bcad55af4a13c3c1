package mds

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/geodesic"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/components"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/pack"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Layout places the vertices of a graph, each with a ball around it that
// should hold its out-neighbours.
type Layout struct {
	// Coords has a row for each vertex. Each weak component of the arcs that were
	// trusted at the start is on its own principal axes. The largest is centred,
	// and the others lie around it without overlap.
	Coords *mat.Dense
	// Scale holds the radius of each ball, in the unit of Coords.
	Scale []float64
	// Trusted holds the arcs that the layout rests on, with their weights.
	Trusted *graph.CSR
	// Spectrum[a] is the share of the spectrum of the geodesic distances that the
	// first a + 1 axes hold, as in [Result.Explained]. Over several components it
	// is a mean, weighted by arcs.
	Spectrum []float64
	// Refined tells for each vertex whether its coordinates are refined.
	Refined []bool

	// The remaining fields are set by [Refine], and describe the largest component.

	// RefinedCoords and RefinedScale report what was kept of its refinement.
	RefinedCoords, RefinedScale bool
	// HeldOut is the share of held-out arcs that the layout predicted, and Tested
	// is their number.
	HeldOut float64
	Tested  int
	// Dim is the intrinsic dimension that the layout shows, which for a curved
	// space is below its number of axes. It is 0 if the layout shows none.
	Dim float64
	// MoreAxes reports that the arcs were still unexplained at the most axes allowed.
	MoreAxes bool
}

// Landmarks are as many as landmarkDistances allow, so that a small graph gets
// exact classical scaling, and at least baseLandmarks plus landmarksPerAxis for
// each axis, beyond which the error hardly falls.
const landmarkDistances, baseLandmarks, landmarksPerAxis = 1_000_000, 12, 4

// componentGap parts two components, in units of the largest one's typical arc.
const componentGap = 3

// Isomap lays out g in so many axes by scaling its geodesic distances (Tenenbaum,
// de Silva and Langford 2000), in which an arc is as long as its tail's scale. A
// nil scale counts hops. Weights and loops play no part.
//
// Up to 1,000 vertices it is [Classical], and beyond that [Landmark], so time and
// memory are about linear in the arcs.
func Isomap(ctx context.Context, g graph.Graph, scale []float64, axes int, opt *Options) (*Layout, error) {
	c, err := begin(ctx, g, opt)
	if err != nil {
		return nil, err
	}
	defer c.team.Close()
	whole, err := newAssembly(c, c.arcs, scale, axes)
	if err != nil {
		return nil, err
	}
	meter := parallel.NewMeter(c.Progress, "layout", float64(c.arcs.Len()))
	err = whole.Each(c.team, meter, func(task components.Task) (err error) {
		p := whole.part(task)
		p.roughMeter = parallel.NewMeter(task.Progress, "", 1)
		p.coords, err = p.isomap(ctx, axes, axes)
		p.rough = nil
		return err
	})
	if err != nil {
		return nil, err
	}
	return whole.layout(axes, c.arcs)
}

// An assembly holds the parts of a layout.
type assembly struct {
	*call
	*components.Partition
	trusted *sparse.Matrix
	scale   []float64
	parts   []*part
}

// A part is one weak component, in its own numbering and frame.
type part struct {
	team    *parallel.Team
	options Options // for the calls that it makes
	trusted *sparse.Matrix
	visible *sparse.Matrix // the trusted arcs that its rough layouts see
	scale   []float64
	// landmarks is the number that its share of landmarkDistances allows.
	landmarks  int
	rough      *mat.Dense      // the last result of scaling geodesic distances
	spectrum   []float64       // of rough, as in Layout
	roughMeter *parallel.Meter // has one unit of work, for the first rough layout

	coords                      *mat.Dense
	refinedCoords, refinedScale bool
	inPlace                     bool // whether coords are already where they belong among the other parts
}

func newAssembly(c *call, trusted *sparse.Matrix, scale []float64, axes int) (*assembly, error) {
	n := trusted.Len()
	if err := c.check(n, axes); err != nil {
		return nil, err
	}
	if scale == nil {
		scale = slices.Repeat([]float64{1}, n)
	}
	if len(scale) != n {
		return nil, fault.Invalidf("mds: there are %d scales for %d vertices; give one for each vertex", len(scale), n)
	}
	if v := slices.IndexFunc(scale, func(s float64) bool { return !(s > 0 && s <= extent) }); v >= 0 {
		return nil, fault.Invalidf("mds: vertex %d has the scale %v; it must be positive and at most %g", v, scale[v], extent)
	}
	parts := components.Of(c.team, trusted)
	return &assembly{c, parts, trusted, scale, make([]*part, len(parts.Members))}, nil
}

// part starts the work on one component.
func (a *assembly) part(task components.Task) *part {
	p := &part{
		team: task.Team, options: a.Options, trusted: a.Arcs(task.Team, a.trusted, task.Component),
		scale: sparse.Pick(a.scale, a.Members[task.Component]), landmarks: landmarkDistances / len(a.scale),
	}
	p.visible = p.trusted
	p.options.Workers, p.options.Progress = task.Team.Size(), nil
	a.parts[task.Component] = p
	return p
}

// isomap returns so many axes of the part's rough layout. If it has to compute
// that, it computes atOnce axes.
func (p *part) isomap(ctx context.Context, axes, atOnce int) (*mat.Dense, error) {
	if p.trusted.Len() == 1 {
		return mat.NewDense(1, axes, nil), nil
	}
	if len(p.spectrum) < axes || p.rough == nil {
		count := max(p.landmarks, baseLandmarks+landmarksPerAxis*min(max(axes, atOnce-1), MaxRefinedAxes), atOnce+1)
		o := p.options
		o.Progress = func(_ string, fraction float64) { p.roughMeter.Reach(fraction) }
		scaling, err := scaleGeodesics(ctx, p.visible, p.scale, count, atOnce, o)
		if err != nil {
			return nil, err
		}
		p.rough, p.spectrum = scaling.Coords, spectrumShares(scaling, atOnce)
	}
	if len(p.spectrum) == axes {
		return p.rough, nil
	}
	return leading(p.rough, axes), nil
}

// scaleGeodesics lays out a connected graph from so many landmarks.
func scaleGeodesics(ctx context.Context, arcs *sparse.Matrix, scale []float64, landmarks, axes int, o Options) (*Result, error) {
	paths := &geodesic.Options{Workers: o.Workers, MaxBytes: math.MaxInt64}
	metric, err := geodesic.FromScales(ctx, arcs, scale, paths)
	if err != nil {
		return nil, err
	}
	paths.Progress, o.Progress = o.Progress, nil
	covers, err := metric.Landmarks(ctx, landmarks, paths)
	if err != nil {
		return nil, err
	}
	return Landmark(ctx, covers[0].Dist, covers[0].Landmarks, axes, &o)
}

// spectrumShares returns what Explained would be for each number of leading axes.
func spectrumShares(r *Result, axes int) []float64 {
	shares := slices.Repeat([]float64{r.Explained}, axes)
	var sum float64
	for a, value := range r.Values[:r.Rank] {
		sum += (value / r.Values[0]) * (value / r.Values[0])
		shares[a] = sum
	}
	for a := range r.Rank {
		shares[a] = r.Explained * (shares[a] / sum)
	}
	return shares
}

// layout joins the parts, in so many axes.
func (a *assembly) layout(axes int, trusted *sparse.Matrix) (*Layout, error) {
	n := len(a.scale)
	l := &Layout{Coords: mat.NewDense(n, axes, nil), Scale: make([]float64, n), Spectrum: make([]float64, axes), Refined: make([]bool, n)}
	boxes := make([]pack.Box, len(a.parts))
	for c, p := range a.parts {
		boxes[c] = pack.Empty()
		for i, v := range a.Members[c] {
			copy(l.Coords.RawRowView(int(v)), p.coords.RawRowView(i))
			l.Scale[v], l.Refined[v] = p.scale[i], p.refinedCoords
			boxes[c].Include(l.Coords.RawRowView(int(v)))
		}
		for axis := 0; axis < axes && len(p.spectrum) > 0; axis++ {
			l.Spectrum[axis] += float64(len(p.trusted.Col)) * (1 - p.spectrum[min(axis, len(p.spectrum)-1)])
		}
	}
	for axis, lost := range l.Spectrum {
		l.Spectrum[axis] = 1 - lost/float64(max(len(a.trusted.Col), 1))
	}
	largest, packed := a.Largest(), min(axes, 2)
	// The second term keeps the gap clear of rounding, however the scales vary.
	gap := componentGap*geometricMean(a.parts[largest].scale) + (boxes[largest].High[0]-boxes[largest].Low[0])/100
	// The parts that stay where they are count as one box, and the others go round it.
	stays := func(c int) bool { return a.parts[c].inPlace }
	if !slices.ContainsFunc(a.parts, func(p *part) bool { return p.inPlace }) {
		stays = func(c int) bool { return c == largest }
	}
	moving, toPack := []int{-1}, []pack.Box{pack.Empty()}
	for c, box := range boxes {
		if stays(c) {
			toPack[0].Include(box.Low[:])
			toPack[0].Include(box.High[:])
		} else {
			moving, toPack = append(moving, c), append(toPack, box)
		}
	}
	for i, shift := range pack.Around(toPack, 0, packed, gap)[1:] {
		for _, v := range a.Members[moving[i+1]] {
			floats.Add(l.Coords.RawRowView(int(v))[:packed], shift[:packed])
		}
	}
	var err error
	l.Trusted, err = graph.Compile(trusted)
	return l, err
}

// geometricMean returns that of the positive values, or 1 if there are none.
func geometricMean(values []float64) float64 {
	var sum, count float64
	for _, value := range values {
		if value > 0 {
			sum, count = sum+math.Log(value), count+1
		}
	}
	return math.Exp(sum / max(count, 1))
}
