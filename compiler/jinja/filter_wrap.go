package jinja

import (
	"slices"
	"strings"
	"unicode"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// wrapper breaks lines where Python's textwrap does.
type wrapper struct {
	width                    int
	breakWords, breakHyphens bool
}

func wordWrapFilter(in invocation, value py.Value) (py.Value, error) {
	w, separator := wrapper{width: 79, breakWords: true, breakHyphens: true}, "\n"
	text, err := in.textInput(value,
		"width?", &w.width, "break_long_words?", &w.breakWords, "wrapstring?", &separator, "break_on_hyphens?", &w.breakHyphens)
	if err != nil {
		return nil, err
	}
	if w.width <= 0 {
		return nil, diag.Problemf("the width of 'wordwrap' must be above zero")
	}
	var lines []string
	for _, paragraph := range py.SplitLines(text, false) {
		lines = append(lines, w.wrap(w.chunks([]rune(paragraph)))...)
	}
	if err := checkRepeat(len(lines), len(separator)); err != nil {
		return nil, err
	}
	return strings.Join(lines, separator), nil
}

func isGap(r rune) bool { return r == ' ' || r == '\t' }

// chunks cuts a line into words, runs of spaces and the parts of hyphenated words.
func (w wrapper) chunks(line []rune) (chunks [][]rune) {
	start := 0
	for i := 1; i <= len(line); i++ {
		if i == len(line) || isGap(line[i]) != isGap(line[i-1]) || w.breakHyphens && breaksAtHyphen(line, i) {
			chunks, start = append(chunks, line[start:i]), i
		}
	}
	return chunks
}

// breaksAtHyphen reports whether a line may break before position i: after the hyphen
// between two words of two letters or more, or on either side of a double one.
func breaksAtHyphen(line []rune, i int) bool {
	// In a shape, a is a letter.
	matches := func(from int, shape string) bool {
		return from >= 0 && from+len(shape) <= len(line) &&
			slices.EqualFunc(line[from:from+len(shape)], []byte(shape), func(r rune, want byte) bool {
				return want == 'a' && (unicode.IsLetter(r) || r == '_') || want == '-' && r == '-'
			})
	}
	return (matches(i-3, "aa-") || matches(i-4, "a-a-")) && (matches(i, "aa") || matches(i, "a-a")) ||
		matches(i-1, "a--a") || matches(i-3, "a--a")
}

// wrap always returns a line, if only an empty one.
func (w wrapper) wrap(chunks [][]rune) (lines []string) {
	for len(chunks) > 0 {
		if len(lines) > 0 && isBlank(chunks[0]) {
			chunks = chunks[1:]
		}
		var taken [][]rune
		taken, chunks = w.fill(chunks)
		if len(taken) > 0 && isBlank(taken[len(taken)-1]) {
			taken = taken[:len(taken)-1]
		}
		if len(taken) > 0 {
			lines = append(lines, string(slices.Concat(taken...)))
		}
	}
	if lines == nil {
		return []string{""}
	}
	return lines
}

func isBlank(chunk []rune) bool { return len(chunk) == 0 || isGap(chunk[0]) }

// fill takes the chunks that fit on a line, and the start of the next if no line could hold that.
func (w wrapper) fill(chunks [][]rune) (taken, rest [][]rune) {
	room := w.width
	for ; len(chunks) > 0 && len(chunks[0]) <= room; chunks = chunks[1:] {
		taken, room = append(taken, chunks[0]), room-len(chunks[0])
	}
	switch {
	case len(chunks) == 0 || len(chunks[0]) <= w.width:
	case w.breakWords:
		head := chunks[0][:room]
		if w.breakHyphens {
			head = throughLastHyphen(head)
		}
		taken, chunks[0] = append(taken, head), chunks[0][len(head):]
	case taken == nil:
		taken, chunks = chunks[:1], chunks[1:]
	}
	return taken, chunks
}

func throughLastHyphen(word []rune) []rune {
	firstOther := slices.IndexFunc(word, func(r rune) bool { return r != '-' })
	for i := len(word) - 1; firstOther >= 0 && i > firstOther; i-- {
		if word[i] == '-' {
			return word[:i+1]
		}
	}
	return word
}
