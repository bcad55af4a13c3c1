package parallel

import "sync/atomic"

// Steady is For for a solver that passes over the same arrays again and again.
// Each worker starts on the same share of the indices in every pass, and so
// finds them in its own cache; only then does it help with the others' shares.
func (t *Team) Steady(n, grain int, body func(worker, lo, hi int)) {
	grain = max(grain, 1)
	chunks := Chunks(n, grain)
	shares := min(t.Size(), chunks)
	if shares == 1 {
		t.For(n, grain, body)
		return
	}
	taken := make([]struct {
		atomic.Int64
		_ [120]byte // a cache line of its own
	}, shares)
	t.For(shares, 1, func(worker, _, _ int) {
		for turn := range shares {
			share := (worker + turn) % shares
			first, end := chunks*share/shares, chunks*(share+1)/shares
			for chunk := first + int(taken[share].Add(1)) - 1; chunk < end; chunk = first + int(taken[share].Add(1)) - 1 {
				body(worker, chunk*grain, min((chunk+1)*grain, n))
			}
		}
	})
}
