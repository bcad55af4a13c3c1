package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("tall",
		kernel{"innerTile", "func(tile, v, w []float64, offsets []int, rows int)", innerTile},
		kernel{"accumulateTile", "func(dst []float64, dstStride int, v []float64, vStride int, c []float64, rows, replace int)", accumulateTile},
	)
}

const (
	tileSide = 4
	// rowsAhead is how far ahead, in rows, the tiles fetch their columns. Callers
	// work down a tall block in bands too short for the hardware to catch on.
	rowsAhead = 128
)

// innerTile keeps as many of its 16 sums in registers as fit, so AVX2 takes two passes.
func innerTile(a *asm) {
	across := a.registers / 2 / tileSide
	tile, offsets, rows := a.base("tile"), a.base("offsets"), a.integer("rows")
	columns := func(name string, first, count int) []reg.Register {
		pointers := make([]reg.Register, count)
		for i := range pointers {
			pointers[i] = a.clone(at(offsets, nil, first+i))
			a.LEAQ(at(a.base(name), pointers[i], 0), pointers[i])
		}
		return pointers
	}
	v := columns("v", 0, tileSide)
	for first := 0; first < tileSide; first += across {
		w, sums, row := columns("w", tileSide+first, across), a.zeros(across*tileSide), a.counter()
		a.loop(row, rows, a.lanes, func() {
			var left [tileSide]reg.VecVirtual
			for i := range left {
				left[i] = a.load(at(v[i], row, 0))
				a.PREFETCHT1(at(v[i], row, rowsAhead))
			}
			for j := range w {
				right := a.load(at(w[j], row, 0))
				for i := range left {
					a.VFMADD231PD(left[i], right, sums[j*tileSide+i])
				}
			}
		})
		for i, sum := range sums {
			a.VMOVSD(a.sumLanes(sum), at(tile, nil, first*tileSide+i))
		}
	}
}

// accumulateTile holds a strip of rows of the four columns of dst in registers
// while it runs through the columns of v.
func accumulateTile(a *asm) {
	v, c, terms, rows := a.base("v"), a.base("c"), a.length("c"), a.integer("rows")
	vStride, dstStride := a.integer("vStride"), a.integer("dstStride")
	dst := [tileSide]reg.Register{a.base("dst")}
	for j := 1; j < tileSide; j++ {
		dst[j] = a.GP64()
		a.LEAQ(at(dst[j-1], dstStride, 0), dst[j])
	}
	row, replace := a.counter(), a.param("replace")
	for _, height := range []int{a.registers / 2 / tileSide, 1} {
		a.loop(row, rows, height*a.lanes, func() {
			place := func(i int) operand.Mem { return at(dst[i/height], row, i%height*a.lanes) }
			sums, fresh := a.zeros(tileSide*height), a.label("fresh")
			a.CMPQ(replace, operand.I32(0))
			a.JNE(operand.LabelRef(fresh))
			for i, sum := range sums {
				a.VMOVUPD(place(i), sum)
			}
			a.Label(fresh)
			column, term := a.GP64(), a.counter()
			a.LEAQ(at(v, row, 0), column)
			a.loop(term, terms, tileSide, func() {
				accumulateColumn(a, sums, column, at(c, term, 0))
				a.LEAQ(at(column, vStride, 0), column)
			})
			for i, sum := range sums {
				a.VMOVUPD(sum, place(i))
			}
		})
	}
}

func accumulateColumn(a *asm, sums []reg.VecVirtual, column reg.Register, factors operand.Mem) {
	strip := make([]reg.VecVirtual, len(sums)/tileSide)
	for i := range strip {
		strip[i] = a.load(at(column, nil, i*a.lanes))
		if i*a.lanes%8 == 0 {
			a.PREFETCHT1(at(column, nil, i*a.lanes+rowsAhead))
		}
	}
	for j := range tileSide {
		factor := a.broadcast(factors.Offset(8 * j))
		for i := range strip {
			a.VFMADD231PD(strip[i], factor, sums[j*len(strip)+i])
		}
	}
}
