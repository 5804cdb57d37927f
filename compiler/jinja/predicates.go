package jinja

import (
	"math/big"

	"purlin/compiler/py"
)

// relation is a comparison operator, which is also a test.
type relation func(a, b py.Value) (bool, error)

// relationOf returns the comparison that an operator stands for, or nil.
func relationOf(operator string) relation {
	switch operator {
	case "==":
		return func(a, b py.Value) (bool, error) { return py.Equal(a, b), nil }
	case "!=":
		return func(a, b py.Value) (bool, error) { return !py.Equal(a, b), nil }
	case "<":
		return func(a, b py.Value) (bool, error) { return ordered(py.Lt, a, b) }
	case "<=":
		return func(a, b py.Value) (bool, error) { return ordered(py.Le, a, b) }
	case ">":
		return func(a, b py.Value) (bool, error) { return ordered(py.Gt, a, b) }
	case ">=":
		return func(a, b py.Value) (bool, error) { return ordered(py.Ge, a, b) }
	case "in":
		return func(a, b py.Value) (bool, error) { return py.Contains(b, a) }
	}
	return nil
}

func ordered(op py.Op, a, b py.Value) (bool, error) {
	holds, err := py.Binary(op, a, b)
	return py.Truth(holds), err
}

func notIn(a, b py.Value) (bool, error) {
	found, err := py.Contains(b, a)
	return !found, err
}

func builtinTests() map[string]test {
	tests := map[string]test{
		"defined":   property(func(v py.Value) bool { return !py.IsUndefined(v) }),
		"undefined": property(py.IsUndefined),
		"none":      property(func(v py.Value) bool { return v == nil }),
		"true":      property(func(v py.Value) bool { return py.Same(v, true) }),
		"false":     property(func(v py.Value) bool { return py.Same(v, false) }),
		"boolean":   property(is[bool]),
		"string":    property(is[string]),
		"float":     property(is[float64]),
		"integer":   property(isInteger),
		"number":    property(isNumber),
		"mapping":   property(is[py.Mapping]),
		"callable":  property(is[py.Callable]),
		"iterable":  property(py.IsIterable),
		"sequence":  property(isSequence),
		// No value is marked as safe HTML: the parser answers for the result of a filter that marks one.
		"escaped": property(func(py.Value) bool { return false }),
		"lower":   textProperty("islower"),
		"upper":   textProperty("isupper"),
		"even":    parity(0),
		"odd":     parity(1),
		"filter":  isFilterName,
		"test":    isTestName,

		"divisibleby": against("num", func(a, b py.Value) (bool, error) { return leaves(a, b, 0) }),
		"sameas":      against("other", func(a, b py.Value) (bool, error) { return py.Same(a, b), nil }),
		"in":          against("seq", relationOf("in")),
	}
	for _, names := range [][]string{
		{"==", "eq", "equalto"}, {"!=", "ne"}, {"<", "lt", "lessthan"}, {"<=", "le"}, {">", "gt", "greaterthan"}, {">=", "ge"},
	} {
		for _, name := range names {
			tests[name] = against("other", relationOf(names[0]))
		}
	}
	return tests
}

func property(holds func(py.Value) bool) test {
	return func(in invocation, value py.Value) (bool, error) { return holds(value), in.unpack() }
}

func against(parameter string, holds relation) test {
	return func(in invocation, value py.Value) (bool, error) {
		var other py.Value
		if err := in.unpack(parameter, &other); err != nil {
			return false, err
		}
		return holds(value, other)
	}
}

func textProperty(method string) test {
	return func(in invocation, value py.Value) (bool, error) {
		if err := in.unpack(); err != nil {
			return false, err
		}
		holds, err := callMethod(value, method)
		return py.Truth(holds), err
	}
}

func parity(remainder int64) test {
	return func(in invocation, value py.Value) (bool, error) {
		if err := in.unpack(); err != nil {
			return false, err
		}
		return leaves(value, int64(2), remainder)
	}
}

func leaves(dividend, divisor py.Value, remainder int64) (bool, error) {
	left, err := py.Binary(py.Mod, dividend, divisor)
	return py.Equal(left, remainder), err
}

func is[T any](v py.Value) bool {
	_, ok := v.(T)
	return ok
}

func isInteger(v py.Value) bool { return is[int64](v) || is[*big.Int](v) }

func isNumber(v py.Value) bool {
	return isInteger(v) || is[bool](v) || is[float64](v) || is[py.Decimal](v)
}

// isSequence is true of whatever has a length and items: strings and dicts too.
func isSequence(v py.Value) bool {
	switch v.(type) {
	case string, py.Bytes, *py.List, py.Tuple, py.Mapping:
		return true
	}
	return is[py.Sized](v) && is[py.HasItems](v)
}

func isFilterName(in invocation, value py.Value) (bool, error) {
	return in.th.builtins.filters[py.Str(value)] != nil, in.unpack()
}

func isTestName(in invocation, value py.Value) (bool, error) {
	return in.th.builtins.tests[py.Str(value)] != nil, in.unpack()
}
