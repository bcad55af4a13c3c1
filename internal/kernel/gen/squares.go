package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("squares", kernel{"squares",
		"func(sums, own *[4][4]float64, y, x []float64, n int, d []float64, stride, count int)", squares})
}

// squares takes as many rows at a time as leave half the registers for their sums.
func squares(a *asm) {
	const width = 4
	rows := a.registers / 2 / width
	for top := 0; top < width; top += rows {
		own, count := a.Load(a.Param("own"), a.GP64()), a.integer("count")
		x, y, d := a.base("x"), a.base("y"), a.base("d")
		vector, row := multiples(a, "n"), multiples(a, "stride")
		sums := a.zeros(rows * width)
		a.loop(a.counter(), count, a.lanes, func() {
			square := make([]reg.VecVirtual, rows)
			for r := range square {
				square[r] = a.load(row(d, top+r))
				a.VMULPD(square[r], square[r], square[r])
			}
			for c := range width {
				in, out := a.load(vector(x, c)), a.load(vector(y, c))
				for r := range square {
					a.VFMADD231PD(in, square[r], sums[r*width+c])
					a.VFMADD231PD(a.broadcast(at(own, nil, (top+r)*width+c)), square[r], out)
				}
				a.VMOVUPD(out, vector(y, c))
			}
			for _, pointer := range []reg.Register{x, y, d} {
				a.ADDQ(operand.I32(8*a.lanes), pointer)
			}
		})
		result := a.Load(a.Param("sums"), a.GP64())
		for i, sum := range sums {
			a.VMOVSD(a.sumLanes(sum), at(result, nil, top*width+i))
		}
	}
}

// multiples returns a function that addresses base[times·step], for times up
// to 3, where step is the named argument.
func multiples(a *asm, step string) func(base reg.Register, times int) operand.Mem {
	once, twice, thrice := a.integer(step), a.GP64(), a.GP64()
	a.LEAQ(operand.Mem{Base: once, Index: once, Scale: 1}, twice)
	a.LEAQ(operand.Mem{Base: once, Index: once, Scale: 2}, thrice)
	return func(base reg.Register, times int) operand.Mem {
		return at(base, []reg.Register{nil, once, twice, thrice}[times], 0)
	}
}
