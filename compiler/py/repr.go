package py

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// TypeName returns Python's name for the type of v.
func TypeName(v Value) string {
	switch v := v.(type) {
	case nil:
		return "NoneType"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case *List:
		return "list"
	case Tuple:
		return "tuple"
	case *Dict:
		return "dict"
	case Object:
		return v.TypeName()
	}
	return fmt.Sprintf("%T", v)
}

// Str is Python's str.
func Str(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case fmt.Stringer:
		return v.String()
	}
	return Repr(v)
}

// Repr is Python's repr. A container within itself, or past MaxDepth, shows as "...". The text stops
// soon after MaxTextBytes, at a length that CheckText refuses.
func Repr(v Value) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case int64:
		return strconv.FormatInt(v, 10)
	case *big.Int:
		return v.String()
	case float64:
		return floatRepr(v)
	case string:
		return quote(v)
	case HasRepr:
		return v.Repr()
	case *List, Tuple, Mapping, view:
		var p printer
		p.print(v)
		return p.out.String()
	case fmt.Stringer:
		return v.String()
	}
	return "<" + TypeName(v) + " object>"
}

type printer struct {
	out  strings.Builder
	open []any
}

func (p *printer) print(v Value) {
	switch container := v.(type) {
	case HasRepr:
		p.out.WriteString(container.Repr())
	case *List:
		p.enclose(v, "[", "]", func() { p.items(container.Items) })
	case Tuple:
		closing := ")"
		if len(container) == 1 {
			closing = ",)"
		}
		p.enclose(nil, "(", closing, func() { p.items(container) })
	case view:
		p.enclose(nil, container.TypeName()+"([", "])", func() { p.items(container.values()) })
	case *Dict:
		p.enclose(v, "{", "}", func() { p.pairs(container) })
	case Mapping:
		p.enclose(nil, "{", "}", func() { p.pairs(container) })
	default:
		p.out.WriteString(Repr(v))
	}
}

// enclose prints a container; id is nil for one that cannot directly hold itself.
func (p *printer) enclose(id any, opening, closing string, body func()) {
	p.out.WriteString(opening)
	if len(p.open) > MaxDepth || id != nil && slices.Contains(p.open, id) {
		p.out.WriteString("...")
	} else {
		p.open = append(p.open, id)
		body()
		p.open = p.open[:len(p.open)-1]
	}
	p.out.WriteString(closing)
}

func (p *printer) items(items []Value) {
	for i := 0; i < len(items) && p.out.Len() <= MaxTextBytes; i++ {
		if i > 0 {
			p.out.WriteString(", ")
		}
		p.print(items[i])
	}
}

func (p *printer) pairs(mapping Mapping) {
	separator := ""
	for key, value := range mapping.Pairs() {
		if p.out.Len() > MaxTextBytes {
			return
		}
		p.out.WriteString(separator)
		p.print(key)
		p.out.WriteString(": ")
		p.print(value)
		separator = ", "
	}
}

func floatRepr(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', -1, 64) + ".0"
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func quote(text string) string { return quoteWith(text, unicode.IsPrint) }

// quoteWith returns a string literal in which only the printable characters stand for themselves.
func quoteWith(text string, printable func(rune) bool) string {
	mark := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		mark = '"'
	}
	if plainPrefix(text) == len(text) {
		return string(mark) + text + string(mark)
	}
	var out strings.Builder
	out.Grow(len(text) + 2)
	out.WriteRune(mark)
	for _, r := range text {
		switch {
		case r == mark || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case printable(r):
			out.WriteRune(r)
		default:
			out.WriteString(escapeRune(r))
		}
	}
	out.WriteRune(mark)
	return out.String()
}

func escapeRune(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}
