package parallel_test

import (
	"context"
	"slices"
	"testing"

	"purlin/compiler/parallel"
)

func TestGatherKeepsTheOrder(t *testing.T) {
	got := parallel.Gather(t.Context(), []int{3, 0, 1, 2}, func(n int) []int { return slices.Repeat([]int{n}, n) })
	if want := []int{3, 3, 3, 1, 2, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachStartsNothingOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	parallel.Each(ctx, []int{1, 2}, func(n int) { t.Errorf("%d was started", n) })
}
