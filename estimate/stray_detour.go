// This file takes back the marked arcs that have a long detour. With short lists many true
// arcs have neither support nor a short detour, and setting them aside would tear the graph.
//
// A stray leads to a random vertex, so a search from its tail that visits r of n vertices meets
// its head with a chance of r/n. The reach r doubles for as long as the searches succeed far
// more often than that. The fewer strays there are, the further it gets. So the marked arcs are
// sorted into classes by other evidence, and each class has its own count of strays and its own
// reach. The cost is linear in the arcs.

package estimate

import (
	"slices"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

const (
	// The first searches visit a few short lists' worth of vertices, and the last at most
	// farthestShare of the graph. In few dimensions hardly any true arc needs over mostReach.
	firstReach, farthestShare, mostReach = 32, 0.25, 4096
	// Searches must succeed overChance times as often as they would for strays, since a stray
	// that passes bends a layout more than the loss of a true arc does.
	overChance = 6
	// A stray that passes by way of another one may be of any length, and would fold a layout. So a
	// search takes doubted edges only as far as it is expected to cross mostCrossed strays.
	mostCrossed = 0.15
	// If over mostlyStrays of the marked arcs are strays, the rest are too few to tear the graph.
	// Under fewStrays, a count cannot tell them from the true bridges that real data have.
	mostlyStrays, fewStrays = 0.8, 0.03
	// A list that keeps ampleList arcs holds its place without the rest. So where strays are common, it is not searched.
	ampleList = 8
	// The searches of one reach visit at most visitsPerArc vertices for each arc of the graph.
	visitsPerArc = 32
	// The strays of a class are counted in up to trialBatches batches of trialBatch searches.
	// The count is good enough once enoughMisses have failed.
	trialBatches, trialBatch, enoughMisses = 16, 8, 24
)

// A suspect is a marked arc.
type suspect struct {
	tail, head int32
	arc        int
	// Set by locate: the position of its opposite, or −1, and those of its edge in both directions.
	opposite, forward, back int
}

// A standing says how far an edge is trusted.
type standing uint8

const (
	unmarked standing = iota
	vouched           // marked, but with a witness or an opposite, which chance seldom gives a stray
	doubted
)

// A detourSearch holds what the searches share.
type detourSearch struct {
	*screening
	both     *sparse.Matrix // all the arcs, in both directions
	standing []standing     // of each of those
	seen     [][]bool       // for each worker
}

func newDetourSearch(s *screening) (*detourSearch, error) {
	both, err := s.arcs.TryUndirected(s.team)
	if err != nil {
		return nil, err
	}
	return &detourSearch{s, both, make([]standing, len(both.Col)), make([][]bool, s.team.Size())}, nil
}

// review clears the marked arcs whose ends are nearer than those of strays would be, and
// those that the graph needs to stay connected. It returns the share of all arcs that seem to be strays.
func (d *detourSearch) review() (dirt float32) {
	marked := d.marked()
	if len(marked) == 0 {
		return 0
	}
	strayShare := d.countStrays(marked, d.farthest(), doubted) / float64(len(marked))
	if strayShare > mostlyStrays {
		d.reconnect(nil)
		return d.markedShare()
	}
	dirt = float32(strayShare) * d.markedShare()
	d.locate(marked)
	d.setStanding(marked, doubted)
	backed, lone := d.classify(marked)
	d.acquitIfClean(backed, lone)
	backed, lone = d.stillMarked(backed), d.stillMarked(lone)
	if overChance*strayShare > 1 {
		backed, lone = d.ofShortLists(backed), d.ofShortLists(lone)
	}

	// So many strays have a short detour by chance, and about as many have a witness.
	byChance := float64(len(lone)) * firstReach / float64(d.arcs.Len())
	paired, unpaired := d.search(lone, firstReach, doubted)
	if float64(len(paired)) < overChance*byChance {
		paired, unpaired = nil, lone
	}

	// Short lists fall apart without the vouched arcs, so these may be part of each other's detours.
	d.setStanding(backed, vouched)
	d.acquit(backed, vouched, byChance)
	left := d.stillMarked(backed)
	d.setStanding(left, doubted)
	bridges := paired
	if 2*len(left) < len(backed) { // The class is mostly true.
		bridges = slices.Concat(left, paired)
	}
	if overChance*strayShare < 1 { // So are all the marked arcs.
		bridges = slices.Concat(bridges, unpaired)
	}
	d.reconnect(bridges)
	d.setStanding(slices.DeleteFunc(marked, func(a suspect) bool { return d.stray[a.arc] }), unmarked)

	for _, class := range [][]suspect{left, paired, unpaired} {
		d.acquit(d.stillMarked(class), unmarked, byChance)
	}
	return min(dirt, d.markedShare())
}

func (s *screening) marked() (marked []suspect) {
	for v := range s.arcs.Len() {
		for arc := s.arcs.Start[v]; arc < s.arcs.Start[v+1]; arc++ {
			if s.stray[arc] {
				marked = append(marked, suspect{tail: int32(v), head: s.arcs.Col[arc], arc: arc})
			}
		}
	}
	return marked
}

func (s *screening) stillMarked(arcs []suspect) []suspect {
	return slices.DeleteFunc(slices.Clone(arcs), func(a suspect) bool { return !s.stray[a.arc] })
}

// ofShortLists drops the arcs whose tails keep an ample list without their marked ones.
func (s *screening) ofShortLists(arcs []suspect) []suspect {
	tail, kept := -1, 0
	return slices.DeleteFunc(arcs, func(a suspect) bool {
		if int(a.tail) != tail { // The arcs come by tail, so even a hub's list is counted once.
			tail = int(a.tail)
			marked, _ := s.countMarked(tail)
			kept = s.arcs.Degree(tail) - marked
		}
		return kept >= ampleList
	})
}

func (d *detourSearch) locate(arcs []suspect) {
	d.team.For(len(arcs), vertexGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			a := &arcs[i]
			a.forward, _ = d.both.Find(int(a.tail), int(a.head))
			a.back, _ = d.both.Find(int(a.head), int(a.tail))
			a.opposite = -1
			if opposite, found := d.arcs.Find(int(a.head), int(a.tail)); found {
				a.opposite = opposite
			}
		}
	})
}

