package dbt

import (
	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// anyOf is validation.any. Called or subscripted with what is allowed, it gives a function that checks a value.
type anyOf struct{}

func (anyOf) TypeName() string { return "function" }

// Item accepts validation.any[list, basestring]. Those names are undefined in dbt too, so it checks nothing.
func (anyOf) Item(py.Value) (py.Value, bool, error) { return constant(nil), true, nil }

func (anyOf) Call(allowed py.Args) (py.Value, error) {
	return py.Func(func(args py.Args) (py.Value, error) {
		var value py.Value
		if err := args.Unpack("validator", "value", &value); err != nil {
			return nil, err
		}
		choices := py.NewList(allowed.Positional...)
		if ok, err := py.Contains(choices, value); ok || err != nil {
			return nil, err
		}
		return nil, diag.Problemf("%s is not one of %s", py.Repr(value), py.Repr(choices))
	}), nil
}
