package estimate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/components"
	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// An arc is in doubt if its support is under doubtfulShare of what is usual, and
// doubtfulDeviations standard deviations of a count below it. The second rule
// spares every arc of a graph in which sound ones often have no support. It does
// not apply to a list of under outliningList arcs, whose support is too small a count.
const doubtfulShare, doubtfulDeviations = 1.0 / 3, 1.75

// The mean support for each other neighbour falls with the dimension, whatever the length of the lists.
// Over searchableShare, up to some 15 dimensions, a search for a detour tells sound arcs from strays,
// so an arc with neither support nor an opposite is always in doubt. Over foldingShare, up to some 4 dimensions,
// one stray can fold a layout, so even an arc that a single other stray could support is.
// Neither holds in a component so small that the mean is under supportOverChance times that of random
// lists. Sound arcs there have detours no shorter than strays do.
const searchableShare, foldingShare, supportOverChance = 0.2, 0.7, 100

// A graph of lists shorter than shortestScreened falls apart at any loss, so those are left whole.
const shortestScreened = 4

// Under baselessShare of the bound of doubt, an arc has practically no support. One with a
// little is a true arc at the edge of the data, unless strays are many enough to
// support one another. So it is in doubt only in a list with several baseless
// arcs, or where commonDirt of the lists have one. If over junkShare of a list is
// baseless, with its hubs and without, any support among the rest is by chance, and all
// of it is in doubt.
const baselessShare, commonDirt, junkShare = 0.25, 0.05, 0.6

// Trusted returns g without its stray arcs, which join points that are far
// apart: wrong neighbours, links to promoted items and junk lists. Shortest paths
// take every such shortcut, so even a few would fold a layout.
//
// The ends of a sound arc have neighbours in common. An arc is set aside if it has
// far fewer than is usual in its weak component, and no short path of well-supported
// arcs joins its ends. A longer path will do if strays would seldom have one, as short lists
// need. None is set aside from a list of under four, or from a graph in which few arcs have
// any support, such as a tree, a lattice or a random graph. A symmetric graph stays symmetric.
// A vertex that would be cut off keeps its best arc, and so does a cluster unless its arcs to
// the rest are many and unrelated.
//
// The result keeps the weights of g, which play no part, and has no loops. The
// cost is about min(k, 64) operations for each arc, at out-degree k. Of the
// options it uses Workers and Progress.
func Trusted(ctx context.Context, g graph.Graph, opt *Options) (*graph.CSR, error) {
	c, err := begin(ctx, g, opt)
	if err != nil {
		return nil, err
	}
	defer c.team.Close()
	meter := parallel.NewMeter(c.Progress, "stray arcs", maxScreenings)
	stray, err := c.findStrays(meter)
	if err != nil {
		return nil, err
	}
	trusted := c.weighted.Without(c.team, stray)
	if err := c.team.Err(); err != nil {
		return nil, err
	}
	meter.Finish()
	return graph.Compile(trusted)
}

// Once heavyDirt of the arcs are strays, some vouch for one another by chance, so
// the rest are screened again without them. The more there were, the more support one
// can have by chance, so the bound of doubt then rises by doubtPerDirt times their share.
// Beyond mostDirt it would reach the support of sound arcs. These shares discount arcs to
// hubs, which vouch for nothing.
const heavyDirt, maxScreenings, doubtPerDirt, mostDirt = 0.03, 3, 4, 0.2

// findStrays says of each arc whether it is a stray.
func (c *call) findStrays(meter *parallel.Meter) ([]bool, error) {
	s, err := c.screen(c.arcs, 0)
	if err != nil || !slices.Contains(s.stray, true) {
		return s.stray, err
	}
	detours, err := newDetourSearch(s)
	if err != nil {
		return nil, err
	}
	found := detours.review()
	var dirt float32
	for pass := 1; pass < maxScreenings && found > dirt+heavyDirt; pass++ {
		meter.Add(1)
		dirt = found
		next, err := c.screen(c.arcs.Without(c.team, s.stray), min(dirt, mostDirt))
		if err != nil {
			return nil, err
		}
		for _, a := range next.marked() {
			arc, _ := c.arcs.Find(int(a.tail), int(a.head))
			s.stray[arc] = true
		}
		found = detours.review()
	}
	c.arcs.KeepSymmetric(s.stray) // One lost direction would make the walk's scales vary.
	return s.stray, nil
}

