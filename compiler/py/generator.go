package py

import (
	"errors"
	"iter"
)

// Next returns the next item of a series; ok is false at its end or on an error.
type Next func() (item Value, ok bool, err error)

// Generator is Python's lazy iterator: always true, and each item is given once. A loop that stops
// early leaves the rest for the next. It fails after MaxItems, so an endless one cannot hang a caller.
type Generator struct {
	next    Next
	given   int
	running bool
}

// NewGenerator returns a generator of what next gives.
func NewGenerator(next Next) *Generator { return &Generator{next: next} }

// Iter is Python's iter.
func Iter(v Value) (*Generator, error) {
	switch v := v.(type) {
	case *Generator:
		return v, nil
	case *List:
		return byPosition(func() int { return len(v.Items) }, func(i int) Value { return v.Items[i] }), nil
	case Range:
		return byPosition(v.Len, func(i int) Value { return v.at(i) }), nil
	}
	items, err := Collect(v)
	if err != nil {
		return nil, err
	}
	return Iter(NewList(items...))
}

// IterEach is Iter of each value.
func IterEach(values []Value) (generators []*Generator, err error) {
	generators = make([]*Generator, len(values))
	for i, v := range values {
		if generators[i], err = Iter(v); err != nil {
			return nil, err
		}
	}
	return generators, nil
}

func byPosition(length func() int, at func(int) Value) *Generator {
	position := 0
	return NewGenerator(func() (Value, bool, error) {
		if position >= length() {
			return nil, false, nil
		}
		position++
		return at(position - 1), true, nil
	})
}

// Next returns the next item; ok is false from the end or the first error on.
func (g *Generator) Next() (item Value, ok bool, err error) {
	if g.running {
		return nil, false, errors.New("a generator cannot take items from itself")
	}
	if g.next == nil {
		return nil, false, nil
	}
	g.running = true
	item, ok, err = g.next()
	g.running = false
	if ok && err == nil {
		g.given++
		err = CheckItems(g.given)
	}
	if !ok || err != nil {
		g.next = nil
		return nil, false, err
	}
	return item, true, nil
}

// rest returns the items that have not been given yet.
func (g *Generator) rest() (items []Value, err error) {
	for {
		item, ok, err := g.Next()
		if err != nil {
			return nil, err
		}
		if !ok {
			return items, nil
		}
		items = append(items, item)
	}
}

// TypeName implements Object.
func (*Generator) TypeName() string { return "generator" }

// All implements Iterable.
func (g *Generator) All() iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		for {
			item, ok, err := g.Next()
			if err != nil {
				yield(nil, err)
			}
			if !ok || !yield(item, nil) {
				return
			}
		}
	}
}
