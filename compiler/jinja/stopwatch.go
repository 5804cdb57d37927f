package jinja

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"purlin/compiler/diag"
)

// maxLoadTime bounds one render while a project loads. Later renders have no such bound: they may walk a large graph or a query's rows.
const maxLoadTime = 3 * time.Second

// load is what the renders of one load share.
type load struct {
	// wasted is the time of those that failed slowly. One runaway macro would else cost its time for each node that calls it.
	wasted atomic.Int64
}

type loadKey struct{}

// Loading returns a context whose threads have a limit on time, and all give up once failed renders have used as much.
func Loading(ctx context.Context) context.Context {
	return context.WithValue(ctx, loadKey{}, &load{})
}

func (l *load) givenUp() bool { return time.Duration(l.wasted.Load()) >= maxLoadTime }

func givenUpError() error {
	return diag.Problemf("this was not rendered, since another template ran for too long")
}

// stopwatch times a thread's outermost render, if load is set.
type stopwatch struct {
	load    *load
	started time.Time
	// busy grows by one interval for each in which the render made headway, so a busy or suspended machine adds little.
	busy time.Duration
}

func newStopwatch(ctx context.Context) stopwatch {
	shared, _ := ctx.Value(loadKey{}).(*load)
	return stopwatch{load: shared}
}

func (s *stopwatch) start() error {
	if s.load == nil {
		return nil
	}
	if s.load.givenUp() {
		return givenUpError()
	}
	s.started, s.busy = time.Now(), 0
	return nil
}

func (s *stopwatch) tick() error {
	if s.load == nil {
		return nil
	}
	if s.busy += checkInterval; s.busy > maxLoadTime {
		return diag.Problemf("the template is still running after %d seconds, the limit while a project loads", maxLoadTime/time.Second).
			WithHint("look for loops inside loops, or for a macro or a var that uses itself or another several times; if the work is meant, put it under {%% if execute %%}")
	}
	if s.load.givenUp() {
		return givenUpError()
	}
	return nil
}

// stop passes a render's error on, as the final one if the load gives up with it.
func (s *stopwatch) stop(err error) error {
	if err == nil || s.load == nil {
		return err
	}
	took := time.Since(s.started)
	if took < checkInterval {
		return err
	}
	wasted := time.Duration(s.load.wasted.Add(int64(took)))
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok && wasted >= maxLoadTime && wasted-took < maxLoadTime {
		final := *problem
		final.Final = true
		return &final
	}
	return err
}
