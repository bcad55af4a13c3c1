package ordinal

// The numbers in this file were tuned on neighbour graphs of clouds in 1 to 5
// dimensions and of images. A length in "radii" is relative to the tail's ball,
// and a loss in "squared margins" is relative to that of one pair at a boundary.
// A fit is in "many axes" if it has more than maxSplineDim, and its lists are so short that
// its final band is at least firstBand. Any other is in "few axes".

// The margin. Its band is the share of a list that lies within the margin on
// each side of a boundary, which is about the margin times the dimension. A wide
// band smooths the loss but biases it, so it narrows as the shape settles.
const (
	firstBand, widestBand = 0.4, 0.6
	// The band ends with finalPairs pairs a side for each unknown of a ball: its
	// centre and its radius. Ranks hold a ball by themselves, and then fewer do.
	finalPairs, finalRankedPairs = 0.85, 0.12
	// The band narrows by bandShrink a round, once a round changes the shape by
	// less than settledChange. It stays noiseBands times as wide as the share of
	// missed arcs, so that it still covers the pairs that noise puts on the wrong side.
	bandShrink, settledChange, noiseBands = 2.6, 0.02, 3
	// For the same reason it stays thinningBands times the share of arcs that the graph lacks.
	thinningBands = 1.5
	// Ranked lists start at firstRankedBand, as a narrow band is slow to undo the bias of a wide one.
	firstRankedBand = 0.16
	// Among random points an arc's loss is about half the band, in squared margins.
	// If it is under gapLoss times the band, few pairs lie near any boundary, as in a
	// lattice, and nothing fixes the points. The band then stays at least firstBand.
	gapLoss = 0.15
	// Data in many axes is locally of far lower dimension, so its margin is the band over
	// marginAxes, and not over the number of axes. Beyond marginAxes, ranks do not narrow the band.
	marginAxes = 4
	// Two ranked neighbours should differ in distance by orderMargin of the expected gap.
	// More would pull lists towards even spacing, which they do not have.
	orderMargin = 0.3
	// An order that is wrong by over orderOutlier radii is probably a stray's, so
	// its loss grows only linearly from there.
	orderOutlier = 0.05
)

// The rounds.
const (
	// Between two rebuilds, the lists stay good for about stepsPerRound steps. The
	// narrow band of ranked lists makes the loss stiffer, so that it needs rankedSteps.
	// In the plane the conformal step does the slow part of the work, and planeSteps do.
	stepsPerRound, rankedSteps, planeSteps = 12, 45, 9
	// A fit ends once a round changes the shape by less than a tolerance, well
	// under the statistical error. That is toleranceDegree over the mean degree,
	// within these bounds. To be compared with others, roughTolerances suffice.
	toleranceDegree, leastTolerance, mostTolerance = 0.06, 0.001, 0.004
	roughTolerances                                = 3
	// A fit and its finish each take at most mostRounds rounds. In many axes the shape never
	// settles, as the arcs leave it open, and more rounds hardly predict better. So there the
	// fit takes at most manyAxesRounds, and its finish manyAxesFinish.
	mostRounds, manyAxesRounds, manyAxesFinish = 30, 4, 2
	// A layout that is nearly right is adjusted in adjustRounds rounds. Each ties every
	// vertex to its last place with adjustStiffness times the stiffness of one pair, which
	// keeps the shape from drifting.
	adjustRounds, adjustStiffness = 2, 0.05
	// In many axes, where the arcs leave the shape open, that takes manyAxesStiffness.
	manyAxesStiffness = 2.0
	// A fit may end once the band is within a factor bandSlack of its final width, as the
	// rest would hardly move the layout.
	bandSlack = 1.2
	// A fit is given up if it misses over hopelessMissed of the arcs, and over
	// hopelessRatio times as many as it did a round before.
	hopelessMissed, hopelessRatio = 0.2, 0.9
	// A round's descent ends once its steps gain under negligibleLoss squared margins. That is
	// about the gain of correcting one warp by its standard error, whatever the size of the graph.
	negligibleLoss = 0.15
	// The scales of the preconditioner overlap, so its first step must be short.
	firstStep = 0.2
	// Progress is reported as if each round left progressRatio of the work.
	progressRatio = 0.75
)

// The search for impostors.
const (
	// The first searchRounds rounds search, and later ones while more than
	// searchMissed of the arcs are missed.
	searchRounds, searchMissed = 2, 0.02
	// So does the round after one that changed the shape by over searchChange.
	searchChange = 0.008
	// A search reads the rows of fanOut candidates, which keeps it linear in the
	// arcs. It reads no more of a row than longestRow times the room for impostors.
	fanOut, longestRow = 10, 3
	// A vertex stores spareImpostors more impostors than it has neighbours.
	spareImpostors = 12
	// A pair within skin margins of a boundary may reach it during a round. On each
	// side, the nearest dim + 2 pairs are listed anyway, up to mostFixingPairs.
	skin, mostFixingPairs = 2, 8
	// A radius may exceed those of its neighbours by a factor of maxGrowth, times any factor
	// by which it did in the first round. A larger one shrinks by up to maxGrowth a round.
	maxGrowth = 3
)

