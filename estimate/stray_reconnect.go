// This file keeps the removal of stray arcs from cutting vertices and clusters off. It
// costs a search for components, and a sort of the marked arcs between them.

package estimate

import (
	"cmp"
	"slices"

	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A link is a marked arc between two pieces of the unmarked graph.
type link struct {
	arc      int
	from, to int32
	junk     int // 1 if its list is junk, and otherwise 0
}

// reconnect clears marked arcs until the pieces that they joined are joined
// again, as in Kruskal's algorithm. It takes the given bridges first, then the arcs of sound
// lists, and of these the best supported. One arc between two pieces makes no shortcut.
//
// A piece larger than a list is a cluster, with a geometry of its own. Two
// clusters are joined only by a bridge: a given one, arcs that vouch for one another, or the
// only one that there is. Unrelated arcs say nothing of where a cluster lies.
func (s *screening) reconnect(bridges []suspect) {
	label, count := s.arcs.Without(s.team, s.stray).WeakComponents(s.team)
	var links []link
	pieces := newUnion(label, count)
	for _, a := range bridges {
		if from, to := pieces.find(label[a.tail]), pieces.find(label[a.head]); from != to {
			pieces.join(from, to)
			s.stray[a.arc] = false
		}
	}
	for v, piece := range label {
		for arc := s.arcs.Start[v]; arc < s.arcs.Start[v+1]; arc++ {
			u := int(s.arcs.Col[arc])
			if !s.stray[arc] || pieces.find(label[u]) == pieces.find(piece) {
				continue
			}
			_, mutual := s.arcs.Find(u, v)
			if !mutual || v < u { // An arc and its opposite are one link.
				links = append(links, link{arc, piece, label[u], sparse.Bit(s.junk[v])})
			}
		}
	}
	slices.SortStableFunc(links, func(a, b link) int {
		return cmp.Or(a.junk-b.junk, cmp.Compare(s.support[b.arc], s.support[a.arc]))
	})
	join := func(allowed func(a, b int32) bool) {
		for _, l := range links {
			if a, b := pieces.find(l.from), pieces.find(l.to); a != b && allowed(l.from, l.to) {
				pieces.join(a, b)
				s.stray[l.arc] = false
			}
		}
	}
	listSize := len(s.arcs.Col) / s.arcs.Len()
	join(func(a, b int32) bool {
		return min(pieces.size[pieces.find(a)], pieces.size[pieces.find(b)]) <= listSize
	})

	surplus := map[[2]int32]float32{}
	for i, l := range links {
		a, b := pieces.find(l.from), pieces.find(l.to)
		links[i].from, links[i].to = min(a, b), max(a, b)
		if a != b {
			surplus[[2]int32{min(a, b), max(a, b)}] += s.support[l.arc] - bridgeSupport
		}
	}
	join(func(a, b int32) bool { return surplus[[2]int32{a, b}] >= 0 })
	s.joinLeaves(links, pieces)
}

// joinLeaves clears the only link of each piece that has just one. That may leave
// its neighbour with one, so a whole chain or tree of pieces is joined.
func (s *screening) joinLeaves(links []link, pieces union) {
	// The sum of the positions of a piece's links is that of its last one.
	count, sum := make([]int, len(pieces.parent)), make([]int, len(pieces.parent))
	add := func(i, times int) {
		for _, piece := range [2]int32{links[i].from, links[i].to} {
			count[piece], sum[piece] = count[piece]+times, sum[piece]+times*i
		}
	}
	for i := range links {
		l := &links[i]
		l.from, l.to = pieces.find(l.from), pieces.find(l.to)
		if l.from != l.to {
			add(i, 1)
		}
	}
	for piece := range int32(len(count)) {
		for count[piece] == 1 {
			l := links[sum[piece]]
			add(sum[piece], -1)
			s.stray[l.arc], piece = false, l.from+l.to-piece
		}
	}
}

// bridgeSupport is the mean support of the arcs of a bridge: every other one has a witness.
const bridgeSupport = 0.5

// A union is a disjoint-set forest over pieces, with the number of vertices of each root.
type union struct {
	parent []int32
	size   []int
}

func newUnion(label []int32, count int) union {
	u := union{make([]int32, count), make([]int, count)}
	for _, piece := range label {
		u.parent[piece] = piece
		u.size[piece]++
	}
	return u
}

func (u union) find(piece int32) int32 { return root(u.parent, piece) }

func (u union) join(a, b int32) { u.parent[b], u.size[a] = a, u.size[a]+u.size[b] }
