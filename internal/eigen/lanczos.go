// This file holds the basis of block Lanczos with thick restarts (Wu and Simon 2000).
// A step multiplies the newest block of vectors and orthonormalises the product, which
// also yields the operator's projection on the basis. When the basis is full, a restart
// shrinks it to the best Ritz vectors. With m vectors of length n, a step costs one
// product of a block and O(n) multiplications, a reorthogonalisation O(nm), and a restart O(nm²).

package eigen

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/dense"
)

// capacity returns the most vectors that the search for k eigenpairs of n holds, beside the
// block that it is about to multiply.
func capacity(n, k int) int {
	spare := min(max(n/rowsPerSpare, leastSpare), mostSpare)
	return max(k+spare, int(vectorsPerPair*float64(k)))
}

// lanczosBytes returns the memory of a basis of so many vectors of length n. The projected
// problem takes squareMatrices of that side, with its eigenvectors and their factors.
func lanczosBytes(n, vectors int) float64 {
	const squareMatrices = 6
	size := float64(vectors + blockSize)
	return 8 * size * (float64(n) + squareMatrices*size)
}

// A lanczos is the state of the iteration. The columns of its basis are, in
// order: the excluded vectors, the locked eigenvectors, the active vectors on
// which the operator has been projected, and the next block to multiply.
type lanczos struct {
	*problem
	basis  dense.Block
	locked []lockedPair
	active int

	projected dense.Block // the upper triangle of activeᵀ·operator·active
	coupling  dense.Block // the last active block's residual is next·coupling
	recent    int         // in exact arithmetic, the next product is orthogonal to the columns before this
	loss      orthogonalityLoss
	restarts  int // of this Krylov space

	handover       *handover // nil if multigrid cannot take over
	filter         filter
	largestProduct float64 // the largest norm of a product under the filter
	filteredNorm   float64 // the largest magnitude of an eigenvalue under the filter, so far as it is known
	lowest         float64 // a lower estimate of the least eigenvalue
	unit           float64 // the operator is divided by this, so that squares stay in range

	round         int       // counts the searches that have begun from new random vectors
	maybeRepeated []float64 // the ascending sort keys of eigenvalues that may have more copies
	margin        float64   // the share of the tolerance that estimated residuals must reach

	scratch scratch
}

// scratch holds the small matrices that each step needs.
type scratch struct{ ritz, total, inner, triangle, transform dense.Block }

func newLanczos(p *problem) *lanczos {
	s := &lanczos{problem: p, coupling: dense.New(blockSize, blockSize), lowest: math.Inf(1), unit: 1, margin: firstMargin}
	s.loss.allow(p.Tolerance)
	s.allocate(capacity(p.op.Len(), p.k), p.Exclude)
	return s
}

// allocate makes room for size vectors, in a basis that begins with kept.
func (s *lanczos) allocate(size int, kept dense.Block) {
	columns := s.Exclude.Cols + size + blockSize
	s.basis, s.projected = dense.New(s.op.Len(), columns), dense.New(size, size)
	s.scratch = scratch{
		ritz: dense.New(size, size), total: dense.New(columns, blockSize), inner: dense.New(columns, blockSize),
		triangle: dense.New(blockSize, blockSize), transform: dense.New(columns, blockSize),
	}
	s.move(s.basis.Slice(0, kept.Cols), kept)
}

// widen doubles the basis, within limits, if restarts are getting nowhere, as
// when a tight cluster has more members than it can hold.
func (s *lanczos) widen() {
	n := s.op.Len()
	// The basis must also leave a good part of the space outside it.
	size := min(2*s.projected.Cols, maxBasisVectors, maxBasisEntries/n, 3*(n-s.Exclude.Cols)/4)
	if s.restarts%restartsPerWidening == 0 && size > s.projected.Cols && s.affords(lanczosBytes(n, s.basis.Cols)+lanczosBytes(n, size)) {
		s.allocate(size, s.basis.Slice(0, s.first()+s.active+blockSize))
	}
}

// first returns the column of the first active vector.
func (s *lanczos) first() int { return s.Exclude.Cols + len(s.locked) }

// activeVectors returns those on which the operator has been projected.
func (s *lanczos) activeVectors() dense.Block { return s.basis.Slice(s.first(), s.first()+s.active) }

