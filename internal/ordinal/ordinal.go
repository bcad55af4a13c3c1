// Package ordinal moves points until each one's out-neighbours are its nearest.
// This is local ordinal embedding (Terada and von Luxburg 2014), at a cost that
// is linear in the arcs.
//
// Each vertex has a ball that should hold its neighbours and no other vertex. As
// in large-margin nearest neighbours (Weinberger and Saul 2009), another vertex
// in or near the ball is called an impostor. A fit alternates between rebuilding
// the constraint set, which lists the neighbours and impostors near the boundary
// of each ball, and taking a few L-BFGS steps on a squared hinge loss over it. One
// rebuild and its steps make a round.
//
// The files share these terms:
//
//   - The margin is how far, in radii, a neighbour should lie inside the boundary and
//     an impostor outside it. The band is the share of a list that lies within the margin.
//   - A warp is a smooth deformation of the whole layout. It changes the loss little, so
//     it is the slowest error to remove. A conformal one, which keeps angles, changes it least.
//   - A spring is a pair within the margin, which resists a change of its distance.
//   - A stray is an arc too long to be true. It is set aside, and takes no part in the loss.
//   - A held-out pair takes no part either, so that it can test the layout.
//
// The tuned numbers are in tuning.go.
package ordinal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/lbfgs"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// MaxAxes is the most axes that a Solver can fit.
const MaxAxes = kernel.MaxRowAxes

// lanes is the number of vertices whose losses a kernel evaluates at once.
const lanes = kernel.SliceLanes

// A Solver refines layouts of one graph. It keeps the impostors that it has
// found, so each fit after the first starts with good lists.
type Solver struct {
	team *parallel.Team
	n    int
	// The solver numbers vertices along the first axis of the first layout, which
	// puts neighbours near in memory. Its vertex i is the caller's order[i].
	order []int32

	arcs      *sparse.Matrix // if ranked, each row is in order and its weights are the ranks
	both      *sparse.Matrix // the trusted arcs in both directions, along which impostors are sought
	untrusted []bool         // for each arc, whether a fit starts with it set aside
	role      []Role
	released  bool           // whether the held-out pairs have joined the fit
	impostors *sparse.Matrix // room for each vertex's nearest impostors
	found     []int32        // how much of that room is filled
	searches  int            // the number of searches for impostors so far
	workers   []scratch
	minimizer *lbfgs.Minimizer
	slices    []slice
	chunks    []chunk // the arrays of the slices of each rowGrain vertices
	forces    *scatter
	weights   []float32 // room for the stencil of the preconditioner

	*state
}

// A state holds the layout and the radii of one fit, so that it can be resumed.
type state struct {
	dim      int
	points   kernel.Points
	schedule schedule
	prior    prior
	levels   []float32 // levels[a] is the length of an arc of rank a, up to a factor
	inverse  []float32 // of each vertex's radius, or 0 if it has no ball
	floor    []float32 // the least inverse allowed
	ratio    []float32 // of each inverse to the mean of its neighbours' in the first round, at most 1
	stray    []bool    // for each arc, whether it is set aside
	// An arc is set aside beyond asideLength radii, and taken back within
	// backLength. Both are 0 until enough held-out arcs have been measured.
	asideLength, backLength float32
}

// A Graph is the input of a Solver.
type Graph struct {
	// Arcs is canonical and has no loops. If it has weights, the heavier arc of a
	// row should be the shorter.
	Arcs *sparse.Matrix
	// Trusted holds those of the arcs that count from the start.
	Trusted *sparse.Matrix
	// Role says which pairs are held out. If it is nil none are, and no arc is
	// set aside or taken back.
	Role []Role
}

// A Layout is the outcome of a fit, in the caller's numbering.
type Layout struct {
	Coords *mat.Dense
	Radii  []float64 // 0 where the arcs do not give one
	Missed float64   // the share of arcs that lose their place to an impostor

	state *state
}

// New returns a solver for g, whose vertices lie roughly as the rows of start. The
// only error is that of the team's context.
func New(team *parallel.Team, g Graph, start *mat.Dense) (*Solver, error) {
	n := g.Arcs.Len()
	s := &Solver{team: team, n: n, order: alongFirstAxis(start), found: make([]int32, n), workers: make([]scratch, team.Size())}
	s.role, s.slices = make([]Role, n), make([]slice, parallel.Chunks(n, lanes))
	s.chunks = make([]chunk, parallel.Chunks(n, rowGrain))
	if g.Role != nil {
		for i, v := range s.order {
			s.role[i] = g.Role[v]
		}
	}
	if err := team.Err(); err != nil {
		return nil, err
	}
	s.arcs = g.Arcs.Permute(team, s.order)
	s.untrusted = s.arcs.MissingAfter(team, g.Trusted, s.order)
	trusted := s.arcs.Pattern().Without(team, s.untrusted)
	var err error
	s.both, err = trusted.TryUndirected(team)
	if err != nil {
		return nil, err
	}
	s.sortByRank()
	room := make([]int, n+1)
	for v := range n {
		if s.arcs.Degree(v) > 0 {
			room[v+1] = trusted.Degree(v) + spareImpostors
		}
	}
	s.impostors = sparse.Allocate(room, false)
	return s, nil
}

