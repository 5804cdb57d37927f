package py

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// Decimal is Python's decimal.Decimal, in the default context: 28 digits, halves to even.
type Decimal struct{ number *apd.Decimal }

func decimalContext() *apd.Context {
	context := apd.BaseContext.WithPrecision(28)
	context.Rounding = apd.RoundHalfEven
	return context
}

// ParseDecimal reads a decimal and keeps all its digits.
func ParseDecimal(text string) (Decimal, error) {
	if len(text) > maxIntBits {
		return Decimal{}, errHugeInt
	}
	number, _, err := apd.NewFromString(strings.ReplaceAll(strings.TrimSpace(text), "_", ""))
	if err != nil {
		return Decimal{}, fmt.Errorf("%s is not a decimal number", quote(text))
	}
	return Decimal{number}, nil
}

// NewDecimal returns unscaled / 10**scale.
func NewDecimal(unscaled *big.Int, scale int32) Decimal {
	return Decimal{apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(unscaled), -scale)}
}

// TypeName implements Object.
func (Decimal) TypeName() string { return "Decimal" }

// String implements fmt.Stringer.
func (d Decimal) String() string {
	if d.number.IsZero() && d.number.Exponent < -6 {
		return d.number.Text('E')
	}
	return d.number.String()
}

// Repr implements HasRepr.
func (d Decimal) Repr() string { return "Decimal('" + d.String() + "')" }

// Truth implements HasTruth.
func (d Decimal) Truth() bool { return !d.number.IsZero() }

// Float64 returns the nearest float.
func (d Decimal) Float64() float64 {
	f, _ := ToFloat(d.String())
	return f
}

func asDecimal(v Value) (Decimal, bool) {
	if n, ok := asBig(v); ok {
		return NewDecimal(n, 0), true
	}
	d, ok := v.(Decimal)
	return d, ok
}

func decimalArithmetic(op Op, a, b Value) (Value, error) {
	left, leftOK := asDecimal(a)
	right, rightOK := asDecimal(b)
	if !leftOK || !rightOK {
		return nil, errOperands(op, a, b)
	}
	context, result, x, y := decimalContext(), new(apd.Decimal), left.number, right.number
	apply := [...]func(result, x, y *apd.Decimal) (apd.Condition, error){
		Add: context.Add, Sub: context.Sub, Mul: context.Mul, Div: context.Quo,
		FloorDiv: context.QuoInteger, Mod: context.Rem, Pow: context.Pow,
	}[op]
	condition, err := apply(result, x, y)
	if err != nil {
		return nil, fmt.Errorf("decimal %s: %w", op, err)
	}
	if op == Div && !condition.Inexact() {
		trimZeros(result, x.Exponent-y.Exponent)
	}
	if op == Pow && !condition.Inexact() && y.Negative {
		trimZeros(result, -x.Exponent*int32(-right.Float64()))
	}
	return Decimal{result}, nil
}

// trimZeros drops the zeros with which apd pads an exact result, up to the exponent that Python prefers.
func trimZeros(number *apd.Decimal, exponent int32) {
	if number.IsZero() {
		number.Exponent = exponent
	}
	ten := apd.NewBigInt(10)
	for number.Form == apd.Finite && number.Exponent < exponent {
		quotient, remainder := new(apd.BigInt).QuoRem(&number.Coeff, ten, new(apd.BigInt))
		if remainder.Sign() != 0 {
			return
		}
		number.Coeff.Set(quotient)
		number.Exponent++
	}
}

// quantize rounds to a power of ten. Rounding is one of Python's names, such as ROUND_HALF_UP, or empty.
func (d Decimal) quantize(exponent int64, rounding string) (Decimal, error) {
	context := decimalContext()
	context.Rounding = apd.Rounder(strings.ToLower(strings.TrimPrefix(cmp.Or(rounding, "ROUND_HALF_EVEN"), "ROUND_")))
	switch context.Rounding {
	case apd.RoundUp, apd.RoundDown, apd.RoundCeiling, apd.RoundFloor,
		apd.RoundHalfUp, apd.RoundHalfDown, apd.RoundHalfEven, apd.Round05Up:
		return d.rescale(context, exponent)
	}
	return Decimal{}, fmt.Errorf("%s is not a rounding mode", quote(rounding))
}

func (d Decimal) rescale(context *apd.Context, exponent int64) (Decimal, error) {
	result, power := new(apd.Decimal).Set(d.number), int32(min(max(exponent, -1e6), 1e6))
	if d.number.Form == apd.Finite && d.Truth() && d.adjusted() < int64(power)-1 {
		// apd makes zero of a number this small, even when rounding away from zero.
		result.SetFinite(int64(d.number.Sign()), power-1)
	}
	if _, err := context.Quantize(result, result, power); err != nil {
		return Decimal{}, fmt.Errorf("cannot round %s to %d places: %w", d, -exponent, err)
	}
	return Decimal{result}, nil
}
