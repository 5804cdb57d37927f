package py

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

func strFormat(s string, args Args) (Value, error) {
	f := braceFormatter{positional: args.Positional, named: args.Keyword}
	return f.expand(s, 0)
}

func strFormatMap(s string, args Args) (Value, error) {
	var mapping *Dict
	if err := args.Unpack("format_map", "mapping", &mapping); err != nil {
		return nil, err
	}
	f := braceFormatter{named: func(name string) (Value, bool) { return mapping.Get(name) }}
	return f.expand(s, 0)
}

// braceFormatter is one call of str.format.
type braceFormatter struct {
	positional []Value
	named      func(name string) (Value, bool)
	// automatic counts the fields that had no number; numbered is set once one had.
	automatic int
	numbered  bool
}

func (f *braceFormatter) expand(template string, depth int) (string, error) {
	var out strings.Builder
	for {
		at := strings.IndexAny(template, "{}")
		if at < 0 {
			return out.String() + template, nil
		}
		out.WriteString(template[:at])
		brace, rest := template[at], template[at+1:]
		if rest != "" && rest[0] == brace {
			out.WriteByte(brace)
			template = rest[1:]
			continue
		}
		end := closing(rest, '{', '}')
		if brace == '}' || end < 0 {
			return "", fmt.Errorf("single '%c' in format string: write it twice to keep it", brace)
		}
		text, err := f.field(rest[:end], depth)
		if err := errors.Join(err, CheckText(out.Len()+len(text))); err != nil {
			return "", err
		}
		out.WriteString(text)
		template = rest[end+1:]
	}
}

// closing returns where the bracket that was opened just before text closes, or -1.
func closing(text string, opener, closer byte) int {
	depth := 1
	for i := range len(text) {
		switch text[i] {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// field formats name[.attribute][[item]][!conversion][:spec].
func (f *braceFormatter) field(field string, depth int) (string, error) {
	if depth > 1 {
		return "", errors.New("the fields of a format string are nested too deeply")
	}
	name := field[:indexOrEnd(field, func(r rune) bool { return strings.ContainsRune(".[!:", r) })]
	value, err := f.argument(name)
	rest := cursor(field[len(name):])
	for err == nil && rest != "" && (rest[0] == '.' || rest[0] == '[') {
		value, err = followPath(value, &rest)
	}
	if err == nil && rest.take("!") != 0 {
		value, err = convert(value, rest.take("sra"))
	}
	if err != nil {
		return "", err
	}
	if rest != "" && rest.take(":") == 0 {
		return "", fmt.Errorf("invalid field {%s} in format string", field)
	}
	spec, err := f.expand(string(rest), depth+1)
	if err != nil {
		return "", err
	}
	return format(value, spec)
}

func (f *braceFormatter) argument(name string) (Value, error) {
	index, isNumber := fieldNumber(name)
	switch {
	case name == "":
		index = int64(f.automatic)
		f.automatic++
	case isNumber:
		f.numbered = true
	default:
		if value, ok := f.named(name); ok {
			return value, nil
		}
		return nil, fmt.Errorf("format(): no argument is named %s", quote(name))
	}
	if f.numbered && f.automatic > 0 {
		return nil, errors.New("format(): fields must be all numbered or all unnumbered")
	}
	if index >= int64(len(f.positional)) {
		return nil, fmt.Errorf("format(): replacement index %d is out of range", index)
	}
	return f.positional[index], nil
}

func fieldNumber(text string) (int64, bool) {
	n, err := strconv.ParseUint(text, 10, 63)
	return int64(n), err == nil
}

// followPath reads one .attribute or [item]. As in the rest of a template, each stands in for the other.
func followPath(v Value, rest *cursor) (Value, error) {
	var name string
	var key Value
	var found bool
	if rest.take(".") != 0 {
		name = string(*rest)[:indexOrEnd(string(*rest), func(r rune) bool { return strings.ContainsRune(".[!:", r) })]
		*rest, key = (*rest)[len(name):], name
		if value, found, err := GetAttr(v, name); found || err != nil {
			return value, err
		}
	} else {
		if name, _, found = strings.Cut(string((*rest)[1:]), "]"); !found {
			return nil, errors.New("the format has a '[' that is never closed")
		}
		*rest, key = (*rest)[len(name)+2:], name
		if index, ok := fieldNumber(name); ok {
			key = index
		}
	}
	value, found, err := GetItem(v, key)
	if !found && err == nil {
		value, found, err = GetAttr(v, name)
	}
	if !found {
		value = Undefined{Name: name}
	}
	return value, err
}

// convert applies str, repr or ascii, by its first letter.
func convert(v Value, conversion byte) (string, error) {
	switch conversion {
	case 's':
		return Str(v), nil
	case 'r':
		return Repr(v), nil
	case 'a':
		var out strings.Builder
		for _, r := range Repr(v) {
			if r > unicode.MaxASCII {
				out.WriteString(escapeRune(r))
			} else {
				out.WriteRune(r)
			}
		}
		return out.String(), nil
	}
	return "", errors.New("a conversion in a format string must be !s, !r or !a")
}
