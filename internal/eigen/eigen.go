// Package eigen finds the leading eigenpairs of a symmetric operator that it
// can only multiply by. [Solve] chooses among four methods:
//
//   - a small problem is written out and decomposed whole (direct.go);
//   - most others take block Lanczos with thick restarts (lanczos.go, rounds.go);
//   - where orthogonalisation would dominate, because products are cheap or gaps are
//     small, Lanczos runs on a Chebyshev polynomial of a [Sparse] operator (filter.go);
//   - where gaps are small because its graph is long, LOBPCG with a multigrid
//     preconditioner takes over (handover.go, preconditioned.go, lobpcg.go).
//
// LOBPCG needs a plateau: a large region of the graph on which one positive vector x has
// the same ratio (Mx)ᵢ/xᵢ at every vertex (plateau.go). That ratio is the plateau's level,
// and a dense band of eigenvalues ends there.
//
// A result of Lanczos alone is checked against the operator itself (verify.go). LOBPCG measures
// its residuals with the operator's factors. Pairs that Lanczos found before it took over are
// accepted on their estimated residuals. The tuned numbers are in tuning.go.
package eigen

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

const (
	// DefaultTolerance is the default of Options.Tolerance.
	DefaultTolerance = 1e-8
	// ResidualFloor is the share of the operator's norm that a residual may
	// always have, however small its eigenvalue.
	ResidualFloor = 1e-12
	// roundoff is the share below which an eigenvalue is lost in rounding.
	roundoff = ResidualFloor / 10
)

// An Operator is a symmetric matrix.
type Operator interface {
	// Len returns the number of rows.
	Len() int
	// Multiply sets dst to the matrix times src, for any number of columns.
	Multiply(dst, src dense.Block)
}

// A Sparse is an Operator whose products are cheap beside orthogonalising them.
type Sparse interface {
	Operator
	// Filter sets dst to f of the matrix, times src. It may stop early once the
	// team's context is cancelled.
	Filter(dst, src dense.Block, f Chebyshev)
	// Work estimates the cost of a product, in entries of the matrix.
	Work() int
	// Factors returns the matrix's entries, none of which is negative, or nil if it
	// cannot. Let A be a factor's Arcs plus its Diagonal, and R the diagonal matrix of
	// its Root. With one factor the matrix is RAR. With two, where A₁ = A₀ᵀ, it is
	// R₁A₁R₀²A₀R₁. Either way, entry i of a vector belongs to row rows[i], and the rows
	// that are not listed are zero.
	Factors() (factors []Factor, rows []int32)
}

// Options control Solve. Zero fields are the defaults.
type Options struct {
	// ByMagnitude ranks eigenvalues by magnitude, with λ before −λ, not by value.
	ByMagnitude bool
	// Tolerance bounds each residual: ‖Mx − λx‖ ≤ Tolerance·|λ|, or
	// ResidualFloor·‖M‖ if that is more.
	Tolerance float64
	// MaxIterations bounds the number of steps of Lanczos and LOBPCG together, without
	// the short runs that prepare a handover. The default is 10,000 + 100k.
	MaxIterations int
	// Seed chooses the starting vectors.
	Seed uint64
	// Exclude holds orthonormal eigenvectors, all of the eigenvalue
	// ExcludedValue, to which the result is to be orthogonal.
	Exclude       dense.Block
	ExcludedValue float64
	// RowSquares, if not nil, holds the sum of the squares in each row of the operator. It
	// only speeds up the start on a graph with hubs or heavy arcs.
	RowSquares []float64
	// Affords, if not nil, reports whether the solver may take so many bytes. Solve needs
	// [Bytes] in any case, and asks before it turns to a method that needs more.
	Affords func(bytes float64) bool
	// Meter counts up to 1.
	Meter *parallel.Meter
}

// A Result holds eigenpairs, best first.
type Result struct {
	// Values holds the eigenvalues. One that is lost in rounding is exactly 0.
	Values []float64
	// Vectors has an orthonormal column for each value, turned as Sign says.
	// dense.Rows makes a gonum matrix of it.
	Vectors dense.Block
}

// Solve returns the k best eigenpairs of op, repeated eigenvalues as often as
// they occur. The caller prefixes the error with its package.
func Solve(team *parallel.Team, op Operator, k int, opt Options) (*Result, error) {
	n := op.Len()
	if k < 1 || k > n-opt.Exclude.Cols {
		return nil, fault.Invalidf("cannot find %d eigenvalues among %d", k, n-opt.Exclude.Cols)
	}
	if !(opt.Tolerance >= 0 && opt.Tolerance < 1) || opt.MaxIterations < 0 {
		return nil, fault.Invalidf("got Tolerance %g and MaxIterations %d; want the one in [0, 1) and the other not negative",
			opt.Tolerance, opt.MaxIterations)
	}
	opt.Tolerance = cmp.Or(opt.Tolerance, DefaultTolerance)
	opt.MaxIterations = cmp.Or(opt.MaxIterations, baseIterations+iterationsPerPair*k)
	if err := team.Err(); err != nil {
		return nil, err
	}
	p := &problem{Options: opt, team: team, op: op, k: k, tall: dense.NewMultiplier(team), norm: math.Abs(opt.ExcludedValue)}

	solve := p.iterate
	if isSmall(n, k, opt.Exclude.Cols) {
		solve = p.factorize
	}
	result, err := solve()
	if err := cmp.Or(team.Err(), err); err != nil {
		return nil, err
	}
	team.For(k, columnGrain(n), func(_, lo, hi int) {
		for j := lo; j < hi; j++ {
			if Sign(result.Vectors.Col(j)) < 0 {
				dense.Scale(result.Vectors.Slice(j, j+1), -1)
			}
		}
	})
	opt.Meter.Finish()
	return result, nil
}

