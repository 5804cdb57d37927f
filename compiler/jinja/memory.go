package jinja

import (
	"math"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"purlin/compiler/diag"
)

const (
	// maxMemory bounds what all the values of one render take together.
	maxMemory = 1 << 30
	// checkInterval is longer than most renders, which are therefore never measured.
	checkInterval = 10 * time.Millisecond
	// unwatchedExpressions spares the shortest renders, such as that of a node's name, the cost of a timer.
	unwatchedExpressions = 24
)

// memoryWatch measures how much the heap has grown during a render. Counting what the template builds would
// not do, since most of that is garbage at once, as when a string grows piece by piece.
type memoryWatch struct {
	// unwatched counts down the expressions to the start of the timer.
	unwatched int
	timer     *time.Timer
	due       atomic.Bool
	// baseline is the least that was seen to be in use.
	baseline uint64
	exceeded bool
}

func (w *memoryWatch) start() {
	w.unwatched, w.baseline, w.exceeded = unwatchedExpressions, math.MaxUint64, false
}

func (w *memoryWatch) wind() {
	if w.timer == nil {
		w.timer = time.AfterFunc(checkInterval, func() { w.due.Store(true) })
	} else {
		w.timer.Reset(checkInterval)
	}
}

func (w *memoryWatch) stop() {
	if w.timer != nil {
		w.timer.Stop()
	}
	if w.exceeded {
		// Later renders must not take this one's values for their baseline.
		runtime.GC()
	}
}

// watch checks memory and time. It is cheap enough to call for every expression.
func (th *Thread) watch() error {
	if th.memory.unwatched--; th.memory.unwatched != 0 && !th.memory.due.Load() {
		return nil
	}
	return th.measure()
}

func (th *Thread) measure() error {
	defer th.memory.wind()
	if !th.memory.due.Load() {
		return nil
	}
	// Out of time it stays due, so that a template which catches the error gets it again.
	if err := th.stopwatch.tick(); err != nil {
		return err
	}
	th.memory.due.Store(false)
	return th.memory.measure()
}

func (w *memoryWatch) measure() error {
	live, allocated := heapBytes()
	if w.baseline = min(w.baseline, live); allocated <= w.baseline+maxMemory {
		return nil
	}
	runtime.GC()
	if live, _ = heapBytes(); live <= w.baseline+maxMemory {
		return nil
	}
	w.exceeded = true
	return diag.Problemf("the template's values take more than the limit of %d GiB of memory", maxMemory>>30).
		WithHint("look for a loop that gathers more than was meant, or a query that fetches a whole table")
}

// heapBytes returns what the last collection found in use, and what is allocated now, garbage included.
func heapBytes() (live, allocated uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64()
}
