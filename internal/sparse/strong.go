package sparse

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// StrongComponents labels each vertex with its strongly connected component.
// Components are numbered from 0 in the order of their first vertices.
//
// It is Tarjan's search, with one word of state a vertex (Pearce 2016) and its
// own stack. That waits for one cache miss at a time. So on a large graph a
// [coreSearch] goes first, and Tarjan's search settles the rest, taking the core
// as one vertex. The time stays linear.
func (m *Matrix) StrongComponents(team *parallel.Team) (label []int32, count int) {
	const arcsInCache = 1 << 14
	return m.strongComponents(team, len(m.Col) > arcsInCache)
}

func (m *Matrix) strongComponents(team *parallel.Team, withCores bool) (label []int32, count int) {
	s := strongSearch{m: m, rank: pages.Make[int32](m.Len())}
	var cores *coreSearch
	if withCores {
		cores = newCoreSearch(team, m)
	} else {
		s.open, s.path = make([]int32, 0, m.Len()), make([]searchFrame, 0, min(m.Len(), len(m.Col)/4))
	}
	for v := range s.rank {
		for s.rank[v] == 0 {
			if withCores {
				s.settleFrom(cores, cores.pivotNear(int32(v)))
			} else {
				s.explore(int32(v))
			}
		}
	}
	if s.closed == 1 {
		clear(s.rank)
		return s.rank, 1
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
	m *Matrix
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

// settleFrom finds the components of all the unseen vertices that pivot reaches.
func (s *strongSearch) settleFrom(cores *coreSearch, pivot int32) {
	found := cores.from(pivot)
	for _, v := range found {
		s.rank[v], cores.marks[v] = int32(Bit(cores.marks[v]&inCore != 0)), reached
	}
	s.open = append(s.open, pivot)
	for _, v := range found {
		if s.rank[v] == 0 {
			s.explore(v)
		}
	}
	for _, v := range found {
		if s.rank[v] == 1 {
			s.rank[v] = math.MaxInt32 - s.closed
		}
	}
	s.close(1)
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
