package multilevel

import (
	"sync/atomic"

	"github.com/latentgraph/latentgraph/internal/parallel"
)

// restrict sets the coarse rates from the current solution, and the coarse
// solution to 1.
func (l *level) restrict() error {
	c, coarse := l.down, l.down.coarse
	var unsafe atomic.Bool
	inShares(l.team, len(c.pieces), 3, func(p int) {
		lo, hi := p*c.grain, min((p+1)*c.grain, c.count)
		first, end := coarse.out.Start[lo], coarse.out.Start[hi]
		rates := coarse.out.Weight[first:end]
		l.sumTerms(rates, &c.pieces[p])
		if !coarse.totalRates(lo, hi) {
			unsafe.Store(true)
		}
		fill(coarse.x[lo:hi], l.one())
		if coarse.in != nil {
			table := coarse.in.Rate
			for k, place := range c.places[first:end] {
				table[place] = rates[k]
			}
		}
	})
	if unsafe.Load() {
		return errRange
	}
	return nil
}

func (l *level) sumTerms(dst []float64, p *piece) {
	x, rates := l.x, l.out.Weight
	switch clear(dst); {
	case l.arithmetic == logarithmic:
		fill(dst, l.zero())
		for k, t := range p.terms {
			if p.arc != nil {
				dst[t.slot] = addLogs(dst[t.slot], x[t.tail]+rates[p.arc[k]])
			} else {
				dst[t.slot] = addLogs(dst[t.slot], x[t.tail]+p.rate[k])
			}
		}
	case p.arc != nil:
		arc := p.arc[:len(p.terms)]
		for k, t := range p.terms {
			dst[t.slot] += x[t.tail] * rates[arc[k]]
		}
	default:
		rate := p.rate[:len(p.terms)]
		for k, t := range p.terms {
			dst[t.slot] += x[t.tail] * rate[k]
		}
	}
}

// correct scales each group by its coarse solution, with a small correction
// enlarged by the share boost.
func (l *level) correct(boost float64) {
	factor := l.down.coarse.x
	if boost > 0 && l.arithmetic == linear {
		l.team.For(len(factor), 2*vectorGrain, func(_, lo, hi int) {
			for i, f := range factor[lo:hi] {
				factor[lo+i] = f * (1 + 2*boost*(f-1)/(f+1))
			}
		})
	}
	l.team.For(l.n, max(vectorGrain, parallel.Chunks(l.n, l.team.Size())), func(_, lo, hi int) {
		a, x := l.arithmetic, l.x[lo:hi]
		for i, group := range l.down.group[lo:hi] {
			x[i] = a.mul(x[i], factor[group])
		}
	})
}
