// Package parallel spreads work on a list over all cores. A panic reaches the caller.
package parallel

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"purlin/compiler/defect"
)

// Each calls do for every item, and stops early if ctx ends.
func Each[T any](ctx context.Context, items []T, do func(T)) {
	count(ctx, len(items), func(i int) { do(items[i]) })
}

// Gather is Each for work with results, which it returns in the order of the items.
func Gather[T, R any](ctx context.Context, items []T, do func(T) []R) []R {
	results := make([][]R, len(items))
	count(ctx, len(items), func(i int) { results[i] = do(items[i]) })
	return slices.Concat(results...)
}

func count(ctx context.Context, n int, do func(i int)) {
	var taken atomic.Int64
	var workers defect.Group
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Join()
}