// Fit refines start, which has at most MaxAxes columns, without the held-out
// pairs, until its shape has all but settled. hold multiplies the pull towards the start,
// and is 1 for a start whose overall shape is sound. The meter has one unit of work.
func (s *Solver) Fit(start *mat.Dense, hold float64, meter *parallel.Meter) (*Layout, error) {
	s.load(start)
	s.prior = newPrior(s)
	s.prior.cost *= hold
	return s.iterate(meter, roughTolerances)
}

// Finish releases the held-out pairs, and goes on from a result of Fit until its
// shape has settled. No Fit may follow.
func (s *Solver) Finish(fitted *Layout, meter *parallel.Meter) (*Layout, error) {
	s.state = fitted.state
	s.adopt()
	s.release()
	s.schedule.allow(manyAxesFinish)
	return s.iterate(meter, 1)
}

// Adjust corrects a layout that is right but for a few vertices, and holds its
// shape still. The held-out pairs serve only to judge the lengths of arcs.
func (s *Solver) Adjust(start *mat.Dense, meter *parallel.Meter) (*Layout, error) {
	s.load(start)
	s.schedule.band, s.schedule.roundsLeft = s.schedule.finalBand, adjustRounds
	if err := s.rebuild(true); err != nil {
		return nil, err
	}
	s.release()
	s.schedule.round, s.schedule.last = searchRounds, outcome{} // The search above was enough.
	s.prior = newProximalPrior(s)
	return s.iterate(meter, 0)
}

// load starts a fit from coords.
func (s *Solver) load(coords *mat.Dense) {
	_, dim := coords.Dims()
	padded, width := lanes*len(s.slices), kernel.RowWidth(dim)
	s.state = &state{
		dim: dim, points: kernel.Points{Data: make([]float32, padded*width), Width: width},
		schedule: newSchedule(s.n, len(s.arcs.Col), dim, s.arcs.Weight != nil), levels: rankLevels(s.arcs, dim),
		inverse: make([]float32, padded), floor: make([]float32, padded), stray: slices.Clone(s.untrusted),
	}
	// Coordinates of at most 1 keep every square within the range of a float32.
	extent := math.SmallestNonzeroFloat64
	for v := range s.n {
		extent = max(extent, floats.Norm(coords.RawRowView(v), math.Inf(1)))
	}
	for i, v := range s.order {
		for a, x := range coords.RawRowView(int(v)) {
			s.points.Row(i)[a] = float32(x / extent)
		}
	}
	s.adopt()
}

// adopt hands the state's points to the minimiser.
func (s *Solver) adopt() {
	if s.minimizer == nil || len(s.minimizer.X) != len(s.points.Data) {
		s.minimizer = lbfgs.New(s.team, len(s.points.Data))
	}
	copy(s.minimizer.X, s.points.Data)
}

// iterate runs rounds until one changes the shape by less than the given multiple of the
// schedule's tolerance, or the schedule has none left.
func (s *Solver) iterate(meter *parallel.Meter, tolerances float64) (*Layout, error) {
	for more := true; more; {
		o, err := s.round()
		if err != nil {
			return nil, err
		}
		more = s.schedule.next(o, tolerances)
		meter.Reach(1 - math.Pow(progressRatio, float64(s.schedule.round)))
	}
	return s.layout(), nil
}

// round rebuilds the constraints and descends on their loss.
func (s *Solver) round() (o outcome, err error) {
	plan := &s.schedule
	if err := s.rebuild(plan.searches()); err != nil {
		return o, err
	}
	preconditioner := newPreconditioner(s)
	loss, err := s.minimizer.Minimize(lbfgs.Problem{
		Evaluate: s.loss, Precondition: preconditioner.apply, FirstStep: firstStep,
		MaxSteps: plan.steps, Negligible: negligibleLoss * plan.margin() * plan.margin(),
	})
	if err != nil {
		return o, err
	}
	o.loss, o.change = loss/float64(len(s.arcs.Col)), s.accept()
	if s.dim == 2 && s.prior.leavesWarpsSoft() {
		s.unwarp(preconditioner.springCounts)
		o.warp = s.accept()
	}
	s.prior.update(s.points, max(plan.margin(), plan.unrankedMargin))
	o.missed = s.missed()
	return o, nil
}

// accept makes the minimiser's points the layout, and returns the change of its shape.
func (s *Solver) accept() float64 {
	before := s.shapeSignature()
	copy(s.points.Data, s.minimizer.X)
	return floats.Distance(before, s.shapeSignature(), 2)
}

func (s *Solver) layout() *Layout {
	l := &Layout{Coords: mat.NewDense(s.n, s.dim, nil), Radii: make([]float64, s.n), Missed: s.schedule.last.missed, state: s.state}
	for i, v := range s.order {
		if s.inverse[i] > 0 {
			l.Radii[v] = 1 / float64(s.inverse[i])
		}
		for a, x := range s.points.Row(i)[:s.dim] {
			l.Coords.RawRowView(int(v))[a] = float64(x)
		}
	}
	return l
}

// alongFirstAxis returns the rows of points in the order of their first entries.
func alongFirstAxis(points *mat.Dense) []int32 {
	n, _ := points.Dims()
	extent := math.SmallestNonzeroFloat64
	for v := range n {
		extent = max(extent, math.Abs(points.At(v, 0)))
	}
	keys := make([]int64, n)
	for v := range keys {
		keys[v] = int64(points.At(v, 0)/extent*math.MaxInt32)<<32 | int64(v)
	}
	slices.Sort(keys)
	order := make([]int32, n)
	for i, key := range keys {
		order[i] = int32(key)
	}
	return order
}
