package multilevel

import "github.com/latentgraph/latentgraph/internal/parallel"

// phases is the number of steps in which the blocks take turns.
const phases = 4

// inPhases calls update on the bundles of every block, to change that block's
// draft cells in buffer. The blocks of one phase run at once and publish their
// drafts when all are done, so the result does not depend on who runs first.
func (t *table) inPhases(team *parallel.Team, buffer []float64, update func(first, end int)) {
	if t.draft == 1 {
		update(0, t.blocks[1])
		return
	}
	live, draft := buffer[1:t.draft], buffer[t.draft:]
	var phase int
	bounds := func(k int) (lo, hi int) {
		lo = (k*phases + phase) << t.shift
		return lo, min(lo+1<<t.shift, t.n)
	}
	work := func(_, first, end int) {
		if t.scattered && team.Size() > 1 { // the last phase's results lie in other workers' caches
			for lo := (phase + phases - 1) % phases << t.shift; lo < t.n; lo += phases << t.shift {
				parallel.Fetch(live[lo:min(lo+1<<t.shift, t.n)])
			}
		}
		for k := first; k < end; k++ {
			lo, hi := bounds(k)
			copy(draft[lo:hi], live[lo:hi])
			update(t.blocks[lo>>t.shift], t.blocks[lo>>t.shift+1])
		}
	}
	publish := func(k int) {
		lo, hi := bounds(k)
		copy(live[lo:hi], draft[lo:hi])
	}
	for phase = range phases {
		count := parallel.Chunks(len(t.blocks)-1-phase, phases)
		team.For(count, parallel.Chunks(count, team.Size()), work)
		inShares(team, count, 1, publish)
	}
}
