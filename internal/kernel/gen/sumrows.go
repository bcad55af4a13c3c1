package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("sumrows", kernel{
		"sumRows",
		"func(dst, table []float64, width, stride, count int, lists [][]int, weights [][]float64, " +
			"rule *[4]float64, stamps []uint8, stamp int, doubts []uint8)",
		sumRows,
	})
}

// These match package kernel.
const (
	sumRowsVectors                           = 4
	ruleGain, ruleOffset, ruleLimit, ruleOne = 0, 1, 2, 3
)

// sumRows branches to a loop that keeps a whole sum in registers.
func sumRows(a *asm) {
	done := a.label("done")
	// A masked load fetches every cache line under it, so narrow rows end in a
	// half or a quarter of a vector.
	for _, most := range []int{2, 4, 8, 12, 16, 24, 32} {
		vectors := (most + a.lanes - 1) / a.lanes
		span := most - (vectors-1)*a.lanes
		if vectors > sumRowsVectors {
			break
		}
		wider, weighted, width := a.label("wider"), a.label("weighted"), a.integer("width")
		a.CMPQ(width, operand.I32(most))
		a.JG(operand.LabelRef(wider))
		last := a.firstLanes(width, (vectors-1)*a.lanes)
		last.span = span
		a.CMPQ(a.length("weights"), operand.I32(0))
		a.JNE(operand.LabelRef(weighted))
		rowSum{asm: a, vectors: vectors, last: last}.lists(rowSum.unweighted)
		a.JMP(operand.LabelRef(done))
		a.Label(weighted)
		rowSum{asm: a, vectors: vectors, last: last}.lists(rowSum.weighted)
		a.JMP(operand.LabelRef(done))
		a.Label(wider)
	}
	a.Label(done)
}

// A rowSum emits the loops of sumRows for one number of vectors.
type rowSum struct {
	*asm
	vectors int
	last    laneMask

	table, stride, count reg.Register
	// For the current list: its number, rows and length, whether it is in
	// doubt, the label that gives it up, and its sum.
	list, rows, size reg.Register
	doubt            reg.GPVirtual
	abandon          string
	sums             []reg.VecVirtual
}

// header loads the address and length of one of a slice of slices.
func (s rowSum) header(name string, index reg.Register) (base, length reg.Register) {
	offset, headers := s.GP64(), s.base(name)
	s.LEAQ(operand.Mem{Base: index, Index: index, Scale: 2}, offset)
	return s.clone(at(headers, offset, 0)), s.clone(at(headers, offset, 1))
}

// later returns the number of a list some way ahead. It looks past the length
// of lists, into those of the next call.
func (s rowSum) later(ahead int) reg.Register {
	later := s.GP64()
	s.LEAQ(operand.Mem{Base: s.list, Disp: ahead}, later)
	s.CMPQ(later, s.Load(s.Param("lists").Cap(), s.GP64()))
	s.CMOVQGE(s.list, later)
	return later
}

// prefetch asks for a later list and for the rows of a nearer one, if the table
// is too large for the cache. Unlike a load, a prefetch does not hold up the
// instructions behind it, so more of them are in flight.
func (s rowSum) prefetch() {
	const cachedFloats, listLines = 1 << 19, 12
	cached := s.label("cached")
	s.CMPQ(s.length("table"), operand.I32(cachedFloats))
	s.JL(operand.LabelRef(cached))
	far, _ := s.header("lists", s.later(12))
	for line := range listLines {
		s.PREFETCHNTA(at(far, nil, 8*line))
	}
	rows, size := s.header("lists", s.later(4))
	k := s.counter()
	s.loop(k, size, 1, func() {
		row := s.clone(at(rows, k, 0))
		s.IMULQ(s.stride, row)
		last := (s.vectors-1)*s.lanes + s.last.span - 1
		for column := 0; column < last-1; column += 8 {
			s.PREFETCHT0(at(s.table, row, column))
		}
		s.PREFETCHT0(at(s.table, row, last))
	})
	s.Label(cached)
}

// lists emits the loop over the lists; add sums one and returns its degree.
func (s rowSum) lists(add func(rowSum) reg.VecVirtual) {
	s.table, s.stride, s.count, s.list = s.base("table"), s.integer("stride"), s.integer("count"), s.counter()
	dst := s.base("dst")
	s.loop(s.list, s.length("lists"), 1, func() {
		next := s.label("next")
		s.prefetch()
		s.rows, s.size = s.header("lists", s.list)
		s.doubt, s.abandon, s.sums = s.counter(), s.label("abandon"), s.zeros(s.vectors)
		s.store(dst, add(s))
		s.JMP(operand.LabelRef(next))
		s.Label(s.abandon)
		s.MOVQ(operand.I32(1), s.doubt)
		s.Label(next)
		s.TESTQ(s.doubt, s.doubt)
		s.SETNE(operand.Mem{Base: s.base("doubts"), Index: s.list, Scale: 1})
		s.LEAQ(at(dst, s.stride, 0), dst)
	})
}