// iterate chooses between the iterative methods. Lanczos runs first, unless the
// operator is known to suit multigrid. It solves the whole problem again if LOBPCG
// stalls or may have missed an eigenvalue.
func (p *problem) iterate() (*Result, error) {
	h := p.newHandover()
	if !h.isReadyAtOnce() {
		result, err := p.solveByLanczos(h)
		if !errors.Is(err, errHandedOver) {
			return result, err
		}
	}
	result, err := p.solvePreconditioned(h)
	if errors.Is(err, errStalled) || err == nil && p.restBound > 0 && p.sortKey(result.Values[p.k-1]) < p.restBound {
		return p.solveByLanczos(nil)
	}
	return result, err
}

// Bytes returns about how much memory Solve needs for k eigenpairs of n.
func Bytes(n, k int) float64 {
	if isSmall(n, k, 0) {
		// The matrix and its reflectors take n² numbers each, and the rotations of QR about 2n².
		return 8 * float64(n) * (4*float64(n) + float64(k))
	}
	return lanczosBytes(n, capacity(n, k))
}

// Sign returns the sign, ±1, of the entry of x that is largest in magnitude.
// Entries that differ by little more than the solver's error tie, and the
// first of them counts.
func Sign(x []float64) float64 {
	largest := dense.MaxAbs(dense.Block{Rows: len(x), Cols: 1, Data: x})
	for _, entry := range x {
		if math.Abs(entry) >= (1-signTie)*largest {
			return math.Copysign(1, entry)
		}
	}
	return 1
}

// A problem is what all the methods share.
type problem struct {
	Options
	team  *parallel.Team
	op    Operator
	k     int
	tall  *dense.Multiplier
	small dense.Symmetric
	norm  float64 // the largest magnitude of an eigenvalue seen so far
	steps int     // of Lanczos and LOBPCG together
	draws uint64  // of random vectors

	// The part of the graph outside the plateau may have eigenvalues that are not yet
	// found, and restBound is above their sort keys. LOBPCG might miss those, so its results are accepted
	// only if all are above the bound. It is 0 if there is no such risk.
	restBound float64
}

// sortKey is the number by which eigenvalues rank, greatest first: the value, or its
// magnitude. A negative value's magnitude is lowered by more than its rounding error, so
// that λ always precedes −λ.
func (p *problem) sortKey(value float64) float64 {
	if p.ByMagnitude && value < 0 {
		return -value - max(-negativeHandicap*value, 2*roundoff*p.norm)
	}
	return value
}

// byRank returns the indices of values, best first.
func (p *problem) byRank(values []float64) []int {
	keys := make([]float64, len(values))
	for i, value := range values {
		keys[i] = -p.sortKey(value)
	}
	return ascending(keys)
}

// ascending returns the indices of values, least first.
func ascending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	return order
}

// columnGrain returns how many columns of n rows make a chunk of a parallel loop.
func columnGrain(n int) int { return 1 + 8*rowGrain/n }

// affords reports whether the solver may hold so many bytes.
func (p *problem) affords(bytes float64) bool { return p.Affords == nil || p.Affords(bytes) }

// countStep returns an error if no iteration is left.
func (p *problem) countStep() error {
	p.steps++
	if p.steps > p.MaxIterations {
		return fault.Newf(fault.ErrNotConverged,
			"the eigenvectors have not converged in %d iterations; raise MaxIterations or Tolerance", p.MaxIterations)
	}
	return p.team.Err()
}

// reportExcess reports progress, given the greatest ratio of a residual to its goal. It
// stops short of 1, which is left for the end of Solve.
func (p *problem) reportExcess(excess float64) {
	p.Meter.Reach(min(0.99, 1+math.Log(excess)/math.Log(p.Tolerance)))
}

// rounded returns value, or 0 if it is lost in rounding.
func (p *problem) rounded(value float64) float64 {
	if math.Abs(value) <= roundoff*p.norm {
		return 0
	}
	return value
}

// overflow turns a failure of the small eigensolver into an error for users.
func overflow(err error) error {
	if errors.Is(err, dense.ErrNotFinite) {
		return errOverflow
	}
	return err
}

var errOverflow = fault.Invalidf("products with the matrix are not finite; scale its entries down")
