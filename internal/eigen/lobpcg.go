// This file finds the least eigenpairs of a shifted operator, I ∓ M/σ (shifted.go), by the
// locally optimal block preconditioned conjugate gradient method, LOBPCG (Knyazev 2001).
// Each iteration takes the best vectors in the span of the current ones X, their
// preconditioned residuals W and the last steps P. X and P are kept orthonormal,
// as in Hetmaniuk and Lehoucq (2006). For a block of b vectors of length n, an
// iteration costs b cycles, 2b products and about 12nb² multiplications.

package eigen

import (
	"errors"
	"math"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// noLimit is above every eigenvalue that can be wanted of a shifted operator, I ∓ M/σ,
// as those lie between 0 and 2.
const noLimit = 3

// A lobpcg is the state of the iteration. The columns of its basis are, in order:
// the excluded vectors, X, P, W, and the products of the operator with W.
type lobpcg struct {
	*problem
	shifted *shifted
	wanted  int
	limit   float64 // no eigenvalue above it is wanted
	size    int     // of the block, which has a few more vectors than are wanted

	basis          dense.Block
	excluded, x, p int         // the columns that the excluded vectors, X and P have now
	projected      dense.Block // the operator on the columns before W
	values         []float64   // the Ritz values of X
	residuals      []float64   // the norms of the residuals of X, as last measured
	active         []int       // the columns of X that W belongs to
	iterations     int
	hasStalled     bool
}

// newLOBPCG prepares to find up to count eigenvalues of s that are below limit. The block
// has at least so many guard vectors more.
func (p *problem) newLOBPCG(s *shifted, count, guards int, limit float64) *lobpcg {
	size, excluded := blockSize*parallel.Chunks(count+guards, blockSize), len(s.excluded.Values)
	l := &lobpcg{problem: p, shifted: s, wanted: count, limit: limit, size: size, excluded: excluded, residuals: make([]float64, size)}
	l.basis, l.projected = dense.New(s.excluded.Vectors.Rows, excluded+4*size), dense.New(excluded, excluded)
	for j := range excluded {
		copy(l.basis.Col(j), s.excluded.Vectors.Col(j))
		l.projected.Col(j)[j] = 1 - s.sign*s.excluded.Values[j]/s.top()
	}
	return l
}

// solveEnd returns up to count eigenpairs of the operator from the end that s
// stands for: those whose eigenvalues under s are not above limit.
func (p *problem) solveEnd(s *shifted, count int, limit float64) (found Result, err error) {
	if s == nil {
		return found, errStalled
	}
	// The iteration stalls if the block ends inside a tight cluster, so it gets a second, wider try.
	var l *lobpcg
	for _, guards := range []int{1, manyGuards} {
		l = p.newLOBPCG(s, count, guards, limit)
		err = l.run(func() bool { return false })
		if !errors.Is(err, errStalled) {
			break
		}
	}
	if err != nil {
		return found, err
	}
	for _, value := range l.values[:count] {
		if value <= limit {
			found.Values = append(found.Values, s.sign*s.top()*(1-value))
		}
	}
	found.Vectors = l.basis.Slice(len(s.excluded.Values), len(s.excluded.Values)+len(found.Values))
	return found, nil
}

// hasValueBelow reports whether s has an eigenvalue below limit. A Ritz value
// below it is proof, so the vector need not converge.
func (p *problem) hasValueBelow(s *shifted, limit float64) (bool, error) {
	if s == nil {
		return false, errStalled
	}
	l := p.newLOBPCG(s, 1, 1, limit)
	isBelow := func() bool { return l.values[0] < limit }
	if err := l.run(isBelow); err != nil {
		return false, err
	}
	return isBelow(), nil
}

// known returns the number of columns before W.
func (l *lobpcg) known() int { return l.excluded + l.x + l.p }

// run iterates until the wanted pairs have converged, or until enough, which is asked
// after each Rayleigh–Ritz step, returns true.
func (l *lobpcg) run(enough func() bool) error {
	w := l.start()
	milestone, waited := math.Inf(1), 0 // the excess to reach next, and the iterations spent on it
	for {
		if err := l.countStep(); err != nil {
			return err
		}
		if err := l.improve(w); err != nil || enough() {
			return err
		}
		l.iterations++
		var (
			excess float64
			err    error
		)
		w, excess, err = l.assess()
		if err != nil {
			return err
		}
		if excess <= 1 {
			return l.team.Err()
		}
		l.reportExcess(excess)
		waited++
		if excess < milestone {
			milestone, waited = excess/10, 0
		}
		if waited == stallIterations {
			return l.acceptStall()
		}
		l.shifted.precondition(w)
	}
}

// assess returns what nextResiduals does, after making the basis orthonormal again if it
// has ceased to be. Each step can magnify the errors of X and P, so the last few columns
// are checked every time, and X before it is accepted.
func (l *lobpcg) assess() (w dense.Block, excess float64, err error) {
	if l.isOrthonormal(l.known()-blockSize, l.known()) {
		w, excess = l.nextResiduals()
		if !(excess <= 1) || l.isOrthonormal(l.excluded, l.excluded+l.wanted) {
			return w, excess, nil
		}
	}
	// Taking X and P as W, with nothing before them, projects the operator afresh.
	both := l.basis.Slice(l.excluded, l.known())
	l.x, l.p, l.active, l.projected = 0, 0, nil, l.projected.Slice(0, l.excluded).Band(0, l.excluded)
	if err := l.improve(both); err != nil {
		return w, 0, err
	}
	w, excess = l.nextResiduals()
	return w, excess, nil
}

// isOrthonormal reports whether the columns [from, to) are orthonormal, and orthogonal
// to those before them.
func (l *lobpcg) isOrthonormal(from, to int) bool {
	inner := dense.New(to, to-from)
	l.tall.Inner(inner, l.basis.Slice(0, to), l.basis.Slice(from, to))
	for j := range inner.Cols {
		inner.Col(j)[from+j]--
	}
	return dense.MaxAbs(inner) <= maxLoss
}

// acceptStall returns errStalled unless the pairs meet the tolerance as they are.
func (l *lobpcg) acceptStall() error {
	l.hasStalled, l.active = true, nil
	_, excess, err := l.assess()
	if err == nil && !(excess <= 1) {
		return errStalled
	}
	return err
}

// start returns the first W: random vectors times the preconditioner. If the latter is
// the exact inverse and many pairs are wanted, Lanczos finds them with half as many
// solves, so its vectors replace the random ones and need only be checked.
func (l *lobpcg) start() dense.Block {
	w, found := l.basis.Slice(l.known(), l.known()+l.size), 0
	if l.shifted.cycle.IsExact() && l.shifted.isBounded() && l.wanted >= manyPairs {
		opt := Options{Tolerance: l.Tolerance / 2, MaxIterations: stallIterations + 2*l.wanted, Seed: l.Seed}
		pairs, err := Solve(l.team, inverse{l.shifted, l.tall}, l.wanted, opt)
		if err == nil {
			found = l.wanted
			l.move(w.Slice(0, found), pairs.Vectors)
		}
	}
	random := w.Slice(found, l.size)
	for j := range random.Cols {
		l.randomize(random.Col(j))
	}
	inverse{l.shifted, l.tall}.Multiply(random, random)
	return w
}

// goal returns the residual at which pair j needs no more work.
func (l *lobpcg) goal(j int) float64 {
	goal := firstMargin * l.Tolerance * math.Abs(1-l.values[j])
	// On a very long graph the tolerance exceeds the gaps, and would let any mixture
	// of the eigenvectors pass. Copies of the extreme eigenvalue have no gap to resolve.
	gap := l.values[l.wanted-1] - float64(l.shifted.power)*shiftMargin
	if gap > roundoff && !l.hasStalled {
		goal = min(goal, gapShare*math.Sqrt(l.Tolerance)*gap)
	}
	goal = max(goal, ResidualFloor/2)
	if l.iterations < ruledOutIterations {
		return goal
	}
	// A pair above the limit is not wanted. It need only converge until its vector holds
	// almost nothing of any eigenvector below the limit.
	return max(goal, ruledOutShare*(l.values[j]-l.limit))
}

// nextResiduals returns the residuals of the pairs that need more work, as W,
// and the greatest ratio of a wanted pair's residual to its goal.
func (l *lobpcg) nextResiduals() (w dense.Block, excess float64) {
	w = l.basis.Slice(l.known(), l.known()+l.size)
	l.measure(w)
	// Pairs converge from the first on, and each whole block of converged ones gets no W.
	first := l.firstOpen() / blockSize * blockSize
	l.active = l.active[:0]
	for j := first; j < l.size; j++ {
		l.active = append(l.active, j)
	}
	for j := range l.wanted {
		excess = max(excess, l.residuals[j]/l.goal(j))
	}
	l.move(w.Slice(0, l.size-first), w.Slice(first, l.size))
	return w.Slice(0, l.size-first), excess
}

// firstOpen returns the first wanted pair that has not converged, or their number.
func (l *lobpcg) firstOpen() int {
	for j := range l.wanted {
		if !(l.residuals[j] <= l.goal(j)) {
			return j
		}
	}
	return l.wanted
}

// measure puts the residuals of X in w, and records their norms.
func (l *lobpcg) measure(w dense.Block) {
	x := l.basis.Slice(l.excluded, l.excluded+l.size)
	l.shifted.multiply(w, x)
	for j := range l.size {
		l.residuals[j] = math.Sqrt(l.team.Sum(w.Rows, 4*rowGrain, func(lo, hi int) float64 {
			residual := w.Col(j)[lo:hi]
			kernel.Axpy(residual, -l.values[j], x.Col(j)[lo:hi])
			return kernel.Dot(residual, residual)
		}))
	}
}

// improve is the Rayleigh–Ritz step: it replaces X and P, given W.
func (l *lobpcg) improve(w dense.Block) error {
	projected, toBasis, err := l.project(w)
	if err != nil {
		return err
	}
	size := projected.Cols
	if size < l.size || l.small.Factorize(l.team, projected) != nil {
		return errStalled
	}
	// P holds the steps from the old X to the new. At the start there is no old X, so P
	// takes the Ritz vectors beyond the block instead.
	kept := l.size
	if l.x == 0 {
		kept = size
	}
	order := ascending(l.small.Values)[:kept]
	chosen := dense.New(size, kept+len(l.active))
	if err := l.small.Vectors(l.team, chosen.Slice(0, kept), order); err != nil {
		return err
	}
	l.values = l.values[:0]
	for _, i := range order[:l.size] {
		l.values = append(l.values, l.small.Values[i])
	}
	if l.x > 0 {
		chosen = chosen.Slice(0, l.appendSteps(chosen))
	}

	excluded := l.excluded
	l.tall.Combine(l.basis.Slice(excluded, excluded+chosen.Cols), l.basis.Slice(0, toBasis.Rows), dense.Product(toBasis, chosen))
	l.x, l.p = l.size, chosen.Cols-l.size
	previous := l.projected
	l.projected = dense.New(l.known(), l.known())
	dense.Copy(l.projected.Slice(0, excluded), previous.Slice(0, excluded).Band(0, excluded))
	dense.Copy(l.projected.Slice(excluded, l.known()).Band(excluded, l.known()), dense.Congruence(projected, chosen))
	return nil
}

// appendSteps sets the columns of chosen after those of the new X to an
// orthonormal basis of the steps that the active vectors took, orthogonal to the
// new X. It returns the number of columns in all.
func (l *lobpcg) appendSteps(chosen dense.Block) int {
	count := l.size
	for _, j := range l.active {
		step := chosen.Col(count)
		clear(step[:l.x])
		copy(step[l.x:], chosen.Col(j)[l.x:])
		before := math.Sqrt(kernel.Dot(step, step))
		for range 2 { // one pass of Gram–Schmidt leaves rounding error behind
			for i := range count {
				kernel.Axpy(step, -kernel.Dot(step, chosen.Col(i)), chosen.Col(i))
			}
		}
		after := math.Sqrt(kernel.Dot(step, step))
		if after > dependentShare*before {
			dense.Scale(chosen.Slice(count, count+1), 1/after)
			count++
		}
	}
	return count
}

// project returns the operator on an orthonormal basis of X, P and W that is
// orthogonal to the excluded vectors, and that basis's coordinates in the columns
// up to W's last. If W is nearly dependent, it orthonormalises W and starts again.
func (l *lobpcg) project(w dense.Block) (projected, toBasis dense.Block, err error) {
	known := l.known()
	for range maxProjections {
		end := known + w.Cols
		l.shifted.multiply(l.basis.Slice(end, end+w.Cols), w)
		inner := dense.New(end, 2*w.Cols)
		l.tall.Inner(inner, l.basis.Slice(0, end), l.basis.Slice(known, end+w.Cols))
		if err := l.team.Err(); err != nil {
			return projected, toBasis, err
		}
		transform, accurate, err := l.orthonormalizer(inner.Slice(0, w.Cols))
		if err != nil {
			return projected, toBasis, err
		}
		if accurate {
			projected, toBasis = l.assemble(inner.Slice(w.Cols, 2*w.Cols), transform)
			return projected, toBasis, nil
		}
		l.tall.Combine(w, l.basis.Slice(0, end), transform)
	}
	return projected, toBasis, errStalled
}

// orthonormalizer takes the inner products of the columns up to W's last with W. It
// returns the combinations of those columns that make W orthonormal and orthogonal
// to the rest, by the method SVQB (Stathopoulos and Wu 2002), and reports whether
// so little cancels in them that the result is accurate.
func (l *lobpcg) orthonormalizer(inner dense.Block) (transform dense.Block, accurate bool, err error) {
	known, count := l.known(), inner.Cols
	scale, gram := make([]float64, count), dense.New(count, count)
	for j := range count {
		scale[j] = 1 / math.Sqrt(inner.Col(j)[known+j])
		for i := range j + 1 {
			gram.Col(j)[i] = (inner.Col(j)[known+i] - kernel.Dot(inner.Col(i)[:known], inner.Col(j))) * scale[i] * scale[j]
		}
	}
	transform = dense.New(known+count, count)
	order := ascending(scale) // lists every eigenvector of gram; their order does not matter
	if l.small.Factorize(l.team, gram) != nil || l.small.Vectors(l.team, transform.Band(known, known+count), order) != nil {
		return transform, false, errStalled
	}
	accurate = true
	for j, i := range order {
		accurate = accurate && l.small.Values[i] > leastGramValue
		column, norm := transform.Col(j), math.Sqrt(max(l.small.Values[i], gramRoundoff))
		for k := range count {
			column[known+k] *= scale[k] / norm
			kernel.Axpy(column[:known], -column[known+k], inner.Col(k))
		}
	}
	return transform, accurate, nil
}

// assemble returns the two results of project. It takes the inner products of the columns
// up to W's last with the operator times W, and the result of orthonormalizer.
func (l *lobpcg) assemble(inner, transform dense.Block) (projected, toBasis dense.Block) {
	known, end, kept := l.known(), inner.Rows, l.x+l.p
	whole := dense.New(end, end)
	dense.Copy(whole.Slice(0, known), l.projected)
	dense.Copy(whole.Slice(known, end), inner)
	for j := known; j < end; j++ {
		for i, entry := range whole.Col(j)[:j] {
			whole.Col(i)[j] = entry
		}
	}
	toBasis = dense.New(end, kept+transform.Cols)
	for j := range kept {
		toBasis.Col(j)[l.excluded+j] = 1
	}
	dense.Copy(toBasis.Slice(kept, toBasis.Cols), transform)
	return dense.Congruence(whole, toBasis), toBasis
}
