package yamldoc

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"purlin/compiler/py"
)

const (
	// foldColumn is the column past which text goes on in a new line.
	foldColumn = 80
	indentStep = 2
)

// Dump writes a value in the layout of dbt's toyaml, which YAML libraries for Go do not offer: lists level with
// their key, single quotes, ASCII only. It reports false for a value that YAML cannot hold.
func Dump(value py.Value, sortKeys bool) (string, bool) {
	d := dumper{sortKeys: sortKeys}
	if CheckSize(value) != nil || !d.value(value, 0) {
		return "", false
	}
	text := d.out.String() + "\n"
	if isEmptyOrScalar(value) && !strings.ContainsAny(text[:1], `'"[{`) {
		text += "...\n"
	}
	return text, true
}

type dumper struct {
	out      strings.Builder
	column   int
	sortKeys bool
}

func (d *dumper) write(text string) {
	d.out.WriteString(text)
	d.column += len(text)
}

func (d *dumper) newline(indent int) {
	d.out.WriteByte('\n')
	d.column = 0
	d.write(strings.Repeat(" ", indent))
}

func isEmptyOrScalar(value py.Value) bool {
	items, _ := py.Sequence(value)
	dict, _ := value.(*py.Dict)
	return len(items) == 0 && dict.Len() == 0
}

// value writes at the cursor; the lines after the first start at indent.
func (d *dumper) value(value py.Value, indent int) bool {
	if dict, ok := value.(*py.Dict); ok {
		return d.mapping(dict, indent)
	}
	items, ok := py.Sequence(value)
	if !ok {
		return d.scalar(value, max(indent, indentStep))
	}
	if len(items) == 0 {
		d.write("[]")
	}
	for i, item := range items {
		if i > 0 {
			d.newline(indent)
		}
		if d.write("- "); !d.value(item, indent+indentStep) {
			return false
		}
	}
	return true
}

func (d *dumper) mapping(dict *py.Dict, indent int) bool {
	keys := dict.Keys()
	if len(keys) == 0 {
		d.write("{}")
	}
	if d.sortKeys {
		keys = dict.SortedKeys()
	}
	for i, key := range keys {
		if i > 0 {
			d.newline(indent)
		}
		if !d.scalar(key, unfolded) {
			return false
		}
		d.write(":")
		value, _ := dict.Get(key)
		inner := indent + indentStep
		if items, _ := py.Sequence(value); len(items) > 0 {
			inner = indent
		}
		if isEmptyOrScalar(value) {
			d.write(" ")
		} else {
			d.newline(inner)
		}
		if !d.value(value, inner) {
			return false
		}
	}
	return true
}

func (d *dumper) scalar(value py.Value, indent int) bool {
	switch value := value.(type) {
	case nil:
		d.write("null")
	case string:
		d.text(value, indent)
	case bool, int64, *big.Int:
		d.write(fmt.Sprint(value))
	case float64:
		d.write(formatFloat(value))
	default:
		d.write(py.Str(value))
		return isDate(value)
	}
	return true
}

func formatFloat(number float64) string {
	text := py.Str(number)
	switch {
	case math.IsNaN(number):
		return ".nan"
	case math.IsInf(number, 0):
		return strings.Replace(text, "inf", ".inf", 1)
	case !strings.Contains(text, "."):
		return strings.Replace(text, "e", ".0e", 1)
	}
	return text
}

// unfolded stands for the indent of a key, which has to stay on one line.
const unfolded = -1

func (d *dumper) text(text string, indent int) {
	awkwardBreak := strings.Contains(text, " \n") || strings.Contains(text, "\n ") || indent == unfolded && strings.Contains(text, "\n")
	switch {
	case awkwardBreak || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && (r < ' ' || r > '~') }):
		d.write(fmt.Sprintf("%+q", text))
	case needsQuotes(text):
		d.write("'")
		d.folded(strings.ReplaceAll(text, "'", "''"), indent)
		d.write("'")
	default:
		d.folded(text, indent)
	}
}

// needsQuotes reports whether printable ASCII text would be read back as something else.
func needsQuotes(text string) bool {
	if value, _ := resolve(text); value != py.Value(text) || text == "<<" || text == "=" {
		return true
	}
	startsWith := func(prefix string) bool { return strings.HasPrefix(text+" ", prefix) }
	return strings.ContainsAny(text[:1], " #,[]{}&*!|>'\"%@`") || strings.HasSuffix(text, " ") ||
		slices.ContainsFunc([]string{"- ", "? ", "---", "..."}, startsWith) ||
		strings.Contains(text+" ", ": ") || strings.Contains(text, " #") || strings.Contains(text, "\n")
}

// folded breaks long text at single spaces. A lone line break reads back as a space, so real ones get one more.
func (d *dumper) folded(text string, indent int) {
	for i := range len(text) {
		before, after := text[max(i-1, 0)], text[min(i+1, len(text)-1)]
		switch {
		case text[i] == '\n':
			d.out.WriteByte('\n')
			if i == len(text)-1 || after != '\n' {
				d.newline(indent)
			}
		case text[i] == ' ' && before != ' ' && after != ' ' && indent != unfolded && d.column > foldColumn:
			d.newline(indent)
		default:
			d.write(text[i : i+1])
		}
	}
}
