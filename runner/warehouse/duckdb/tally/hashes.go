package tally

import (
	"math/bits"
	"slices"
	"sync"
)

const (
	// mostHashes take 1 GiB, which DuckDB's memory limit knows nothing of.
	mostHashes = 1 << 27
	// Hashes are dealt out by their first bits, so that each part can be searched within the processor's cache.
	partBits  = 8
	blockSize = 1024
)

// hashes is a list that many threads add to.
type hashes struct {
	mu    sync.Mutex
	room  int
	parts [1 << partBits]part
}

// part grows by blocks, so that nothing is copied.
type part struct {
	filling []uint64
	full    [][]uint64
}

func (h *hashes) add(more []uint64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.room -= len(more); h.room < 0 {
		return
	}
	for _, hash := range more {
		p := &h.parts[hash>>(64-partBits)]
		if len(p.filling) == blockSize {
			p.full, p.filling = append(p.full, p.filling), make([]uint64, 0, blockSize)
		}
		p.filling = append(p.filling, hash)
	}
}

func (h *hashes) allDiffer() bool {
	if h.room < 0 {
		return false
	}
	var slots []uint64
	for _, p := range &h.parts {
		size := 4 << bits.Len(uint(len(p.full)*blockSize+len(p.filling)))
		slots = slices.Grow(slots[:0], size)[:size]
		clear(slots)
		for _, block := range append(p.full, p.filling) {
			if !insertAll(slots, block) {
				return false
			}
		}
	}
	return true
}

// insertAll fills a hash table whose size is a power of two, until it meets a hash that is there. An empty slot has 0.
func insertAll(slots, block []uint64) bool {
	mask := uint64(len(slots) - 1)
	for _, hash := range block {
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
