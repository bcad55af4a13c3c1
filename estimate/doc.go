// Package estimate reads density, local scale, dimension and modes from the
// arcs of a graph alone.
//
// The model is that of Hashimoto, Sun and Jaakkola (2015): the vertices are
// hidden points drawn from a density p in d dimensions, and each has arcs to
// the points within its own radius ε, as in a nearest-neighbour graph. A random
// walk on such a graph lingers where the radii are small, so its stationary
// vector gives ε, and with the out-degree, p.
//
// [FromGraph] estimates both, [FromStationary] does so from a stationary vector
// that you bring, [Dimension] estimates d, and [Modes] clusters the vertices by
// the peaks of the density. The model has no weights and no loops, so all of
// them ignore both.
package estimate
