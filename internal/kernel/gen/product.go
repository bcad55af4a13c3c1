package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("product", kernel{
		"sparseRows",
		"func(dst, x, own []float64, width int, start []int, col []int32, weight, scale, ramp []float64, alpha, beta, gamma float64)",
		sparseRows,
	})
}

const (
	arcGroup  = 4
	arcsAhead = 256
)

// sparseRows holds a loop for each width, with and without weights.
func sparseRows(a *asm) {
	p := product{
		asm: a, dst: a.base("dst"), x: a.base("x"), own: a.base("own"),
		start: a.base("start"), col: a.base("col"), weight: a.base("weight"), scale: a.base("scale"),
		ramp: a.base("ramp"),
	}
	for _, p.width = range []int{4, 8} {
		for _, p.weighted = range []bool{false, true} {
			next := a.label("other")
			a.CMPQ(a.integer("width"), operand.I32(p.width))
			a.JNE(operand.LabelRef(next))
			if !p.weighted {
				a.CMPQ(a.length("weight"), operand.I32(0))
				a.JNE(operand.LabelRef(next))
			}
			a.Comment(fmt.Sprintf("Width %d, weighted: %t.", p.width, p.weighted))
			p.rows()
			a.JMP(operand.LabelRef("done"))
			a.Label(next)
		}
	}
	a.Label("done")
}

// A product emits the loop for one width. A row of x is one or more parts,
// each of which fills a register.
type product struct {
	*asm
	dst, x, own, start, col, weight, scale, ramp reg.Register
	width                                        int
	weighted                                     bool
}

func (p product) parts() int { return max(1, p.width/p.lanes) }

// narrow returns as much of v as a part needs.
func (p product) narrow(v reg.VecVirtual) reg.Register {
	if p.width < p.lanes {
		return v.AsY()
	}
	return v
}

func (p product) rows() {
	alpha, beta, gamma := p.narrow(p.splat("alpha")), p.narrow(p.splat("beta")), p.narrow(p.splat("gamma"))
	arc, row := p.clone(at(p.start, nil, 0)), p.counter()
	p.loop(row, p.length("scale"), 1, func() {
		sums := p.gather(arc, p.clone(at(p.start, row, 1)))
		factor := p.splatPart(at(p.scale, row, 0))
		p.VMULPD(alpha, factor, factor)
		for part, sum := range sums {
			p.VMULPD(factor, sum, sum)
			p.VFMADD231PD(at(p.own, nil, part*p.lanes), beta, sum)
			p.VFMADD231PD(at(p.dst, nil, part*p.lanes), gamma, sum)
			p.VMOVUPD(sum, at(p.dst, nil, part*p.lanes))
		}
		p.prefetchToWrite(at(p.dst, nil, rowsAhead))
		p.ADDQ(operand.I32(8*p.width), p.dst)
		p.ADDQ(operand.I32(8*p.width), p.own)
	})
}

// gather adds up the rows of x that the arcs [arc, end) lead to, in two
// interleaved sums so that the additions overlap. A loop over the arcs that do
// not fill a group would be mispredicted, so it reads the last few always, and
// multiplies by 0 those that are not due.
func (p product) gather(arc, end reg.Register) []reg.Register {
	var sums []reg.Register
	for _, zero := range p.zeros(2 * p.parts()) {
		sums = append(sums, p.narrow(zero))
	}
	sum := func(u int) []reg.Register { return sums[u%2*p.parts():][:p.parts()] }
	p.loop(arc, end, arcGroup, func() {
		// The arcs are read once, and should not push x out of the cache.
		p.PREFETCHNTA(operand.Mem{Base: p.col, Index: arc, Scale: 4, Disp: 4 * arcsAhead})
		if p.weighted {
			p.PREFETCHNTA(at(p.weight, arc, arcsAhead))
		}
		for u := range arcGroup {
			p.addArc(sum(u), arc, u, nil)
		}
	})
	p.NEGQ(arc)
	p.ADDQ(end, arc) // the number still due
	for u := range arcGroup - 1 {
		p.addArc(sum(u), end, u+1-arcGroup, p.splatPart(at(p.ramp, arc, u)))
	}
	p.MOVQ(end, arc)
	for part := range p.parts() {
		p.VADDPD(sum(1)[part], sums[part], sums[part])
	}
	return sum(0)
}

// addArc adds the term of one arc, times factor unless that is nil.
func (p product) addArc(sums []reg.Register, arc reg.Register, offset int, factor reg.Register) {
	head := p.GP64()
	p.MOVL(operand.Mem{Base: p.col, Index: arc, Scale: 4, Disp: 4 * offset}, head.As32())
	p.SHLQ(operand.U8(1+p.width/4), head)
	if p.weighted {
		weight := p.splatPart(at(p.weight, arc, offset))
		if factor != nil {
			p.VMULPD(factor, weight, weight)
		}
		factor = weight
	}
	for part, sum := range sums {
		if factor == nil {
			p.VADDPD(at(p.x, head, part*p.lanes), sum, sum)
		} else {
			p.VFMADD231PD(at(p.x, head, part*p.lanes), factor, sum)
		}
	}
}

func (p product) splatPart(from operand.Mem) reg.Register {
	part := p.narrow(p.vector())
	p.VBROADCASTSD(from, part)
	return part
}
