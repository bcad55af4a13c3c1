package sparse

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/pages"
)

// StrongComponents labels each vertex with its strongly connected component.
// Components are numbered from 0 in the order of their first vertices.
//
// A depth-first search waits for one cache miss at a time. So a breadth-first
// search first finds what a pivot reaches and, among that, a core of vertices
// that lead back to it: on most graphs nearly its whole component. Tarjan's
// search, with one word of state a vertex (Pearce 2016) and its own stack, then
// settles the rest, taking the core as one vertex. The time stays linear.
func (m *Matrix) StrongComponents() (label []int32, count int) {
	s := strongSearch{search: newSearch(m), rank: pages.Make[int32](m.Len()), core: make([]uint8, m.Len())}
	for v := range s.rank {
		for s.seen[v] == 0 {
			s.settleFrom(s.pivotNear(int32(v)))
		}
	}
	number := make([]int32, s.closed)
	for v, rank := range s.rank {
		c := math.MaxInt32 - rank
		if number[c] == 0 {
			count++
			number[c] = int32(count)
		}
		s.rank[v] = number[c] - 1
	}
	return s.rank, count
}

type strongSearch struct {
	*search
	core []uint8 // 1 for the vertices known to share the pivot's component
	// rank is 0 before a visit, then the height in open, and at last MaxInt32
	// less the component, which is too high to lower any low link.
	rank   []int32
	open   []int32 // visited vertices that have no component yet
	path   []searchFrame
	closed int32
}

type searchFrame struct{ vertex, next, low int32 }

// pivotNear takes a few steps from v, which mostly lead into a large component.
func (s *strongSearch) pivotNear(v int32) int32 {
	for step := range uint32(8) {
		row := s.m.Row(int(v))
		if len(row) == 0 {
			break
		}
		u := row[(step+uint32(v))%uint32(len(row))]
		if s.seen[u] != 0 || s.m.Degree(int(u)) == 0 {
			break
		}
		v = u
	}
	return v
}

// settleFrom finds the components of all the unseen vertices that pivot reaches.
func (s *strongSearch) settleFrom(pivot int32) {
	s.size = 0
	s.add(pivot)
	s.core[pivot] = 1
	for next := 0; next < s.size; {
		batch := s.found[next:min(next+searchBatch, s.size)]
		s.prefetch(batch)
		for _, v := range batch {
			s.expand(v)
			s.joinCore(v)
		}
		next += len(batch)
	}
	reached := s.found[:s.size]
	s.growCore(reached)
	for _, v := range reached {
		s.rank[v], s.core[v] = int32(s.core[v]), 0
	}
	s.open = append(s.open, pivot)
	for _, v := range reached {
		if s.rank[v] == 0 {
			s.explore(v)
		}
	}
	for _, v := range reached {
		if s.rank[v] == 1 {
			s.rank[v] = math.MaxInt32 - s.closed
		}
	}
	s.close(1)
}

// joinCore adds v, which the pivot reaches, to the core if it has an arc there.
func (s *strongSearch) joinCore(v int32) {
	core, joins := s.core, s.core[v]
	for _, u := range s.m.Row(int(v)) {
		joins |= core[u]
	}
	core[v] = joins
}

// growCore sweeps over the vertices that are not in the core, at most a few
// times, and while that pays. It reorders reached.
func (s *strongSearch) growCore(reached []int32) {
	const sweeps = 6
	for sweep := range sweeps {
		outside := 0
		for i, v := range reached {
			reached[i], reached[outside] = reached[outside], v
			outside += int(s.core[v] ^ 1)
		}
		if outside < searchBatch || sweep > 0 && outside > len(reached)-len(reached)/16 {
			return
		}
		reached = reached[:outside]
		for i, v := range reached {
			if i%searchBatch == 0 {
				s.prefetch(reached[i:min(i+searchBatch, outside)])
			}
			s.joinCore(v)
		}
	}
}

// explore is Tarjan's search. What leads to the core stays open.
func (s *strongSearch) explore(root int32) {
	s.enter(root)
	for len(s.path) > 0 {
		top := &s.path[len(s.path)-1]
		row, next, low := s.m.Row(int(top.vertex)), int(top.next), top.low
		for ; next < len(row) && s.rank[row[next]] != 0; next++ {
			low = min(low, s.rank[row[next]])
		}
		top.next, top.low = int32(next+1), low
		if next < len(row) {
			s.enter(row[next])
		} else {
			s.leave()
		}
	}
}

func (s *strongSearch) enter(v int32) {
	s.open = append(s.open, v)
	s.rank[v] = int32(len(s.open))
	s.path = append(s.path, searchFrame{vertex: v, low: s.rank[v]})
}

func (s *strongSearch) leave() {
	last := len(s.path) - 1
	top := s.path[last]
	s.path = s.path[:last]
	if top.low == s.rank[top.vertex] {
		s.close(top.low)
	} else if last > 0 {
		s.path[last-1].low = min(s.path[last-1].low, top.low)
	}
}

// close makes a component of the open vertices from a height up.
func (s *strongSearch) close(height int32) {
	for _, v := range s.open[height-1:] {
		s.rank[v] = math.MaxInt32 - s.closed
	}
	s.open = s.open[:height-1]
	s.closed++
}
