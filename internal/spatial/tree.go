package spatial

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

const leafSize = kernel.BlockPoints

// A Tree is a balanced k-d tree. It is immutable, safe to share, and holds its
// own copy of the points. Points that tie on a split are divided by index, so
// duplicates keep it balanced.
type Tree struct {
	dim    int
	order  []int32   // the points, leaf by leaf; only the last leaf can be short
	blocks []float64 // a kernel block for each leaf
	boxes  []float64 // a kernel box for each node
	nodes  []node
}

type node struct {
	axis  int32 // of the split
	first int32 // the lowest index among the points below
}

// A subtree is the node over the leaves [lo, hi). Nodes are stored in preorder.
type subtree struct{ node, lo, hi int }

func (s subtree) isLeaf() bool { return s.hi-s.lo == 1 }

func (s subtree) children() (left, right subtree) {
	mid := (s.lo + s.hi) / 2
	return subtree{s.node + 1, s.lo, mid}, subtree{s.node + 2*(mid-s.lo), mid, s.hi}
}

// NewTree indexes the rows of points, which have dim ≥ 1 coordinates each, in
// O(n log n) time. If the team is cancelled the tree is left empty.
func NewTree(team *parallel.Team, points []float64, dim int) *Tree {
	n := len(points) / dim
	if n == 0 {
		return &Tree{dim: dim}
	}
	leaves := parallel.Chunks(n, leafSize)
	b := treeBuilder{points: points, entries: make([]entry, n), Tree: &Tree{
		dim:    dim,
		order:  make([]int32, n, leaves*leafSize),
		blocks: pages.Make[float64](leaves * leafSize * dim),
		boxes:  make([]float64, (2*leaves-1)*2*dim),
		nodes:  make([]node, 2*leaves-1),
	}}
	team.For(n, 1<<15, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			b.entries[i].index = uint64(i)
		}
	})
	if b.buildLevel(team, []subtree{b.root()}) != nil {
		return &Tree{dim: dim}
	}
	return b.Tree
}

// Len returns the number of points.
func (t *Tree) Len() int { return len(t.order) }

// Order returns the points in an order in which neighbours are mostly close
// together. The caller must not change it.
func (t *Tree) Order() []int32 { return t.order }

func (t *Tree) root() subtree { return subtree{hi: parallel.Chunks(t.Len(), leafSize)} }

func (t *Tree) box(node int) []float64 { return t.boxes[node*2*t.dim:][:2*t.dim] }

func (t *Tree) block(leaf int) []float64 { return t.blocks[leaf*leafSize*t.dim:][:leafSize*t.dim] }

func (t *Tree) members(leaf int) []int32 {
	return t.order[leaf*leafSize : min((leaf+1)*leafSize, t.Len())]
}

type treeBuilder struct {
	*Tree
	points  []float64
	entries []entry
}

// buildLevel builds subtrees of one depth: a level at a time while they are
// large, and then each on one worker.
func (b *treeBuilder) buildLevel(team *parallel.Team, level []subtree) error {
	smallLeaves := max(128/b.dim, 2)
	step := b.split
	small := level[0].hi-level[0].lo <= smallLeaves
	if small {
		step = b.build
	}
	err := team.Try(len(level), 1, func(_, i, _ int) error { step(level[i]); return nil })
	if small || err != nil {
		return err
	}
	next := make([]subtree, 2*len(level))
	for i, s := range level {
		next[2*i], next[2*i+1] = s.children()
	}
	if err := b.buildLevel(team, next); err != nil {
		return err
	}
	for _, s := range level {
		b.enclose(s)
	}
	return nil
}

func (b *treeBuilder) build(s subtree) {
	if s.isLeaf() {
		b.fillLeaf(s)
		return
	}
	b.split(s)
	left, right := s.children()
	b.build(left)
	b.build(right)
	b.enclose(s)
}

func (b *treeBuilder) entriesOf(s subtree) []entry {
	return b.entries[s.lo*leafSize : min(s.hi*leafSize, len(b.entries))]
}

// split divides the points of s between its children.
func (b *treeBuilder) split(s subtree) {
	entries := b.entriesOf(s)
	axis := b.widestAxis(entries)
	b.nodes[s.node].axis = int32(axis)
	column, dim := b.points[axis:], uint64(b.dim)
	for i := range entries {
		entries[i].key = orderedBits(column[entries[i].index*dim])
	}
	left, _ := s.children()
	selectEntry(entries, (left.hi-left.lo)*leafSize)
}

// widestAxis returns the coordinate that varies most in a sample of the points.
func (b *treeBuilder) widestAxis(entries []entry) int {
	var rows [64]int
	count := min(len(rows), max(len(entries)/8, 8))
	for i := range count {
		rows[i] = int(entries[i*(len(entries)/count)].index) * b.dim
	}
	widest, most := 0, 0.0
	for axis := range b.dim {
		column := b.points[axis:]
		origin := column[rows[0]]
		var sum, squares float64
		for _, row := range rows[:count] {
			x := column[row] - origin
			sum, squares = sum+x, squares+x*x
		}
		if spread := squares - sum/float64(count)*sum; spread > most {
			widest, most = axis, spread
		}
	}
	return widest
}

func (b *treeBuilder) fillLeaf(s subtree) {
	block, box, members := b.block(s.lo), b.box(s.node), b.members(s.lo)
	first := int32(math.MaxInt32)
	for p, e := range b.entriesOf(s) {
		members[p] = int32(e.index)
		first = min(first, members[p])
	}
	b.nodes[s.node].first = first
	// A cache line of each point at a time keeps both sides of the copy in cache.
	const line = 8
	for from := 0; from < b.dim; from += line {
		part := block[from*leafSize:]
		for p, point := range members {
			for j, x := range b.points[int(point)*b.dim:][from:min(from+line, b.dim)] {
				part[j*leafSize+p] = x
			}
		}
	}
	for j := range b.dim {
		low, high := uint64(math.MaxUint64), uint64(0)
		for _, x := range block[j*leafSize:][:len(members)] {
			key := orderedBits(x)
			low, high = min(low, key), max(high, key)
		}
		box[2*j], box[2*j+1] = fromOrderedBits(low), fromOrderedBits(high)
	}
}

// enclose describes s from its finished children.
func (b *treeBuilder) enclose(s subtree) {
	left, right := s.children()
	box, p, q := b.box(s.node), b.box(left.node), b.box(right.node)
	for j := 0; j < len(box); j += 2 {
		box[j], box[j+1] = min(p[j], q[j]), max(p[j+1], q[j+1])
	}
	b.nodes[s.node].first = min(b.nodes[left.node].first, b.nodes[right.node].first)
}

// orderedBits returns an integer that orders as x does; adding 0 turns −0 into 0.
func orderedBits(x float64) uint64 {
	b := math.Float64bits(x + 0)
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

func fromOrderedBits(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
}
