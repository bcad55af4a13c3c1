package spatial

import (
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// EachByDistance is Tree.Each for n points known only by a distance, which
// takes the place of the squared distance. It measures all n(n−1) ordered pairs.
// If a distance is negative or NaN, it returns the error that bad makes of it.
func EachByDistance(team *parallel.Team, meter *parallel.Meter, n int, limit Limit,
	distance func(i, j int) float64, bad func(i, j int, dist float64) error, visit Visitor,
) error {
	const pairsInChunk = 1 << 14
	return team.Try(n, pairsInChunk/max(n, 1), func(worker, lo, hi int) error {
		var (
			list shortlist
			out  result
		)
		for i := lo; i < hi; i++ {
			list.reset(limit)
			for j := range n {
				if j == i {
					continue
				}
				switch dist := distance(i, j); {
				case !(dist >= 0):
					return bad(i, j, dist)
				case dist <= list.bound():
					list.add(dist+0, int32(j)) // −0 would sort last
					list.tighten()
				}
				if j%1024 == 0 && team.Err() != nil {
					return team.Err()
				}
			}
			neighbors, dist := out.of(&list)
			visit(worker, i, neighbors, dist)
		}
		meter.Add(float64(hi - lo))
		return nil
	})
}
