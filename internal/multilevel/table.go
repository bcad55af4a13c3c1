package multilevel

import (
	"math/bits"

	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

const (
	// lanes is the number of vertices in a bundle.
	lanes = 8
	// A vertex with this many arcs in has a bundle to itself.
	hubDegree = 256
)

// A table with fewer arcs than this is one block.
const parallelArcs = 100_000

// A table lists the arcs into each vertex, laid out for sweeping. A loop over
// one short row spends most of its time on a mispredicted exit and a chain of
// additions, so the vertices of a block are sorted by in-degree and bundled,
// with their arcs interleaved (Kreutzer et al. 2014).
//
// Tails are cells of a buffer: cell 0 holds zero and pads the shorter rows, and
// vertex v is cell 1+v. If there are several blocks, v also has the draft cell
// 1+n+v, which its own block reads and writes while other blocks run.
type table struct {
	n       int
	shift   int   // a block has 1<<shift vertices
	draft   int   // the draft cell of vertex 0
	blocks  []int // the first bundle of each block, and the end
	bundles []bundle
	tail    []int32
	rate    []float64 // nil if all are 1
	// scattered says that every worker reads from all over a vector that fits its cache.
	scattered bool
}

// A bundle holds the arcs [start, end). Those of heads[k] lie at start+k and
// then every lanes places, unless it is a hub's, which owns them all.
type bundle struct {
	start, end int
	heads      [lanes]int32
	size       int32 // the number of heads
	hub        bool
}

// arcs returns where the arcs of the kth head begin, and how far apart they lie.
func (b *bundle) arcs(k int) (first, stride int) {
	if b.hub {
		return b.start, 1
	}
	return b.start + k, lanes
}

// newTable transposes out. If places is not nil, it receives the place of each
// arc, and the rates are left for the caller to fill in.
func newTable(team *parallel.Team, out *sparse.Matrix, places []int) *table {
	n := out.Len()
	t := &table{n: n, shift: bits.Len(uint(n)), draft: 1}
	if len(out.Col) >= parallelArcs && n < sparse.MaxVertices/2 {
		t.shift, t.draft = max(5, min(t.shift-6, 11)), 1+n
	}
	// Each share of the tails counts, and later places, its own arcs.
	grain := parallel.Chunks(n, max(1, min(team.Size(), len(out.Col)/(2*n), len(out.Col)/20_000)))
	cursors := make([][]int, parallel.Chunks(n, grain))
	team.For(n, grain, func(_, lo, hi int) {
		count := pages.Make[int](n)
		for _, u := range out.Col[out.Start[lo]:out.Start[hi]] {
			count[u]++
		}
		cursors[lo/grain] = count
	})
	size := t.layOut(team, cursors)
	t.tail = pages.Make[int32](size)
	if out.Weight != nil {
		t.rate = pages.Make[float64](size)
	}
	team.For(n, grain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			t.place(out, v, cursors[lo/grain], places)
		}
	})
	return t
}

// A cursor holds the next place in a row, above these bits for the row's stride.
const strideBits = 4

func (t *table) place(out *sparse.Matrix, v int, cursors, places []int) {
	tail, shift := t.tail, uint(t.shift)&31
	live, draft := int32(1+v), int32(t.draft+v)
	for k, u := range out.Row(v) {
		cell := live
		if (int(u)^v)>>shift == 0 {
			cell = draft
		}
		cursor := cursors[u]
		cursors[u] = cursor + cursor&(1<<strideBits-1)<<strideBits
		at := cursor >> strideBits
		tail[at] = cell
		if places != nil {
			places[out.Start[v]+k] = at
		} else if t.rate != nil {
			t.rate[at] = out.Weight[out.Start[v]+k]
		}
	}
}