// setStanding gives the standing to the edge of each arc. An edge is unmarked if either of its arcs is.
func (d *detourSearch) setStanding(arcs []suspect, to standing) {
	for _, a := range arcs {
		if to == unmarked || a.opposite < 0 || d.stray[a.opposite] {
			d.standing[a.forward], d.standing[a.back] = to, to
		}
	}
}

func (d *detourSearch) farthest() int {
	return min(mostReach, int(farthestShare*float64(d.arcs.Len())))
}

func (d *detourSearch) unmark(arcs []suspect) {
	for _, a := range arcs {
		d.stray[a.arc] = false
	}
	d.setStanding(arcs, unmarked)
}

// classify parts the marked arcs by whether anything vouches for them. It leaves out those into
// promoted items, which are so many that chance alone would give them a short detour.
func (d *detourSearch) classify(marked []suspect) (backed, lone []suspect) {
	n, symmetric := d.arcs.Len(), d.arcs.IsNearlySymmetric()
	into := make([]int32, n)
	for _, a := range marked {
		into[a.head]++
	}
	for _, a := range marked {
		switch {
		case float64(into[a.head])*firstReach > farthestShare*float64(n):
		case d.support[a.arc] > 0 || a.opposite >= 0 && !symmetric:
			backed = append(backed, a)
		default:
			lone = append(lone, a)
		}
	}
	return backed, lone
}

// acquitIfClean searches over all edges, as far as the number of strays allows. In a clean
// graph that clears nearly every arc. Many dimensions need no such search, which would cost
// too much there: no arc is much of a shortcut, so a few strays may stay with the rest.
func (d *detourSearch) acquitIfClean(backed, lone []suspect) {
	n, all := float64(d.arcs.Len()), slices.Concat(backed, lone)
	strays := d.countStrays(lone, d.arcs.Len()/2, doubted)
	if strays < fewStrays*float64(len(lone)) {
		d.unmark(slices.DeleteFunc(slices.Clone(all), func(a suspect) bool { return d.foldable[a.tail] }))
	}
	d.widen(d.stillMarked(all), doubted, strays, int(n*min(farthestShare, mostCrossed/strays)))
}