func (s rowSum) unweighted() reg.VecVirtual {
	stamps, stamp := s.base("stamps"), s.integer("stamp").(reg.GPVirtual)
	s.ADDQ(s.list, stamp)
	s.eachRow(func(_, row reg.GPVirtual) {
		slot := s.GP64()
		s.MOVWQZX(row.As16(), slot)
		mark := operand.Mem{Base: stamps, Index: slot, Scale: 1}
		s.CMPB(mark, stamp.As8())
		s.CMOVQEQ(stamp, s.doubt)
		s.MOVB(stamp.As8(), mark)
		s.addRow(row, func(term operand.Op, sum reg.VecVirtual) { s.VADDPD(term, sum, sum) })
	})
	degree := s.zeros(1)[0]
	s.VCVTSI2SDQ(s.size, degree.AsX(), degree.AsX())
	return degree
}

func (s rowSum) weighted() reg.VecVirtual {
	weights, length := s.header("weights", s.list)
	s.CMPQ(length, s.size)
	s.JNE(operand.LabelRef(s.abandon))
	degree := s.zeros(1)[0]
	s.eachRow(func(k, row reg.GPVirtual) {
		weight := s.broadcast(at(weights, k, 0))
		s.ORQ(at(weights, k, 0), s.doubt)
		s.VADDSD(weight.AsX(), degree.AsX(), degree.AsX())
		s.addRow(row, func(term operand.Op, sum reg.VecVirtual) { s.VFMADD231PD(term, weight, sum) })
	})
	s.SHRQ(operand.U8(63), s.doubt) // leaves the weights' sign bits
	return degree
}

func (s rowSum) eachRow(body func(k, row reg.GPVirtual)) {
	k := s.counter()
	s.loop(k, s.size, 1, func() {
		row := s.clone(at(s.rows, k, 0))
		s.CMPQ(row, s.count)
		s.JAE(operand.LabelRef(s.abandon))
		body(k, row)
	})
}

func (s rowSum) addRow(row reg.Register, add func(term operand.Op, sum reg.VecVirtual)) {
	s.IMULQ(s.stride, row)
	for u, sum := range s.sums[:s.vectors-1] {
		add(at(s.table, row, u*s.lanes), sum)
	}
	add(s.last.load(at(s.table, row, (s.vectors-1)*s.lanes)), s.sums[s.vectors-1])
}

// store scales the sum by its degree, which it overwrites.
func (s rowSum) store(dst reg.Register, degree reg.VecVirtual) {
	rule, x, limit := s.integer("rule"), degree.AsX(), s.XMM()
	s.VMOVSD(at(rule, nil, ruleLimit), limit)
	s.VUCOMISD(x, limit)
	s.JCS(operand.LabelRef(s.abandon)) // above the limit, or NaN
	s.VMULSD(at(rule, nil, ruleGain), x, x)
	s.VADDSD(at(rule, nil, ruleOffset), x, x)
	s.VSQRTSD(x, x, x)
	s.VMOVSD(at(rule, nil, ruleOne), limit)
	s.VDIVSD(x, limit, x)
	s.VBROADCASTSD(x, degree)
	for u, sum := range s.sums {
		s.VMULPD(degree, sum, sum)
		if u < s.vectors-1 {
			s.VMOVUPD(sum, at(dst, nil, u*s.lanes))
		} else {
			s.last.store(sum, at(dst, nil, u*s.lanes))
		}
	}
}

// A laneMask reads and writes the first lanes of a vector alone.
type laneMask struct {
	*asm
	mask reg.Register
	span int // the lanes that a load covers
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
		return laneMask{a, mask, a.lanes}
	}
	mask := a.YMM()
	a.SHLQ(operand.U8(3), lanes)
	a.BZHIQ(lanes, bits, bits)
	a.VMOVQ(bits, mask.AsX())
	a.VPMOVSXBQ(mask.AsX(), mask)
	return laneMask{a, mask, a.lanes}
}

func (m laneMask) spanOf(v reg.VecVirtual) reg.Register {
	return map[int]reg.Register{2: v.AsX(), 4: v.AsY(), 8: v.AsZ()}[m.span]
}

func (m laneMask) load(from operand.Mem) reg.VecVirtual {
	v := m.vector()
	if m.wide() {
		m.VMOVUPD_Z(from, m.mask, m.spanOf(v))
	} else {
		m.VMASKMOVPD(from, m.spanOf(m.mask.(reg.VecVirtual)), m.spanOf(v))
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
