package py

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// JSONOptions are the options of json.dumps. The zero value is its default.
type JSONOptions struct {
	SortKeys bool
	// Indent is the number of spaces for each level; zero writes one line.
	Indent int
	// Unicode keeps characters outside ASCII, as ensure_ascii=False does.
	Unicode bool
	// Lenient writes what json.dumps would refuse as AppendJSON does.
	Lenient bool
	// ItemSeparator and KeySeparator replace ", " and ": ".
	ItemSeparator, KeySeparator string
}

// ToJSON is Python's json.dumps. Dates, decimals, sets and objects without HasJSON are errors.
func ToJSON(v Value, options JSONOptions) (string, error) {
	if options.Indent > maxFormatWidth/MaxDepth {
		return "", errWide
	}
	if options.Indent > 0 {
		options.ItemSeparator = cmp.Or(options.ItemSeparator, ",")
	}
	options.ItemSeparator = cmp.Or(options.ItemSeparator, ", ")
	options.KeySeparator = cmp.Or(options.KeySeparator, ": ")
	e := encoder{JSONOptions: options, end: MaxTextBytes}
	text := e.append(nil, v, 0)
	if e.err != nil {
		return "", e.err
	}
	return string(text), nil
}

// maxArtifactBytes bounds a value whose shared parts would expand without end.
const maxArtifactBytes = 1 << 30

// AppendJSON appends v as compact JSON, for artifacts. It never fails: dates are ISO text, decimals are
// numbers, sets are arrays, other objects are their str, and NaN, Undefined and what is past a limit are null.
func AppendJSON(buf []byte, v Value) []byte {
	e := encoder{
		JSONOptions: JSONOptions{Unicode: true, Lenient: true, ItemSeparator: ",", KeySeparator: ":"},
		end:         len(buf) + maxArtifactBytes,
	}
	return e.append(buf, v, 0)
}

// AppendJSONString is AppendJSON for a string.
func AppendJSONString(buf []byte, text string) []byte { return appendJSONText(buf, text, true) }

type encoder struct {
	JSONOptions
	end int
	// err is the first failure. After it, containers are not entered.
	err error
}

func (e *encoder) fail(buf []byte, err error) []byte {
	if e.err == nil {
		e.err = err
	}
	return append(buf, "null"...)
}

func (e *encoder) append(buf []byte, v Value, depth int) []byte {
	switch v := v.(type) {
	case nil:
		return append(buf, "null"...)
	case string:
		return appendJSONText(buf, v, e.Unicode)
	case bool:
		return strconv.AppendBool(buf, v)
	case int64:
		return strconv.AppendInt(buf, v, 10)
	case *big.Int:
		return v.Append(buf, 10)
	case float64:
		return append(buf, e.float(v)...)
	}
	switch {
	case depth > MaxDepth:
		return e.fail(buf, errTooDeep)
	case e.err != nil || len(buf) > e.end:
		return e.fail(buf, errLongText)
	}
	return e.appendComposite(buf, v, depth)
}

func (e *encoder) appendComposite(buf []byte, v Value, depth int) []byte {
	switch v := v.(type) {
	case *Dict:
		return e.appendDict(buf, v, depth)
	case *List:
		return e.appendItems(buf, v.Items, depth)
	case Tuple:
		return e.appendItems(buf, v, depth)
	case HasJSON:
		return e.append(buf, v.JSON(), depth)
	case Mapping:
		dict, _ := asDict(v)
		return e.appendDict(buf, dict, depth)
	}
	if !e.Lenient {
		return e.fail(buf, fmt.Errorf("a value of type %s cannot be written as JSON", TypeName(v)))
	}
	return e.append(buf, artifactForm(v), depth)
}

func artifactForm(v Value) Value {
	switch object := v.(type) {
	case Undefined:
		return nil
	case DateTime:
		return object.ISOFormat()
	case Decimal:
		if object.number.Exponent >= 0 {
			if n, err := ToInt(v); err == nil {
				return n
			}
		}
		return object.Float64()
	case *Set, Range, view:
		items, _ := Collect(v)
		return Tuple(items)
	}
	return Str(v)
}

func (e *encoder) float(f float64) string {
	switch {
	case !math.IsNaN(f) && !math.IsInf(f, 0):
		return floatRepr(f)
	case e.Lenient:
		return "null"
	case f > 0:
		return "Infinity"
	case f < 0:
		return "-Infinity"
	}
	return "NaN"
}

func (e *encoder) appendItems(buf []byte, items []Value, depth int) []byte {
	if len(items) == 0 {
		return append(buf, "[]"...)
	}
	buf = append(buf, '[')
	for i, item := range items {
		if len(buf) > e.end {
			return append(e.fail(e.separate(buf, i > 0, depth+1), errLongText), ']')
		}
		buf = e.append(e.separate(buf, i > 0, depth+1), item, depth+1)
	}
	return append(e.separate(buf, false, depth), ']')
}

func (e *encoder) appendDict(buf []byte, dict *Dict, depth int) []byte {
	if dict.Len() == 0 {
		return append(buf, "{}"...)
	}
	entries := dict.entries
	if e.SortKeys || dict.deleted > 0 {
		entries = e.arranged(entries)
	}
	buf = append(buf, '{')
	for i := range entries {
		buf = e.separate(buf, i > 0, depth+1)
		buf = append(appendJSONText(buf, e.key(entries[i].key), e.Unicode), e.KeySeparator...)
		buf = e.append(buf, entries[i].value, depth+1)
	}
	return append(e.separate(buf, false, depth), '}')
}

// arranged returns the live entries in the order in which they are written.
func (e *encoder) arranged(entries []entry) []entry {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !e.live() })
	if e.SortKeys {
		slices.SortStableFunc(entries, func(a, b entry) int {
			order, err := Compare(a.key, b.key)
			e.err = cmp.Or(e.err, err)
			return order
		})
	}
	return entries
}

func (e *encoder) key(key Value) string {
	switch key := key.(type) {
	case string:
		return key
	case nil, bool, int64, *big.Int, float64:
		return string(e.append(nil, key, 0))
	}
	if !e.Lenient {
		e.err = cmp.Or(e.err, fmt.Errorf("a value of type %s cannot be a key in JSON", TypeName(key)))
	}
	return Str(key)
}

func (e *encoder) separate(buf []byte, afterItem bool, depth int) []byte {
	if afterItem {
		buf = append(buf, e.ItemSeparator...)
	}
	if e.Indent > 0 {
		buf = append(append(buf, '\n'), strings.Repeat(" ", e.Indent*depth)...)
	}
	return buf
}

func appendJSONText(buf []byte, text string, unicode bool) []byte {
	buf = append(buf, '"')
	for {
		plain := plainPrefix(text)
		if buf, text = append(buf, text[:plain]...), text[plain:]; text == "" {
			return append(buf, '"')
		}
		r, size := utf8.DecodeRuneInString(text)
		if !unicode || size == 1 && r != 0x7f {
			buf = appendJSONEscape(buf, r)
		} else {
			buf = append(buf, text[:size]...)
		}
		text = text[size:]
	}
}

func appendJSONEscape(buf []byte, r rune) []byte {
	const digits = "0123456789abcdef"
	if i := strings.IndexRune("\n\"\\\r\t\b\f", r); i >= 0 {
		return append(buf, '\\', `n"\rtbf`[i])
	}
	if r > 0xffff {
		high, low := utf16.EncodeRune(r)
		return appendJSONEscape(appendJSONEscape(buf, high), low)
	}
	return append(buf, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
}