// screen marks the arcs that have too little support and no short detour. If earlier
// passes found any dirt, every list is taken to hold some.
func (c *call) screen(arcs *sparse.Matrix, dirt float32) (*screening, error) {
	n := arcs.Len()
	s := &screening{
		team: c.team, arcs: arcs, dirt: dirt, inDegree: inDegrees(arcs), length: make([]float32, n), support: pages.Make[float32](len(arcs.Col)),
		stray: make([]bool, len(arcs.Col)), dirty: make([]bool, n), junk: make([]bool, n), foldable: make([]bool, n),
	}
	if err := s.measureSupport(); err != nil || !s.markDoubtful() {
		return s, cmp.Or(err, c.team.Err())
	}
	return s, s.acquitByDetour()
}

// markedShare returns the share of the arcs that are marked, with hubs discounted.
func (s *screening) markedShare() float32 {
	var marked, all float64
	for v, length := range s.length {
		_, part := s.countMarked(v)
		marked, all = marked+float64(part), all+float64(length)
	}
	return float32(marked / all)
}

// A screening is one pass over the arcs.
type screening struct {
	team     *parallel.Team
	arcs     *sparse.Matrix
	dirt     float32 // the share of the arcs that earlier passes set aside
	inDegree []int32
	length   []float32 // of each list, with its hubs discounted
	support  []float32 // of each arc
	stray    []bool
	// For each vertex, whether its list is likely to hold strays, and to hold nothing else.
	dirty, junk []bool
	// For each vertex, whether its component has so few dimensions that one stray could fold it.
	foldable []bool
}

func (s *screening) measureSupport() error {
	counters := slices.Repeat([]supportCounter{{arcs: s.arcs, inDegree: s.inDegree}}, s.team.Size())
	return s.team.Try(s.arcs.Len(), vertexGrain/4, func(worker, lo, hi int) error {
		for v := lo; v < hi; v++ {
			s.length[v] = counters[worker].measure(s.support[s.arcs.Start[v]:s.arcs.Start[v+1]], v)
		}
		return nil
	})
}

// markDoubtful marks the arcs of too little support, and reports whether there are any.
func (s *screening) markDoubtful() bool {
	parts := components.Of(s.team, s.arcs)
	_ = parts.Each(s.team, nil, func(task components.Task) error { // The caller checks for cancellation.
		s.markComponent(task.Team, parts.Members[task.Component])
		return nil
	})
	return slices.Contains(s.stray, true)
}

func (s *screening) markComponent(team *parallel.Team, members []int32) {
	share, mean := s.usualShare(members)
	// A neighbour would be a witness by chance if either end of the arc listed it at random.
	chance := 2 * float64(len(s.arcs.Col)) / float64(s.arcs.Len()) / float64(len(members))
	large := mean >= supportOverChance*chance
	// Each other neighbour has two chances to be a witness, so the count is binomial. A small component
	// keeps the wider variance of a Poisson count, since no search there would take sound arcs back.
	dispersion := 1.0
	if large {
		dispersion = max(1-share/2, 0)
	}
	doubtful := func(v int32) float32 {
		if s.arcs.Degree(int(v)) < outliningList {
			return 0
		}
		usual := share * float64(max(s.length[v]-1, 0))
		return float32(min(doubtfulShare*usual, usual-doubtfulDeviations*math.Sqrt(dispersion*usual)))
	}
	mark := func(v int32, bound float32) {
		for arc := s.arcs.Start[v]; arc < s.arcs.Start[v+1]; arc++ {
			s.stray[arc] = s.support[arc] < bound
		}
	}
	dirtyLists := team.Sum(len(members), vertexGrain, func(lo, hi int) (count float64) {
		for _, v := range members[lo:hi] {
			mark(v, baselessShare*doubtful(v))
			baseless, length := s.countMarked(int(v))
			s.dirty[v] = baseless > 1
			s.junk[v] = min(float32(baseless)/float32(s.arcs.Degree(int(v))), length/s.length[v]) > junkShare
			count += float64(min(baseless, 1))
		}
		return count
	})
	widespread := s.dirt > 0 || dirtyLists > commonDirt*float64(len(members))
	team.For(len(members), vertexGrain, func(_, lo, hi int) {
		for _, v := range members[lo:hi] {
			s.dirty[v], s.foldable[v] = s.dirty[v] || widespread, mean > foldingShare
			switch {
			case s.junk[v]:
				mark(v, math.MaxFloat32)
			case s.dirty[v]:
				mark(v, (1+doubtPerDirt*s.dirt)*doubtful(v))
			}
			switch {
			case s.arcs.Degree(int(v)) < shortestScreened || !large:
			case s.foldable[v] && s.dirty[v] && doubtful(v) > 0:
				s.markOneWay(int(v), pairSupport)
			case mean > searchableShare:
				s.markOneWay(int(v), 0)
			}
		}
	})
}

