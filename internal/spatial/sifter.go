package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

// A sifter is one worker of a sieve, with its scratch space.
type sifter struct {
	*sieve
	searcher Searcher
	pairs    kernel.Sieve
	uppers   shortlist
}

// siftTiles compares size leaves from a on with as many from b on, for a ≤ b.
func (s *sifter) siftTiles(a, b, size int) {
	for row := a; row < min(a+size, len(s.terms)); row++ {
		for col := max(b, row); col < min(b+size, len(s.terms)); col++ {
			s.siftLeaves(row, col)
		}
	}
}

func (s *sifter) siftLeaves(row, col int) {
	rowTerms, colTerms := &s.terms[row], &s.terms[col]
	s.pairs.Sift(s.block(row), s.block(col), rowTerms, colTerms)
	for r, hits := range &s.pairs.Hits {
		if row == col {
			hits &= firstBits(r)
		}
		for ; hits != 0; hits &= hits - 1 {
			c := bits.TrailingZeros32(hits) % leafSize
			i, j, lower := row*leafSize+r, col*leafSize+c, s.pairs.Gaps[r*leafSize+c]
			if lower <= rowTerms[leafSize+r] {
				s.offer(i, candidate{lower, int32(j)})
			}
			if lower <= colTerms[leafSize+c] {
				s.offer(j, candidate{lower, int32(i)})
			}
		}
	}
}

func (s *sifter) offer(i int, c candidate) {
	list := s.lists[i]
	s.lists[i] = list[:len(list)+1]
	s.lists[i][len(list)] = c
	if len(list)+1 == cap(list) {
		s.makeRoom(i)
	}
}

// makeRoom narrows a full list. If that frees little, it lets the list grow while
// measuring it all would still cost less than the tree, and then gives it up.
func (s *sifter) makeRoom(i int) {
	s.narrow(i)
	switch list := s.lists[i]; {
	case len(list) < cap(list)-cap(list)/4:
	case cap(list) < min(s.tree.Len()/32, 8*s.k+256):
		s.lists[i] = slices.Grow(list, cap(list))
	default:
		s.lists[i], *s.bound(i) = nil, float32(math.Inf(-1))
	}
}

// narrow lowers the bound of a point to its k-th least upper bound, and drops
// the candidates that this rules out.
func (s *sifter) narrow(i int) {
	list := s.lists[i]
	s.uppers.reset(Nearest(s.k), math.Inf(1))
	for _, c := range list {
		s.uppers.add(float64(c.lower)+s.doubt[i]+s.doubt[c.position], c.position)
	}
	s.searcher.judge.prune(&s.uppers)
	bound := float32(s.uppers.bound() * (1 + 0x1p-23))
	kept := 0
	for _, c := range list {
		list[kept] = c
		kept += 1 - int(math.Float32bits(bound-c.lower)>>31)
	}
	s.lists[i], *s.bound(i) = list[:kept], bound
}

// settleLeaf leaves the exact result of each point of a leaf in the searcher.
func (s *sifter) settleLeaf(leaf int) {
	first, count := leaf*leafSize, len(s.tree.members(leaf))
	var givenUp uint32
	for q, candidates := range s.lists[first:][:count] {
		s.searcher.begin(q, nearestRow(s.k), math.Inf(1))
		if candidates == nil {
			givenUp |= 1 << q
		} else {
			s.narrow(first + q)
			s.measure(&s.searcher.lists[q], s.point(first+q), s.lists[first+q])
		}
	}
	if givenUp != 0 {
		s.searcher.moveTo(s.tree, leaf)
		s.searcher.climb(s.tree.root(), givenUp)
	}
	for q := range count {
		s.searcher.judge.finish(&s.searcher.lists[q])
	}
}

// measure adds the candidates to a list with their exact distances from x. Each
// sum must be taken in order, so it takes four at once.
func (s *sifter) measure(list *shortlist, x []float64, candidates []candidate) {
	for four := range slices.Chunk(candidates, 4) {
		point := func(i int) []float64 { return s.point(int(four[min(i, len(four)-1)].position)) }
		sums := squaredDistances(x, point(0), point(1), point(2), point(3))
		for i, c := range four {
			list.add(sums[i], s.tree.order[c.position])
		}
	}
}

func squaredDistances(x, p, q, r, s []float64) [4]float64 {
	p, q, r, s = p[:len(x)], q[:len(x)], r[:len(x)], s[:len(x)]
	var a, b, c, d float64
	for j, v := range x {
		a, b = a+float64((p[j]-v)*(p[j]-v)), b+float64((q[j]-v)*(q[j]-v))
		c, d = c+float64((r[j]-v)*(r[j]-v)), d+float64((s[j]-v)*(s[j]-v))
	}
	return [4]float64{a, b, c, d}
}
