package tally

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestOneRepeatAnywhereIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		// With few free bits at the top, they crowd into few parts.
		shift := rapid.IntRange(0, partBits).Draw(t, "shift")
		all := make([]uint64, rapid.IntRange(2, 5000).Draw(t, "count"))
		for i := range all {
			all[i] = random.Uint64() >> shift
		}
		if !tallied(all, len(all)) {
			t.Fatal("different hashes are in doubt")
		}
		if tallied(all, len(all)-1) {
			t.Fatal("hashes that found no room are vouched for")
		}
		if tallied(append(all, 0), mostHashes) {
			t.Fatal("the hash 0 is vouched for")
		}
		at := random.Perm(len(all))
		if all[at[0]] = all[at[1]]; tallied(all, mostHashes) {
			t.Fatalf("the hash at %d and %d is not found", at[0], at[1])
		}
	})
}

func tallied(all []uint64, room int) bool {
	seen := newHashes(room)
	var threads sync.WaitGroup
	for some := range slices.Chunk(all, 700) {
		threads.Go(func() { seen.add(some) })
	}
	threads.Wait()
	return seen.allDiffer()
}
