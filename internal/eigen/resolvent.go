package eigen

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

const (
	// maxBandwidth keeps a band's memory comparable to the basis's.
	maxBandwidth = 128
	// minLength is the number of widths that a band must be long to pay.
	minLength = 100
)

// A resolvent is the filter 1/(shift − λ), for a shift just above the spectrum,
// less 1/(shift + λ) if both ends compete. The gaps of a chain of length ℓ are
// about 1/ℓ², so a polynomial needs a degree of ℓ; but a chain is a narrow band,
// whose factors are cheap.
type resolvent struct {
	team     *parallel.Team
	shift    float64
	position []int32
	factors  []band // of shift − M, and perhaps of shift + M
	scratch  dense.Block
}

// tryInverse makes a resolvent if the operator is a narrow band whose best
// eigenvalue, top, is much closer to its bound than to the unwanted cut.
func (s *lanczos) tryInverse(op Sparse, top, cut float64) {
	s.triedInverse = true
	position, width := op.Band(min(maxBandwidth, op.Len()/minLength))
	if position == nil {
		return
	}
	if bound := op.Bound(); bound-top <= (top-cut)/4 {
		s.inverse = s.newResolvent(position, width, bound)
	}
}

// newResolvent returns nil if rounding has spoilt the factors.
func (s *lanczos) newResolvent(position []int32, width int, bound float64) *resolvent {
	n := len(position)
	// The shift lies closer to the spectrum than a chain's eigenvalues do to each other.
	slender := float64(width) / float64(n)
	r := &resolvent{team: s.team, shift: bound * (1 + max(slender*slender/10, 1e-13)), position: position}
	matrix, signs := s.probe(position, width), []float64{-1}
	if s.ByMagnitude {
		signs = append(signs, 1)
	}
	r.factors = make([]band, len(signs))
	s.team.For(len(signs), 1, func(_, side, _ int) { r.factors[side] = matrix.cholesky(s.team, r.shift, signs[side]) })
	if slices.ContainsFunc(r.factors, func(b band) bool { return b.data == nil }) {
		return nil
	}
	r.scratch = dense.New(width+n, s.width)
	return r
}

func (r *resolvent) degree() int { return maxDegree }

func (r *resolvent) apply(dst, src dense.Block) {
	r.team.For(src.Cols, 1, func(_, j, _ int) {
		in, out, x := src.Col(j), dst.Col(j), r.scratch.Col(j)
		clear(out)
		for side, factor := range r.factors {
			ordered, sign := x[factor.width:], float64(1-2*side)
			for v, i := range r.position {
				ordered[i] = in[v]
			}
			factor.solve(x)
			for v, i := range r.position {
				out[v] += sign * ordered[i]
			}
		}
	})
}

func (r *resolvent) invert(theta float64) float64 {
	t := theta * r.shift
	if len(r.factors) == 2 {
		return r.shift * t / (1 + math.Hypot(1, t))
	}
	return r.shift * (1 - 1/max(t, 0.5))
}

func (r *resolvent) residualBound(theta, residual float64) float64 {
	value := r.invert(theta)
	if len(r.factors) == 2 {
		value = math.Abs(value)
	}
	return residual * 2 * r.shift * (r.shift - value)
}