// layOut forms the bundles, turns counts into cursors and returns the number of places.
func (t *table) layOut(team *parallel.Team, counts [][]int) (size int) {
	byBlock := make([][]bundle, parallel.Chunks(t.n, 1<<t.shift))
	degree := make([]int32, t.n)
	team.For(t.n, 1<<t.shift, func(_, lo, hi int) {
		for _, count := range counts {
			for v := lo; v < hi; v++ {
				degree[v] += int32(count[v])
			}
		}
		byBlock[lo>>t.shift] = bundleBlock(degree, lo, hi)
	})
	t.blocks, t.bundles = make([]int, 1, len(byBlock)+1), make([]bundle, 0, t.n/lanes+2*len(byBlock))
	for _, bundles := range byBlock {
		for _, b := range bundles {
			b.start, b.end = size, size+b.end
			t.bundles, size = append(t.bundles, b), b.end
		}
		t.blocks = append(t.blocks, len(t.bundles))
	}
	team.For(t.n, 1<<t.shift, func(_, lo, _ int) {
		for _, b := range t.block(lo) {
			for k, v := range b.heads[:b.size] {
				at, stride := b.arcs(k)
				for _, count := range counts {
					count[v], at = at<<strideBits|stride, at+stride*count[v]
				}
			}
		}
	})
	return size
}

// bundleBlock bundles the vertices [lo, hi), greatest in-degree first. Each
// bundle starts at 0.
func bundleBlock(degree []int32, lo, hi int) []bundle {
	rank := func(v int) int32 { return max(hubDegree-degree[v], 0) }
	var next [hubDegree + 2]int32
	for v := lo; v < hi; v++ {
		next[rank(v)+1]++
	}
	hubs := int(next[1])
	for r := 1; r < len(next); r++ {
		next[r] += next[r-1]
	}
	bundles := make([]bundle, hubs+parallel.Chunks(hi-lo-hubs, lanes))
	for v := lo; v < hi; v++ {
		at := int(next[rank(v)])
		next[rank(v)]++
		if at < hubs {
			bundles[at] = bundle{end: parallel.Chunks(int(degree[v]), lanes) * lanes, heads: [lanes]int32{int32(v)}, size: 1, hub: true}
			continue
		}
		b := &bundles[hubs+(at-hubs)/lanes]
		b.heads[(at-hubs)%lanes], b.size, b.end = int32(v), b.size+1, max(b.end, int(degree[v])*lanes)
	}
	return bundles
}

// block returns the bundles of the block that holds v.
func (t *table) block(v int) []bundle {
	return t.bundles[t.blocks[v>>t.shift]:t.blocks[v>>t.shift+1]]
}

// newBuffer returns the cells for one value at each vertex.
func (t *table) newBuffer() []float64 { return pages.Make[float64](t.draft + t.n) }

// vertex returns the vertex of a cell other than 0.
func (t *table) vertex(cell int32) int32 {
	return int32(min(uint32(cell-1), uint32(cell-1)-uint32(t.n)))
}

// phases is the number of steps in which the blocks take turns.
const phases = 4

// inPhases calls update on the bundles of every block, to change that block's
// draft cells in buffer. The blocks of one phase run at once and publish their
// drafts when all are done, so the result does not depend on who runs first.
func (t *table) inPhases(team *parallel.Team, buffer []float64, update func(bundles []bundle)) {
	if t.draft == 1 {
		update(t.bundles)
		return
	}
	live, draft := buffer[1:t.draft], buffer[t.draft:]
	var phase int
	bounds := func(k int) (lo, hi int) {
		lo = (k*phases + phase) << t.shift
		return lo, min(lo+1<<t.shift, t.n)
	}
	work := func(_, first, end int) {
		if t.scattered && team.Size() > 1 { // the last phase's results lie in other workers' caches
			for lo := (phase + phases - 1) % phases << t.shift; lo < t.n; lo += phases << t.shift {
				parallel.Fetch(live[lo:min(lo+1<<t.shift, t.n)])
			}
		}
		for k := first; k < end; k++ {
			lo, hi := bounds(k)
			copy(draft[lo:hi], live[lo:hi])
			update(t.block(lo))
		}
	}
	publish := func(k int) {
		lo, hi := bounds(k)
		copy(live[lo:hi], draft[lo:hi])
	}
	for phase = range phases {
		count := parallel.Chunks(len(t.blocks)-1-phase, phases)
		team.For(count, parallel.Chunks(count, team.Size()), work)
		inShares(team, count, 1, publish)
	}
}
