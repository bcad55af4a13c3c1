package main

import (
	"math"

	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("bernoulli",
		kernel{"bernoulliDerivatives", "func(slope, curvature, p, outcome []float64)", bernoulliDerivatives},
		kernel{"weightedTile", "func(tile *[16]float64, x, y []float64, stride int, weights []float64)", weightedTile},
		kernel{"extremes", "func(x []float64) (lo, hi float64)", extremes},
	)
}

func bernoulliDerivatives(a *asm) {
	slope, curvature, p, outcome := a.base("slope"), a.base("curvature"), a.base("p"), a.base("outcome")
	one, i := a.constant(math.Float64bits(1)), a.counter()
	a.loop(i, a.length("p"), a.lanes, func() {
		v := a.load(at(outcome, i, 0))
		a.VSUBPD(one, v, v)
		a.VADDPD(at(p, i, 0), v, v)
		a.VDIVPD(v, one, v)
		a.VMOVUPD(v, at(slope, i, 0))
		a.VMULPD(v, v, v)
		a.VMOVUPD(v, at(curvature, i, 0))
	})
}

// weightedTile makes as many of the tile's four rows in a pass as fit in registers.
func weightedTile(a *asm) {
	const side = 4
	stride, weights, n := a.integer("stride"), a.base("weights"), a.length("weights")
	column := func(name string, j int) reg.Register {
		start := a.base(name)
		for range j {
			a.LEAQ(at(start, stride, 0), start)
		}
		return start
	}
	rows := a.registers / 8
	for first := 0; first < side; first += rows {
		var xs, ys []reg.Register
		for j := range rows {
			xs = append(xs, column("x", first+j))
		}
		for j := range side {
			ys = append(ys, column("y", j))
		}
		sums, i := a.zeros(rows*side), a.counter()
		a.loop(i, n, a.lanes, func() {
			weight, scaled := a.load(at(weights, i, 0)), make([]reg.VecVirtual, rows)
			for j, x := range xs {
				scaled[j] = a.vector()
				a.VMULPD(at(x, i, 0), weight, scaled[j])
			}
			for k, y := range ys {
				v := a.load(at(y, i, 0))
				for j := range xs {
					a.VFMADD231PD(v, scaled[j], sums[j*side+k])
				}
			}
		})
		tile := a.integer("tile")
		for j, sum := range sums {
			a.VMOVSD(a.sumLanes(sum), at(tile, nil, first*side+j))
		}
	}
}

func extremes(a *asm) {
	x, i := a.base("x"), a.counter()
	lo, hi := a.load(at(x, nil, 0)), a.load(at(x, nil, 0))
	a.loop(i, a.length("x"), a.lanes, func() {
		v := a.load(at(x, i, 0))
		a.VMINPD(v, lo, lo)
		a.VMAXPD(v, hi, hi)
	})
	a.Store(a.foldLanes(lo, a.VMINPD), a.ReturnIndex(0))
	a.Store(a.foldLanes(hi, a.VMAXPD), a.ReturnIndex(1))
}
