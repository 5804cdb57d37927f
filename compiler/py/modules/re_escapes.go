package modules

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	decimalDigits = "0123456789"
	octalDigits   = "01234567"
	hexDigits     = "0123456789abcdefABCDEF"
)

// escape translates what follows a backslash.
func (t *translator) escape(inClass bool) error {
	if code, ok := t.octal(inClass); ok {
		t.literal(code)
		return nil
	}
	if number := t.run(decimalDigits, 2); number != "" && !inClass {
		n, err := groupNumber(t.names, number)
		fmt.Fprintf(&t.out, `\k<%d>`, n)
		return err
	} else if number != "" || t.rest == "" {
		return fmt.Errorf(`there is no escape \%s`, number)
	}
	r := t.nextRune()
	switch {
	case strings.ContainsRune("xuU", r):
		return t.hexadecimal(r)
	case strings.ContainsRune("afnrtv", r) || r == 'b' && inClass || r == 'A' && !inClass:
		t.out.WriteString(`\` + string(r))
	case strings.ContainsRune("dDsSwW", r) || strings.ContainsRune("bB", r) && !inClass:
		t.out.WriteString(t.category(r, inClass))
	case r == 'Z' && !inClass:
		t.out.WriteString(`\z`)
	case isASCIILetter(r):
		return fmt.Errorf(`there is no escape \%c`, r)
	default:
		t.literal(r)
	}
	return nil
}

func isASCIILetter(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }

func (t *translator) nextRune() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

// octal reads a character's code. Outside a class, it is told from a group's number by a leading zero or a third digit.
func (t *translator) octal(inClass bool) (rune, bool) {
	before := t.rest
	digits := t.run(octalDigits, 3)
	if digits == "" || !inClass && digits[0] != '0' && len(digits) < 3 {
		t.rest = before
		return 0, false
	}
	code, _ := strconv.ParseInt(digits, 8, 32)
	return rune(code), true
}

func (t *translator) hexadecimal(kind rune) error {
	length := 2 << strings.IndexRune("xuU", kind)
	digits := t.run(hexDigits, length)
	code, err := strconv.ParseInt(digits, 16, 32)
	if err != nil || len(digits) < length || code > unicode.MaxRune {
		return fmt.Errorf(`there is no escape \%c%s`, kind, digits)
	}
	t.literal(rune(code))
	return nil
}

func (t *translator) literal(r rune) {
	if r > 0xffff {
		t.out.WriteRune(r)
	} else {
		fmt.Fprintf(&t.out, `\u%04x`, r)
	}
}

// category translates \b, \d, \s, \w and their opposites, which regexp2 knows only for all of Unicode.
func (t *translator) category(letter rune, inClass bool) string {
	if t.flags&flagASCII == 0 {
		return `\` + string(letter)
	}
	const word, beyond = `0-9A-Z_a-z`, "-\U0010ffff"
	const edge = `(?<![` + word + `])[` + word + `]|(?<=[` + word + `])(?![` + word + `])`
	ranges := map[rune]string{
		'd': `0-9`, 'D': `\x00-/:` + beyond,
		's': `\t-\r `, 'S': `\x00-\x08\x0e-\x1f!` + beyond,
		'w': word, 'W': `\x00-/:-@\[-\^\x60\{` + beyond,
	}[letter]
	switch {
	case letter == 'b':
		return `(?=` + edge + `)`
	case letter == 'B':
		return `(?!` + edge + `)`
	case inClass:
		return ranges
	}
	return `(?-i:[` + ranges + `])`
}
