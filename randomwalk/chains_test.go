package randomwalk_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

// A builder collects weighted arcs.
type builder struct {
	from, to []int
	weights  []float64
}

func (b *builder) add(from, to int, weight float64) {
	b.from, b.to, b.weights = append(b.from, from), append(b.to, to), append(b.weights, weight)
}

func (b *builder) graph(tb testing.TB, n int) *graph.CSR {
	tb.Helper()
	return testkit.Must(graph.FromEdges(n, b.from, b.to, b.weights))(tb)
}

// expander adds random arcs among the vertices [lo, hi), and a cycle through them.
func (b *builder) expander(rng *rand.Rand, lo, hi int) {
	for v := lo; v < hi; v++ {
		b.add(v, lo+(v+1-lo)%(hi-lo), 1)
		for range 5 {
			b.add(v, lo+rng.IntN(hi-lo), 1)
		}
	}
}

func core(tb testing.TB, g *graph.CSR) *graph.CSR {
	tb.Helper()
	return testkit.Must(graph.Subgraph(g, testkit.Must(graph.StrongComponents(g))(tb).Largest()))(tb)
}

func knnCore(tb testing.TB, points mat.Matrix, k int) *graph.CSR {
	tb.Helper()
	return core(tb, testkit.Must(graph.KNN(tb.Context(), points, k, nil))(tb))
}

// reweigh gives the arcs log-normal weights.
func reweigh(g *graph.CSR, rng *rand.Rand, spread float64) *graph.CSR {
	m := sparse.Of(g).Pattern()
	for range m.Col {
		m.Weight = append(m.Weight, math.Exp(spread*rng.NormFloat64()))
	}
	weighted, _ := graph.Compile(m)
	return weighted
}

// grid has arcs of weight forward to the right and down, and of weight 1 back.
// By detailed balance, π over the weight out grows by forward with each step.
func grid(tb testing.TB, rows, cols int, forward float64) (g *graph.CSR, logPi []float64) {
	tb.Helper()
	var b builder
	for v := range rows * cols {
		if v%cols+1 < cols {
			b.add(v, v+1, forward)
			b.add(v+1, v, 1)
		}
		if v/cols+1 < rows {
			b.add(v, v+cols, forward)
			b.add(v+cols, v, 1)
		}
	}
	g = b.graph(tb, rows*cols)
	for v := range rows * cols {
		steps := v/cols + v%cols - (rows + cols)
		logPi = append(logPi, float64(steps)*math.Log(forward)+math.Log(floats.Sum(g.AppendWeights(nil, v))))
	}
	floats.AddConst(-floats.LogSumExp(logPi), logPi)
	return g, logPi
}

// hardChains are irreducible, of about n vertices, and each hard in its own way.
var hardChains = map[string]chainFamily{
	"kNN d=1":       neighbors(synth.Mixture, 1, 20, 0),
	"kNN d=2":       neighbors(synth.Mixture, 2, 10, 0),
	"kNN d=3":       neighbors(synth.Mixture, 3, 10, 0),
	"kNN d=10":      neighbors(synth.Mixture, 10, 10, 0),
	"heavy tails":   neighbors(synth.HeavyTails, 3, 12, 0),
	"weights":       neighbors(synth.Cube, 3, 10, 2),
	"wild weights":  neighbors(synth.Cube, 3, 10, 20),
	"one bridge":    clusters(2, 1),
	"faint bridge":  clusters(2, 1e-30),
	"many bridges":  clusters(12, 1),
	"faint bridges": clusters(12, 1e-9),
	"period 2":      periodic(2),
	"period 4":      periodic(4),
	"period 7":      periodic(7),
	"two wells":     twoWells,
	"deep valley":   deepValley,
	"idle hub":      idleHub,
	"hubs":          hubs,
	"tree":          driftingTree(0),
	"thick tree":    driftingTree(0.1),
	"whiskers":      whiskers,
}

type chainFamily = func(tb testing.TB, n int, rng *rand.Rand) *graph.CSR

func neighbors(draw func(n, dim int, seed uint64) *mat.Dense, dim, k int, spread float64) chainFamily {
	return func(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
		tb.Helper()
		g := knnCore(tb, draw(n, dim, rng.Uint64()), k)
		if spread > 0 {
			return reweigh(g, rng, spread)
		}
		return g
	}
}

// clusters is a ring of expanders, joined by single arcs of about the given weight.
func clusters(count int, link float64) chainFamily {
	return func(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
		tb.Helper()
		var b builder
		size := n / count
		for c := range count {
			b.expander(rng, c*size, (c+1)*size)
			b.add(c*size+rng.IntN(size), (c+1)%count*size+rng.IntN(size), link*(1+rng.Float64()))
		}
		return b.graph(tb, count*size)
	}
}

