package diag

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
)

// List is several problems reported together.
type List []*Diagnostic

func (l List) Error() string {
	texts := make([]string, len(l))
	for i, d := range l {
		texts[i] = d.Error()
	}
	return strings.Join(texts, "\n\n")
}

// From returns the diagnostics in err. Those without a place of their own get at.
func From(err error, at Position) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	d, ok := errors.AsType[*Diagnostic](err)
	if !ok {
		return List{{Position: at, Message: err.Error(), Cause: err}}
	}
	if d.File == "" {
		placed := *d
		placed.Position = at
		return List{&placed}
	}
	return List{d}
}

// Collector gathers problems from many goroutines. Its zero value is ready.
type Collector struct {
	mu    sync.Mutex
	found List
}

// Add records err, if there is one.
func (c *Collector) Add(err error) { c.AddAt(err, Position{}) }

// AddAt records err, if there is one, at a place unless it has its own.
func (c *Collector) AddAt(err error, at Position) {
	if err == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.found = append(c.found, From(err, at)...)
}

// Err returns nil, or a List in file order that has each problem once.
func (c *Collector) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.found) == 0 {
		return nil
	}
	if i := slices.IndexFunc(c.found, func(d *Diagnostic) bool { return d.Final }); i >= 0 {
		return List{c.found[i]}
	}
	compare := func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.SortedStableFunc(slices.Values(c.found), compare)
	return List(slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return compare(a, b) == 0 }))
}
