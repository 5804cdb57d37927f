package py

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

// Op is a binary operator.
type Op uint8

// The arithmetic operators, then the orderings.
const (
	Add Op = iota
	Sub
	Mul
	Div
	FloorDiv
	Mod
	Pow
	Lt
	Le
	Gt
	Ge
)

// String returns the operator's symbol.
func (op Op) String() string {
	return [...]string{"+", "-", "*", "/", "//", "%", "**", "<", "<=", ">", ">="}[op]
}

// Binary applies an operator. Mod with a string on its left formats.
func Binary(op Op, a, b Value) (Value, error) {
	if op >= Lt {
		return ordering(op, a, b)
	}
	if isNumber(a) && isNumber(b) {
		return arithmetic(op, a, b)
	}
	if result, handled, err := sequenceBinary(op, a, b); handled {
		return result, err
	}
	if x, ok := a.(HasBinary); ok {
		if result, handled, err := x.Binary(op, b, false); handled || err != nil {
			return result, err
		}
	}
	if y, ok := b.(HasBinary); ok {
		if result, handled, err := y.Binary(op, a, true); handled || err != nil {
			return result, err
		}
	}
	return nil, errOperands(op, a, b)
}

func errOperands(op Op, a, b Value) error {
	if err := undefinedOperand(a, b); err != nil {
		return err
	}
	if _, isText := a.(string); isText && op == Add {
		return fmt.Errorf("'+' cannot join a string and a value of type %s: join them with ~", TypeName(b))
	}
	return fmt.Errorf("'%s' does not apply to %s and %s", op, operandName(a), operandName(b))
}

// operandName is TypeName, made to tell apart the datetimes that cannot be mixed.
func operandName(v Value) string {
	if moment, ok := v.(DateTime); ok {
		if moment.Aware() {
			return "offset-aware datetime"
		}
		return "offset-naive datetime"
	}
	return TypeName(v)
}

func ordering(op Op, a, b Value) (Value, error) {
	order, ordered, err := compare(op, a, b, 0)
	switch {
	case err != nil:
		return nil, err
	case !ordered:
		return false, nil
	case order < 0:
		return op == Lt || op == Le, nil
	case order > 0:
		return op == Gt || op == Ge, nil
	}
	return op == Le || op == Ge, nil
}

func sequenceBinary(op Op, a, b Value) (result Value, handled bool, err error) {
	switch op {
	case Add:
		return concatenate(a, b)
	case Mul:
		if times, ok := AsInt(a); ok {
			return repeat(b, times)
		}
		if times, ok := AsInt(b); ok {
			return repeat(a, times)
		}
	case Mod:
		if format, ok := a.(string); ok {
			result, err = percentFormat(format, b)
			return result, true, err
		}
	}
	return nil, false, nil
}

func concatenate(a, b Value) (result Value, handled bool, err error) {
	if x, ok := a.(string); ok {
		y, ok := b.(string)
		if err := CheckText(len(x) + len(y)); !ok || err != nil {
			return nil, ok, err
		}
		return x + y, true, nil
	}
	x, ok := Sequence(a)
	if !ok || TypeName(a) != TypeName(b) {
		return nil, false, nil
	}
	y, _ := Sequence(b)
	if err := CheckItems(len(x) + len(y)); err != nil {
		return nil, true, err
	}
	return sameKind(a, slices.Concat(x, y)), true, nil
}

func repeat(v Value, times int64) (result Value, handled bool, err error) {
	count := int(min(max(times, 0), math.MaxInt32))
	if text, ok := v.(string); ok {
		if err := CheckText(len(text) * count); err != nil {
			return nil, true, err
		}
		return strings.Repeat(text, count), true, nil
	}
	items, ok := Sequence(v)
	if err := CheckItems(len(items) * count); !ok || err != nil {
		return nil, ok, err
	}
	return sameKind(v, slices.Repeat(items, count)), true, nil
}

// sameKind returns items as a list or a tuple, whichever model is.
func sameKind(model Value, items []Value) Value {
	if _, ok := model.(Tuple); ok {
		return Tuple(items)
	}
	return NewList(items...)
}

// Negate is Python's unary minus.
func Negate(v Value) (Value, error) {
	switch v := v.(type) {
	case float64:
		return -v, nil
	case bool, int64, *big.Int, Decimal:
		return arithmetic(Sub, int64(0), v)
	case TimeDelta:
		return Binary(Sub, TimeDelta{}, v)
	case Undefined:
		return nil, v.Err()
	}
	return nil, fmt.Errorf("a value of type %s cannot have a sign", TypeName(v))
}

// Abs is Python's abs.
func Abs(v Value) (Value, error) {
	switch v := v.(type) {
	case float64:
		return math.Abs(v), nil
	case bool, int64, *big.Int, Decimal:
		if order, _ := compareNumbers(v, int64(0)); order < 0 {
			return Negate(v)
		}
		return arithmetic(Add, int64(0), v)
	case TimeDelta:
		if v.seconds < 0 {
			return Negate(v)
		}
		return v, nil
	}
	return nil, fmt.Errorf("abs() does not apply to %s", TypeName(v))
}
