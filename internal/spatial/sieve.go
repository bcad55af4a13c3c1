package spatial

import (
	"math"
	"math/bits"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// maxSieveDims keeps the second-order terms of the sieve's error below 1%.
const maxSieveDims = 1 << 16

// A sieve finds the k nearest of every point by comparing each pair once, in
// float32, and measuring exactly only the few that rounding leaves in doubt.
//
// Centre and scale the points to y, and let u = 2⁻²⁴. Rounding y moves half a
// squared distance by at most 2u(|yᵢ|² + |yⱼ|²), a dot product errs by at most
// dim·u(|yᵢ|² + |yⱼ|²)/2, and the last few steps by less than 3u(|yᵢ|² + |yⱼ|²).
// So with a margin of (dim/2 + 8)·u·|y|² for each point, the kernel's gap is a
// lower bound, and that plus both margins twice is an upper bound. A point keeps
// every other whose lower bound is within its k-th least upper bound.
//
// If too many are in doubt, as among duplicates or in a tight cluster far from
// the centre, the point is left to the tree.
//
// Points are known here by their positions in the tree's order.
type sieve struct {
	tree   *Tree
	points []float64
	k      int
	blocks []float32
	terms  []kernel.SieveTerms
	doubt  []float64     // twice the margin
	lists  [][]candidate // nil once left to the tree
}

type candidate struct {
	lower    float32
	position int32
}

func newSieve(team *parallel.Team, t *Tree, points []float64, k int) *sieve {
	n, leaves := t.Len(), t.root().hi
	s := &sieve{
		tree: t, points: points, k: k,
		blocks: pages.Make[float32](len(t.blocks)),
		terms:  make([]kernel.SieveTerms, leaves),
		doubt:  make([]float64, n),
		lists:  make([][]candidate, n),
	}
	center, scale := s.frame()
	team.For(leaves, max(256/t.dim, 1), func(_, lo, hi int) {
		for leaf := lo; leaf < hi; leaf++ {
			s.roundLeaf(leaf, center, scale)
		}
	})
	return s
}

// frame returns a centre that no one outlier can move, and a scale at which no
// product overflows a float32.
func (s *sieve) frame() (center []float64, scale float64) {
	t := s.tree
	a, b, c := s.point(t.Len()/4), s.point(t.Len()/2), s.point(t.Len()/4*3)
	center = make([]float64, t.dim)
	var reach float64
	for j := range center {
		center[j] = max(min(a[j], b[j]), min(max(a[j], b[j]), c[j]))
		reach = max(reach, center[j]-t.box(0)[2*j], t.box(0)[2*j+1]-center[j])
	}
	_, exponent := math.Frexp(reach)
	return center, math.Ldexp(1, min(40-exponent, 1000))
}

func (s *sieve) point(position int) []float64 {
	return s.points[int(s.tree.order[position])*s.tree.dim:][:s.tree.dim]
}

func (s *sieve) block(leaf int) []float32 {
	size := leafSize * s.tree.dim
	return s.blocks[leaf*size:][:size]
}

func (s *sieve) bound(position int) *float32 {
	return &s.terms[uint(position)/leafSize][leafSize+uint(position)%leafSize]
}

func (s *sieve) roundLeaf(leaf int, center []float64, scale float64) {
	const underflow = 0x1p-80 // more than all products can lose to it
	from, to, count := s.tree.block(leaf), s.block(leaf), len(s.tree.members(leaf))
	var norms [leafSize]float64
	for j, origin := range center {
		rounded := (*[leafSize]float32)(to[j*leafSize:])
		for p, x := range from[j*leafSize:][:min(count, leafSize)] {
			y := (x - origin) * scale
			rounded[p], norms[p] = float32(y), norms[p]+y*y
		}
	}
	room := 2*s.k + 16
	slab, terms := make([]candidate, count*room), &s.terms[leaf]
	for p, norm := range norms {
		if p >= count {
			terms[p], terms[leafSize+p] = float32(math.Inf(1)), float32(math.Inf(-1))
			continue
		}
		margin := 1.01*(float64(len(center))/2+8)*0x1p-24*norm + underflow
		terms[p], terms[leafSize+p] = float32(norm/2-margin), math.MaxFloat32
		s.doubt[leaf*leafSize+p], s.lists[leaf*leafSize+p] = 2*margin, slab[p*room:p*room:(p+1)*room]
	}
}

// each is EachNearest.
func (s *sieve) each(team *parallel.Team, meter *parallel.Meter, visit Visitor) error {
	sifters := make([]*sifter, team.Size())
	for worker := range sifters {
		sifters[worker] = &sifter{sieve: s}
	}
	// In round r, tile i meets tile i XOR r. No two meetings of a round share a
	// point, and tiles that are close in the tree meet early.
	leaves := len(s.terms)
	tile := max(1, min(leaves/(8*team.Size()), 8))
	tiles := parallel.Chunks(leaves, tile)
	rounds := 1 << bits.Len(uint(tiles-1))
	const siftingShare = 0.9
	for round := range rounds {
		err := team.Try(tiles, 1, func(worker, i, _ int) error {
			if j := i ^ round; i <= j && j < tiles {
				sifters[worker].siftTiles(i*tile, j*tile, tile)
			}
			return nil
		})
		if err != nil {
			return err
		}
		meter.Add(siftingShare * float64(s.tree.Len()) / float64(rounds))
	}
	err := team.Try(leaves, 1, func(worker, leaf, _ int) error {
		sifters[worker].settleLeaf(leaf)
		for q, point := range s.tree.members(leaf) {
			list := &sifters[worker].searcher.lists[q]
			visit(worker, int(point), list.neighbors, list.dist)
		}
		meter.Add((1 - siftingShare) * leafSize)
		return nil
	})
	if err == nil {
		meter.Finish()
	}
	return err
}
