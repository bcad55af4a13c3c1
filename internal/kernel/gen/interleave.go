package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	const signature = "func(rows []float64, width int, position []int32, scale, c0, c1, c2, c3 []float64)"
	family("interleave", kernel{"interleave", signature, interleave}, kernel{"deinterleave", signature, deinterleave})
}

// A quadTile is 4 × 4 entries. Both instruction sets use 256-bit registers,
// which a row fills.
type quadTile [4]reg.VecVirtual

// eachQuadTile calls body on every four vertices, with their places in the four
// columns, their rows and their scales.
func eachQuadTile(a *asm, body func(columns, rows [4]operand.Mem, scale reg.Register)) {
	base, width, position, scales, v := a.base("rows"), a.integer("width"), a.base("position"), a.base("scale"), a.counter()
	var columns, rows [4]operand.Mem
	for j, name := range []string{"c0", "c1", "c2", "c3"} {
		columns[j] = at(a.base(name), v, 0)
	}
	a.loop(v, a.length("position"), 4, func() {
		for j := range rows {
			row := a.GP64()
			a.MOVL(operand.Mem{Base: position, Index: v, Scale: 4, Disp: 4 * j}, row.As32())
			a.IMULQ(width, row)
			rows[j] = at(base, row, 0)
			a.PREFETCHT0(columns[j].Offset(8 * rowsAhead))
		}
		scale := a.YMM()
		a.VMOVUPD(at(scales, v, 0), scale)
		body(columns, rows, scale)
	})
}

func interleave(a *asm) {
	eachQuadTile(a, func(columns, rows [4]operand.Mem, scale reg.Register) {
		tile := newQuadTile(a)
		for j := range tile {
			a.VMULPD(columns[j], scale, tile[j])
		}
		for i, row := range tile.transposed(a) {
			a.prefetchToWrite(rows[i].Offset(8 * rowsAhead)) // right if the rows are in order
			a.VMOVUPD(row, rows[i])
		}
	})
}

func deinterleave(a *asm) {
	eachQuadTile(a, func(columns, rows [4]operand.Mem, scale reg.Register) {
		tile := newQuadTile(a)
		for i := range tile {
			a.VMOVUPD(rows[i], tile[i])
		}
		for j, column := range tile.transposed(a) {
			a.VMULPD(scale, column, column)
			a.VMOVUPD(column, columns[j])
		}
	})
}

func newQuadTile(a *asm) quadTile { return quadTile{a.YMM(), a.YMM(), a.YMM(), a.YMM()} }

func (t quadTile) transposed(a *asm) quadTile {
	pairs, out := newQuadTile(a), newQuadTile(a)
	for i := 0; i < 4; i += 2 {
		a.VUNPCKLPD(t[i+1], t[i], pairs[i])
		a.VUNPCKHPD(t[i+1], t[i], pairs[i+1])
	}
	for j := range 2 {
		a.VPERM2F128(operand.U8(0x20), pairs[j+2], pairs[j], out[j])
		a.VPERM2F128(operand.U8(0x31), pairs[j+2], pairs[j], out[j+2])
	}
	return out
}