// acquit clears the arcs of a class that have a detour over edges of up to the worst standing.
func (d *detourSearch) acquit(class []suspect, worst standing, leastStrays float64) {
	strays := max(leastStrays, d.countStrays(class, d.farthest(), worst))
	if strays < float64(len(class)) {
		d.widen(class, worst, strays, d.farthest())
	}
}

// widen doubles the reach up to the farthest, and clears the arcs that each step finds if they are
// many more than the strays explain.
func (d *detourSearch) widen(class []suspect, worst standing, strays float64, farthest int) {
	for last, reach := 0, firstReach; last < reach && reach <= farthest; last, reach = reach, min(2*reach, farthest) {
		if len(class)*reach > visitsPerArc*len(d.arcs.Col) {
			return
		}
		met, missed := d.search(class, reach, worst)
		needed := overChance * strays * float64(reach-last) / float64(d.arcs.Len())
		// A step that falls short by under one arc says little, so the next is tried.
		if float64(len(met)+1) < needed {
			break
		}
		if float64(len(met)) >= needed {
			d.unmark(met)
		}
		class = missed
	}
}

// countStrays estimates how many arcs of a class are strays, from those in a sample that have no detour within reach.
func (d *detourSearch) countStrays(class []suspect, reach int, worst standing) float64 {
	stride := parallel.Chunks(len(class), trialBatches*trialBatch)
	var tried, misses int
	for batch := 0; batch < trialBatches && misses < enoughMisses; batch++ {
		var trial []suspect
		for i := batch * stride; i < len(class); i += trialBatches * stride {
			trial = append(trial, class[i])
		}
		_, missed := d.search(trial, reach, worst)
		tried, misses = tried+len(trial), misses+len(missed)
	}
	missChance := 1 - float64(reach)/float64(d.arcs.Len())
	return float64(len(class)) * float64(misses) / float64(max(tried, 1)) / missChance
}

// search parts the suspects by whether the head is among the reach vertices that are fewest
// hops from the tail, over edges of up to the worst standing.
func (d *detourSearch) search(suspects []suspect, reach int, worst standing) (met, missed []suspect) {
	found := make([]bool, len(suspects))
	d.team.For(len(suspects), 1+mostReach/(1+reach), func(worker, lo, hi int) {
		if d.seen[worker] == nil {
			d.seen[worker] = make([]bool, d.both.Len())
		}
		queue := make([]int32, 0, reach)
		for i := lo; i < hi; i++ {
			found[i] = d.hasDetour(suspects[i], worst, d.seen[worker], queue)
		}
	})
	for i, a := range suspects {
		if found[i] {
			met = append(met, a)
		} else {
			missed = append(missed, a)
		}
	}
	return met, missed
}

// hasDetour searches breadth first until the queue is full, and leaves seen clear.
func (d *detourSearch) hasDetour(a suspect, worst standing, seen []bool, queue []int32) bool {
	reach := cap(queue)
	queue, seen[a.tail] = append(queue, a.tail), true
	for next := 0; next < len(queue) && len(queue) < reach && !seen[a.head]; next++ {
		row, standings := d.both.Row(int(queue[next])), d.standing[d.both.Start[queue[next]]:]
		for j, u := range row[:min(len(row), reach)] {
			if seen[u] || len(queue) == reach || standings[j] > worst {
				continue
			}
			// Two strays that vouch for each other share an end, so a vouched edge there is no evidence.
			atTail, atHead := next == 0, u == a.head
			if atTail && atHead || standings[j] == vouched && (atTail || atHead) {
				continue
			}
			queue, seen[u] = append(queue, u), true
		}
	}
	found := seen[a.head]
	for _, u := range queue {
		seen[u] = false
	}
	return found
}
