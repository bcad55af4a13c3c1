package parallel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestSumIsTheSameForAnyTeam(t *testing.T) {
	body := func(lo, hi int) (sum float64) {
		for i := lo; i < hi; i++ {
			sum += math.Sin(float64(i))
		}
		return sum
	}
	want := (*Team)(nil).Sum(10_000, 7, body)
	for _, workers := range []int{1, 2, 8} {
		team := NewTeam(t.Context(), workers)
		for range 50 {
			if got := team.Sum(10_000, 7, body); got != want {
				t.Fatalf("%d workers: got %v, want %v", workers, got, want)
			}
		}
		team.Close()
	}
}

func TestTryReturnsTheLowestError(t *testing.T) {
	team := NewTeam(t.Context(), 8)
	defer team.Close()
	err := team.Try(1000, 1, func(_, lo, _ int) error {
		if lo >= 400 {
			return fmt.Errorf("chunk %d", lo)
		}
		return nil
	})
	if err == nil || err.Error() != "chunk 400" {
		t.Errorf("got %v, want chunk 400", err)
	}
}

func TestTryStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	team := NewTeam(ctx, 1)
	calls := 0
	err := team.Try(1000, 1, func(_, _, _ int) error { calls++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("got %v after %d chunks, want cancellation after 1", err, calls)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	team := NewTeam(t.Context(), 4)
	defer team.Close()
	defer func() {
		if got := recover(); got != "callback" {
			t.Errorf("recovered %v", got)
		}
	}()
	team.For(100, 1, func(_, _, _ int) { panic("callback") })
}

func TestMeterNeverFalls(t *testing.T) {
	var got []float64
	m := NewMeter(func(_ string, f float64) { got = append(got, f) }, "work", 4)
	m.Add(2)
	m.Reach(1)
	m.Add(9)
	m.Finish()
	if want := []float64{0, 0.5, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
