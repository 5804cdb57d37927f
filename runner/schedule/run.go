package schedule

import (
	"cmp"
	"container/heap"
	"context"
	"slices"
	"sync"

	"purlin/compiler/defect"
	"purlin/compiler/manifest"
)

// Work is what is done with each node. Every node of a plan goes to exactly one of the two.
type Work struct {
	// Run is called on workers numbered from 1. It returns false if the node failed.
	Run func(worker int, node *manifest.Node) bool
	// Skip gets a node that is not run, with the failed node that it waited for, or nil if the run was stopped.
	Skip func(node, blocker *manifest.Node)
}

// Run carries the plan out, longest remaining path first. Once ctx is done it starts no more nodes.
func (p *Plan) Run(ctx context.Context, workers int, work Work) {
	p.measure()
	b := &board{unfinished: len(p.steps)}
	b.changed.L = &b.mu
	b.release(slices.DeleteFunc(slices.Clone(p.steps), func(s *step) bool { return s.waiting > 0 }))

	var running defect.Group
	for worker := 1; worker <= min(workers, len(p.steps)); worker++ {
		running.Go(func() {
			for s := b.next(nil); s != nil; s = b.next(s) {
				// A step that panics must still finish, or the other workers would wait for ever.
				if !running.Here(func() { s.take(ctx, worker, work) }) {
					s.blocker = s.node
				}
			}
		})
	}
	running.Join()
}

// board hands the steps of a plan to its workers.
type board struct {
	mu         sync.Mutex
	changed    sync.Cond
	ready      queue
	unfinished int
}

// next finishes a worker's last step, if it had one, and waits for another. It returns nil once all are finished.
func (b *board) next(last *step) *step {
	b.mu.Lock()
	defer b.mu.Unlock()
	if last != nil {
		b.unfinished--
		b.release(last.finish(nil))
	}
	for len(b.ready) == 0 {
		if b.unfinished == 0 {
			return nil
		}
		b.changed.Wait()
	}
	return heap.Pop(&b.ready).(*step)
}

// release takes steps that wait for nothing more, and finishes at once those with nothing to run.
func (b *board) release(free []*step) {
	for len(free) > 0 {
		s := free[len(free)-1]
		if free = free[:len(free)-1]; s.node != nil {
			heap.Push(&b.ready, s)
		} else {
			b.unfinished--
			free = s.finish(free)
		}
	}
	b.changed.Broadcast()
}

func (s *step) take(ctx context.Context, worker int, work Work) {
	if s.blocker != nil || ctx.Err() != nil {
		work.Skip(s.node, s.blocker)
	} else if !work.Run(worker, s.node) {
		s.blocker = s.node
	}
}

// finish passes the step's outcome on, and appends to free the steps that now wait for nothing.
func (s *step) finish(free []*step) []*step {
	for _, later := range s.next {
		if !s.forgives {
			later.blocker = cmp.Or(later.blocker, s.blocker)
		}
		if later.waiting--; later.waiting == 0 {
			free = append(free, later)
		}
	}
	return free
}

type queue []*step

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(s any)   { *q = append(*q, s.(*step)) }

func (q queue) Less(i, j int) bool { return compareUrgency(q[i], q[j]) < 0 }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
