package multilevel

import (
	"iter"
	"math/bits"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

const (
	// lanes is the number of vertices in a bundle.
	lanes = kernel.BundleRows
	// A vertex with this many arcs in has a bundle to itself.
	hubDegree = 256
	// A table with fewer arcs than this is one block.
	parallelArcs = 300_000
)

// A table lists the arcs into each vertex, laid out for sweeping: the vertices
// of a block are sorted by in-degree, and bundled.
//
// Tails are cells of a buffer: cell 0 holds zero and pads the shorter rows, and
// vertex v is cell 1+v. If there are several blocks, v also has the draft cell
// 1+n+v, which its own block reads and writes while other blocks run.
type table struct {
	kernel.Bundles
	n       int
	shift   int   // a block has 1<<shift vertices
	draft   int   // the draft cell of vertex 0
	blocks  []int // the first bundle of each block, and the end
	popular int32 // the vertex with the most arcs in
	// scattered says that every worker reads from all over a vector that fits its cache.
	scattered bool
}

// A row holds the arcs into head, which lie stride apart in [first, end).
type row struct {
	head               int32
	first, end, stride int
}

// rows yields those of the bundles [first, end).
func (t *table) rows(first, end int) iter.Seq[row] {
	return func(yield func(row) bool) {
		for b := first; b < end; b++ {
			heads, stride := t.Head[b*lanes:][:lanes], lanes
			if heads[0] == heads[1] {
				stride = 1
			}
			for k, v := range heads {
				if k > 0 && v == heads[0] {
					break
				}
				if !yield(row{v, t.Start[b] + k, t.Start[b+1], stride}) {
					return
				}
			}
		}
	}
}

// newTable transposes out. If places is not nil, it receives the place of each
// arc, and the rates are left for the caller to fill in.
func newTable(team *parallel.Team, out *sparse.Matrix, places []int) *table {
	n := out.Len()
	t := &table{n: n, shift: bits.Len(uint(n)), draft: 1}
	if len(out.Col) >= parallelArcs && n < sparse.MaxVertices/2 {
		t.shift, t.draft = max(5, min(t.shift-6, 11)), 1+n
	}
	if places == nil && out.WorthBinning() {
		t.fillFromBins(team, out.Bin(team))
		return t
	}
	cursors, grain := out.CountHeads(team)
	t.layOut(team, cursors, out.Weight != nil)
	team.For(n, grain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			t.placeRow(out, int32(v), cursors[lo/grain], places)
		}
	})
	return t
}

func (t *table) placeRow(out *sparse.Matrix, v int32, cursors, places []int) {
	for k, u := range out.Row(int(v)) {
		if at := t.place(v, u, cursors); places != nil {
			places[out.Start[v]+k] = at
		} else if t.Rate != nil {
			t.Rate[at] = out.Weight[out.Start[v]+k]
		}
	}
}

func (t *table) fillFromBins(team *parallel.Team, bins *sparse.Bins) {
	cursors := bins.InDegrees(team, t.n)
	t.layOut(team, [][]int{cursors}, bins.Weight != nil)
	bins.Each(team, func(arcs []uint64, weights []float64) {
		for k, arc := range arcs {
			tail, head := kernel.Ends(arc)
			if at := t.place(tail, head, cursors); weights != nil {
				t.Rate[at] = weights[k]
			}
		}
	})
}

// A cursor holds the next place in a row, above these bits for the row's stride.
const strideBits = 4

// place enters an arc, and returns where.
func (t *table) place(tail, head int32, cursors []int) int {
	offset, cursor := 1, cursors[head]
	if (tail^head)>>(t.shift&31) == 0 {
		offset = t.draft
	}
	cursors[head] += cursor & (1<<strideBits - 1) << strideBits
	t.Tail[cursor>>strideBits] = tail + int32(offset)
	return cursor >> strideBits
}

