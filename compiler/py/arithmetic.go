package py

import (
	"errors"
	"math"
	"math/big"

	"purlin/compiler/py/internal/libm"
)

var errZeroDivision = errors.New("division by zero")

// arithmetic applies an operator to two numbers, in the narrowest type that holds both.
func arithmetic(op Op, a, b Value) (Value, error) {
	if (op == Div || op == FloorDiv || op == Mod) && !Truth(b) {
		return nil, errZeroDivision
	}
	if x, ok := AsInt(a); ok {
		if y, ok := AsInt(b); ok {
			if result, ok := smallArithmetic(op, x, y); ok {
				return result, nil
			}
		}
	}
	_, leftDecimal := a.(Decimal)
	if _, rightDecimal := b.(Decimal); leftDecimal || rightDecimal {
		return decimalArithmetic(op, a, b)
	}
	if x, ok := asBig(a); ok {
		if y, ok := asBig(b); ok && (op != Pow || y.Sign() >= 0) {
			return bigArithmetic(op, x, y)
		}
	}
	x, err := asReal(a)
	if err != nil {
		return nil, err
	}
	y, err := asReal(b)
	if err != nil {
		return nil, err
	}
	return floatArithmetic(op, x, y)
}

// smallArithmetic answers when the result is sure to fit an int64.
func smallArithmetic(op Op, x, y int64) (int64, bool) {
	switch op {
	case Add:
		return x + y, (x+y > x) == (y > 0)
	case Sub:
		return x - y, (x-y < x) == (y > 0)
	case Mul:
		return x * y, x == int64(int32(x)) && y == int64(int32(y))
	case FloorDiv:
		return x / y, x >= 0 && y > 0
	case Mod:
		return x % y, x >= 0 && y > 0
	}
	return 0, false
}

func bigArithmetic(op Op, x, y *big.Int) (Value, error) {
	result := new(big.Int)
	switch op {
	case Add:
		result.Add(x, y)
	case Sub:
		result.Sub(x, y)
	case Mul:
		result.Mul(x, y)
	case Div:
		f, _ := new(big.Rat).SetFrac(x, y).Float64()
		if math.IsInf(f, 0) {
			return nil, errFloatRange
		}
		return math.Copysign(f, float64(x.Sign())*float64(y.Sign())), nil
	case FloorDiv:
		result, _ = floorDivMod(x, y)
	case Mod:
		_, result = floorDivMod(x, y)
	case Pow:
		if x.BitLen() > 1 && (y.BitLen() > 32 || int64(x.BitLen()-1)*y.Int64() > maxIntBits) {
			return nil, errHugeInt
		}
		result.Exp(x, y, nil)
	}
	return checkedInt(result)
}

// floorDivMod rounds the quotient down, so the remainder has the divisor's sign.
func floorDivMod(x, y *big.Int) (quotient, remainder *big.Int) {
	quotient, remainder = new(big.Int).QuoRem(x, y, new(big.Int))
	if remainder.Sign() != 0 && remainder.Sign() != y.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, y)
	}
	return quotient, remainder
}

func floatArithmetic(op Op, x, y float64) (Value, error) {
	switch op {
	case Add:
		return x + y, nil
	case Sub:
		return x - y, nil
	case Mul:
		return x * y, nil
	case Div:
		return x / y, nil
	case Pow:
		return floatPow(x, y)
	}
	remainder := math.Mod(x, y)
	quotient := (x - remainder) / y
	if remainder != 0 && (remainder < 0) != (y < 0) {
		quotient, remainder = quotient-1, remainder+y
	}
	if op == Mod {
		return math.Copysign(remainder, y), nil
	}
	// The quotient is whole but for the error of the division.
	floor := math.Floor(quotient)
	if quotient-floor > 0.5 {
		floor++
	}
	return math.Copysign(floor, x/y), nil
}

func floatPow(x, y float64) (Value, error) {
	result := libm.Pow(x, y)
	switch {
	case exact(x) == nil || exact(y) == nil:
		return result, nil
	case x == 0 && y < 0:
		return nil, errors.New("a negative power of zero has no value")
	case math.IsNaN(result):
		return nil, errors.New("a negative number cannot be raised to a fractional power")
	case math.IsInf(result, 0):
		return nil, errFloatRange
	}
	return result, nil
}
