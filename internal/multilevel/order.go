package multilevel

import "github.com/latentgraph/latentgraph/internal/sparse"

// survey reports whether m expands, so that it may mix fast, and returns a better
// order for its vertices or nil. Renumbering pays on a graph of low dimension,
// and on any but a random one once a vector is too long for the cache.
func survey(m *sparse.Matrix) (expands bool, order []int32) {
	const cachedVertices = 50_000
	n, root := m.Len(), 0
	for v := range min(n, 64) { // the first may lead nowhere
		if m.Degree(root) < min(m.Degree(v), len(m.Col)/n) {
			root = v
		}
	}
	growth := m.Growth(root, min(n/8, 4096))
	if expands = growth >= sparse.ExpandingGrowth; !expands || n > cachedVertices && growth < float64(len(m.Col)/n)/2 {
		order = m.LocalOrder()
	}
	return expands, order
}
