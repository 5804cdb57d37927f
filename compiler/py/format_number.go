package py

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// numeral is a number as text, before signs, groups and padding.
type numeral struct {
	negative bool
	// prefix is such as 0x; digits are the whole part; rest is the fraction, exponent or unit.
	prefix, digits, rest string
}

func splitNumeral(negative bool, text string) numeral {
	rest := strings.TrimLeft(text, "0123456789")
	return numeral{negative: negative, digits: text[:len(text)-len(rest)], rest: rest}
}

func (s formatSpec) hasVerb(verbs string) bool {
	return s.verb == 0 || strings.IndexByte(verbs, s.verb) >= 0
}

func (s formatSpec) number(v Value) (string, error) {
	if n, ok := asBig(v); ok && s.hasVerb("bcdnoxX") {
		if s.precision >= 0 {
			return "", errors.New("the format of an integer cannot have a precision")
		}
		if s.grouping == ',' && s.verb != 0 && s.verb != 'd' {
			return "", fmt.Errorf("the format code '%c' cannot have ','", s.verb)
		}
		if s.verb == 'c' {
			text, err := character(v)
			return s.pad("", text), err
		}
		return s.layOut(s.integer(n)), nil
	}
	if !s.hasVerb("eEfFgGn%") {
		return "", fmt.Errorf("the format code '%c' does not apply to %s", s.verb, TypeName(v))
	}
	if d, ok := v.(Decimal); ok {
		text, err := s.decimal(Decimal{new(apd.Decimal).Abs(d.number)})
		return s.layOut(splitNumeral(d.number.Negative, text)), err
	}
	f, err := asReal(v)
	return s.layOut(s.float(f)), err
}

func (s formatSpec) integer(n *big.Int) numeral {
	base := 10
	switch s.verb {
	case 'b':
		base = 2
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	}
	result := numeral{negative: n.Sign() < 0, digits: new(big.Int).Abs(n).Text(base)}
	if s.verb == 'X' {
		result.digits = strings.ToUpper(result.digits)
	}
	if s.alternate && base != 10 {
		result.prefix = "0" + string(s.verb)
	}
	return result
}

func (s formatSpec) float(f float64) numeral {
	size, unit := math.Abs(f), ""
	if s.verb == '%' {
		size, unit = size*100, "%"
	}
	text := floatRepr(size)
	if size <= math.MaxFloat64 {
		text = s.finite(size)
	}
	if s.verb == 'E' || s.verb == 'F' || s.verb == 'G' {
		text = strings.ToUpper(text)
	}
	return splitNumeral(math.Signbit(f) && !math.IsNaN(f), text+unit)
}

func (s formatSpec) finite(size float64) (text string) {
	precision := s.precision
	if precision < 0 {
		precision = 6
	}
	switch {
	case s.verb == 0 && s.precision < 0:
		text = floatRepr(size)
	case s.hasVerb("gGn"):
		text = s.general(size, max(precision, 1))
	case s.hasVerb("eE"):
		text = strconv.FormatFloat(size, 'e', precision, 64)
	default:
		text = strconv.FormatFloat(size, 'f', precision, 64)
	}
	if s.alternate && !strings.Contains(text, ".") {
		parts := splitNumeral(false, text)
		return parts.digits + "." + parts.rest
	}
	return text
}

// general writes a number of significant digits, with an exponent only if the number is very small or large.
func (s formatSpec) general(size float64, digits int) string {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(size, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(power)
	suffix := "e" + power
	// Without a verb there is always a digit after the point, which takes up one of the digits.
	if exponent >= -4 && (exponent < digits-1 || exponent < digits && s.verb != 0) {
		mantissa, suffix = strconv.FormatFloat(size, 'f', digits-1-exponent, 64), ""
	}
	if !s.alternate && strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if s.verb == 0 && suffix == "" && !strings.Contains(mantissa, ".") {
		suffix = ".0"
	}
	return mantissa + suffix
}

// decimal writes a Decimal that is not negative.
func (s formatSpec) decimal(d Decimal) (text string, err error) {
	if d.number.Form != apd.Finite {
		return d.String(), nil
	}
	if s.verb == '%' {
		d.number.Exponent += 2
	}
	if s.precision >= 0 {
		if d, err = s.roundDecimal(d); err != nil {
			return "", err
		}
	}
	if d.number.IsZero() {
		d.number.Exponent = min(d.number.Exponent, 0)
	}
	switch s.verb {
	case 'f', 'F':
		return d.number.Text('f'), nil
	case '%':
		return d.number.Text('f') + "%", nil
	case 'e', 'E':
		return d.number.Text(s.verb), nil
	case 'g', 'n':
		return strings.ToLower(d.String()), nil
	}
	return d.String(), nil
}

func (s formatSpec) roundDecimal(d Decimal) (Decimal, error) {
	context, digits := decimalContext(), int64(s.precision)
	if !s.hasVerb("eEgGn") {
		return d.rescale(context.WithPrecision(uint32(max(d.adjusted(), 0)+digits+2)), -digits)
	}
	scientific := s.verb == 'e' || s.verb == 'E'
	if scientific {
		digits++
	}
	context.Precision = uint32(max(digits, 1))
	if _, err := context.Round(d.number, d.number); err != nil || !scientific {
		return d, err
	}
	return d.rescale(context, d.adjusted()-digits+1)
}

// layOut adds the sign, the separators between groups of digits, and the padding.
func (s formatSpec) layOut(n numeral) string {
	switch {
	case n.negative:
		n.prefix = "-" + n.prefix
	case s.sign == '+' || s.sign == ' ':
		n.prefix = string(s.sign) + n.prefix
	}
	if s.zero {
		s.align = cmp.Or(s.align, '=')
	}
	if s.grouping != 0 && n.digits != "" {
		least := 0
		if s.align == '=' && s.filler() == "0" {
			least = s.width - len(n.prefix) - len(n.rest)
		}
		n.digits = s.group(n.digits, least)
	}
	return s.pad(n.prefix, n.digits+n.rest)
}

// group separates thousands, after adding zeros until the result has at least a given length.
func (s formatSpec) group(digits string, least int) string {
	size := 3
	if s.verb != 0 && s.hasVerb("boxX") {
		size = 4
	}
	var out []byte
	for i := 0; i < len(digits) || len(out) < least; i++ {
		if i > 0 && i%size == 0 {
			out = append(out, s.grouping)
		}
		digit := byte('0')
		if i < len(digits) {
			digit = digits[len(digits)-1-i]
		}
		out = append(out, digit)
	}
	return reversed(string(out))
}
