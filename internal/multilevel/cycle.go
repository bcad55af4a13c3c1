package multilevel

import "fmt"

// A hierarchy runs cycles on a level, building coarser ones as it needs them.
type hierarchy struct {
	finest *level
	// audit makes each level check once that its groups still hold.
	audited map[*level]bool
	rebuilt bool // set when some did not
}

// work estimates the cost of a cycle on l alone, in arcs.
func (l *level) work() float64 { return float64(len(l.in.Col) + 12*l.n) }

// cycle sweeps, corrects each group by the coarse chain's solution, and sweeps
// again. A visit to the levels below may cost about allowance.
func (h *hierarchy) cycle(l *level, allowance float64) error {
	if err := l.team.Err(); err != nil {
		return err
	}
	a, b := cpre, cpost
	if l == h.finest {
		a, b = pre, post
	}
	for range a {
		l.sweep(false)
	}
	if h.audited != nil && !h.audited[l] {
		if h.audited[l] = true; l.down != nil && l.isStale(&l.down.aggregation) {
			l.down, h.rebuilt = nil, true
		}
	}
	if l.down == nil {
		h.extend(l, allowance)
	}
	if l.down.count > 1 {
		if err := l.restrict(); err != nil {
			return err
		}
		if err := h.visit(l.down, allowance); err != nil {
			return err
		}
		l.correct()
	}
	for range b {
		l.sweep(true)
	}
	return nil
}

// extend builds the level below l and decides how it is to be solved.
func (h *hierarchy) extend(l *level, allowance float64) {
	l.down = l.coarsen(l == h.finest)
	coarse := l.down.coarse
	if coarse.n > 1 {
		coarse.exact = planElimination(l.down.byTail, max(cdirect*coarse.work(), min(allowance, 2e5), 2e4))
	}
	if coarse.exact != nil {
		l.down.rates = make([]float64, len(l.down.arcOf))
	} else if ratio*coarse.work() <= allowance {
		coarse.mixer = newMixer(coarse, visits-1)
	}
	if debug > 0 {
		fmt.Printf("  level n=%d arcs=%d -> n=%d arcs=%d exact=%v mixer=%v\n", l.n, len(l.in.Col), coarse.n, len(coarse.in.Col), coarse.exact != nil, coarse.mixer != nil)
	}
}

// visit solves a coarse chain: exactly, by two mixed cycles, or by one.
func (h *hierarchy) visit(c *coarsening, allowance float64) error {
	l := c.coarse
	switch {
	case l.exact != nil:
		return c.solveExactly()
	case l.mixer == nil:
		return h.cycle(l, allowance*0.9)
	}
	l.mixer.restart()
	for range visits {
		if err := h.cycle(l, allowance/ratio); err != nil {
			return err
		}
		if err := l.mixer.mix(); err != nil {
			return err
		}
	}
	return nil
}

func (c *coarsening) solveExactly() error {
	l := c.coarse
	for k, arc := range c.arcOf {
		c.rates[k] = l.in.Weight[int(arc)]
	}
	if err := l.exact.solve(l.team, l.arithmetic, c.rates); err != nil {
		if l.team.Err() != nil {
			return err
		}
		return errRange // the chain is irreducible, so a rate has underflowed
	}
	if !l.exact.store(l.arithmetic, l.x, l.heaviest()) {
		return errRange
	}
	return nil
}
