// Package py holds Python's values and what Python does with them. It knows nothing of templates or dbt.
package py

import "iter"

// Value is nil (None), bool, int64, *big.Int (only beyond int64), float64, string, *List, Tuple,
// *Dict, or an Object. A Go int is not a Value.
type Value = any

// List is Python's list, shared by reference.
type List struct {
	Items  []Value
	frozen bool
}

// NewList returns a list that owns items.
func NewList(items ...Value) *List { return &List{Items: items} }

// ListOf copies a Go slice of values into a list.
func ListOf[T any](items []T) *List {
	list := &List{Items: make([]Value, len(items))}
	for i, item := range items {
		list.Items[i] = item
	}
	return list
}

// Tuple is Python's tuple. Go's == panics on two of them: use Equal.
type Tuple []Value

// Object is a value of any other type. The interfaces below are opt-in.
type Object interface {
	TypeName() string
}

// Callable can be called.
type Callable interface {
	Object
	Call(args Args) (Value, error)
}

// HasAttrs has attributes or methods.
type HasAttrs interface {
	Attr(name string) (value Value, found bool, err error)
}

// HasItems can be subscripted.
type HasItems interface {
	Item(key Value) (value Value, found bool, err error)
}

// Iterable can be looped over.
type Iterable interface {
	All() iter.Seq2[Value, error]
}

// Sized has a length, and is false when that is zero.
type Sized interface {
	Len() int
}

// Mapping behaves as a read-only dict, with get, keys, values and items. *Dict is one.
type Mapping interface {
	Get(key Value) (Value, bool)
	Pairs() iter.Seq2[Value, Value]
	Len() int
}

// HasRepr has its own repr. It is also the str, unless the type is a fmt.Stringer.
type HasRepr interface {
	Repr() string
}

// HasTruth decides whether it is true.
type HasTruth interface {
	Truth() bool
}

// HasEqual decides what it equals. Other objects equal only themselves.
type HasEqual interface {
	Equal(other Value) bool
}

// HasHashKey gives a comparable Go value that is the same for equal objects.
type HasHashKey interface {
	HashKey() any
}

// HasCompare is ordered; ok is false when other is of a type that it cannot be ordered against.
type HasCompare interface {
	Compare(other Value) (order int, ok bool)
}

// HasBinary takes part in arithmetic, as the right operand when reversed is set.
type HasBinary interface {
	Binary(op Op, other Value, reversed bool) (result Value, handled bool, err error)
}

// HasContains answers the `in` operator without being looped over.
type HasContains interface {
	Contains(item Value) (bool, error)
}

// HasFormat understands the spec in "{:spec}".
type HasFormat interface {
	Format(spec string) (string, error)
}

// HasJSON gives the value that stands for it in JSON.
type HasJSON interface {
	JSON() Value
}

// HasEnums has attributes that in Python are members of string enums. Here they are plain strings.
type HasEnums interface {
	IsEnum(attribute string) bool
}

// Func is a Go function that templates can call.
type Func func(args Args) (Value, error)

// TypeName implements Object.
func (Func) TypeName() string { return "builtin_function_or_method" }

// Call implements Callable.
func (f Func) Call(args Args) (Value, error) { return f(args) }

// OrNone returns text, or None if it is empty.
func OrNone(text string) Value {
	if text == "" {
		return nil
	}
	return text
}

// TextOf is the reverse of OrNone: the str of a value, or "" for None.
func TextOf(v Value) string {
	if v == nil {
		return ""
	}
	return Str(v)
}
