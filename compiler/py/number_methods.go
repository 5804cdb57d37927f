package py

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"

	"github.com/cockroachdb/apd/v3"
)

func numberAttr(v Value, name string) (Value, bool, error) {
	if !isNumber(v) {
		return nil, false, nil
	}
	if n, ok := asBig(v); ok {
		v = BigInt(n)
		if value, found, err := intAttr(n, name); found {
			return value, true, err
		}
	}
	f, isFloat := v.(float64)
	switch {
	case name == "real":
		return v, true, nil
	case name == "imag" && isFloat:
		return 0.0, true, nil
	case name == "conjugate":
		return bind(v, getter(name, func(v Value) Value { return v }))
	case name == "as_integer_ratio":
		return bind(v, integerRatio)
	case name == "is_integer" && isFloat:
		return bind(f, getter(name, func(f float64) bool { return f == math.Trunc(f) && !math.IsInf(f, 0) }))
	}
	return nil, false, nil
}

func intAttr(n *big.Int, name string) (Value, bool, error) {
	switch name {
	case "numerator":
		return BigInt(n), true, nil
	case "denominator":
		return int64(1), true, nil
	case "imag":
		return int64(0), true, nil
	case "bit_length":
		return bind(n, getter(name, func(n *big.Int) int64 { return int64(n.BitLen()) }))
	case "bit_count":
		return bind(n, getter(name, func(n *big.Int) (count int64) {
			for _, word := range n.Bits() {
				count += int64(bits.OnesCount(uint(word)))
			}
			return count
		}))
	}
	return nil, false, nil
}

func integerRatio(number Value, args Args) (Value, error) {
	fraction := exact(number)
	if fraction == nil {
		return nil, fmt.Errorf("cannot convert %s to an integer ratio", Str(number))
	}
	return Tuple{BigInt(fraction.Num()), BigInt(fraction.Denom())}, args.Unpack("as_integer_ratio")
}

// Attr implements HasAttrs.
func (d Decimal) Attr(name string) (Value, bool, error) { return bind(d, decimalMethod(name)) }

func decimalMethod(name string) method[Decimal] {
	switch name {
	case "quantize":
		return decimalQuantize
	case "to_integral_value", "to_integral":
		return decimalToIntegral
	case "normalize":
		return decimalFunction(name, func(c *apd.Context, result, x *apd.Decimal) (apd.Condition, error) {
			_, condition, err := c.Reduce(result, x)
			return condition, err
		})
	case "sqrt":
		return decimalFunction(name, func(c *apd.Context, result, x *apd.Decimal) (apd.Condition, error) {
			condition, err := c.Sqrt(result, x)
			if root := exact(Decimal{result}); err == nil && root != nil && root.Mul(root, root).Cmp(exact(Decimal{x})) == 0 {
				trimZeros(result, x.Exponent>>1)
			}
			return condition, err
		})
	case "ln":
		return decimalFunction(name, (*apd.Context).Ln)
	case "exp":
		return decimalFunction(name, (*apd.Context).Exp)
	case "copy_abs":
		return getter(name, func(d Decimal) Decimal { return Decimal{new(apd.Decimal).Abs(d.number)} })
	case "as_tuple":
		return getter(name, Decimal.parts)
	case "adjusted":
		return getter(name, Decimal.adjusted)
	case "is_zero":
		return getter(name, func(d Decimal) bool { return d.number.IsZero() })
	case "is_signed":
		return getter(name, func(d Decimal) bool { return d.number.Negative })
	case "is_finite":
		return getter(name, func(d Decimal) bool { return d.number.Form == apd.Finite })
	case "is_infinite":
		return getter(name, func(d Decimal) bool { return d.number.Form == apd.Infinite })
	case "is_nan":
		return getter(name, func(d Decimal) bool { return math.IsNaN(d.Float64()) })
	}
	return nil
}

func (d Decimal) parts() record {
	var sign int64
	if d.number.Negative {
		sign = 1
	}
	var digits Tuple
	for _, digit := range d.number.Coeff.String() {
		digits = append(digits, int64(digit-'0'))
	}
	return record{"DecimalTuple", "sign digits exponent", Tuple{sign, digits, int64(d.number.Exponent)}}
}

// adjusted is the power of ten of the first digit.
func (d Decimal) adjusted() int64 { return d.number.NumDigits() - 1 + int64(d.number.Exponent) }

func decimalFunction(name string, apply func(c *apd.Context, result, x *apd.Decimal) (apd.Condition, error)) method[Decimal] {
	return func(d Decimal, args Args) (Value, error) {
		result := new(apd.Decimal)
		if _, err := apply(decimalContext(), result, d.number); err != nil {
			return nil, fmt.Errorf("%s() of %s: %w", name, d, err)
		}
		return Decimal{result}, args.Unpack(name)
	}
}

func decimalQuantize(d Decimal, args Args) (Value, error) {
	var given Value
	var rounding string
	if err := args.Unpack("quantize", "exp", &given, "rounding?", &rounding); err != nil {
		return nil, err
	}
	model, ok := asDecimal(given)
	if !ok {
		return nil, fmt.Errorf("quantize() argument 'exp': %w", wrongType("Decimal or int", given))
	}
	return d.quantize(int64(model.number.Exponent), rounding)
}

func decimalToIntegral(d Decimal, args Args) (Value, error) {
	var rounding string
	if err := args.Unpack("to_integral_value", "rounding?", &rounding); err != nil || d.number.Exponent >= 0 {
		return d, err
	}
	return d.quantize(0, rounding)
}
