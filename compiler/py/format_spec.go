package py

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// formatSpec is [[fill]align][sign][#][0][width][grouping][.precision][verb]. Zero means absent,
// but for precision, which is then negative.
type formatSpec struct {
	fill                        string
	align, sign, grouping, verb byte
	alternate, zero             bool
	width, precision            int
}

// cursor is the unread rest of a format.
type cursor string

// take reads the next byte if it is one of choices, and otherwise returns zero.
func (c *cursor) take(choices string) byte {
	if *c == "" || strings.IndexByte(choices, (*c)[0]) < 0 {
		return 0
	}
	next := (*c)[0]
	*c = (*c)[1:]
	return next
}

// size reads a width or precision, which is zero if no digits follow.
func (c *cursor) size() (int, error) {
	digits := strings.TrimSuffix(string(*c), strings.TrimLeft(string(*c), "0123456789"))
	*c = (*c)[len(digits):]
	n, err := strconv.Atoi(cmp.Or(digits, "0"))
	if err != nil || n > maxFormatWidth {
		return 0, errWide
	}
	return n, nil
}

func parseFormatSpec(text string) (spec formatSpec, err error) {
	const aligns = "<>=^"
	_, size := utf8.DecodeRuneInString(text)
	rest := cursor(text[size:])
	if spec.align = rest.take(aligns); spec.align != 0 {
		spec.fill = text[:size]
	} else {
		rest = cursor(text)
		spec.align = rest.take(aligns)
	}
	spec.sign = rest.take("+- ")
	spec.alternate = rest.take("#") != 0
	spec.zero = rest.take("0") != 0
	if spec.width, err = rest.size(); err != nil {
		return spec, err
	}
	spec.grouping = rest.take(",_")
	spec.precision = -1
	if len(rest) > 1 && isDigit(rest[1]) && rest.take(".") != 0 {
		spec.precision, err = rest.size()
	}
	if spec.verb = rest.take("bcdeEfFgGnosxX%"); rest != "" {
		return spec, fmt.Errorf("%s is not a format such as >10 or ,.2f", quote(text))
	}
	return spec, err
}

// format is Python's format(v, spec).
func format(v Value, text string) (string, error) {
	if text == "" {
		return Str(v), nil
	}
	if custom, ok := v.(HasFormat); ok {
		return custom.Format(text)
	}
	s, isText := v.(string)
	if !isText && !isNumber(v) {
		return "", fmt.Errorf("the format %s does not apply to %s", quote(text), TypeName(v))
	}
	spec, err := parseFormatSpec(text)
	switch {
	case err != nil:
		return "", err
	case !isText:
		return spec.number(v)
	case spec.verb != 0 && spec.verb != 's' || spec.sign != 0 || spec.alternate || spec.grouping != 0 || spec.align == '=':
		return "", fmt.Errorf("the format %s does not apply to str", quote(text))
	}
	return spec.text(s), nil
}

func (s formatSpec) text(text string) string {
	if s.precision >= 0 && utf8.RuneCountInString(text) > s.precision {
		text = string([]rune(text)[:s.precision])
	}
	s.align = cmp.Or(s.align, '<')
	return s.pad("", text)
}

func (s formatSpec) filler() string {
	if s.zero {
		return cmp.Or(s.fill, "0")
	}
	return cmp.Or(s.fill, " ")
}

// pad widens prefix+body; the alignment "=" pads between the two.
func (s formatSpec) pad(prefix, body string) string {
	missing := max(s.width-len(prefix)-utf8.RuneCountInString(body), 0)
	padding := func(n int) string { return strings.Repeat(s.filler(), n) }
	switch s.align {
	case '<':
		return prefix + body + padding(missing)
	case '^':
		return padding(missing/2) + prefix + body + padding(missing-missing/2)
	case '=':
		return prefix + padding(missing) + body
	}
	return padding(missing) + prefix + body
}
