package jinja

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// numberEnd returns where the number that starts at start ends. After a dot it is an index, never a float.
func numberEnd(text string, start int) int {
	if hasBasePrefix(text[start:]) {
		end := start
		for end < len(text) && text[end] < utf8.RuneSelf && isWordByte(text[end]) {
			end++
		}
		return end
	}
	end := digitsEnd(text, start)
	if start > 0 && text[start-1] == '.' {
		return end
	}
	if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
		end = digitsEnd(text, end+1)
	}
	if end+1 < len(text) && (text[end] == 'e' || text[end] == 'E') {
		exponent := end + 1
		if text[exponent] == '+' || text[exponent] == '-' {
			exponent++
		}
		if exponent < len(text) && isDigit(text[exponent]) {
			end = digitsEnd(text, exponent)
		}
	}
	return end
}

// hasBasePrefix reports whether text starts with 0x, 0o or 0b and a digit.
func hasBasePrefix(text string) bool {
	return len(text) > 2 && text[0] == '0' &&
		(text[1]|' ' == 'x' || (text[1]|' ' == 'o' || text[1]|' ' == 'b') && (isDigit(text[2]) || text[2] == '_'))
}

func digitsEnd(text string, i int) int {
	for i < len(text) && (isDigit(text[i]) || text[i] == '_' && i+1 < len(text) && isDigit(text[i+1])) {
		i++
	}
	return i
}

// maxNumberDigits is Python's limit on the digits of an integer, which take quadratic time to read.
const maxNumberDigits = 4300

// numberValue reads a number that numberEnd delimited.
func numberValue(text string) (py.Value, bool) {
	prefixed := hasBasePrefix(text)
	if !prefixed && strings.ContainsAny(text, ".eE") {
		f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		return f, err == nil || errors.Is(err, strconv.ErrRange)
	}
	// Go would read a leading zero as octal, where Python refuses it.
	if len(text) > maxNumberDigits || !prefixed && text[0] == '0' && strings.Trim(text, "0_") != "" {
		return nil, false
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return n, true
	}
	return new(big.Int).SetString(text, 0)
}

// stringValue reads a quoted string by Python's rules: an escape that means nothing stays as it is written.
func stringValue(quoted string) (string, error) {
	rest := quoted[1 : len(quoted)-1]
	if !strings.Contains(rest, `\`) {
		return rest, nil
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(rest, `\`)
		b.WriteString(before)
		if !found {
			return b.String(), nil
		}
		text, size, err := escapeValue(after)
		if err != nil {
			return "", err
		}
		b.WriteString(text)
		rest = after[size:]
	}
}

// escapeValue reads the escape whose backslash comes before text, and says how much of text it took.
func escapeValue(text string) (value string, size int, err error) {
	const letters, meanings = `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v"
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return meanings[i : i+1], 1, nil
	}
	switch text[0] {
	case '\n':
		return "", 1, nil
	case 'x':
		return hexEscape(text, 2)
	case 'u':
		return hexEscape(text, 4)
	case 'U':
		return hexEscape(text, 8)
	case 'N':
		return "", 0, errors.New(`\N{name} escapes are not supported: write the character itself, or \\N for a backslash and an N`)
	}
	var code rune
	for ; size < min(3, len(text)) && '0' <= text[size] && text[size] <= '7'; size++ {
		code = code*8 + rune(text[size]-'0')
	}
	if size == 0 {
		return `\`, 0, nil
	}
	return string(code), size, nil
}

func hexEscape(text string, digits int) (value string, size int, err error) {
	if len(text) > digits {
		if code, err := strconv.ParseUint(text[1:1+digits], 16, 32); err == nil && code <= utf8.MaxRune {
			return string(rune(code)), 1 + digits, nil
		}
	}
	return "", 0, diag.Problemf(`\%c must be followed by %d hexadecimal digits: write \\ for a backslash`, text[0], digits)
}
