package py

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

func strMethod(name string) method[string] {
	for _, find := range [...]func(string) method[string]{caseMethod, splitMethod, editMethod, searchMethod, classMethod} {
		if m := find(name); m != nil {
			return m
		}
	}
	return nil
}

// IsSpace is Python's str.isspace for one character.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

func editMethod(name string) method[string] {
	switch name {
	case "replace":
		return strReplace
	case "format":
		return strFormat
	case "format_map":
		return strFormatMap
	case "strip":
		return stripper(name, strings.Trim, strings.TrimFunc)
	case "lstrip":
		return stripper(name, strings.TrimLeft, strings.TrimLeftFunc)
	case "rstrip":
		return stripper(name, strings.TrimRight, strings.TrimRightFunc)
	case "removeprefix":
		return affixRemover(name, strings.TrimPrefix)
	case "removesuffix":
		return affixRemover(name, strings.TrimSuffix)
	case "ljust", "rjust", "center":
		return justifier(name)
	case "zfill":
		return strZeroFill
	case "expandtabs":
		return strExpandTabs
	case "maketrans":
		return strMakeTrans
	case "translate":
		return strTranslate
	case "encode":
		return strEncode
	}
	return nil
}

func strReplace(s string, args Args) (Value, error) {
	var old, replacement string
	count := -1
	if err := args.Unpack("replace", "old", &old, "new", &replacement, "count?", &count); err != nil {
		return nil, err
	}
	if found := strings.Count(s, old); count < 0 || found < count {
		count = found
	}
	if err := CheckText(len(s) + count*(len(replacement)-len(old))); err != nil {
		return nil, err
	}
	return strings.Replace(s, old, replacement, count), nil
}

func stripper(name string, trim func(s, chars string) string, trimFunc func(string, func(rune) bool) string) method[string] {
	return func(s string, args Args) (Value, error) {
		var given Value
		if err := args.Unpack(name, "chars?", &given); err != nil {
			return nil, err
		}
		if given == nil {
			return trimFunc(s, IsSpace), nil
		}
		chars, err := asText(given)
		if err != nil {
			return nil, fmt.Errorf("%s() argument: %w", name, err)
		}
		return trim(s, chars), nil
	}
}

func affixRemover(name string, remove func(s, affix string) string) method[string] {
	return func(s string, args Args) (Value, error) {
		var affix string
		err := args.Unpack(name, "affix", &affix)
		return remove(s, affix), err
	}
}

// margin returns how many characters text lacks to be width long.
func margin(text string, width int) (int, error) {
	if width > maxFormatWidth {
		return 0, errWide
	}
	return max(max(width, 0)-utf8.RuneCountInString(text), 0), nil
}

func justifier(name string) method[string] {
	return func(s string, args Args) (Value, error) {
		width, fill := 0, " "
		if err := args.Unpack(name, "width", &width, "fillchar?", &fill); err != nil {
			return nil, err
		}
		if utf8.RuneCountInString(fill) != 1 {
			return nil, errors.New("the filler has to be a single character")
		}
		missing, err := margin(s, width)
		left := 0
		switch name {
		case "rjust":
			left = missing
		case "center":
			// An odd character goes on the left only when the width is odd too.
			left = missing/2 + missing&width&1
		}
		return strings.Repeat(fill, left) + s + strings.Repeat(fill, missing-left), err
	}
}

func strZeroFill(s string, args Args) (Value, error) {
	var width int
	if err := args.Unpack("zfill", "width", &width); err != nil {
		return nil, err
	}
	missing, err := margin(s, width)
	sign, digits := cutSign(s)
	return sign + strings.Repeat("0", missing) + digits, err
}

func strExpandTabs(s string, args Args) (Value, error) {
	size := 8
	if err := args.Unpack("expandtabs", "tabsize?", &size); err != nil {
		return nil, err
	}
	if err := CheckText(len(s) + min(max(size, 0), MaxTextBytes)*strings.Count(s, "\t")); err != nil {
		return nil, err
	}
	var out strings.Builder
	column := 0
	for _, r := range s {
		switch {
		case r == '\n' || r == '\r':
			out.WriteRune(r)
			column = 0
		case r != '\t':
			out.WriteRune(r)
			column++
		case size > 0:
			out.WriteString(strings.Repeat(" ", size-column%size))
			column = 0
		}
	}
	return out.String(), nil
}

func strMakeTrans(_ string, args Args) (Value, error) {
	if len(args.Positional) == 1 {
		return translationOfDict(args)
	}
	var from, to, dropped string
	if err := args.Unpack("maketrans", "x", &from, "y", &to, "z?", &dropped); err != nil {
		return nil, err
	}
	sources, targets := []rune(from), []rune(to)
	if len(sources) != len(targets) {
		return nil, errors.New("the first two arguments of maketrans() must be equally long")
	}
	table := NewDict()
	for i, r := range sources {
		table.Set(int64(r), int64(targets[i]))
	}
	for _, r := range dropped {
		table.Set(int64(r), nil)
	}
	return table, nil
}

func translationOfDict(args Args) (Value, error) {
	var given *Dict
	if err := args.Unpack("maketrans", "x", &given); err != nil {
		return nil, err
	}
	table := NewDict()
	for key, value := range given.Pairs() {
		if text, ok := key.(string); ok {
			runes := []rune(text)
			if len(runes) != 1 {
				return nil, errors.New("the keys of a translation table must be one character long")
			}
			key = int64(runes[0])
		}
		table.Set(key, value)
	}
	return table, nil
}

func strTranslate(s string, args Args) (Value, error) {
	var table Value
	if err := args.Unpack("translate", "table", &table); err != nil {
		return nil, err
	}
	var out strings.Builder
	for _, r := range s {
		target, found, err := GetItem(table, int64(r))
		if err := errors.Join(err, CheckText(out.Len())); err != nil {
			return nil, err
		}
		if !found {
			target = int64(r)
		}
		if target == nil {
			continue
		}
		text, ok := target.(string)
		if !ok {
			if text, err = character(target); err != nil {
				return nil, fmt.Errorf("translate(): %w", err)
			}
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

// character is Python's chr.
func character(code Value) (string, error) {
	n, err := asIndex(code)
	if err == nil && (n < 0 || n > unicode.MaxRune) {
		err = fmt.Errorf("%d is not a character's code", n)
	}
	return string(rune(n)), err
}
