package geodesic

import (
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// answer fills the rows of the requests.
func (m *Metric) answer(team *parallel.Team, requests []request, progress func(string, float64)) error {
	sortRequests(requests)
	var work float64
	for _, r := range requests {
		work += float64(len(m.component(r.source.component).members))
	}
	meter := parallel.NewMeter(progress, "distances", work)
	return team.Try(len(requests), max(1, int(4096*float64(len(requests))/work)), func(_, lo, hi int) error {
		var done int
		for _, r := range requests[lo:hi] {
			c := m.component(r.source.component)
			s := m.borrow(&c.Matrix)
			if err := s.run(team, r.source.local); err != nil {
				return err
			}
			for i, v := range c.members {
				if len(r.row) != len(c.members) {
					i = int(v)
				}
				r.row[i] = s.dist[m.places[v].local]
			}
			m.release(s)
			done += c.Len()
		}
		meter.Add(float64(done))
		return nil
	})
}
