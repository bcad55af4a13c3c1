package sparse

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/pages"
)

// StrongComponents labels each vertex with its strongly connected component.
// Components are numbered from 0 in the order of their first vertices.
//
// It is Tarjan's search, with one word of state a vertex (Pearce 2016) and its
// own stack. That waits for one cache miss at a time. So on a large graph a
// breadth-first search first finds what a pivot reaches and, among that, a core
// of vertices that lead back to it: mostly nearly its whole component. Tarjan's
// search settles the rest, taking the core as one vertex. The time stays linear.
func (m *Matrix) StrongComponents() (label []int32, count int) {
	const arcsInCache = 1 << 17
	return m.strongComponents(len(m.Col) > arcsInCache)
}

func (m *Matrix) strongComponents(withCores bool) (label []int32, count int) {
	s := strongSearch{search: &search{m: m}, rank: pages.Make[int32](m.Len())}
	if withCores {
		s.search, s.core = newSearch(m), make([]uint8, m.Len())
	} else {
		s.open, s.path = make([]int32, 0, m.Len()), make([]searchFrame, 0, min(m.Len(), len(m.Col)/4))
	}
	for v := range s.rank {
		for s.rank[v] == 0 {
			if withCores {
				s.settleFrom(s.pivotNear(int32(v)))
			} else {
				s.explore(int32(v))
			}
		}
	}
	number := make([]int32, s.closed)
	for v, rank := range s.rank {
		c := math.MaxInt32 - rank
		isNew := Bit(number[c] == 0)
		count += isNew
		number[c] |= int32(count & -isNew)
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

type searchFrame struct {
	vertex, low int32
	arc         int
}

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

// explore is Tarjan's search from v. What leads to the core stays open.
func (s *strongSearch) explore(v int32) {
	start, col, rank, path := s.m.Start, s.m.Col, s.rank, s.path
	at := searchFrame{vertex: v, arc: start[v], low: s.enter(v)}
	for {
		for end := start[at.vertex+1]; at.arc < end; at.arc++ {
			u := col[at.arc]
			if rank[u] != 0 {
				at.low = min(at.low, rank[u])
				continue
			}
			path = append(path, at)
			at, end = searchFrame{vertex: u, arc: start[u] - 1, low: s.enter(u)}, start[u+1]
		}
		low := at.low
		if low == rank[at.vertex] {
			s.close(low)
		}
		if len(path) == 0 {
			s.path = path
			return
		}
		at, path = path[len(path)-1], path[:len(path)-1]
		at.arc, at.low = at.arc+1, min(at.low, low)
	}
}

// enter opens v and returns its rank.
func (s *strongSearch) enter(v int32) int32 {
	s.open = append(s.open, v)
	s.rank[v] = int32(len(s.open))
	return s.rank[v]
}

// close makes a component of the open vertices from a height up.
func (s *strongSearch) close(height int32) {
	for _, v := range s.open[height-1:] {
		s.rank[v] = math.MaxInt32 - s.closed
	}
	s.open = s.open[:height-1]
	s.closed++
}
