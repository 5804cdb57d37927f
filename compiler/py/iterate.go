package py

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

var errResized = errors.New("a dict or set grew or shrank inside a loop over it: loop over a .copy()")

// Sequence returns the items of a list or tuple, not copied.
func Sequence(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case *List:
		return v.Items, true
	case Tuple:
		return v, true
	}
	return nil, false
}

// AsItems returns the items of a list or tuple, not copied. None has no items; any other value is one item.
func AsItems(v Value) []Value {
	if items, ok := Sequence(v); ok || v == nil {
		return items
	}
	return []Value{v}
}

// Len is Python's len.
func Len(v Value) (int, error) {
	switch v := v.(type) {
	case string:
		return characters(v), nil
	case *List:
		return len(v.Items), nil
	case Tuple:
		return len(v), nil
	case Sized:
		return v.Len(), nil
	}
	return 0, fmt.Errorf("a value of type %s has no length", TypeName(v))
}

// IsIterable reports whether v can be looped over.
func IsIterable(v Value) bool {
	switch v.(type) {
	case string, *List, Tuple, Iterable, Mapping:
		return true
	}
	return false
}

// Iterate yields the items of v. An error is yielded last.
func Iterate(v Value) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		switch v := v.(type) {
		case *List:
			// The loop's body may change the list, so its length is read each time.
			for i := 0; i < len(v.Items); i++ {
				if !yield(v.Items[i], nil) {
					return
				}
			}
		case Tuple:
			for _, item := range v {
				if !yield(item, nil) {
					return
				}
			}
		case string:
			for char := range strings.SplitSeq(v, "") {
				if !yield(char, nil) {
					return
				}
			}
		case Iterable:
			v.All()(yield)
		case Mapping:
			view{v, keysView}.All()(yield)
		default:
			yield(nil, errNotIterable(v))
		}
	}
}

func errNotIterable(v Value) error {
	return fmt.Errorf("a value of type %s cannot be looped over", TypeName(v))
}

// Collect returns the items of v in a new slice.
func Collect(v Value) ([]Value, error) {
	if items, ok := Sequence(v); ok {
		return slices.Clone(items), nil
	}
	if generator, ok := v.(*Generator); ok {
		return generator.rest()
	}
	return collectItems(v)
}

func collectItems(v Value) ([]Value, error) {
	var items []Value
	if size, err := Len(v); err == nil {
		if err := CheckItems(size); err != nil {
			return nil, err
		}
		items = make([]Value, 0, size)
	}
	for item, err := range Iterate(v) {
		if err == nil {
			err = CheckItems(len(items) + 1)
		}
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// Contains is Python's `item in container`.
func Contains(container, item Value) (bool, error) {
	if items, ok := Sequence(container); ok {
		return indexOf(items, item) >= 0, nil
	}
	switch container := container.(type) {
	case string:
		text, ok := item.(string)
		if !ok {
			return false, fmt.Errorf("only a string can be sought in a string, not %s", TypeName(item))
		}
		return strings.Contains(container, text), nil
	case HasContains:
		return container.Contains(item)
	case Mapping:
		_, found := container.Get(item)
		return found, Hashable(item)
	case Iterable:
		return yields(container, item)
	}
	return false, fmt.Errorf("'in' cannot look inside a value of type %s", TypeName(container))
}

func yields(container Iterable, item Value) (bool, error) {
	for candidate, err := range container.All() {
		if err != nil || Equal(candidate, item) {
			return err == nil, err
		}
	}
	return false, nil
}

func indexOf(items []Value, item Value) int {
	return slices.IndexFunc(items, func(candidate Value) bool { return Equal(candidate, item) })
}
