package sparse

import "math"

// StrongComponents labels each vertex with its strongly connected component.
// Components are numbered from 0 in the order of their first vertices. It is
// Tarjan's search with one word of state a vertex (Pearce 2016) and its own stack.
func (m *Matrix) StrongComponents() (label []int32, count int) {
	s := strongSearch{m: m, rank: make([]int32, m.Len())}
	for v := range s.rank {
		if s.rank[v] == 0 {
			s.explore(int32(v))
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
	m *Matrix
	// rank is 0 before a visit, then the height in open, and at last MaxInt32
	// less the component, which is too high to lower any low link.
	rank   []int32
	open   []int32 // visited vertices that have no component yet
	path   []searchFrame
	closed int32
}

type searchFrame struct{ vertex, next, low int32 }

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
	if top.low < s.rank[top.vertex] {
		s.path[last-1].low = min(s.path[last-1].low, top.low)
		return
	}
	for _, v := range s.open[top.low-1:] {
		s.rank[v] = math.MaxInt32 - s.closed
	}
	s.open = s.open[:top.low-1]
	s.closed++
}
