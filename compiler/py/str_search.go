package py

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

func searchMethod(name string) method[string] {
	switch name {
	case "startswith":
		return affixTest(name, strings.HasPrefix)
	case "endswith":
		return affixTest(name, strings.HasSuffix)
	case "find", "index":
		return finder(name, strings.Index)
	case "rfind", "rindex":
		return finder(name, strings.LastIndex)
	case "count":
		return strCount
	}
	return nil
}

// window is the part of a string that a method's start and end select.
type window struct {
	text string
	// offset counts the characters before text.
	offset int64
	// void is set when start is after end: then not even the empty string is found.
	void bool
}

// unpackSearch binds the arguments (sub, start, end), of which sub goes to a destination as in Unpack.
func unpackSearch(s, function string, args Args, sub any) (window, error) {
	var start, end Value
	if err := args.Unpack(function, "sub", sub, "start?", &start, "end?", &end); err != nil || start == nil && end == nil {
		return window{text: s}, err
	}
	length := utf8.RuneCountInString(s)
	r, err := slicePositions(length, start, end, nil)
	if from, _ := sliceBound(start, 0); err != nil || from > int64(length) || r.Start > r.Stop {
		return window{void: true}, err
	}
	if length == len(s) {
		return window{text: s[r.Start:r.Stop], offset: r.Start}, nil
	}
	return window{text: string([]rune(s)[r.Start:r.Stop]), offset: r.Start}, nil
}

func affixTest(name string, has func(s, affix string) bool) method[string] {
	return func(s string, args Args) (Value, error) {
		var given Value
		within, err := unpackSearch(s, name, args, &given)
		if err != nil {
			return nil, err
		}
		affixes, ok := given.(Tuple)
		if !ok {
			affixes = Tuple{given}
		}
		for _, affix := range affixes {
			text, ok := affix.(string)
			if !ok {
				return nil, fmt.Errorf("%s() argument: %w", name, wrongType("str or a tuple of str", affix))
			}
			if !within.void && has(within.text, text) {
				return true, nil
			}
		}
		return false, nil
	}
}

func finder(name string, index func(s, sub string) int) method[string] {
	return func(s string, args Args) (Value, error) {
		var sub string
		within, err := unpackSearch(s, name, args, &sub)
		if err != nil {
			return nil, err
		}
		if i := index(within.text, sub); i >= 0 && !within.void {
			return within.offset + int64(utf8.RuneCountInString(within.text[:i])), nil
		}
		if strings.HasSuffix(name, "index") {
			return nil, fmt.Errorf("%s(): the string has no %s", name, quote(sub))
		}
		return int64(-1), nil
	}
}

func strCount(s string, args Args) (Value, error) {
	var sub string
	within, err := unpackSearch(s, "count", args, &sub)
	if within.void {
		return int64(0), err
	}
	return int64(strings.Count(within.text, sub)), err
}
