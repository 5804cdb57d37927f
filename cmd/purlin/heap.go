package main

import (
	"runtime"
	"runtime/debug"
)

const (
	// heapHeadroom is how much may be allocated before the collector matters.
	heapHeadroom = 160 << 20
	// heapOnLargePages covers the heap of a project of about 10,000 models.
	heapOnLargePages = 448 << 20
	// startingHeap is more than any gap in the heap that the packages' initialisation leaves.
	startingHeap = 3 << 20
)

// prepareHeap suits the heap to a short process that allocates fast. The caller keeps the ballast alive.
func prepareHeap() (ballast []byte) {
	// Each of the large allocations would start a collection of its own.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// Go clears the whole of an allocation that starts on a page that was used before. This one takes such pages up.
	defer runtime.KeepAlive(make([]byte, startingHeap))
	// These pages are never touched, so they cost no memory. They spare a small project every
	// collection, where a higher GC percent would multiply the memory of a large one.
	ballast = make([]byte, heapHeadroom)
	// Faulting the heap in 4 KiB at a time takes a fifth of a parse. The advice outlasts the slice,
	// whose addresses the allocator hands out again once it is collected.
	adviseLargePages(make([]byte, heapOnLargePages))
	runtime.GC()
	return ballast
}
