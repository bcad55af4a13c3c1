// This file chooses the Chebyshev polynomial on which Lanczos runs. One of degree d
// gains about as much as d steps, and is orthogonalised only once. It must damp only the
// unwanted part of the spectrum. The first is a guess from the spread of the eigenvalues
// and the longest rows. Later ones follow the Ritz values, and rise in degree as those converge.

package eigen

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/kernel"
)

// A filter is a function of the operator that keeps the order of the wanted
// eigenvalues. Lanczos runs on it.
type filter interface {
	apply(dst, src dense.Block)
	// degree is how many products one application is worth, or 0 for the identity.
	degree() int
	// invert returns the eigenvalue that the filter maps to theta.
	invert(theta float64) float64
	// residualBound turns a residual under the filter into one under the operator.
	residualBound(theta, residual float64) float64
}

// An identity is the filter that leaves the operator as it is.
type identity struct{ s *lanczos }

func (f identity) apply(dst, src dense.Block)              { f.s.multiply(dst, src) }
func (identity) degree() int                               { return 0 }
func (identity) invert(theta float64) float64              { return theta }
func (identity) residualBound(_, residual float64) float64 { return residual }

// firstFilter returns the polynomial to start with, or nil if the first step is past or
// products cost too much for one to pay. That step's coefficients estimate the mean and
// the variance of the eigenvalues. The polynomial damps those within one standard deviation
// of the mean. If they rank by magnitude, it damps every magnitude up to their root mean square, or up to
// that of the hubs' eigenvalues if that is more. The wanted ones lie beyond, unless the operator is
// nearly of low rank; betterFilter then withdraws it.
func (s *lanczos) firstFilter() filter {
	op, isSparse := s.op.(Sparse)
	if s.steps > 1 || !isSparse || s.unit != 1 {
		return nil
	}
	var mean, variance float64
	for j := range blockSize {
		mean += s.projected.At(j, j) / blockSize
		variance += kernel.Dot(s.coupling.Col(j), s.coupling.Col(j)) / blockSize
	}
	if s.ByMagnitude {
		mean, variance = 0, max(variance+mean*mean, s.hubSquare())
	}
	// The products of a step may cost as much as the rest of it.
	degree := min(stepWork*float64(op.Len())/float64(op.Work()), maxGuessedDegree)
	f := Chebyshev{Degree: oddBelow(degree), Center: mean, Radius: math.Sqrt(variance)}
	if f.Degree <= 1 || !(f.Radius > 0) {
		return nil
	}
	s.lowest = f.Center - f.Radius
	return polynomial{Chebyshev: f, op: op, isGuess: true}
}

// hubSquare returns the square of a magnitude that the wanted eigenvalues are likely to
// exceed, or 0. A hub gives two eigenvalues near plus and minus the norm of its row, and a
// heavy edge gives two for the rows of its two ends. So there are about as many eigenvalues
// beyond a magnitude as there are rows of that norm, or more.
func (s *lanczos) hubSquare() float64 {
	largest := make([]float64, s.k+blockSize) // ascending
	for _, square := range s.RowSquares {
		if square > largest[0] {
			at, _ := slices.BinarySearch(largest, square)
			copy(largest, largest[1:at])
			largest[at-1] = square
		}
	}
	return largest[0]
}

// oddBelow returns the greatest odd number that is at most x.
func oddBelow(x float64) int { return (int(x) - 1) | 1 }

// noteLowest lowers the estimate of the least eigenvalue, given the least Ritz
// pair. Later Ritz values are poor guides, since restarts discard that end, so
// they count only if they fall below the estimate.
func (s *lanczos) noteLowest(theta, residual float64) {
	// A polynomial maps its damped interval onto [−1, 1] many times, so a theta in there
	// does not identify an eigenvalue.
	_, folds := s.filter.(polynomial)
	if s.full() && s.filter.invert(theta) < s.lowest && (!folds || theta < -1) {
		s.lowest = s.filter.invert(theta - residual)
	}
}

// damping returns a polynomial whose damped interval holds every eigenvalue with a sort
// key up to cut. Its degree is left for the caller to set.
func (s *lanczos) damping(cut float64) Chebyshev {
	low := s.lowest
	if s.ByMagnitude {
		low = max(low, -cut)
	}
	return Chebyshev{Center: (cut + low) / 2, Radius: (cut - low) / 2}
}

