// This file keeps what the solver knows of each arc: its rank in its list, whether it is
// held out to test the layout, and whether it is set aside as a stray, too long to be true.
// It also estimates the share of true arcs that the graph lacks, from the vertices that lie
// well inside a ball and are not in its list. All of it takes time linear in the arcs, but
// for a sort of each ranked list.

package ordinal

import (
	"cmp"
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Role says which pairs a vertex keeps from the fit. A pair is held out, arc
// or not and in both directions, if one end is a Probe and the other is Hidden.
type Role uint8

// The roles of a vertex. The zero Role takes part in every pair.
const (
	Probe Role = 1 << iota
	Hidden
)

// HoldsOut reports whether the pair of two vertices with these roles is held out.
func (r Role) HoldsOut(other Role) bool { return r|other == Probe|Hidden }

func (s *Solver) heldOut(v int, u int32) bool { return s.role[v].HoldsOut(s.role[u]) }

// release lets the held-out pairs join the fit.
func (s *Solver) release() {
	clear(s.role)
	s.released = true
}

// sortByRank puts each row in the falling order of its weights, if there are any, and
// replaces them by ranks, which ties share.
func (s *Solver) sortByRank() {
	type arc struct {
		head   int32
		stray  bool
		weight float64
	}
	s.team.For(s.n, rowGrain, func(_, lo, hi int) {
		var row []arc
		for v := lo; v < hi; v++ {
			heads, weights, stray := s.arcs.Row(v), s.arcs.RowWeights(v), s.untrusted[s.arcs.Start[v]:s.arcs.Start[v+1]]
			row = row[:0]
			for i, weight := range weights {
				row = append(row, arc{heads[i], stray[i], weight})
			}
			slices.SortStableFunc(row, func(a, b arc) int { return cmp.Compare(b.weight, a.weight) })
			for i, a := range row {
				heads[i], stray[i], weights[i] = a.head, a.stray, float64(i+1)
				if i > 0 && a.weight == row[i-1].weight {
					weights[i] = weights[i-1]
				}
			}
		}
	})
}

func (s *Solver) strayRow(v int) []bool { return s.stray[s.arcs.Start[v]:s.arcs.Start[v+1]] }

// rankLevels returns a^(1/dim) for each rank a, as the a-th neighbour lies at
// about that distance. It returns nil if the arcs have no ranks.
func rankLevels(arcs *sparse.Matrix, dim int) []float32 {
	if len(arcs.Weight) == 0 {
		return nil
	}
	levels := make([]float32, int(slices.Max(arcs.Weight))+1)
	for a := range levels {
		levels[a] = float32(math.Pow(float64(a), 1/float64(dim)))
	}
	return levels
}

// reviewArcs sets aside the arcs of v that are too long for its radius, and takes
// back those that are short enough. It reports whether that changed any. Of held-out
// arcs it only records the lengths.
func (s *Solver) reviewArcs(w *scratch, v int, radius float32, impostors []entry) (changed bool) {
	// Each stray may have taken the place of a true neighbour, which then looks like an
	// impostor. So the ball may reach as many impostors as the list has strays.
	stray, strays := s.strayRow(v), 0
	for _, aside := range stray {
		strays += sparse.Bit(aside)
	}
	strays = min(strays, (len(stray)-strays+1)/trustedPerDisplaced)
	if strays > 0 {
		radius = max(radius, impostors[min(strays, len(impostors))-1].dist())
	}
	// In many axes a rough layout makes many strays look short, and has room to pull them shorter.
	takesBack := s.released || !s.schedule.manyAxes()
	for i, u := range s.arcs.Row(v) {
		switch length := w.dist[i] / radius; {
		case s.role[v] != 0 && s.heldOut(v, u):
			if !stray[i] {
				w.heldOutLengths = append(w.heldOutLengths, length)
			}
		case s.asideLength == 0: // No held-out arcs have been measured yet.
		case stray[i] && takesBack && length < s.backLength, !stray[i] && length > s.asideLength:
			stray[i], changed = !stray[i], true
		}
	}
	return changed
}

// updateStrayLengths sets the lengths by which arcs are reviewed, from the
// lengths of the held-out arcs: they show how long a true arc can be in this
// layout when nothing pulls its ends together.
func (s *Solver) updateStrayLengths() {
	var lengths []float32
	for w := range s.workers {
		lengths = append(lengths, s.workers[w].heldOutLengths...)
		s.workers[w].heldOutLengths = s.workers[w].heldOutLengths[:0]
	}
	if len(lengths) >= leastHeldOut {
		s.asideLength, s.backLength = StrayLengths(lengths, max(strayMargins*float32(s.schedule.margin()), leastAllowance))
	}
}

// StrayLengths takes the lengths, in radii, of some true arcs that a layout was not
// fitted to, and sorts them. It returns the length beyond which an arc should be set
// aside, and that within which it should be taken back. Each is 1 plus the allowance,
// plus a multiple of the excess over 1 of a high quantile of the lengths.
func StrayLengths(lengths []float32, allowance float32) (aside, back float32) {
	slices.Sort(lengths)
	excess := max(0, lengths[int(longQuantile*float32(len(lengths)-1))]-1)
	return 1 + allowance + asideExcesses*excess, 1 + allowance + backExcesses*excess
}

// countShell counts the candidates in a shell well inside a ball, and those of them that
// are not in its list. The first degree candidates are the list, and quartile is the upper
// quartile of their distances.
func (w *scratch) countShell(degree int, quartile float32) {
	count := func(dist []float32) (inShell int) {
		for _, r := range dist {
			inShell += sparse.Bit(r > shellStart*quartile) & sparse.Bit(r < shellEnd*quartile)
		}
		return inShell
	}
	unlisted := count(w.dist[degree:])
	w.inShell, w.unlistedInShell = w.inShell+count(w.dist[:degree])+unlisted, w.unlistedInShell+unlisted
}

// updateThinning sets the share of true arcs that the graph lacks, from the counts of
// countShell. Those are complete only after a search, since vertices so far inside a ball
// are not stored among its impostors.
func (s *Solver) updateThinning(searched bool) {
	var all, unlisted int
	for i := range s.workers {
		w := &s.workers[i]
		all, unlisted = all+w.inShell, unlisted+w.unlistedInShell
		w.inShell, w.unlistedInShell = 0, 0
	}
	if searched {
		s.schedule.thinning = float64(unlisted) / float64(all+1)
	}
}

// Strays returns the arcs that are set aside, in the caller's numbering.
func (s *Solver) Strays() (tails, heads []int32) {
	for v := range s.n {
		for i, stray := range s.strayRow(v) {
			if stray {
				tails, heads = append(tails, s.order[v]), append(heads, s.order[s.arcs.Row(v)[i]])
			}
		}
	}
	return tails, heads
}
