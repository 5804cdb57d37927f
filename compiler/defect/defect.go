// Package defect turns a panic, on whichever goroutine, into an error, so that what is open is undone
// and the results are still written.
package defect

import (
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"purlin/compiler/diag"
)

// bug is a panic with the stack of the goroutine on which it began.
type bug struct {
	cause any
	stack []byte
}

// catch runs steps, and returns their panic if there is one.
func catch(steps func()) (caught *bug) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *bug:
			caught = cause
		default:
			caught = &bug{cause, debug.Stack()}
		}
	}()
	steps()
	return nil
}

// Survive returns the error of steps, or their panic as one.
func Survive(steps func() error) (err error) {
	if caught := catch(func() { err = steps() }); caught != nil {
		return diag.Problemf("purlin has a bug: %v\n%s", caught.cause, caught.stack).WithHint("report it, with the lines above")
	}
	return err
}

// Group runs work on other goroutines, and hands their first panic to the one that waits. Its zero value is ready.
type Group struct {
	running errgroup.Group
	first   atomic.Pointer[bug]
}

// Go starts work that cannot fail.
func (g *Group) Go(work func()) {
	g.Try(func() error {
		work()
		return nil
	})
}

// Try starts work whose error Wait returns.
func (g *Group) Try(work func() error) {
	g.running.Go(func() (err error) {
		g.Here(func() { err = work() })
		return err
	})
}

// Here does work on this goroutine, and reports whether it came to its end. If not, Wait has its panic.
func (g *Group) Here(work func()) bool {
	caught := catch(work)
	g.first.CompareAndSwap(nil, caught)
	return caught == nil
}

// Wait returns the first error once all the work has ended. If any panicked, so does Wait.
func (g *Group) Wait() error {
	err := g.running.Wait()
	if caught := g.first.Load(); caught != nil {
		panic(caught)
	}
	return err
}

// Join is Wait for work that cannot fail.
func (g *Group) Join() { _ = g.Wait() }
