package py

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

var errFloatRange = errors.New("the number is too large for a float")

// BigInt returns n as a Value: an int64 if it fits.
func BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

// AsInt returns an int64, or a bool as 0 or 1.
func AsInt(v Value) (int64, bool) {
	switch v := v.(type) {
	case int64:
		return v, true
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

func asIndex(v Value) (int64, error) {
	if n, ok := AsInt(v); ok {
		return n, nil
	}
	if _, ok := v.(*big.Int); ok {
		return 0, errors.New("the integer is too large")
	}
	return 0, wrongType("int", v)
}

// asBig returns any integer. The result must not be changed.
func asBig(v Value) (*big.Int, bool) {
	if n, ok := AsInt(v); ok {
		return big.NewInt(n), true
	}
	n, ok := v.(*big.Int)
	return n, ok
}

func isNumber(v Value) bool {
	switch v.(type) {
	case int64, float64, bool, *big.Int, Decimal:
		return true
	}
	return false
}

// nearestFloat rounds a number to a float, which may be infinite.
func nearestFloat(number Value) float64 {
	switch number := number.(type) {
	case float64:
		return number
	case *big.Int:
		f, _ := number.Float64()
		return f
	case Decimal:
		return number.Float64()
	}
	n, _ := AsInt(number)
	return float64(n)
}

func asReal(v Value) (float64, error) {
	if !isNumber(v) {
		return 0, wrongType("a number", v)
	}
	f := nearestFloat(v)
	if _, isInt := v.(*big.Int); isInt && math.IsInf(f, 0) {
		return 0, errFloatRange
	}
	return f, nil
}

// exact returns a number as a fraction, or nil for NaN and the infinities.
func exact(number Value) *big.Rat {
	switch number := number.(type) {
	case float64:
		return new(big.Rat).SetFloat64(number)
	case Decimal:
		fraction, _ := new(big.Rat).SetString(number.String())
		return fraction
	}
	n, _ := asBig(number)
	return new(big.Rat).SetInt(n)
}

// compareNumbers compares exactly; ordered is false when either is NaN.
func compareNumbers(a, b Value) (order int, ordered bool) {
	if x, ok := AsInt(a); ok {
		if y, ok := AsInt(b); ok {
			return cmp.Compare(x, y), true
		}
	}
	x, y := nearestFloat(a), nearestFloat(b)
	if x != y {
		return cmp.Compare(x, y), !math.IsNaN(x) && !math.IsNaN(y)
	}
	switch p, q := exact(a), exact(b); {
	case p != nil && q != nil:
		return p.Cmp(q), true
	case p != nil:
		return cmp.Compare(0, y), true
	case q != nil:
		return cmp.Compare(x, 0), true
	}
	return 0, true
}

// ToFloat is Python's float.
func ToFloat(v Value) (float64, error) {
	text, ok := v.(string)
	if !ok {
		return asReal(v)
	}
	plain, ok := withoutUnderscores(strings.TrimFunc(text, IsSpace), isDigit)
	if strings.EqualFold(plain, "-nan") || strings.EqualFold(plain, "+nan") {
		return math.NaN(), nil
	}
	f, err := strconv.ParseFloat(plain, 64)
	if !ok || strings.ContainsAny(plain, "xX") || errors.Is(err, strconv.ErrSyntax) {
		return 0, fmt.Errorf("%s is not a number", quote(text))
	}
	return f, nil
}

// ToInt is Python's int of one argument.
func ToInt(v Value) (Value, error) {
	switch number := v.(type) {
	case string:
		return ParseInt(number, 10)
	case bool, int64, *big.Int:
		return arithmetic(Add, int64(0), v)
	case float64, Decimal:
		fraction := exact(v)
		if fraction == nil {
			return nil, fmt.Errorf("cannot convert %s to integer", Str(v))
		}
		return checkedInt(new(big.Int).Quo(fraction.Num(), fraction.Denom()))
	}
	return nil, fmt.Errorf("int() argument: %w", wrongType("a string or a number", v))
}

// ParseInt is Python's int(text, base). Base 0 reads the base from a prefix.
func ParseInt(text string, base int) (Value, error) {
	if base != 0 && (base < 2 || base > 36) {
		return nil, errors.New("int() base must be between 2 and 36, or 0")
	}
	if len(text) > maxIntBits {
		return nil, errHugeInt
	}
	sign, digits := cutSign(strings.ToLower(strings.TrimFunc(text, IsSpace)))
	digits, radix := cutBasePrefix(digits, base)
	digits, ok := withoutUnderscores(digits, func(c byte) bool { return c != '_' })
	paddedLiteral := base == 0 && radix == 10 && strings.HasPrefix(digits, "0") && strings.Trim(digits, "0") != ""
	if ok && !paddedLiteral && !strings.ContainsAny(digits, "+-") {
		if n, ok := new(big.Int).SetString(sign+digits, radix); ok {
			return checkedInt(n)
		}
	}
	return nil, fmt.Errorf("%s is not an integer in base %d", quote(text), base)
}

func cutSign(text string) (sign, rest string) {
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		return text[:1], text[1:]
	}
	return "", text
}

func cutBasePrefix(text string, base int) (digits string, radix int) {
	for i, radix := range [...]int{2, 8, 16} {
		digits, found := strings.CutPrefix(text, [...]string{"0b", "0o", "0x"}[i])
		if found && (base == 0 || base == radix) {
			return strings.TrimPrefix(digits, "_"), radix
		}
	}
	return text, cmp.Or(base, 10)
}

// withoutUnderscores removes the underscores of a number; ok is false unless each is between digits.
func withoutUnderscores(text string, digit func(byte) bool) (plain string, ok bool) {
	for i := range len(text) {
		if text[i] == '_' && (i == 0 || i == len(text)-1 || !digit(text[i-1]) || !digit(text[i+1])) {
			return "", false
		}
	}
	return strings.ReplaceAll(text, "_", ""), true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func checkedInt(n *big.Int) (Value, error) {
	if n.BitLen() > maxIntBits {
		return nil, errHugeInt
	}
	return BigInt(n), nil
}

// Round is Python's round, with nil for digits left out. Halves go to the even neighbour.
func Round(v, digits Value) (Value, error) {
	if !isNumber(v) {
		return nil, fmt.Errorf("round() argument: %w", wrongType("a number", v))
	}
	fraction := exact(v)
	if digits == nil {
		if fraction == nil {
			return ToInt(v)
		}
		return checkedInt(roundHalfEven(fraction))
	}
	places, err := asIndex(digits)
	if err != nil {
		return nil, fmt.Errorf("round() digits: %w", err)
	}
	switch number := v.(type) {
	case Decimal:
		return number.quantize(-places, "")
	case float64:
		if fraction == nil {
			return v, nil
		}
		// No float has a digit beyond these places.
		f, _ := roundTo(fraction, min(max(places, -400), 1100)).Float64()
		return math.Copysign(f, number), nil
	}
	return checkedInt(roundTo(fraction, min(max(places, -maxIntBits/3), 0)).Num())
}

func roundTo(fraction *big.Rat, places int64) *big.Rat {
	scale := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(max(places, -places)), nil))
	if places < 0 {
		scale.Inv(scale)
	}
	rounded := new(big.Rat).SetInt(roundHalfEven(new(big.Rat).Mul(fraction, scale)))
	return rounded.Quo(rounded, scale)
}

func roundHalfEven(fraction *big.Rat) *big.Int {
	floor, rest := new(big.Int).DivMod(fraction.Num(), fraction.Denom(), new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(fraction.Denom()); half > 0 || half == 0 && floor.Bit(0) == 1 {
		floor.Add(floor, big.NewInt(1))
	}
	return floor
}
