package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("sumrows", kernel{"sumRows", "func(dst, table []float64, stride, count int, rows []int, weights []float64, scale float64) int", sumRows})
}

// These match package kernel's stripWidth and values of Listing.
const (
	sumRowsStrip                                    = 32
	listedAscending, listedUnordered, listedOutside = 0, 1, 2
)

// A rowSum holds the registers that every variant of sumRows shares.
type rowSum struct {
	*asm
	table, stride, count, rows, end, weights, listing reg.Register
	outside                                           string
}

// sumRows branches to a loop that keeps the whole of dst in registers.
func sumRows(a *asm) {
	s := rowSum{
		asm: a, table: a.base("table"), stride: a.integer("stride"), count: a.integer("count"),
		rows: a.base("rows"), end: a.length("rows"), weights: a.base("weights"),
		listing: a.counter(), outside: a.label("outside"),
	}
	width, done := a.length("dst"), a.label("done")
	for vectors := 1; vectors*a.lanes <= sumRowsStrip; vectors++ {
		wider, weighted := a.label("wider"), a.label("weighted")
		a.CMPQ(width, operand.I32(vectors*a.lanes))
		a.JG(operand.LabelRef(wider))
		last := a.firstLanes(width, (vectors-1)*a.lanes)
		a.CMPQ(a.length("weights"), operand.I32(0))
		a.JNE(operand.LabelRef(weighted))
		s.variant(vectors, last, false)
		a.JMP(operand.LabelRef(done))
		a.Label(weighted)
		s.variant(vectors, last, true)
		a.JMP(operand.LabelRef(done))
		a.Label(wider)
	}
	a.Label(s.outside)
	a.MOVQ(operand.I32(listedOutside), s.listing)
	a.Label(done)
	a.Store(s.listing, a.ReturnIndex(0))
}

func (s rowSum) variant(vectors int, last laneMask, weighted bool) {
	sums, k, previous, unordered := s.zeros(vectors), s.counter(), s.GP64(), s.GP64()
	s.MOVQ(operand.I32(-1), previous)
	s.MOVQ(operand.I32(listedUnordered), unordered)
	s.loop(k, s.end, 1, func() {
		row := s.clone(at(s.rows, k, 0))
		s.CMPQ(row, s.count)
		s.JAE(operand.LabelRef(s.outside))
		s.CMPQ(row, previous)
		s.CMOVQLE(unordered, s.listing)
		s.MOVQ(row, previous)
		s.IMULQ(s.stride, row)
		add := func(term operand.Op, sum reg.VecVirtual) { s.VADDPD(term, sum, sum) }
		if weighted {
			weight := s.broadcast(at(s.weights, k, 0))
			add = func(term operand.Op, sum reg.VecVirtual) { s.VFMADD231PD(term, weight, sum) }
		}
		for u, sum := range sums[:vectors-1] {
			add(at(s.table, row, u*s.lanes), sum)
		}
		add(last.load(at(s.table, row, (vectors-1)*s.lanes)), sums[vectors-1])
	})
	dst, scale := s.base("dst"), s.splat("scale")
	for u, sum := range sums {
		s.VMULPD(scale, sum, sum)
		if u < vectors-1 {
			s.VMOVUPD(sum, at(dst, nil, u*s.lanes))
		} else {
			last.store(sum, at(dst, nil, u*s.lanes))
		}
	}
}

// A laneMask reads and writes the first lanes of a vector alone.
type laneMask struct {
	*asm
	mask reg.Register
}

// firstLanes returns the mask of count−skip lanes, which must fit a vector.
func (a *asm) firstLanes(count reg.Register, skip int) laneMask {
	lanes, bits := a.GP64(), a.GP64()
	a.LEAQ(operand.Mem{Base: count, Disp: -skip}, lanes)
	a.MOVQ(operand.I32(-1), bits)
	if a.wide() {
		mask := a.K()
		a.BZHIQ(lanes, bits, bits)
		a.KMOVB(bits.As32(), mask)
		return laneMask{a, mask}
	}
	mask := a.YMM()
	a.SHLQ(operand.U8(3), lanes)
	a.BZHIQ(lanes, bits, bits)
	a.VMOVQ(bits, mask.AsX())
	a.VPMOVSXBQ(mask.AsX(), mask)
	return laneMask{a, mask}
}

func (m laneMask) load(from operand.Mem) reg.VecVirtual {
	v := m.vector()
	if m.wide() {
		m.VMOVUPD_Z(from, m.mask, v)
	} else {
		m.VMASKMOVPD(from, m.mask, v)
	}
	return v
}

func (m laneMask) store(v reg.VecVirtual, to operand.Mem) {
	if m.wide() {
		m.VMOVUPD(v, m.mask, to)
	} else {
		m.VMASKMOVPD(v, m.mask, to)
	}
}
