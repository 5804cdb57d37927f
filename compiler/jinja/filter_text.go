package jinja

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

func textFilters() map[string]filter {
	return map[string]filter{
		"upper":      onText(py.Upper),
		"lower":      onText(py.Lower),
		"capitalize": onText(py.Capitalize),
		"title":      onText(titleCase),
		"trim":       trimFilter,
		"center":     centerFilter,
		"replace":    replaceFilter,
		"format":     formatFilter,
		"indent":     indentFilter,
		"truncate":   truncateFilter,
		"wordwrap":   wordWrapFilter,
		"wordcount":  onText(countWords),
	}
}

// titleCase is not str.title: a word starts only after a space, a hyphen or an opening bracket.
func titleCase(text string) string {
	atStart := true
	return strings.Map(func(r rune) rune {
		first := atStart
		atStart = py.IsSpace(r) || strings.ContainsRune("-({[<", r)
		if first {
			return unicode.ToUpper(r)
		}
		return unicode.ToLower(r)
	}, text)
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func countWords(text string) (count int64) {
	for range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) }) {
		count++
	}
	return count
}

func trimFilter(in invocation, value py.Value) (py.Value, error) {
	var characters py.Value
	if err := in.unpack("chars?", &characters); err != nil {
		return nil, err
	}
	return callMethod(value, "strip", characters)
}

func centerFilter(in invocation, value py.Value) (py.Value, error) {
	width := int64(80)
	if err := in.unpack("width?", &width); err != nil {
		return nil, err
	}
	return callMethod(value, "center", width)
}

func replaceFilter(in invocation, value py.Value) (py.Value, error) {
	var old, replacement py.Value
	count := int64(-1)
	if err := in.unpack("old", &old, "new", &replacement, "count?", &count); err != nil {
		return nil, err
	}
	return callMethod(value, "replace", py.Str(old), py.Str(replacement), count)
}

func formatFilter(in invocation, value py.Value) (py.Value, error) {
	if len(in.args.Keywords) == 0 {
		return py.Binary(py.Mod, py.Str(value), py.Tuple(in.args.Positional))
	}
	if len(in.args.Positional) > 0 {
		return nil, diag.Problemf("'format' takes arguments by position or by name, but not both")
	}
	named, err := py.DictFrom(in.args)
	if err != nil {
		return nil, err
	}
	return py.Binary(py.Mod, py.Str(value), named)
}

// textInput is for the filters that refuse what is not a string.
func (in invocation) textInput(value py.Value, spec ...any) (string, error) {
	text, ok := value.(string)
	if !ok {
		return "", wrongInput(in.name, "a string", value)
	}
	return text, in.unpack(spec...)
}

func indentFilter(in invocation, value py.Value) (py.Value, error) {
	var width py.Value = int64(4)
	var indentFirst, indentBlank bool
	text, err := in.textInput(value, "width?", &width, "first?", &indentFirst, "blank?", &indentBlank)
	if err == nil && !is[string](width) {
		width, err = py.Binary(py.Mul, " ", width)
	}
	if err != nil {
		return nil, err
	}
	indent := py.Str(width)
	lines := py.SplitLines(text+"\n", false)
	if err := checkRepeat(len(lines), len(indent)); err != nil {
		return nil, err
	}
	for i, line := range lines {
		if i == 0 && indentFirst || i > 0 && (line != "" || indentBlank) {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "\n"), nil
}

func truncateFilter(in invocation, value py.Value) (py.Value, error) {
	length, cutWords, ending, leeway := 255, false, "...", 5
	if err := in.unpack("length?", &length, "killwords?", &cutWords, "end?", &ending, "leeway?", &leeway); err != nil {
		return nil, err
	}
	endingLength := utf8.RuneCountInString(ending)
	if length < endingLength || leeway < 0 {
		return nil, diag.Problemf("'truncate' needs a length of at least %d, and a leeway that is not negative", endingLength)
	}
	if size, err := py.Len(value); err != nil || size-length <= leeway {
		return value, err
	}
	text, ok := value.(string)
	if !ok {
		return nil, wrongInput(in.name, "a string", value)
	}
	kept := string([]rune(text)[:length-endingLength])
	if space := strings.LastIndexByte(kept, ' '); space >= 0 && !cutWords {
		kept = kept[:space]
	}
	return kept + ending, nil
}
