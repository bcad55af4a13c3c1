package eigen

import "github.com/latentgraph/latentgraph/internal/kernel"

// rowGrain is the number of rows in a chunk of a parallel loop.
const rowGrain = 8 * kernel.ProductWindow

// All methods.
const (
	// The default of MaxIterations is baseIterations + iterationsPerPair·k. It only
	// stops a run that would never end.
	baseIterations, iterationsPerPair = 10_000, 100
	// Up to smallProblem rows, the dense method is the faster for any k.
	smallProblem = 160
	// Entries of an eigenvector tie if they differ by the share signTie. That is the error
	// of a vector at the default tolerance, if its eigenvalue is 1% from the nearest other.
	signTie = 1e-6
	// negativeHandicap is the share of its magnitude by which −λ ranks below λ. It is
	// above the error of a converged eigenvalue.
	negativeHandicap = 1e-11
	// Residuals aim for firstMargin of the tolerance, which leaves room for rounding.
	// Each time that a check fails, Lanczos divides that by marginCut, down to leastMargin.
	firstMargin, marginCut, leastMargin = 0.9, 8, 1e-4
	// Beyond safeMagnitude and its inverse, an operator is rescaled, so that the
	// squares of its products stay in range.
	safeMagnitude = 1e50
)

// The Lanczos basis.
const (
	// blockSize is the number of vectors in a block, which a sparse product takes at once.
	// A wider one finds more copies of an eigenvalue at once, but needs more products.
	blockSize = kernel.ProductWidth
	// The basis holds vectorsPerPair for each pair, and at least some spare ones more than the
	// pairs. Fewer mean more restarts, and more make each pass over the basis dearer. On a small
	// graph the projected problem costs more than the passes, so there is one for rowsPerSpare rows.
	vectorsPerPair, rowsPerSpare, leastSpare, mostSpare = 2.5, 64, 32, 56
	// A restart keeps from leastKeptShare to leastKeptShare + keptShareRange of the spare room.
	leastKeptShare, keptShareRange = 0.2, 0.5
	// The basis doubles after every restartsPerWidening restarts. Beyond maxBasisVectors
	// the projected problem would dominate, and maxBasisEntries is 1 GiB.
	restartsPerWidening, maxBasisVectors, maxBasisEntries = 40, 512, 1 << 27
)

// Lanczos's tests for convergence.
const (
	// The next test comes when the residuals should have reached their goal at the present
	// rate. Convergence speeds up, so that rate counts as at least leastDigitsPerStep.
	leastDigitsPerStep = 0.7
	// maxDigits is more than any residual has to gain. It keeps a forecast finite.
	maxDigits = 20
	// A test of m vectors costs about as much as m³ entries of a product. It is made after
	// every step if that is at most testShare of the step's own cost.
	testShare = 0.02
	// Eigenvalues within clusterWidth residuals of each other count as copies.
	clusterWidth = 100
	// unluckyStart is the least part of its usual share of an eigenvector that a random
	// start is taken to have. A block of four has less once in about 10¹² times.
	unluckyStart = 1e-3
)

// Orthogonalisation.
const (
	// roundingLoss is the least loss of orthogonality that a step brings in.
	roundingLoss = 4e-16
	// semiorthogonal is the root of the machine's precision. Up to that loss, Lanczos's
	// projected operator is as accurate as with none (Simon 1984).
	semiorthogonal = 1e-8
	// maxLoss is how far from orthonormal the eigenvectors may be.
	maxLoss = 1e-11
	// These are shares of a column's square that survive a pass. From accurateShare on,
	// the pass leaves only rounding error. Below usablePivotShare the column needs another
	// pass and is not used to reduce later ones, and below leastPivotShare nothing is left.
	accurateShare, usablePivotShare, leastPivotShare = 1.0 / 16, 1e-4, 1e-12
	// A block gets at most maxPassesPerColumn passes for each column. It mostly needs one or two
	// in all, so this only stops a run that would never end.
	maxPassesPerColumn = 4
	// gramRoundoff is the rounding error of an inner product of unit vectors.
	gramRoundoff = 1e-15
)

