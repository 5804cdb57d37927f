package seed

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

// number is digits times ten to the power of exponent. The digits have no zeros at either end, so zero has none.
type number struct {
	negative bool
	digits   string
	exponent int
}

// parseNumber reads a number as SQL writes it, such as -12.5 or 1e-3.
func parseNumber(text string) (n number, ok bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		n.negative, text = text[0] == '-', text[1:]
	}
	whole, rest := cutDigits(text)
	var fraction string
	if strings.HasPrefix(rest, ".") {
		fraction, rest = cutDigits(rest[1:])
	}
	if whole == "" && fraction == "" {
		return n, false
	}
	if rest != "" {
		power, err := strconv.ParseInt(rest[1:], 10, 16)
		if err != nil || rest[0] != 'e' && rest[0] != 'E' {
			return n, false
		}
		n.exponent = int(power)
	}
	digits := strings.TrimLeft(whole+fraction, "0")
	if n.digits = strings.TrimRight(digits, "0"); n.digits == "" {
		return number{}, true
	}
	n.exponent += len(digits) - len(n.digits) - len(fraction)
	return n, true
}

func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (n number) wholeDigits() int { return max(len(n.digits)+n.exponent, 0) }

func (n number) scale() int { return max(-n.exponent, 0) }

// String writes n without an exponent.
func (n number) String() string {
	var text string
	switch point := len(n.digits) + n.exponent; {
	case n.digits == "":
		return "0"
	case n.exponent >= 0:
		text = n.digits + strings.Repeat("0", n.exponent)
	case point > 0:
		text = n.digits[:point] + "." + n.digits[point:]
	default:
		text = "0." + strings.Repeat("0", -point) + n.digits
	}
	if n.negative {
		return "-" + text
	}
	return text
}

// whole returns n without its fraction.
func (n number) whole() *big.Int {
	digits, _, _ := strings.Cut(n.String(), ".")
	whole, _ := new(big.Int).SetString(digits, 10)
	return whole
}

func (n number) float(bits int) (f float64, inRange bool) {
	f, err := strconv.ParseFloat("0"+n.digits+"e"+strconv.Itoa(n.exponent), bits)
	return f, err == nil && (f != 0 || n.digits == "")
}

// survivesDouble reports whether n comes back from a double that is written with the given digits, or with -1 the fewest.
func (n number) survivesDouble(digits int) bool {
	const sureDigits, surePower = 15, 290
	if len(n.digits) <= sureDigits && n.exponent > -surePower && n.exponent < surePower {
		return true
	}
	f, inRange := n.float(64)
	back, _ := parseNumber(strconv.FormatFloat(f, 'e', max(digits-1, -1), 64))
	return inRange && back.digits == n.digits && back.exponent == n.exponent
}

// notFinite reads NaN and the infinities, and returns them as both warehouses spell them.
func notFinite(text string) (string, bool) {
	if len(text) > len("-infinity") || !strings.ContainsAny(text, "nN") {
		return "", false
	}
	f, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return "", false
	case math.IsNaN(f):
		return "NaN", true
	case f < 0:
		return "-inf", true
	}
	return "inf", true
}

// respell rewrites a number as people write it, such as (1.234,50 €), for parseNumber. mark is the decimal mark.
// It reports false when the digits are grouped in a way that nobody groups thousands.
func respell(text string, mark byte) (string, bool) {
	text, negative := cutSign(strings.TrimFunc(text, isCurrencyOrSpace))
	text = strings.TrimFunc(text, isCurrencyOrSpace)
	whole, fraction, hasMark := strings.Cut(text, string(mark))
	if at := strings.IndexFunc(whole, isGrouping); at >= 0 {
		separator := []rune(whole[at:])[0]
		groups := strings.Split(whole, string(separator))
		if !inThousands(groups) {
			return "", false
		}
		whole = strings.Join(groups, "")
	}
	if text = whole; hasMark {
		text += "." + fraction
	}
	if negative {
		text = "-" + text
	}
	return text, true
}

func cutSign(text string) (rest string, negative bool) {
	for _, sign := range [][2]string{{"-", ""}, {"\u2212", ""}, {"", "-"}, {"(", ")"}} {
		if rest, ok := strings.CutPrefix(text, sign[0]); ok {
			if rest, ok := strings.CutSuffix(rest, sign[1]); ok {
				return rest, true
			}
		}
	}
	return text, false
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

func isCurrencyOrSpace(r rune) bool { return unicode.IsSpace(r) || isCurrency(r) }

func isGrouping(r rune) bool {
	return r == ',' || r == '.' || r == '\'' || r == '_' || r == '\u2019' || unicode.IsSpace(r)
}

// inThousands accepts 1,234,567 and India's 12,34,567.
func inThousands(groups []string) bool {
	first, middle, last := strings.TrimPrefix(groups[0], "+"), groups[1:len(groups)-1], groups[len(groups)-1]
	if first == "" || len(first) > 3 || first[0] == '0' || len(last) != 3 {
		return false
	}
	for _, group := range middle {
		if len(group) != len(middle[0]) || len(group) != 2 && len(group) != 3 {
			return false
		}
	}
	digits, rest := cutDigits(last)
	return digits != "" && rest == ""
}
