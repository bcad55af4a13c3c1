package multilevel

import "sync/atomic"

var (
	// An arc is strong if it carries this share of the largest flow into its head.
	strongShare = tune("STRONG", 0.25)
	// A vertex joins no other that has less than this share of its own traffic.
	lighterShare = tune("LIGHTER", 0.25)
	// An aggregation is stale once a bond has fallen to this share of its strength.
	staleShare = tune("STALE", 1.0/32)
)

// An aggregation groups the vertices of a level. Each member but the first is
// bound to another by an arc that brings it much of its inflow, so a sweep
// evens out the relative error within a group, and no group spans a bottleneck.
type aggregation struct {
	group []int32
	count int
	bond  []int32   // the place in its row of the arc that binds a vertex, or -1
	floor []float64 // the share of its head's traffic below which a bond has failed
}

// aggregate makes each vertex in turn join a root that feeds it strongly, or
// else become a root. Roots that stay alone then follow their strongest arc.
func (l *level) aggregate() aggregation {
	l.freeze()
	g := aggregation{group: make([]int32, l.n), bond: make([]int32, l.n), floor: make([]float64, l.n)}
	rootMass := make([]float64, len(l.x))
	fill(rootMass, l.zero())
	strong, lighter := l.of(strongShare), l.of(lighterShare)
	l.inPhases(false, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			start, mass := l.in.Start[i], l.mass(i)
			strongest, toRoot := l.feeders(i, rootMass, l.mul(mass, lighter))
			if toRoot >= 0 && l.flow(toRoot) >= l.mul(l.flow(strongest), strong) {
				g.group[i], g.bond[i] = l.in.Col[toRoot], int32(toRoot-start)
			} else {
				g.group[i], g.bond[i], rootMass[i] = int32(i), int32(strongest-start), mass
			}
		}
	})
	l.adoptLoneRoots(&g)
	stale := l.of(staleShare)
	l.team.For(l.n, vectorGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			if g.bond[i] >= 0 {
				g.floor[i] = l.mul(l.bondShare(&g, i), stale)
			}
		}
	})
	return g
}

// feeders returns the arc into i with the largest flow, and the largest among
// those from roots of at least the given mass, or -1.
func (l *level) feeders(i int, rootMass []float64, least float64) (strongest, toRoot int) {
	strongest, toRoot = l.in.Start[i], -1
	most, mostFromRoot := l.zero(), l.zero()
	for arc := l.in.Start[i]; arc < l.in.Start[i+1]; arc++ {
		flow := l.flow(arc)
		if flow > most {
			most, strongest = flow, arc
		}
		if mass := rootMass[l.in.Col[arc]]; mass > least && flow > mostFromRoot {
			mostFromRoot, toRoot = flow, arc
		}
	}
	return strongest, toRoot
}

// adoptLoneRoots finishes g, whose groups are still named by their roots.
func (l *level) adoptLoneRoots(g *aggregation) {
	joined := make([]bool, l.n)
	for i, root := range g.group {
		joined[root] = joined[root] || int(root) != i
	}
	lighter := l.of(lighterShare)
	number := make([]int32, l.n)
	for i, root := range g.group {
		if int(root) != i {
			continue
		}
		j := l.vertex(l.in.Col[l.in.Start[i]+int(g.bond[i])])
		if joined[i] || l.mass(int(j)) < l.mul(l.mass(i), lighter) {
			g.bond[i], number[i], joined[i] = -1, int32(g.count), true
			g.count++
		} else {
			g.group[i], joined[g.group[j]] = g.group[j], true
		}
	}
	l.team.For(l.n, vectorGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			g.group[i] = number[g.group[i]]
		}
	})
}

func (l *level) bondShare(g *aggregation, i int) float64 {
	return l.div(l.flow(l.in.Start[i]+int(g.bond[i])), l.mass(i))
}

// isStale reports whether the solution has moved so far since g was made that
// some group may span a bottleneck.
func (l *level) isStale(g *aggregation) bool {
	l.freeze()
	var stale atomic.Bool
	l.team.For(l.n, vectorGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			if g.bond[i] >= 0 && l.bondShare(g, i) < g.floor[i] {
				stale.Store(true)
				return
			}
		}
	})
	return stale.Load()
}
