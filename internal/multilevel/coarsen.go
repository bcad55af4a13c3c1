package multilevel

import (
	"slices"
	"sync/atomic"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A coarsening links a level to the chain of its groups. The rate from one
// group to another is the current flow between them, a sum of positive terms,
// so the coarse solution is the factor by which each group is wrong.
type coarsening struct {
	aggregation
	coarse *level
	grain  int     // coarse rows in a piece
	pieces []piece // the terms of the coarse rates
	// byTail is the transpose of the coarse arcs, and arcOf says where each of
	// its entries lies in coarse.in.
	byTail *sparse.Matrix
	arcOf  []float64
	rates  []float64 // in the order of byTail, for an exact coarse level
}

// A piece lists terms x[tail]·rate, each to be added to one slot of a run of
// coarse rows. The finest level's rates never change, so its terms hold them,
// summed over each group; the other levels' terms point at an arc.
type piece struct {
	terms []term
	rate  []float64
	arc   []int
	cols  []int32 // the coarse arcs' tails, until they are joined
}

type term struct{ slot, tail int32 }

func (l *level) coarsen(finest bool) *coarsening {
	c := &coarsening{aggregation: l.aggregate()}
	members, _ := sparse.Group(c.group, c.count)
	c.grain = max(1, int(float64(c.count)*min(1, 16_000/float64(len(l.in.Col)))))
	c.pieces = make([]piece, parallel.Chunks(c.count, c.grain))
	sizes := make([]int, c.count+1)
	builders := make([]*pieceBuilder, l.team.Size())
	l.team.For(c.count, c.grain, func(worker, lo, hi int) {
		if builders[worker] == nil {
			builders[worker] = newPieceBuilder(l, &c.aggregation, finest)
		}
		b := builders[worker]
		for row := lo; row < hi; row++ {
			sizes[row+1] = b.addRow(int32(row), members[row])
		}
		c.pieces[lo/c.grain] = b.take()
	})
	in := sparse.Allocate(sizes, true)
	l.team.For(c.count, c.grain, func(_, lo, hi int) {
		p := &c.pieces[lo/c.grain]
		copy(in.Col[in.Start[lo]:], p.cols)
		p.cols = nil
		for arc := in.Start[lo]; arc < in.Start[hi]; arc++ {
			in.Weight[arc] = float64(arc)
		}
	})
	c.byTail = in.Transpose(l.team)
	c.arcOf, c.byTail.Weight = c.byTail.Weight, nil
	c.coarse = newLevel(l.team, l.arithmetic, in, make([]float64, c.count))
	return c
}

// A pieceBuilder is one worker's scratch space. Its tables hold an index plus
// one, and are all zero between rows.
type pieceBuilder struct {
	piece
	fine   *level
	group  []int32
	slotOf []int32 // by group
	seenAt []int32 // by vertex, on the finest level
	tails  []int32
	sums   []float64
}

func newPieceBuilder(l *level, g *aggregation, finest bool) *pieceBuilder {
	b := &pieceBuilder{fine: l, group: g.group, slotOf: make([]int32, g.count)}
	if finest {
		b.seenAt = make([]int32, l.n)
	}
	return b
}

// addRow adds the arcs into one group and returns the number of coarse arcs.
func (b *pieceBuilder) addRow(row int32, members []int32) int {
	l, before := b.fine, len(b.cols)
	if b.seenAt != nil {
		for k, tail := range b.sumByTail(members) {
			if b.seenAt[tail] = 0; b.group[tail] != row {
				b.addTerm(tail)
				b.rate = append(b.rate, b.sums[k])
			}
		}
	} else {
		for _, i := range members {
			for arc := l.in.Start[i]; arc < l.in.Start[i+1]; arc++ {
				if tail := l.vertex(l.in.Col[arc]); b.group[tail] != row {
					b.addTerm(tail)
					b.arc = append(b.arc, arc)
				}
			}
		}
	}
	for _, from := range b.cols[before:] {
		b.slotOf[from] = 0
	}
	return len(b.cols) - before
}

// sumByTail returns the vertices that feed members, with their rates in b.sums.
func (b *pieceBuilder) sumByTail(members []int32) []int32 {
	l := b.fine
	b.tails, b.sums = b.tails[:0], b.sums[:0]
	rate := l.one()
	for _, i := range members {
		for arc := l.in.Start[i]; arc < l.in.Start[i+1]; arc++ {
			if l.in.Weight != nil {
				rate = l.in.Weight[arc]
			}
			tail := l.vertex(l.in.Col[arc])
			if at := b.seenAt[tail]; at > 0 {
				b.sums[at-1] = l.add(b.sums[at-1], rate)
			} else {
				b.tails, b.sums = append(b.tails, tail), append(b.sums, rate)
				b.seenAt[tail] = int32(len(b.tails))
			}
		}
	}
	return b.tails
}

func (b *pieceBuilder) addTerm(tail int32) {
	from := b.group[tail]
	if b.slotOf[from] == 0 {
		b.cols = append(b.cols, from)
		b.slotOf[from] = int32(len(b.cols))
	}
	b.terms = append(b.terms, term{b.slotOf[from] - 1, tail})
}

// take returns the rows added so far, and starts afresh.
func (b *pieceBuilder) take() piece {
	p := piece{slices.Clone(b.terms), slices.Clone(b.rate), slices.Clone(b.arc), slices.Clone(b.cols)}
	b.piece = piece{b.terms[:0], b.rate[:0], b.arc[:0], b.cols[:0]}
	return p
}

// restrict sets the coarse rates from the current solution, and the coarse
// solution to 1.
func (l *level) restrict() error {
	c, coarse := l.down, l.down.coarse
	l.team.For(c.count, c.grain, func(_, lo, hi int) {
		l.sumTerms(coarse.in.Weight[coarse.in.Start[lo]:coarse.in.Start[hi]], &c.pieces[lo/c.grain])
	})
	var unsafe atomic.Bool
	coarse.eachBlock(func(lo, hi int) {
		a, rates := l.arithmetic, coarse.in.Weight
		for j := lo; j < hi; j++ {
			total := a.zero()
			for _, arc := range c.arcOf[c.byTail.Start[j]:c.byTail.Start[j+1]] {
				total = a.add(total, rates[int(arc)])
			}
			if !a.holds(total) {
				unsafe.Store(true)
			}
			coarse.stay[j], coarse.x[j] = a.div(a.one(), total), a.one()
		}
	})
	if unsafe.Load() {
		return errRange
	}
	return nil
}

func (l *level) sumTerms(dst []float64, p *piece) {
	fill(dst, l.zero())
	x := l.x
	switch {
	case l.arithmetic == logarithmic:
		for k, t := range p.terms {
			if len(p.arc) > 0 {
				dst[t.slot] = addLogs(dst[t.slot], x[t.tail]+l.in.Weight[p.arc[k]])
			} else {
				dst[t.slot] = addLogs(dst[t.slot], x[t.tail]+p.rate[k])
			}
		}
	case len(p.arc) > 0:
		arc, rate := p.arc[:len(p.terms)], l.in.Weight
		for k, t := range p.terms {
			dst[t.slot] += x[t.tail] * rate[arc[k]]
		}
	default:
		rate := p.rate[:len(p.terms)]
		for k, t := range p.terms {
			dst[t.slot] += x[t.tail] * rate[k]
		}
	}
}

// correct scales each group by its coarse solution.
func (l *level) correct() {
	factor := l.down.coarse.x
	if over != 1 {
		for i := range l.down.count {
			factor[i] = l.grow(factor[i], (over-1)*max(-1, min(1, l.logRatio(factor[i], l.one()))))
		}
	}
	l.team.For(l.n, 2*vectorGrain, func(_, lo, hi int) {
		a, x := l.arithmetic, l.x[lo:hi]
		for i, group := range l.down.group[lo:hi] {
			x[i] = a.mul(x[i], factor[group])
		}
	})
}
