package multilevel

import (
	"math"
	"sync/atomic"
)

// An aggregation groups the vertices of a level. Each member but the first is
// bound to another by an arc that brings it much of its inflow, so a sweep
// evens out the relative error within a group, and no group spans a bottleneck.
type aggregation struct {
	group []int32
	count int
	bond  []int     // the arc of the table that binds a vertex
	floor []float64 // the share of its head's traffic below which a bond has failed; zero for a root
}

// aggregate makes each vertex in turn join a root that feeds it strongly, or
// else become a root. Roots that stay alone then follow their strongest arc.
func (l *level) aggregate(p policy, slack float64) aggregation {
	g := aggregation{group: make([]int32, l.n), bond: make([]int, l.n), floor: make([]float64, l.n)}
	rootMass := l.in.newBuffer()
	if l.arithmetic == logarithmic {
		fill(rootMass, l.zero())
	}
	strong, lighter, slack := l.of(p.strong), l.of(p.lighter), l.of(slack)
	l.in.inPhases(l.team, rootMass, func(first, end int) {
		for r := range l.in.rows(first, end) {
			v, mass := r.head, l.mass(r.head)
			strongest, fromRoot := l.feeders(r, rootMass, l.mul(mass, lighter))
			if fromRoot >= 0 && l.flow(fromRoot) >= l.mul(l.flow(strongest), strong) && !l.towers(r, fromRoot) {
				g.group[v], g.bond[v] = l.in.vertex(l.in.Tail[fromRoot]), fromRoot
			} else {
				g.group[v], g.bond[v], rootMass[l.in.draft+int(v)] = v, strongest, mass
			}
			g.floor[v] = l.mul(l.bondShare(&g, v), slack)
			if g.group[v] == v && l.towers(r, strongest) {
				g.floor[v] = l.zero()
			}
		}
	})
	l.adoptLoneRoots(&g, lighter)
	return g
}

// feeders returns the arc with the largest flow into a row's head, and
// the largest among those from roots of more than the least mass, or -1.
func (l *level) feeders(r row, rootMass []float64, least float64) (strongest, fromRoot int) {
	strongest, fromRoot = r.first, -1
	most, mostFromRoot := sortKey(l.zero()), sortKey(l.zero())
	for arc := r.first; arc < r.end; arc += r.stride {
		key := sortKey(l.flow(arc))
		if key > most {
			strongest = arc
		}
		most = max(most, key)
		if !(rootMass[l.in.Tail[arc]] > least) {
			key = math.MinInt64
		}
		if key > mostFromRoot {
			fromRoot = arc
		}
		mostFromRoot = max(mostFromRoot, key)
	}
	return strongest, fromRoot
}

// towers reports whether a bond would bring a row's head only a sliver
// of its inflow, while most comes from far lighter vertices. Two such hubs can
// be all but independent, though the arc between them is as strong as any.
func (l *level) towers(r row, bond int) bool {
	mass := l.mass(r.head)
	if !(l.flow(bond) < l.mul(mass, l.of(1.0/32))) {
		return false
	}
	light, fromLight := l.mul(mass, l.of(1.0/8)), 0.0
	for arc := r.first; arc < r.end; arc += r.stride {
		if cell := l.in.Tail[arc]; cell != 0 && l.mass(l.in.vertex(cell)) < light {
			fromLight += l.value(l.div(l.flow(arc), mass))
		}
	}
	return fromLight > 0.5
}

// sortKey orders as v does. The compiler picks between integers without a
// branch, which here would be mispredicted.
func sortKey(v float64) int64 {
	key := int64(math.Float64bits(v))
	return key ^ int64(uint64(key>>63)>>1)
}

// adoptLoneRoots finishes g, whose groups are still named by their roots.
func (l *level) adoptLoneRoots(g *aggregation, lighter float64) {
	size := make([]int32, l.n)
	for _, root := range g.group {
		size[root]++
	}
	for v := range int32(l.n) {
		if size[v] != 1 || g.floor[v] == l.zero() {
			continue
		}
		if u := l.in.vertex(l.in.Tail[g.bond[v]]); !(l.mass(u) < l.mul(l.mass(v), lighter)) {
			g.group[v], size[v] = g.group[u], 0
			size[g.group[u]]++
		}
	}
	number := size
	for v, members := range size {
		number[v] = int32(g.count)
		g.count += int(min(members, 1))
	}
	l.team.For(l.n, vectorGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			if int(g.group[v]) == v {
				g.floor[v] = l.zero()
			}
			g.group[v] = number[g.group[v]]
		}
	})
}

func (l *level) bondShare(g *aggregation, v int32) float64 {
	return l.div(l.flow(g.bond[v]), l.mass(v))
}

// isStale reports whether the solution has moved so far since g was made that
// some group may span a bottleneck.
func (l *level) isStale(g *aggregation) bool {
	var stale atomic.Bool
	l.team.For(l.n, vectorGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			if l.bondShare(g, int32(v)) < g.floor[v] {
				stale.Store(true)
				return
			}
		}
	})
	return stale.Load()
}