// Chebyshev filters.
const (
	// stepWork is the cost of a step without its products, for each row, in the units of
	// Sparse.Work.
	stepWork = 64
	// maxGuessedDegree bounds the degree of a polynomial that is chosen before any Ritz value
	// is known. Each eigenvalue far beyond the rest costs that many products to find.
	maxGuessedDegree = 5
	// Below minDegree, a polynomial saves less than a new Krylov space loses. Beyond
	// maxDegree, orthogonalisation is already a negligible part of the work.
	minDegree, maxDegree = 5, 1001
	// A new polynomial must have leastDegreeGain times the degree of the last, to repay
	// the Krylov space that is given up for it.
	leastDegreeGain = 3
	// A new Krylov space costs about newSpaceSteps, so none is begun with fewer to go.
	newSpaceSteps = 20
	// However high its degree, a new Krylov space takes fewestSteps: two to hold the wanted
	// pairs and a block more, and one to converge.
	fewestSteps = 3
	// logMagnification is the logarithm of the factor by which a polynomial should
	// raise the best unconverged eigenvalue above the damped ones.
	logMagnification = 5.0
	// lockedErrorShare is the share of the tolerance to which a polynomial may magnify the
	// error that a locked vector leaves in the others.
	lockedErrorShare = 0.1
	// A polynomial is dropped if it magnifies any eigenvalue maxMagnification times as much
	// as the last wanted one, whose rounding errors grow by that factor too. For an unwanted
	// eigenvalue below the damped interval, the limit is maxStrayMagnification.
	maxMagnification, maxStrayMagnification = 1e5, 10
)

// The choice of LOBPCG with multigrid over Lanczos with a polynomial. LOBPCG needs a plateau:
// a large region of the graph on which a positive vector x, found by power iteration, has the
// same ratio (Mx)ᵢ/xᵢ at every vertex. That ratio is the plateau's level, and the shift of the
// preconditioner lies just above it.
const (
	// A graph is long if it is more than longHops + hopsPerPair·k hops deep. The
	// two methods take equal time near there on neighbour graphs in two and three
	// dimensions: the polynomial's degree grows with the depth and falls with k.
	longHops, hopsPerPair = 24, 4
	// From slowDegree on, a polynomial is slower than multigrid even on a graph that is not long.
	slowDegree = 120

	// plateauSlack is how far a plateau's level may be from the best unconverged Ritz value,
	// as a share of the distance from that down to the last one that a restart keeps.
	plateauSlack = 0.25
	// firstCheckTolerance is the first tolerance on the best eigenvalue of the graph
	// without its plateau. It is loose because that eigenvalue need only be bounded.
	firstCheckTolerance = 3e-3

	// A plateau shows after probingSteps of power iteration, which is all that a graph
	// without one pays. After refiningSteps its ratios are equal.
	probingSteps, refiningSteps = 4, 24
	// powerDamping is the share of the old vector that a power step keeps. Without
	// some, the iteration would oscillate on a bipartite graph.
	powerDamping = 0.2
	// ratioSample is about the number of ratios whose median stands for that of all.
	ratioSample = 256
	// Ratios that differ by flatShare count as equal. The Rayleigh quotient of the power
	// iterate is then wrong by the square of that, which is no more than shiftMargin.
	flatShare = 1e-6
	// shiftMargin lifts the shift above the plateau by more than rounding can lower
	// it, and by less than the gaps of a path of a million vertices.
	shiftMargin = 1e-12
)

// LOBPCG. W is its block of preconditioned residuals.
const (
	// The block has at least one vector more than the wanted pairs, to widen the gap that
	// sets the pace of the last. After a stall it has manyGuards more, to hold a cluster.
	manyGuards = 16
	// A preconditioner, with its copy of the matrix, takes about so many bytes for each row
	// and each arc.
	multigridRowBytes, multigridArcBytes = 300, 30
	// From manyPairs wanted pairs on, Lanczos on an exact inverse is faster than LOBPCG.
	manyPairs = 6
	// stallIterations is the number of iterations in which the residuals must fall
	// tenfold. They mostly take two.
	stallIterations = 25
	// A residual must be below gapShare·√Tolerance of the distance from the shift
	// to the last wanted eigenvalue. At the default tolerance that is a hundredth of it.
	gapShare = 100
	// These end a search that need only show that no eigenvalue lies below a limit.
	// If a Ritz pair's residual is
	// ruledOutShare of its distance above the limit, at most that share of its vector lies
	// along eigenvectors below. In ruledOutIterations, the preconditioner would have given
	// any such eigenvector a far greater share.
	ruledOutShare, ruledOutIterations = 0.05, 3
	// nearEnd is the distance from the shift, as a share of it, within which a
	// negative eigenvalue suggests that the lower end of the spectrum is as crowded as the upper.
	nearEnd = 0.05

	// dependentShare is the share of a step that must survive orthogonalisation
	// for it to be more than rounding error.
	dependentShare = 1e-8
	// leastGramValue is the least eigenvalue of the scaled Gram matrix of W with
	// which orthonormalising it loses no more than four digits.
	leastGramValue = 1e-4
	// maxProjections bounds the passes that orthonormalise W. Two mostly do.
	maxProjections = 4
)