// next returns the block that the next step multiplies.
func (s *lanczos) next() dense.Block {
	at := s.first() + s.active
	return s.basis.Slice(at, at+blockSize)
}

// full reports whether the basis has no room for another step.
func (s *lanczos) full() bool { return s.first()+s.active+2*blockSize > s.basis.Cols }

// start begins a Krylov space of the filter, from what is in the next block.
// Columns of zeros become random vectors.
func (s *lanczos) start(f filter) error {
	s.filter, s.largestProduct, s.recent = f, 0, s.first()
	_, _, err := s.orthonormalize(0, s.first())
	s.largestProduct, s.restarts = 0, 0
	s.loss.reset()
	s.filteredNorm = 0
	if !s.deflates() {
		s.filteredNorm = s.norm
	}
	return err
}

// deflates reports whether each step must project out the excluded and locked vectors.
// Locked ones are accurate only to the tolerance, and a polynomial would magnify even the
// rounding errors along the excluded ones.
func (s *lanczos) deflates() bool { return len(s.locked) > 0 || s.filter.degree() > 0 }

// step makes the next block active, and the new part of its product the next.
func (s *lanczos) step() error {
	if err := s.countStep(); err != nil {
		return err
	}
	src := s.next()
	s.active += blockSize
	s.filter.apply(s.next(), src)
	if err := s.team.Err(); err != nil {
		return err
	}
	if s.deflates() {
		// The rounding errors of the step are in proportion to the whole product.
		s.largestProduct = max(s.largestProduct, s.tall.Deflate(s.next(), s.basis.Slice(0, s.first())))
	}
	end := s.first() + s.active
	parts, growth, err := s.orthonormalize(s.recent, end)
	if err != nil {
		return err
	}
	dense.Copy(s.projected.Slice(s.active-blockSize, s.active), parts.Band(s.first(), end))
	dense.Copy(s.coupling, parts.Band(end, end+blockSize))
	if err := s.team.Err(); err != nil {
		return err
	}
	s.loss.countBlock()
	// The next step will magnify errors about as this one did.
	if s.loss.isDue(growth, s.restarts) {
		s.reorthogonalize()
	}
	s.recent = end - blockSize
	return nil
}

// multiply applies the operator, divided by a unit that its first product sets.
func (s *lanczos) multiply(dst, src dense.Block) {
	s.op.Multiply(dst, src)
	if s.steps == 1 {
		size := dense.MaxAbs(dst)
		if size > safeMagnitude || size > 0 && size < 1/safeMagnitude {
			s.unit = dense.Unit(size)
			s.norm /= s.unit
		}
	}
	if s.unit != 1 {
		dense.Scale(dst, 1/s.unit)
	}
}

// keptShare returns how much of the room beside the wanted pairs a restart should
// keep. Little is cheapest at first. But restarts of one size come to repeat one
// polynomial and stall, and a tight cluster must be kept whole, so later shares are
// spread evenly over a range, by multiples of the golden ratio.
func (s *lanczos) keptShare() float64 {
	if s.restarts < 2 {
		return leastKeptShare
	}
	_, fraction := math.Modf(float64(s.restarts) * math.Phi)
	return leastKeptShare + keptShareRange*fraction
}

// restart shrinks the active space to the given Ritz pairs. They and the next
// block span a Krylov space again, so little is lost.
func (s *lanczos) restart(pairs []ritzPair) {
	active, next := s.activeVectors(), s.next()
	s.active, s.recent = len(pairs), s.first()
	s.restarts++
	s.loss.restart()
	s.tall.Combine(s.activeVectors(), active, s.ritzVectors(active.Cols, len(pairs)))
	s.move(s.next(), next)
	s.widen()
	dense.Clear(s.projected)
	for j, pair := range pairs {
		s.projected.Col(j)[j] = pair.theta
	}
}

// move copies columns in parallel. If they overlap, src must not precede dst.
func (p *problem) move(dst, src dense.Block) {
	p.team.For(src.Rows, 4*rowGrain, func(_, lo, hi int) { dense.Copy(dst.Band(lo, hi), src.Band(lo, hi)) })
}

// ritzVectors returns the coordinates of the first count pairs that assess
// returned, when size vectors were active.
func (s *lanczos) ritzVectors(size, count int) dense.Block {
	return s.scratch.ritz.Band(0, size).Slice(0, count)
}