// Missing and stray arcs.
const (
	// A vertex nearer than innerShare of the neighbours' upper quartile is no sign
	// of a wrong layout: the graph has lost that arc, or is built on an annulus.
	innerShare = 0.85
	// Where the graph lacks arcs at random, an unlisted vertex anywhere inside a ball is
	// probably a true neighbour. So as the share of such arcs rises to fullThinning,
	// impostors are ignored out to thinnedVolume times the volume within the quartile, which
	// is nearly the whole ball. That share is measured between shellStart and shellEnd
	// times the quartile, on one vertex in thinningSample.
	fullThinning, thinnedVolume = 0.25, 1.1
	shellStart, shellEnd        = 0.675, 0.9
	thinningSample              = 4
	// The excess is how far the longQuantile of the lengths of held-out arcs lies beyond the
	// radius. It takes leastHeldOut arcs to measure. An arc is set aside if it exceeds its
	// radius by strayMargins margins plus asideExcesses times the excess. It is taken back
	// only within backExcesses times, since a stray that is taken back gets pulled short
	// and then looks true.
	longQuantile, leastHeldOut = 0.97, 10
	strayMargins               = 2
	// Those margins count as at least leastAllowance radii, as a true arc may be so far off while a fit settles.
	leastAllowance              = 0.12
	asideExcesses, backExcesses = 3, 0.5
	// Strays are taken to have displaced at most one neighbour for trustedPerDisplaced that
	// remain. Any more were probably added to the list, like the items that a shop promotes in all.
	trustedPerDisplaced = 4
)

// The prior.
const (
	// In few axes, the moves cost compactPriorCost squared margins times the power
	// elongationPower of the shape's elongation, up to mostPriorCost. That is next to nothing
	// on a compact shape, and holds the many soft warps of a thin ribbon, which would drift.
	compactPriorCost, elongationPower, mostPriorCost = 0.06, 1.7, 25
	// In many axes each vertex has freedom of its own, and its move costs vertexPriorCost.
	vertexPriorCost = 0.15
)

// The preconditioner.
const (
	// Grids pay up to maxSplineDim axes. Beyond that a graph is only a few hops
	// wide, and smooth warps fade without help.
	maxSplineDim = 3
	// The coarsest grid has unknownsPerRoot times the root of the number of
	// vertices: a wider graph has softer warps, which need finer splines. It has at
	// least leastUnknowns, but at most mostUnknowns and one for verticesPerUnknown.
	unknownsPerRoot, leastUnknowns, mostUnknowns, verticesPerUnknown = 3, 300, 3000, 8
	// Its cells shrink by cellShrink at a time until it has that many.
	cellShrink = 0.95
	// The finest grid has at least verticesPerNode vertices for each node.
	verticesPerNode = 1.5
	// splineStiffness is the stiffness that one pair gives a spline whose cells have unit
	// width. It stands in for the diagonal of the finer grids, which is not formed.
	splineStiffness = 0.15
	// The coarse system samples ballsPerCell balls in each cell. It is made
	// coarseRestraint times too stiff, as the finer grids repeat part of its step,
	// and emptyNodeStiffness holds the nodes that reach hardly any vertex.
	ballsPerCell, coarseRestraint, emptyNodeStiffness = 24, 2, 0.003
	// The damping is firstDamping until the band is final, since points that are still on
	// the move push the softest warps the wrong way. Then finalDamping frees them.
	firstDamping, finalDamping = 0.1, 0.002
)

// The conformal step.
const (
	// A polynomial of warpTerms terms follows the warps at the edge of a cloud. With half as many,
	// those that it lacks spoil its fit to the rest.
	warpTerms = 13
	// Its stiffness is summed over about warpSample balls.
	warpSample = 1000
	// The points yield to a warp, which relaxes yieldingSprings of each ball's springs: about
	// one for each of its three unknowns. At least the share leastEffectiveSprings still resists.
	yieldingSprings, leastEffectiveSprings = 3.5, 0.2
	// The mean of |f′|² over the shape costs warpDamping, which holds the terms that no ball
	// resists. The step is cut short so that no length changes by over the share mostStrain,
	// and no point moves by more than that share of the extent.
	warpDamping, mostStrain = 3, 0.5
)

// Sharing the work, and measuring.
const (
	// The chunks of loops over lists and over vectors. Both hold whole slices.
	rowGrain, vectorGrain = 256, 8192
	// A scatter has at most maxBlocks blocks, and fewer if clearing and adding their
	// windows would cost more than one row for every termsPerWindowRow additions.
	maxBlocks, termsPerWindowRow = 16, 8
	// The diagnostics of a round take about diagnosticSample vertices.
	diagnosticSample = 2048
	// Curvature must stand significantWarp standard errors from none.
	significantWarp = 4
)
