package jinja

import "strings"

// longText is the size from which a text that is added to gets room for more.
const longText = 4 << 10

// joiner concatenates texts. It remembers its last long result, so that a template which
// builds a statement piece by piece does not copy all of it for each piece.
type joiner struct{ last strings.Builder }

func (j *joiner) join(texts ...string) string {
	if len(texts) == 0 || len(texts[0]) < longText {
		return strings.Join(texts, "")
	}
	first, rest := texts[0], texts[1:]
	// The comparison is immediate for the very text that was returned, and writing never changes that text.
	if first != j.last.String() {
		j.last.Reset()
		j.last.Grow(len(first) + longText)
		j.last.WriteString(first)
	}
	for _, text := range rest {
		j.last.WriteString(text)
	}
	return j.last.String()
}