// betterFilter returns a filter that is worth giving up the Krylov space for,
// or nil. Ritz values never overrate the eigenvalue of their rank, so it is safe
// to damp all below one that ranks a block beyond the pairs needed.
func (s *lanczos) betterFilter(st ritzState, stepsLeft float64) filter {
	op, isSparse := s.op.(Sparse)
	if !isSparse || s.unit != 1 {
		return nil
	}
	last := st.wanted - 1 // the last pair that must converge
	if s.seeksCopies(st.cutoff) || last < 0 {
		last++
	}
	lastKey := s.sortKey(st.pairs[last].value)
	present, _ := s.filter.(polynomial)
	if present.isGuess && !(lastKey > present.Center+present.Radius) {
		return identity{s} // The guess damps a wanted eigenvalue.
	}
	cut := s.sortKey(st.pairs[min(last+blockSize, len(st.pairs)-1)].value)
	f := s.polynomialBelow(cut, st, last)
	// Any mixture of eigenvectors whose values agree to the tolerance will do. A polynomial
	// that cut between those would have to tell them apart.
	hasGap := lastKey-cut > s.goal(lastKey)
	// Copies of an eigenvalue look like a tiny gap, though the present filter is about to finish them.
	repays := stepsLeft*s.stepCost(s.filter.degree()) > fewestSteps*s.stepCost(f.Degree)
	worthwhile := hasGap && repays && f.Degree >= max(minDegree, leastDegreeGain*s.filter.degree()) && stepsLeft > newSpaceSteps
	switch {
	case !worthwhile && !s.isUnstable(st.pairs[last].theta):
		return nil
	case f.Degree > 1:
		return polynomial{Chebyshev: f, op: op}
	}
	return identity{s}
}

// isUnstable reports whether the polynomial magnifies some eigenvalue so far beyond the last
// wanted one that rounding swamps that, or magnifies an unwanted one below its damped interval.
func (s *lanczos) isUnstable(lastTheta float64) bool {
	unit := max(1, math.Abs(lastTheta))
	least, most := slices.Min(s.small.Values)/unit, slices.Max(s.small.Values)/unit
	f, ok := s.filter.(polynomial)
	return ok && (max(most, -least) > maxMagnification || least < -maxStrayMagnification && (f.Center != 0 || !s.ByMagnitude))
}

// polynomialBelow returns the best polynomial that damps sort keys up to about cut
// and magnifies the pairs up to last. Its degree is 0 if there is none.
func (s *lanczos) polynomialBelow(cut float64, st ritzState, last int) Chebyshev {
	f := s.damping(cut)
	if !(f.Radius > 0) {
		return Chebyshev{}
	}
	degree := s.bestDegree(f, st, last)
	// The last pair must stand clear of the damped interval. At Radius/(2d²) beyond it, a
	// polynomial of degree d has the value cosh 1, which is about 1.5.
	f = s.damping(min(cut, s.sortKey(st.pairs[last].value)-f.Radius/(2*degree*degree)))
	if f.Radius > 0 {
		f.Degree = oddBelow(degree)
	}
	return f
}

// bestDegree returns the degree at which f magnifies the best unconverged pair by a modest
// factor. More would waste products, as Lanczos adapts to the spectrum and a
// fixed polynomial does not.
func (s *lanczos) bestDegree(f Chebyshev, st ritzState, last int) float64 {
	degree := float64(maxDegree)
	// A converged vector is projected out, but the square of its error is magnified,
	// and must stay well below the tolerance. Its error is an angle of residual over gap.
	limitFor := func(value, residual float64) {
		angle := max(residual/(math.Abs(value-f.Center)-f.Radius), maxLoss)
		degree = min(degree, max(logMagnification, math.Log(lockedErrorShare*s.Tolerance/(angle*angle)))/f.growth(value))
	}
	if s.Exclude.Cols > 0 {
		limitFor(s.ExcludedValue, 0)
	}
	for _, pair := range s.locked {
		limitFor(pair.value, pair.residual)
	}
	for j, pair := range st.pairs[:last+1] {
		if j < st.wanted && s.converged(pair) {
			limitFor(pair.value, pair.residual)
		} else {
			degree = min(degree, logMagnification/f.growth(pair.value))
		}
	}
	return max(degree, 1)
}
