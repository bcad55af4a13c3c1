package parallel

import (
	"sync/atomic"
	"testing"
)

func TestSteadyCoversEachChunkOnce(t *testing.T) {
	const grain = 7
	for _, workers := range []int{1, 2, 8} {
		team := NewTeam(t.Context(), workers)
		for _, n := range []int{0, 1, grain, 20, 1000} {
			visits := make([]atomic.Int32, n)
			team.Steady(n, grain, func(worker, lo, hi int) {
				if worker >= workers || lo%grain != 0 || hi != min(lo+grain, n) {
					t.Errorf("worker %d got [%d, %d)", worker, lo, hi)
				}
				for i := lo; i < hi; i++ {
					visits[i].Add(1)
				}
			})
			for i := range visits {
				if count := visits[i].Load(); count != 1 {
					t.Errorf("%d workers visited %d of %d %d times", workers, i, n, count)
				}
			}
		}
		team.Close()
	}
}
