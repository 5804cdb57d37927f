package yamldoc

import (
	"sort"
	"strings"

	"purlin/compiler/diag"
)

// No-break spaces come with text that is copied from a web page or a document.
const (
	noBreakSpace     = "\u00a0"
	noBreakSpaceHint = "replace the no-break spaces (U+00A0) with plain ones"
)

// syntaxError explains the library's error, on the line that caused it.
func syntaxError(file, text string, err error) error {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(problem, "line ") {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	line := failingLine(text)
	d := diag.Errorf(diag.Position{File: file, Line: line}, "invalid YAML: %s", problem)
	d.Source = diag.Line(text, line)
	d.Hint = remedy(problem, d.Source)
	if strings.Contains(diag.Line(text, line-1)+d.Source, noBreakSpace) {
		d.Hint = noBreakSpaceHint + " on this line and the one above, or " + d.Hint
	}
	return d
}

// failingLine finds the fewest lines that fail as the whole text does. The library itself reports
// the start of the enclosing block, which can be thousands of lines earlier, or no line at all.
func failingLine(text string) int {
	// The library words a failure on its first line differently, so keep that line empty.
	text = "\n" + text
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	_, whole := parseStream(text)
	return sort.Search(len(ends)-1, func(i int) bool {
		_, err := parseStream(text[:ends[i]])
		return err != nil && whole != nil && err.Error() == whole.Error()
	})
}

func remedy(problem, line string) string {
	has := func(part string) bool { return strings.Contains(problem, part) }
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch {
	case has("tab character") || strings.Contains(indent, "\t"):
		return "indent with spaces, not tabs"
	case has("unknown anchor"):
		return "define the anchor with & before it is used, or put quotes around a value that starts with *"
	case has("escape") || has("hexdecimal"):
		return "use single quotes around text with backslashes"
	case has("end of stream") || has("document indicator"):
		return "close the quote that opens on this line"
	case has("max depth"):
		return "nest values less deeply"
	case has("control characters"):
		return "remove the invisible character from this line"
	case strings.Contains(line, ": {{") || strings.Contains(line, "- {{") || strings.Contains(line, "{%"):
		return `put quotes around a value with Jinja in it, as in "{{ ... }}"`
	case has("',' or"):
		return "separate the items with commas and close the bracket"
	case has("mapping values"):
		return "check this line's indentation, and put quotes around text that contains ': '"
	case has("cannot start any token"):
		return "put quotes around a value that starts with @, % or `"
	case has("expected ':'"):
		return "write a colon and a space after the key"
	}
	return "check that this line is indented like its neighbours and that its quotes match"
}
