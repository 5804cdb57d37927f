package py

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

var errEmptySeparator = errors.New("the separator needs at least one character")

func splitMethod(name string) method[string] {
	switch name {
	case "split":
		return splitter(name, splitLeft)
	case "rsplit":
		return splitter(name, splitRight)
	case "join":
		return strJoin
	case "splitlines":
		return strSplitLines
	case "partition", "rpartition":
		return partitioner(name)
	}
	return nil
}

// splitter makes split or rsplit. The function that it is given takes an empty separator for runs of spaces.
func splitter(name string, split func(s, separator string, cuts int) []string) method[string] {
	return func(s string, args Args) (Value, error) {
		var given Value
		cuts := -1
		if err := args.Unpack(name, "sep?", &given, "maxsplit?", &cuts); err != nil {
			return nil, err
		}
		separator, err := asText(given)
		switch {
		case given != nil && err != nil:
			return nil, fmt.Errorf("%s() argument 'sep': %w", name, err)
		case given == "":
			return nil, errEmptySeparator
		case cuts < 0 || cuts > MaxItems:
			cuts = MaxItems
		}
		return textList(split(s, separator, cuts))
	}
}

func textList(texts []string) (Value, error) {
	if err := CheckItems(len(texts)); err != nil {
		return nil, err
	}
	return ListOf(texts), nil
}

func splitLeft(s, separator string, cuts int) []string {
	if separator != "" {
		return strings.SplitN(s, separator, min(cuts, strings.Count(s, separator))+1)
	}
	var parts []string
	for s = strings.TrimLeftFunc(s, IsSpace); s != ""; s = strings.TrimLeftFunc(s, IsSpace) {
		end := len(s)
		if len(parts) < cuts {
			end = indexOrEnd(s, IsSpace)
		}
		parts, s = append(parts, s[:end]), s[end:]
	}
	return parts
}

func splitRight(s, separator string, cuts int) []string {
	parts := splitLeft(reversed(s), reversed(separator), cuts)
	for i, part := range parts {
		parts[i] = reversed(part)
	}
	slices.Reverse(parts)
	return parts
}

func reversed(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

func strJoin(separator string, args Args) (Value, error) {
	var items []Value
	if err := args.Unpack("join", "iterable", &items); err != nil {
		return nil, err
	}
	texts, err := asTexts(Tuple(items))
	if err != nil {
		return nil, fmt.Errorf("join(): %w", err)
	}
	size := len(separator) * (len(texts) - 1)
	for _, text := range texts {
		size += len(text)
	}
	if err := CheckText(size); err != nil {
		return nil, err
	}
	return strings.Join(texts, separator), nil
}

func strSplitLines(s string, args Args) (Value, error) {
	var keepEnds bool
	if err := args.Unpack("splitlines", "keepends?", &keepEnds); err != nil {
		return nil, err
	}
	return textList(SplitLines(s, keepEnds))
}

// SplitLines is Python's str.splitlines. After MaxItems lines the rest is one more, which CheckItems refuses.
func SplitLines(s string, keepEnds bool) []string {
	var lines []string
	for s != "" {
		if len(lines) == MaxItems {
			return append(lines, s)
		}
		end := indexOrEnd(s, isLineBreak)
		_, size := utf8.DecodeRuneInString(s[end:])
		if strings.HasPrefix(s[end:], "\r\n") {
			size = 2
		}
		line := s[:end]
		if keepEnds {
			line = s[:end+size]
		}
		lines, s = append(lines, line), s[end+size:]
	}
	return lines
}

func isLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || 0x1c <= r && r <= 0x1e || r == 0x85 || r == 0x2028 || r == 0x2029
}

func partitioner(name string) method[string] {
	return func(s string, args Args) (Value, error) {
		var separator string
		if err := args.Unpack(name, "sep", &separator); err != nil {
			return nil, err
		}
		if separator == "" {
			return nil, errEmptySeparator
		}
		at, whole := strings.Index(s, separator), Tuple{s, "", ""}
		if name == "rpartition" {
			at, whole = strings.LastIndex(s, separator), Tuple{"", "", s}
		}
		if at < 0 {
			return whole, nil
		}
		return Tuple{s[:at], separator, s[at+len(separator):]}, nil
	}
}