// pairSupport is the most that two strays give each other, if they share one end and their others are neighbours.
const pairSupport = 2

// markOneWay marks the arcs of v that have no opposite, and at most so much support.
func (s *screening) markOneWay(v int, most float32) {
	for arc := s.arcs.Start[v]; arc < s.arcs.Start[v+1]; arc++ {
		if !s.stray[arc] && s.support[arc] <= most {
			_, mutual := s.arcs.Find(int(s.arcs.Col[arc]), v)
			s.stray[arc] = !mutual
		}
	}
}

func (s *screening) discount(v, arc int) float32 {
	return hubDiscount(s.arcs.Degree(v), s.inDegree[s.arcs.Col[arc]])
}

// countMarked returns the number of marked arcs of v, and that with hubs discounted.
func (s *screening) countMarked(v int) (count int, length float32) {
	for arc := s.arcs.Start[v]; arc < s.arcs.Start[v+1]; arc++ {
		if s.stray[arc] {
			count, length = count+1, length+s.discount(v, arc)
		}
	}
	return count, length
}

// usualShare returns the median and mean support of an arc for each other neighbour of its tail, in
// a sample of the members' lists. Arcs to hubs count for less, as they may be the majority.
func (s *screening) usualShare(members []int32) (median, mean float64) {
	var shares, weights []float64
	for i := 0; i < len(members); i += 1 + len(members)/sampleSize {
		if v := int(members[i]); s.length[v] > 1 {
			arc := s.arcs.Start[v] + len(shares)%s.arcs.Degree(v)
			shares, weights = append(shares, float64(s.support[arc]/(s.length[v]-1))), append(weights, float64(s.discount(v, arc)))
		}
	}
	if len(shares) == 0 {
		return 0, 0
	}
	stat.SortWeighted(shares, weights)
	return stat.Quantile(0.5, stat.Empirical, shares, weights), stat.Mean(shares, weights)
}

// acquitByDetour clears each marked arc whose ends are within two unmarked arcs
// of each other, in any direction, as it cannot be much of a shortcut. Where
// strays are rare, four will do. A junk list stays marked: if one arc were left of it,
// the walk would send along that arc all that reaches its tail.
func (s *screening) acquitByDetour() error {
	both, err := s.aroundMarked().TryUndirected(s.team)
	if err != nil {
		return err
	}
	return s.team.Try(s.arcs.Len(), vertexGrain, func(_, lo, hi int) error {
		for v := lo; v < hi; v++ {
			for arc := s.arcs.Start[v]; arc < s.arcs.Start[v+1] && !s.junk[v]; arc++ {
				if u := int(s.arcs.Col[arc]); s.stray[arc] {
					s.stray[arc] = !hasDetour(both, v, u, !s.dirty[v])
				}
			}
		}
		return nil
	})
}

// aroundMarked returns the unmarked arcs that are at most one arc from an end of a marked
// one. No detour takes any other, and in a clean graph these are very few.
func (s *screening) aroundMarked() *sparse.Matrix {
	isEnd, isNear := make([]bool, s.arcs.Len()), make([]bool, s.arcs.Len())
	for v := range isEnd {
		for arc := s.arcs.Start[v]; arc < s.arcs.Start[v+1]; arc++ {
			if s.stray[arc] {
				isEnd[v], isEnd[s.arcs.Col[arc]] = true, true
			}
		}
	}
	for v := range isEnd {
		for _, u := range s.arcs.Row(v) {
			if isEnd[v] || isEnd[u] {
				isNear[v], isNear[u] = true, true
			}
		}
	}
	skipped := make([]bool, len(s.stray))
	s.team.For(len(isNear), vertexGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			for arc := s.arcs.Start[v]; arc < s.arcs.Start[v+1]; arc++ {
				skipped[arc] = s.stray[arc] || !isNear[v] && !isNear[s.arcs.Col[arc]]
			}
		}
	})
	return s.arcs.Without(s.team, skipped)
}

// hasDetour reports whether a path of at most two arcs joins v and u, or of four if long.
func hasDetour(both *sparse.Matrix, v, u int, long bool) bool {
	if _, adjacent := both.Find(v, u); adjacent || common(both.Row(v), both.Row(u)) > 0 {
		return true
	}
	secondRing := func(centre int) (ring []int32) {
		row := func(w int) []int32 { return both.Row(w)[:min(both.Degree(w), witnessesPerList)] }
		for _, w := range row(centre) {
			ring = append(append(ring, w), row(int(w))...)
		}
		slices.Sort(ring)
		return slices.Compact(ring)
	}
	return long && sparse.Common(secondRing(v), secondRing(u)) > 0
}
