package schedule

import (
	"cmp"
	"container/heap"
	"context"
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
	var (
		mu       sync.Mutex
		changed  = sync.NewCond(&mu)
		ready    queue
		unsolved = len(p.steps)
	)
	// release takes steps that wait for nothing more, and finishes at once those with nothing to run.
	release := func(free []*step) {
		for len(free) > 0 {
			s := free[len(free)-1]
			free = free[:len(free)-1]
			if s.node != nil {
				heap.Push(&ready, s)
				continue
			}
			unsolved--
			free = s.finish(free)
		}
		changed.Broadcast()
	}
	var roots []*step
	for _, s := range p.steps {
		if s.waiting == 0 {
			roots = append(roots, s)
		}
	}
	release(roots)

	var running defect.Group
	for worker := 1; worker <= min(workers, len(p.steps)); worker++ {
		running.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for unsolved > 0 {
				if len(ready) == 0 {
					changed.Wait()
					continue
				}
				s := heap.Pop(&ready).(*step)
				mu.Unlock()
				// A step that panics must still finish, or the other workers would wait for ever.
				if !running.Here(func() { s.take(ctx, worker, work) }) {
					s.blocker = s.node
				}
				mu.Lock()
				unsolved--
				release(s.finish(nil))
			}
		})
	}
	running.Join()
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
