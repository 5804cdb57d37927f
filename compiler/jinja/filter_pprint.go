package jinja

import (
	"strings"
	"unicode/utf8"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

const prettyWidth = 80

// prettyPrint is Python's pprint.pformat: a repr with sorted keys, broken up where it is too wide.
func prettyPrint(value py.Value) (string, error) {
	budget := py.MaxItems
	sorted, err := withSortedKeys(value, 0, &budget)
	if err != nil {
		return "", err
	}
	var p prettyPrinter
	p.print(sorted, 0, 0)
	return p.String(), nil
}

// withSortedKeys copies a value, and takes one from budget for each part of it.
func withSortedKeys(value py.Value, depth int, budget *int) (_ py.Value, err error) {
	if *budget--; *budget < 0 || depth > maxNesting {
		return nil, diag.Problemf("the value is too large or too deeply nested for 'pprint'")
	}
	if dict, ok := value.(*py.Dict); ok {
		sorted := py.NewDict()
		for _, key := range dict.SortedKeys() {
			item, _ := dict.Get(key)
			if item, err = withSortedKeys(item, depth+1, budget); err != nil {
				return nil, err
			}
			sorted.Set(key, item)
		}
		return sorted, nil
	}
	items, ok := py.Sequence(value)
	if !ok {
		return value, nil
	}
	copies := make(py.Tuple, len(items))
	for i, item := range items {
		if copies[i], err = withSortedKeys(item, depth+1, budget); err != nil {
			return nil, err
		}
	}
	if is[py.Tuple](value) {
		return copies, nil
	}
	return py.NewList(copies...), nil
}

type prettyPrinter struct{ strings.Builder }

func width(text string) int { return utf8.RuneCountInString(text) }

// print writes a value that starts in column indent and is followed by trailing more characters.
func (p *prettyPrinter) print(value py.Value, indent, trailing int) {
	if p.Len() > py.MaxTextBytes {
		return
	}
	flat := py.Repr(value)
	if indent+width(flat)+trailing <= prettyWidth {
		p.WriteString(flat)
		return
	}
	switch value := value.(type) {
	case *py.Dict:
		p.printDict(value, indent, trailing)
	case *py.List:
		p.printItems("[", value.Items, "]", indent, trailing)
	case py.Tuple:
		if len(value) == 1 {
			p.printItems("(", value, ",)", indent, trailing)
		} else {
			p.printItems("(", value, ")", indent, trailing)
		}
	case string:
		p.printText(value, indent, trailing)
	default:
		p.WriteString(flat)
	}
}

// printLines writes count entries between brackets, one to a line.
func (p *prettyPrinter) printLines(opener, closer string, count, indent, trailing int, entry func(i, trailing int)) {
	p.WriteString(opener)
	for i := 0; i < count && p.Len() <= py.MaxTextBytes; i++ {
		if i == count-1 {
			entry(i, trailing+len(closer))
			break
		}
		entry(i, len(","))
		p.WriteString(",\n" + strings.Repeat(" ", indent+1))
	}
	p.WriteString(closer)
}

func (p *prettyPrinter) printItems(opener string, items []py.Value, closer string, indent, trailing int) {
	p.printLines(opener, closer, len(items), indent, trailing, func(i, trailing int) { p.print(items[i], indent+1, trailing) })
}

func (p *prettyPrinter) printDict(dict *py.Dict, indent, trailing int) {
	keys := dict.Keys()
	p.printLines("{", "}", len(keys), indent, trailing, func(i, trailing int) {
		label := py.Repr(keys[i]) + ": "
		item, _ := dict.Get(keys[i])
		p.WriteString(label)
		p.print(item, indent+1+width(label), trailing)
	})
}

// printText writes a string as several, which need brackets unless they are inside something.
func (p *prettyPrinter) printText(text string, indent, trailing int) {
	opener, closer := "", ""
	if indent == 0 {
		opener, closer, indent, trailing = "(", ")", 1, trailing+1
	}
	parts := textParts(text, prettyWidth-indent, trailing)
	if len(parts) <= 1 {
		p.WriteString(py.Repr(text))
		return
	}
	p.WriteString(opener + py.Repr(parts[0]))
	for i := 1; i < len(parts) && p.Len() <= py.MaxTextBytes; i++ {
		p.WriteString("\n" + strings.Repeat(" ", indent) + py.Repr(parts[i]))
	}
	p.WriteString(closer)
}

// textParts cuts text after each line, and after spaces so that the repr of a part fits in room.
func textParts(text string, room, trailing int) (parts []string) {
	start, end := 0, 0
	for end < len(text) {
		next := nextWord(text, end)
		if next == len(text) {
			room -= trailing
		}
		if end > start && (text[end-1] == '\n' || width(py.Repr(text[start:next])) > room) {
			parts, start = append(parts, text[start:end]), end
		}
		end = next
	}
	return append(parts, text[start:])
}

// nextWord returns the offset past a word and the spaces after it, on the same line.
func nextWord(text string, from int) int {
	inSpace := false
	for i, r := range text[from:] {
		if r == '\n' {
			return from + i + 1
		}
		if inSpace && !py.IsSpace(r) {
			return from + i
		}
		inSpace = py.IsSpace(r)
	}
	return len(text)
}