func periodic(period int) chainFamily {
	return func(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
		tb.Helper()
		var b builder
		size := n / period
		for v := range period * size {
			for range 6 {
				b.add(v, (v/size+1)%period*size+rng.IntN(size), 1)
			}
		}
		return core(tb, b.graph(tb, period*size))
	}
}

// twoWells drains an expander quickly into two pairs that it hardly ever leaves.
func twoWells(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
	tb.Helper()
	var b builder
	b.expander(rng, 4, n)
	for v := 4; v < n; v++ {
		b.add(v, rng.IntN(4), 3)
	}
	for v := range 4 {
		b.add(v, v^1, 1)
		b.add(v, 4+v, 1e-25*float64(1+v))
	}
	return b.graph(tb, n)
}

// deepValley joins two expanders by a path that drifts away from its middle.
func deepValley(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
	tb.Helper()
	const length = 70
	var b builder
	left := (n - length) / 2
	b.expander(rng, 0, left)
	b.expander(rng, left+length, n)
	for step := range length + 1 {
		near, far := left-1+step, left+step
		if step > length/2 {
			near, far = far, near
		}
		b.add(far, near, 5+5*rng.Float64())
		b.add(near, far, 1)
	}
	return b.graph(tb, n)
}

// idleHub has an arc from every vertex to one that the walk hardly ever visits.
func idleHub(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
	tb.Helper()
	var b builder
	b.expander(rng, 1, n)
	for v := 1; v < n; v++ {
		b.add(v, 0, 1e-12)
	}
	b.add(0, 1, 1)
	return b.graph(tb, n)
}

// hubs are fans whose centres alone are linked.
func hubs(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
	tb.Helper()
	const count = 3
	last := [count]int{0, 1, 2}
	var b builder
	for v := count; v < n; v++ {
		hub := rng.IntN(count)
		b.add(v, hub, 1)
		b.add(v, last[hub], 1)
		b.add(hub, v, 1)
		last[hub] = v
	}
	for hub := range count {
		b.add(hub, (hub+1)%count, 1+rng.Float64())
	}
	return b.graph(tb, n)
}

// driftingTree has a well at each leaf and a pass at each fork. Shortcuts to
// grandparents keep its branches from being solved in closed form.
func driftingTree(shortcut float64) chainFamily {
	return func(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
		tb.Helper()
		var b builder
		parent := make([]int, n)
		for v := 1; v < n; v++ {
			parent[v] = v - 1 - rng.IntN(min(v, 150))
			b.add(parent[v], v, 4)
			b.add(v, parent[v], 1)
			b.add(v, parent[parent[v]], shortcut)
		}
		return b.graph(tb, n)
	}
}

// whiskers hangs trees from an expander.
func whiskers(tb testing.TB, n int, rng *rand.Rand) *graph.CSR {
	tb.Helper()
	var b builder
	b.expander(rng, 0, 2*n/3)
	for v := 2 * n / 3; v < n; v++ {
		anchor := v - 1 - rng.IntN(20)
		b.add(anchor, v, 1+9*rng.Float64())
		b.add(v, anchor, 1)
	}
	return b.graph(tb, n)
}

// steps returns the dense transition matrix of g + backward·gᵀ, with teleport.
func steps(g *graph.CSR, backward, teleport float64) *mat.Dense {
	n := g.Len()
	p := mat.NewDense(n, n, nil)
	for v := range n {
		weights := g.AppendWeights(nil, v)
		for k, u := range g.AppendOut(nil, v) {
			p.Set(v, u, p.At(v, u)+weights[k])
			p.Set(u, v, p.At(u, v)+backward*weights[k])
		}
	}
	for v := range n {
		row := p.RawRowView(v)
		if floats.Sum(row) == 0 {
			floats.AddConst(1, row)
		}
		floats.Scale((1-teleport)/floats.Sum(row), row)
		floats.AddConst(teleport/float64(n), row)
	}
	return p
}

// denseLogPi is the textbook algorithm of Grassmann, Taksar and Heyman. It overwrites p.
func denseLogPi(p *mat.Dense) []float64 {
	n, _ := p.Dims()
	for k := n - 1; k > 0; k-- {
		pivot := p.RawRowView(k)[:k]
		total := floats.Sum(pivot)
		for i := range k {
			if row := p.RawRowView(i); row[k] > 0 {
				row[k] /= total
				floats.AddScaled(row[:k], row[k], pivot)
			}
		}
	}
	pi := make([]float64, n)
	pi[0] = 1
	for k := 1; k < n; k++ {
		for i := range k {
			pi[k] += pi[i] * p.At(i, k)
		}
	}
	total := floats.Sum(pi)
	for k := range pi {
		pi[k] = math.Log(pi[k] / total)
	}
	return pi
}
