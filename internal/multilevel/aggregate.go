// This file groups the vertices of a level by the flows between them. Each member of
// a group but its root is linked to another by an arc that brings it much of its
// inflow. So a sweep evens out the relative error within a group, and no group spans
// a bottleneck. Grouping takes one pass over the arcs.

package multilevel

import "math"

// An aggregation groups the vertices of a level. The first member of a group is its root.
type aggregation struct {
	group []int32
	count int
	link  []int     // the arc that ties a vertex to its group, by its place in level.in
	floor []float64 // the share of its head's flow below which a link has failed; zero for a root
}

// aggregate makes each vertex in turn join a root that feeds it strongly, or else
// become a root. A root that no vertex joins then follows its strongest arc. A link
// will count as failed once it has fallen to the share staleLink of its strength now.
func (l *level) aggregate(p policy, staleLink float64) aggregation {
	g := aggregation{group: make([]int32, l.n), link: make([]int, l.n), floor: make([]float64, l.n)}
	rootFlow := l.in.newBuffer() // the flow through each root, and zero elsewhere
	if l.arithmetic == logarithmic {
		fill(rootFlow, l.zero())
	}
	strong, least, stale := l.of(p.strong), l.of(p.leastRootFlow), l.of(staleLink)
	l.in.eachBlock(l.team, rootFlow, func(first, end int) {
		for r := range l.in.rows(first, end) {
			v, flow := r.head, l.flowThrough(r.head)
			strongest, fromRoot := l.strongestArcs(r, rootFlow, l.mul(flow, least))
			if fromRoot >= 0 && l.flow(fromRoot) >= l.mul(l.flow(strongest), strong) && !l.isFedByLightVertices(r, fromRoot) {
				g.group[v], g.link[v] = l.in.vertex(l.in.Tail[fromRoot]), fromRoot
			} else {
				g.group[v], g.link[v], rootFlow[l.in.private+int(v)] = v, strongest, flow
			}
			g.floor[v] = l.mul(l.linkShare(&g, v), stale)
			if g.group[v] == v && l.isFedByLightVertices(r, strongest) {
				g.floor[v] = l.zero() // so that adoptLoneRoots leaves it alone
			}
		}
	})
	l.adoptLoneRoots(&g, least)
	return g
}

// strongestArcs returns the arc with the largest flow into a row's head, and the
// largest among those from roots that have more than the least flow, or -1.
func (l *level) strongestArcs(r row, rootFlow []float64, least float64) (strongest, fromRoot int) {
	strongest, fromRoot = r.first, -1
	most, mostFromRoot := sortKey(l.zero()), sortKey(l.zero())
	for arc := r.first; arc < r.end; arc += r.stride {
		key := sortKey(l.flow(arc))
		if key > most {
			strongest = arc
		}
		most = max(most, key)
		if !(rootFlow[l.in.Tail[arc]] > least) {
			key = math.MinInt64
		}
		if key > mostFromRoot {
			fromRoot = arc
		}
		mostFromRoot = max(mostFromRoot, key)
	}
	return strongest, fromRoot
}

// isFedByLightVertices reports whether a link would bring a row's head only a small
// part of its inflow, while over half comes from vertices with far less flow. The errors
// at two such hubs can be nearly independent, even if the arc between them is their strongest.
func (l *level) isFedByLightVertices(r row, link int) bool {
	flow := l.flowThrough(r.head)
	if !(l.flow(link) < l.mul(flow, l.of(weakLinkShare))) {
		return false
	}
	light, fromLight := l.mul(flow, l.of(lightShare)), 0.0
	for arc := r.first; arc < r.end; arc += r.stride {
		// Cell 0 only pads the row.
		if cell := l.in.Tail[arc]; cell != 0 && l.flowThrough(l.in.vertex(cell)) < light {
			fromLight += l.value(l.div(l.flow(arc), flow))
		}
	}
	return fromLight > 0.5
}

// sortKey returns an integer that orders as v does. The compiler chooses between
// integers without a branch, which in strongestArcs would often be mispredicted.
func sortKey(v float64) int64 {
	key := int64(math.Float64bits(v))
	return key ^ int64(uint64(key>>63)>>1)
}

// adoptLoneRoots moves each root that has no members to the group that feeds it
// most, unless the feeding vertex has under the share least of its flow. It then numbers the
// groups, which until now were named by their roots.
func (l *level) adoptLoneRoots(g *aggregation, least float64) {
	size := make([]int32, l.n)
	for _, root := range g.group {
		size[root]++
	}
	for v := range int32(l.n) {
		if size[v] != 1 || g.floor[v] == l.zero() {
			continue
		}
		if u := l.in.vertex(l.in.Tail[g.link[v]]); !(l.flowThrough(u) < l.mul(l.flowThrough(v), least)) {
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

// linkShare returns the share of v's flow that its link brings.
func (l *level) linkShare(g *aggregation, v int32) float64 {
	return l.div(l.flow(g.link[v]), l.flowThrough(v))
}

// isStale reports whether the solution has moved so far since g was made that
// some group may span a bottleneck.
func (l *level) isStale(g *aggregation) bool {
	return !l.allChunks(func(lo, hi int) bool {
		for v := lo; v < hi; v++ {
			if l.linkShare(g, int32(v)) < g.floor[v] {
				return false
			}
		}
		return true
	})
}
