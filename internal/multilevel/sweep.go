package multilevel

import "math"

// The share of its old value that a sweep leaves at each vertex. Without some,
// errors would go round a periodic chain for ever.
const undamped, damped = 0, 0.2

// smooth makes some sweeps, of which the first is damped.
func (l *level) smooth(sweeps int) {
	l.sweep(damped)
	for range sweeps - 1 {
		l.sweep(undamped)
	}
}

// sweep is one Gauss–Seidel pass: it balances each bundle of vertices in turn.
func (l *level) sweep(keep float64) {
	l.in.inPhases(l.team, l.cells, func(bundles []bundle) {
		if l.arithmetic == linear {
			l.balance(bundles, keep)
			return
		}
		for i := range bundles {
			l.balanceLogs(&bundles[i], keep)
		}
	})
}

func (l *level) balance(bundles []bundle, keep float64) {
	cells, draft, tail, rate := l.cells, l.cells[l.in.draft:], l.in.tail, l.in.rate
	stay := l.stay[:len(draft)]
	var inflow [lanes]float64
	for i := range bundles {
		b := &bundles[i]
		if rate == nil {
			sumLanes(&inflow, cells, tail[b.start:b.end])
		} else {
			sumWeightedLanes(&inflow, cells, tail[b.start:b.end], rate[b.start:b.end])
		}
		if b.hub {
			for _, part := range inflow[1:] {
				inflow[0] += part
			}
		}
		if keep == 0 {
			for lane, v := range b.heads[:b.size] {
				draft[v] = inflow[lane] * stay[v]
			}
			continue
		}
		for lane, v := range b.heads[:b.size] {
			draft[v] = keep*draft[v] + (1-keep)*inflow[lane]*stay[v]
		}
	}
}

// sumLanes is as fast as a vector gather: both are bound by their loads.
func sumLanes(sums *[lanes]float64, x []float64, tails []int32) {
	var a, b, c, d, e, f, g, h float64
	for k := lanes; k <= len(tails); k += lanes {
		t := (*[lanes]int32)(tails[k-lanes : k])
		a, b, c, d = a+x[t[0]], b+x[t[1]], c+x[t[2]], d+x[t[3]]
		e, f, g, h = e+x[t[4]], f+x[t[5]], g+x[t[6]], h+x[t[7]]
	}
	sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7] = a, b, c, d, e, f, g, h
}

func sumWeightedLanes(sums *[lanes]float64, x []float64, tails []int32, rates []float64) {
	var a, b, c, d, e, f, g, h float64
	rates = rates[:len(tails)]
	for k := lanes; k <= len(tails); k += lanes {
		t, r := (*[lanes]int32)(tails[k-lanes:k]), (*[lanes]float64)(rates[k-lanes:k])
		a, b, c, d = a+r[0]*x[t[0]], b+r[1]*x[t[1]], c+r[2]*x[t[2]], d+r[3]*x[t[3]]
		e, f, g, h = e+r[4]*x[t[4]], f+r[5]*x[t[5]], g+r[6]*x[t[6]], h+r[7]*x[t[7]]
	}
	sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7] = a, b, c, d, e, f, g, h
}

func (l *level) balanceLogs(b *bundle, keep float64) {
	for k, v := range b.heads[:b.size] {
		first, stride := b.arcs(k)
		largest, sum := math.Inf(-1), 0.0
		for arc := first; arc < b.end; arc += stride {
			largest = max(largest, l.flow(arc))
		}
		for arc := first; arc < b.end; arc += stride {
			if ratio := l.flow(arc) - largest; ratio > negligible {
				sum += math.Exp(ratio)
			}
		}
		cell := &l.cells[l.in.draft+int(v)]
		*cell += (1 - keep) * (largest + math.Log(sum) + l.stay[v] - *cell)
	}
}
