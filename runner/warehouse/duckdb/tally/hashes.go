package tally

import (
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"purlin/compiler/defect"
)

const (
	// mostHashes take about 1 GiB, which DuckDB's memory limit knows nothing of.
	mostHashes = 1 << 27
	// Hashes are told apart by their first bits, so that each part can be searched within the processor's cache.
	partBits = 7
	parts    = 1 << partBits
)

// hashes is a list that many threads add to.
type hashes struct {
	room    atomic.Int64
	mu      sync.Mutex
	batches []*batch
}

// batch is the hashes of one call, in the order of their parts.
type batch struct {
	hashes []uint64
	starts [parts + 1]int32
}

func newHashes(room int) *hashes {
	h := &hashes{}
	h.room.Store(int64(room))
	return h
}

func partOf(hash uint64) uint64 { return hash >> (64 - partBits) }

func (h *hashes) add(more []uint64) {
	if h.room.Add(-int64(len(more))) < 0 {
		return
	}
	b := &batch{hashes: make([]uint64, len(more))}
	for _, hash := range more {
		b.starts[partOf(hash)]++
	}
	for part := range parts {
		b.starts[part+1] += b.starts[part]
	}
	for _, hash := range more {
		b.starts[partOf(hash)]--
		b.hashes[b.starts[partOf(hash)]] = hash
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.batches = append(h.batches, b)
}

func (b *batch) part(part int) []uint64 { return b.hashes[b.starts[part]:b.starts[part+1]] }

func (h *hashes) allDiffer() bool {
	if h.room.Load() < 0 {
		return false
	}
	var taken atomic.Int64
	var repeated atomic.Bool
	var workers defect.Group
	for range min(runtime.GOMAXPROCS(0), len(h.batches)) {
		workers.Go(func() {
			var seen set
			for part := taken.Add(1) - 1; part < parts; part = taken.Add(1) - 1 {
				if !h.partDiffers(int(part), &seen) {
					repeated.Store(true)
				}
			}
		})
	}
	workers.Join()
	return !repeated.Load()
}

func (h *hashes) partDiffers(part int, seen *set) bool {
	count := 0
	for _, b := range h.batches {
		count += len(b.part(part))
	}
	seen.emptyFor(count)
	return !slices.ContainsFunc(h.batches, func(b *batch) bool { return !seen.addNew(b.part(part)) })
}

// set is a hash table whose size is a power of two. An empty slot has 0, so it always holds that.
type set []uint64

func (s *set) emptyFor(count int) {
	size := 2 << bits.Len(uint(count))
	*s = slices.Grow((*s)[:0], size)[:size]
	clear(*s)
}

// addNew adds hashes until it meets one that is there.
func (s *set) addNew(more []uint64) bool {
	slots, mask := *s, uint64(len(*s)-1)
	for _, hash := range more {
		at := hash & mask
		for slots[at] != 0 && slots[at] != hash {
			at = (at + 1) & mask
		}
		if slots[at] == hash {
			return false
		}
		slots[at] = hash
	}
	return true
}
