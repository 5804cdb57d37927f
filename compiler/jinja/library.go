package jinja

import (
	"maps"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// library is what every template has without being given it. It is never changed once made.
type library struct {
	filters map[string]filter
	tests   map[string]test
	globals map[string]py.Value
}

var builtins = sync.OnceValue(func() *library {
	l := &library{filters: map[string]filter{}, tests: builtinTests(), globals: builtinGlobals()}
	for _, group := range []map[string]filter{valueFilters(), textFilters(), sequenceFilters(), lazyFilters(), webFilters()} {
		maps.Copy(l.filters, group)
	}
	return l
})

func (l *library) unknownFilter(name string) error {
	return diag.Problemf("there is no filter named '%s'", name).Suggest(name, maps.Keys(l.filters))
}

func (l *library) unknownTest(name string) error {
	return diag.Problemf("there is no test named '%s'", name).Suggest(name, maps.Keys(l.tests))
}

// invocation is one use of a filter or a test, apart from the value that it is applied to.
type invocation struct {
	th   *Thread
	name string
	args py.Args
}

func (in invocation) unpack(spec ...any) error { return in.args.Unpack(in.name, spec...) }

type (
	filter func(in invocation, value py.Value) (py.Value, error)
	test   func(in invocation, value py.Value) (bool, error)
)

// plain makes a filter without arguments.
func plain[T any](apply func(py.Value) (T, error)) filter {
	return func(in invocation, value py.Value) (py.Value, error) {
		if err := in.unpack(); err != nil {
			return nil, err
		}
		return apply(value)
	}
}

// total makes a filter without arguments that cannot fail.
func total[T any](apply func(py.Value) T) filter {
	return plain(func(value py.Value) (T, error) { return apply(value), nil })
}

// onText makes a filter without arguments that works on the str of its value.
func onText[T any](apply func(string) T) filter {
	return total(func(value py.Value) T { return apply(py.Str(value)) })
}

// callMethod calls a method of the str of a value.
func callMethod(value py.Value, method string, args ...py.Value) (py.Value, error) {
	return py.CallMethod(py.Str(value), method, py.Positional(args...))
}

func wrongInput(user, wanted string, value py.Value) error {
	if missing, ok := value.(py.Undefined); ok {
		return missing.Err()
	}
	return diag.Problemf("'%s' needs %s, not %s", user, wanted, py.TypeName(value))
}

func mappingOf(user string, value py.Value) (py.Mapping, error) {
	if mapping, ok := value.(py.Mapping); ok {
		return mapping, nil
	}
	return nil, wrongInput(user, "a dict", value)
}
