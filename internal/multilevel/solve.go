package multilevel

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// ErrReducible says that some vertex cannot reach another.
var ErrReducible = errors.New("the chain is reducible")

// errRange says that the work must go on in logarithms.
var errRange = errors.New("a number left the range of linear arithmetic")

// Options control [Solve]. Zero fields are the defaults.
type Options struct {
	Tolerance     float64   // on the relative error of every entry; 1e-6
	MaxIterations int       // 500
	LogStart      []float64 // the logarithm of a first guess, finite
	Irreducible   bool      // the caller knows that the chain is
	Meter         *parallel.Meter
}

// A Solution is a positive vector, up to a factor.
type Solution struct {
	X          []float64 // between 1e-150 and 1e150, or else logarithms
	Logs       bool      // whether X holds logarithms
	Iterations int
	Error      float64 // the estimated greatest relative error
}

// Log returns the logarithm of entry i.
func (s *Solution) Log(i int) float64 {
	if s.Logs {
		return s.X[i]
	}
	return math.Log(s.X[i])
}

// Solve returns the x that balances the flows of a chain with the given rates:
// x_i Σ_j m_ij = Σ_j x_j m_ji. The canonical m has no loops and is not empty.
func Solve(team *parallel.Team, m *sparse.Matrix, opt Options) (*Solution, error) {
	if opt.Tolerance == 0 {
		opt.Tolerance = 1e-6
	}
	if opt.MaxIterations == 0 {
		opt.MaxIterations = 500
	}
	if m.Len() == 1 {
		return &Solution{X: []float64{1}}, nil
	}
	if e := planElimination(m, direct*float64(len(m.Col)+12*m.Len())); e != nil {
		return solveExactly(team, e, m.Weight)
	}
	order := m.LocalOrder()
	out := m.Permute(team, order)
	in := out.Transpose(team)
	if !opt.Irreducible && !bothReachAll(team, out, in) {
		return nil, ErrReducible
	}
	it := newIteration(team, out, in, order, opt)
	if err := it.run(); err != nil {
		return nil, err
	}
	s := &Solution{X: make([]float64, m.Len()), Logs: bool(it.finest.arithmetic), Iterations: it.cycles, Error: it.bound}
	team.For(len(order), vectorGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			s.X[order[i]] = it.finest.x[i]
		}
	})
	return s, nil
}

func solveExactly(team *parallel.Team, e *elimination, rates []float64) (*Solution, error) {
	err := e.solve(team, linear, rates)
	if errors.Is(err, errRange) {
		err = e.solve(team, logarithmic, logarithmic.all(rates))
	}
	if err != nil {
		return nil, err
	}
	s := &Solution{X: make([]float64, len(e.x))}
	if peak := e.peak(); !e.store(linear, s.X, peak) {
		s.Logs = e.store(logarithmic, s.X, peak)
	}
	return s, nil
}

func bothReachAll(team *parallel.Team, out, in *sparse.Matrix) bool {
	var reached [2]int
	team.For(2, 1, func(_, side, _ int) {
		reached[side] = len([]*sparse.Matrix{out, in}[side].BreadthFirst(0, in.Len()))
	})
	return reached == [2]int{in.Len(), in.Len()}
}

type iteration struct {
	hierarchy
	Options
	cycles int
	bound  float64
}

func newIteration(team *parallel.Team, out, in *sparse.Matrix, order []int32, opt Options) *iteration {
	a := linear
	stay, safe := stays(team, out, a)
	if !safe {
		a = logarithmic
		stay, _ = stays(team, out, a)
		in.Weight = a.all(in.Weight)
	}
	l := newLevel(team, a, in, stay)
	l.mixer = newMixer(l, depth)
	fill(l.x[:l.n], a.one())
	it := &iteration{hierarchy: hierarchy{finest: l}, Options: opt}
	if opt.LogStart != nil {
		s := spanOf(opt.LogStart)
		if s.width() > 400 {
			it.useLogs()
		}
		for i, v := range order {
			l.x[i] = l.grow(l.one(), opt.LogStart[v]-s.high)
		}
	}
	return it
}

func stays(team *parallel.Team, out *sparse.Matrix, a arithmetic) (stay []float64, safe bool) {
	stay = make([]float64, out.Len())
	team.For(len(stay), vectorGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			total := a.of(float64(out.Degree(i)))
			if out.Weight != nil {
				total = a.zero()
				for _, rate := range out.RowWeights(i) {
					total = a.add(total, a.of(rate))
				}
			}
			stay[i] = a.div(a.one(), total)
		}
	})
	return stay, !slices.ContainsFunc(stay, func(v float64) bool { return !a.holds(v) })
}

func (it *iteration) useLogs() {
	if l := it.finest; l.arithmetic == linear {
		l.arithmetic, l.down = logarithmic, nil
		l.in.Weight, l.stay, l.x = l.all(l.in.Weight), l.all(l.stay), l.all(l.x)
	}
}

func (it *iteration) run() error {
	l, m := it.finest, it.finest.mixer
	m.restart()
	gain, drift := 1.0, 0.0
	good := slices.Clone(l.x[:l.n])
	for it.cycles < it.MaxIterations {
		it.cycles++
		it.audited, it.rebuilt = nil, false
		if drift > 1 {
			it.audited, drift = map[*level]bool{}, 0
		}
		err := it.cycle(l, l.work())
		if it.rebuilt {
			m.cycles, gain = 0, 1
		}
		if err == nil {
			err = m.mix()
		}
		if errors.Is(err, errRange) && l.arithmetic == linear {
			copy(l.x, good)
			it.useLogs()
			m.restart()
			continue
		}
		if err != nil {
			return err
		}
		change := m.changes.width()
		drift += change
		if m.cycles > 1 && m.moves.width() > 0 && change < 0.1 {
			gain = max(gain, m.steps.width()/m.moves.width())
		}
		if change > nonlin {
			m.cycles = 0
		}
		it.bound = 8 * gain * change
		if debug > 1 {
			fmt.Printf("%3d change %.2e gain %.1f logs %v rebuilt %v\n", it.cycles, change, gain, l.arithmetic, it.rebuilt)
		}
		if it.bound <= it.Tolerance {
			return nil
		}
	}
	return fault.Newf(fault.ErrNotConverged, "the relative error is still about %.1g after %d iterations", it.bound, it.cycles)
}
