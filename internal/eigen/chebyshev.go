package eigen

import (
	"math"
	"slices"
)

// A Chebyshev is the polynomial T_Degree((λ − Center) / Radius), of odd degree.
// It stays within ±1 on the damped interval Center ± Radius, and outside it
// keeps the order of eigenvalues and draws them apart faster than any other.
// The zero value stands for λ itself.
type Chebyshev struct {
	Degree         int
	Center, Radius float64
}

// invert returns the eigenvalue that f maps to theta. Where several in the
// damped interval would do, it takes the one nearest its upper end, or if the
// interval is symmetric, the end on theta's side.
func (f Chebyshev) invert(theta float64) float64 {
	degree := float64(f.Degree)
	switch {
	case f.Degree == 0:
		return theta
	case math.Abs(theta) >= 1:
		return f.Center + f.Radius*math.Copysign(math.Cosh(math.Acosh(math.Abs(theta))/degree), theta)
	case f.Center == 0:
		return f.Radius * math.Copysign(math.Cos(math.Acos(math.Abs(theta))/degree), theta)
	}
	return f.Center + f.Radius*math.Cos(math.Acos(theta)/degree)
}

// residualBound turns a residual under f into one under the operator. The worst
// case is an error at the far end of the damped interval that f maps to ±1.
func (f Chebyshev) residualBound(theta, residual float64) float64 {
	switch {
	case f.Degree == 0:
		return residual
	case math.Abs(theta) <= 1:
		return 2 * f.Radius
	}
	return residual * (math.Abs(f.invert(theta)-f.Center) + f.Radius) / (math.Abs(theta) - 1)
}

// growth returns the logarithm of the factor that each degree gives a value.
func (f Chebyshev) growth(value float64) float64 {
	return math.Acosh(max(1, math.Abs(value-f.Center)/f.Radius))
}

// noteLowest lowers the estimate of the least eigenvalue, given the least Ritz
// pair. Later Ritz values are poor guides, since restarts discard that end, so
// they count only if they fall below the estimate.
func (s *lanczos) noteLowest(theta, residual float64) {
	if s.full() && s.filter.invert(theta) < s.lowest && (s.filter.Degree == 0 || theta < -1) {
		s.lowest = s.filter.invert(theta - residual)
	}
}

// damping returns the polynomial, of no degree yet, that damps all merits up to cut.
func (s *lanczos) damping(cut float64) Chebyshev {
	low := s.lowest
	if s.ByMagnitude {
		low = max(low, -cut)
	}
	return Chebyshev{Center: (cut + low) / 2, Radius: (cut - low) / 2}
}

// betterFilter returns a filter that is worth giving up the Krylov space for.
// Ritz values never overrate the eigenvalue of their rank, so damping all below
// one beyond the wanted ones is safe.
func (s *lanczos) betterFilter(st standing) (Chebyshev, bool) {
	if _, cheap := s.op.(Filterer); !cheap || s.unit != 1 {
		return Chebyshev{}, false
	}
	last := st.wanted - 1
	if s.searching(st.bar) || last < 0 {
		last++
	}
	cut := s.merit(st.pairs[min(last+4, len(st.pairs)-1)].value)
	f := s.damping(cut)
	if !(f.Radius > 0) {
		return f, false
	}
	degree := s.bestDegree(f, st, last)
	// The last pair needed must stand clear of the damped interval.
	f = s.damping(min(cut, s.merit(st.pairs[last].value)-f.Radius/(2*degree*degree)))
	f.Degree = int(degree) | 1
	worthwhile := degree >= max(5.0, 3.0*float64(s.filter.Degree)) && st.excess > 1e3
	return f, f.Radius > 0 && (worthwhile || s.misjudged())
}

// misjudged reports whether the filter has lifted some eigenvalue so far that
// rounding swamps the others, or one below the spectrum as it was known.
func (s *lanczos) misjudged() bool {
	f, thetas := s.filter, s.small.Values
	meantToDampAll := f.Center != 0 || !s.ByMagnitude
	return f.Degree > 1 && (slices.Max(thetas) > 1e5 || slices.Min(thetas) < -1e5 || meantToDampAll && slices.Min(thetas) < -10)
}

// bestDegree returns the degree at which f lifts the best open pair by a modest
// factor. More would waste products, as Lanczos adapts to the spectrum and a
// fixed polynomial does not.
func (s *lanczos) bestDegree(f Chebyshev, st standing, last int) float64 {
	const maxDegree = 1001
	lift := 5.0
	degree := float64(min(8*max(s.filter.Degree, 4), maxDegree))
	// A locked vector is projected out, but the square of its error is lifted.
	limitFor := func(value, residual float64) {
		angle := max(residual/(math.Abs(value-f.Center)-f.Radius), 1e-11)
		degree = min(degree, max(lift, math.Log(0.1*s.Tolerance/(angle*angle)))/f.growth(value))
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
			degree = min(degree, lift/f.growth(pair.value))
		}
	}
	return max(degree, 1)
}
