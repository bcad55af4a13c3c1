package spatial

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/parallel"
)

// EachByDistance is EachNearest for n points known only by a distance, which
// takes the place of the squared distance. It measures all n(n−1) ordered pairs.
// If a distance is negative or NaN, it returns the error that bad makes of it.
func EachByDistance(team *parallel.Team, meter *parallel.Meter, n, k int,
	distance func(i, j int) float64, bad func(i, j int, dist float64) error, visit Visitor,
) error {
	const pairsInChunk = 1 << 14
	return team.Try(n, pairsInChunk/max(n, 1), func(worker, lo, hi int) error {
		var (
			list shortlist
			pick judge
		)
		for i := lo; i < hi; i++ {
			list.reset(nearestRow(k), math.Inf(1))
			for j := range n {
				if j == i {
					continue
				}
				switch dist := distance(i, j); {
				case !(dist >= 0):
					return bad(i, j, dist)
				case dist <= list.bound():
					list.add(dist+0, int32(j)) // −0 would sort last
					pick.tighten(&list)
				}
				if j%1024 == 0 && team.Err() != nil {
					return team.Err()
				}
			}
			pick.finish(&list)
			visit(worker, i, list.neighbors, list.dist)
		}
		meter.Add(float64(hi - lo))
		return nil
	})
}