// layOut forms the bundles, makes room for the arcs and turns counts into cursors.
func (t *table) layOut(team *parallel.Team, counts [][]int, weighted bool) {
	count := parallel.Chunks(t.n, 1<<t.shift)
	degree, ranked := make([]int32, t.n), make([]int32, t.n)
	blocks, places := make([]int, count+1), make([]int, count+1)
	team.For(t.n, 1<<t.shift, func(_, lo, hi int) {
		for _, count := range counts {
			for v := lo; v < hi; v++ {
				degree[v] += int32(count[v])
			}
		}
		rankByDegree(ranked[lo:hi], degree, lo)
		var bundles, size int
		for _, arcs := range bundled(ranked[lo:hi], degree) {
			bundles, size = bundles+1, size+arcs
		}
		blocks[lo>>t.shift+1], places[lo>>t.shift+1] = bundles, size
	})
	for k := range count {
		blocks[k+1] += blocks[k]
		places[k+1] += places[k]
		if v := ranked[k<<t.shift]; degree[v] > degree[t.popular] {
			t.popular = v
		}
	}
	t.blocks, t.Start, t.Head = blocks, make([]int, blocks[count]+1), make([]int32, blocks[count]*lanes)
	team.For(t.n, 1<<t.shift, func(_, lo, hi int) {
		b, at := blocks[lo>>t.shift], places[lo>>t.shift]
		for heads, arcs := range bundled(ranked[lo:hi], degree) {
			t.setBundle(b, at, heads, counts)
			b, at = b+1, at+arcs
			t.Start[b] = at
		}
	})
	if t.Tail = pages.Make[int32](places[count]); weighted {
		t.Rate = pages.Make[float64](places[count])
	}
}

// setBundle fills in the heads of bundle b, and their cursors from the given place on.
func (t *table) setBundle(b, start int, heads []int32, counts [][]int) {
	stride, own := lanes, t.Head[b*lanes:][:lanes]
	if len(heads) == 1 {
		stride = 1
	}
	for k := copy(own, heads); k < lanes; k++ {
		own[k] = heads[0]
	}
	for k, v := range heads {
		at := start + k
		for _, count := range counts {
			count[v], at = at<<strideBits|stride, at+stride*count[v]
		}
	}
}

// rankByDegree fills ranked with the vertices from lo on, greatest in-degree
// first. Hubs but the first are in no order.
func rankByDegree(ranked, degree []int32, lo int) {
	degree = degree[lo:][:len(ranked)]
	var next [hubDegree + 2]int32
	for _, d := range degree {
		next[max(hubDegree-d, 0)+1]++
	}
	hubs := next[1]
	for r := 1; r < len(next); r++ {
		next[r] += next[r-1]
	}
	for i, d := range degree {
		at := &next[max(hubDegree-d, 0)]
		ranked[*at] = int32(lo + i)
		*at++
	}
	for i, v := range ranked[:hubs] {
		if degree[int(v)-lo] > degree[int(ranked[0])-lo] {
			ranked[0], ranked[i] = v, ranked[0]
		}
	}
}

// bundled yields the heads of each bundle of some ranked vertices, and its places.
func bundled(ranked, degree []int32) iter.Seq2[[]int32, int] {
	return func(yield func([]int32, int) bool) {
		for rest := ranked; len(rest) > 0; {
			most := int(degree[rest[0]])
			size, places := min(lanes, len(rest)), most*lanes
			if size == 1 || most >= hubDegree {
				size, places = 1, parallel.Chunks(most, lanes)*lanes
			}
			if !yield(rest[:size], places) {
				return
			}
			rest = rest[size:]
		}
	}
}

// newBuffer returns the cells for one value at each vertex.
func (t *table) newBuffer() []float64 { return pages.Make[float64](t.draft + t.n) }

// vertex returns the vertex of a cell other than 0.
func (t *table) vertex(cell int32) int32 {
	return int32(min(uint32(cell-1), uint32(cell-1)-uint32(t.n)))
}
