package spectral

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// Adjacency returns the adjacency spectral embedding of g in dim dimensions, or
// in a number chosen from the spectrum if dim is 0 (Sussman, Tang, Fishkind and
// Priebe 2012).
//
// For the leading eigenpairs (U, Λ) of the matrix A of arc weights, X = U|Λ|^½,
// so that A ≈ X sign(Λ) Xᵀ. A directed graph takes the singular value
// decomposition instead, and A ≈ X Yᵀ. Axes beyond the rank of A are zero.
//
// An iteration takes O(arcs + n·dim) time, and memory is O(n·dim) beyond the
// graph. The number of iterations grows as the gaps in the spectrum narrow.
func Adjacency(ctx context.Context, g graph.Graph, dim int, opt *Options) (*Embedding, error) {
	return embed(ctx, g, MethodAdjacency, dim, opt)
}

// Laplacian returns the Laplacian spectral embedding of g. It is [Adjacency]
// applied to D_out^(−½) A D_in^(−½), where D holds the degrees plus
// Options.Regularization, and 0^(−½) = 0 (Tang and Priebe 2018).
//
// Without regularisation, every component of an undirected graph has the
// eigenvalue 1 and an axis of its own, those with the most weight first. If
// there are many, embed the largest alone or set Options.Regularize.
func Laplacian(ctx context.Context, g graph.Graph, dim int, opt *Options) (*Embedding, error) {
	return embed(ctx, g, MethodLaplacian, dim, opt)
}

// Eigenmaps returns the Laplacian eigenmaps of an undirected graph (Belkin and
// Niyogi 2003): the unit eigenvectors of D^(−½) A D^(−½) that have the largest
// eigenvalues, without the first, which only restates the degrees. Dividing row
// v by the root of its degree gives the solutions of (D − A)y = (1 − λ)Dy.
//
// If the graph has c components with edges, the first c−1 axes each set one of
// them against all the lighter ones. The cost is that of [Adjacency].
func Eigenmaps(ctx context.Context, g graph.Graph, dim int, opt *Options) (*Embedding, error) {
	return embed(ctx, g, MethodEigenmaps, dim, opt)
}

// A fit is an Embedding in the making.
type fit struct {
	*Embedding
	opt  Options
	team *parallel.Team
	// arcs is the graph; reversed is its transpose, or nil if it is symmetric.
	arcs, reversed *sparse.Matrix
}

// axes are unit eigenvectors or singular vectors, with their values.
type axes struct {
	values      []float64
	left, right dense.Block // right is empty for eigenvectors
}

func embed(ctx context.Context, g graph.Graph, method Method, dim int, opt *Options) (*Embedding, error) {
	o, err := opt.resolve()
	if err != nil {
		return nil, err
	}
	c, err := graph.Compile(g)
	if err != nil {
		return nil, fmt.Errorf("spectral: %w", err)
	}
	// On a small sparse graph, passing vectors between cores can cost more than the work.
	if o.Workers <= 0 && c.NumArcs() < 100_000 && c.Len() < 8000 && dim <= 32 {
		o.Workers = 1
	}
	team := parallel.NewTeam(ctx, o.Workers)
	defer team.Close()
	f := &fit{Embedding: &Embedding{Method: method}, opt: o, team: team, arcs: sparse.Of(c)}
	if err = f.run(dim); team.Err() != nil {
		return nil, team.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("spectral: %w", err)
	}
	return f.Embedding, nil
}

func (f *fit) run(dim int) error {
	count, err := f.axesNeeded(dim)
	if err != nil {
		return err
	}
	if err := f.orient(); err != nil {
		return err
	}
	if err := f.measureDegrees(); err != nil {
		return err
	}
	found, err := f.decompose(count)
	if err != nil {
		return err
	}
	f.Spectrum = found.values
	if dim == 0 {
		f.Elbows, dim = chooseDimension(f.heights(), f.opt.Elbow)
	}
	f.Values = slices.Clone(f.Spectrum[:dim])
	f.place(found)
	return nil
}

// axesNeeded returns the number of axes to compute for a requested dimension.
func (f *fit) axesNeeded(dim int) (int, error) {
	n := f.arcs.Len()
	most := n
	if f.Method == MethodEigenmaps {
		most--
	}
	switch {
	case len(f.arcs.Col) == 0:
		return 0, fault.Invalidf("the graph has no edges, so there is nothing to embed")
	case most == 0:
		return 0, fault.Invalidf("eigenmaps need at least two vertices")
	case dim < 0 || dim > most:
		return 0, fault.Invalidf("the dimension is %d; on %d vertices it must be from 1 to %d, or 0 to choose it", dim, n, most)
	}
	return cmp.Or(dim, min(f.opt.MaxDim, most)), f.team.Err()
}

// orient finds out whether the graph is directed.
func (f *fit) orient() error {
	symmetric := f.arcs.IsSymmetric(f.team)
	if f.Method == MethodEigenmaps && (!symmetric || f.opt.Directed) {
		return fault.Invalidf("eigenmaps need an undirected graph; apply graph.Symmetrize first, or use Laplacian")
	}
	if !symmetric {
		f.reversed = f.arcs.Transpose(f.team)
	}
	return f.team.Err()
}

func (f *fit) directed() bool { return f.reversed != nil || f.opt.Directed }

func (f *fit) byMagnitude() bool {
	return f.directed() || !f.opt.ByValue && f.Method != MethodEigenmaps
}

// heights returns the spectrum as a scree plot shows it: falling, and not negative.
func (f *fit) heights() []float64 {
	heights := make([]float64, len(f.Spectrum))
	for i, value := range f.Spectrum {
		if heights[i] = max(value, 0); f.byMagnitude() {
			heights[i] = math.Abs(value)
		}
	}
	return heights
}

// place sets X and Y from the leading axes.
func (f *fit) place(found axes) {
	dim := len(f.Values)
	lengths := make([]float64, dim)
	for j, value := range f.Values {
		if lengths[j] = 1; f.Method != MethodEigenmaps {
			lengths[j] = math.Sqrt(math.Abs(value))
		}
	}
	f.X = dense.Rows(f.team, found.left.Slice(0, dim), lengths)
	if f.directed() {
		f.Y = dense.Rows(f.team, found.right.Slice(0, dim), lengths)
	}
}
