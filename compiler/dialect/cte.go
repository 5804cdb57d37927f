package dialect

import (
	"cmp"
	"slices"
	"strings"
)

// DefineCTE returns the text that defines name as query. The line breaks keep a trailing comment harmless.
func DefineCTE(name, query string) string { return " " + name + " as (\n" + query + "\n)" }

// PrependCTEs puts definitions first in the query's WITH clause, adding the clause if there is none.
// lines holds a number for each line of query; the lines that are added get 0.
func (d *Dialect) PrependCTEs(query string, lines []int32, definitions []string) (string, []int32) {
	if len(definitions) == 0 {
		return query, lines
	}
	l, added := d.newLexer(query), strings.Join(definitions, ", ")
	first, second := cmp.Or(l.next(), Token{Start: len(query)}), l.next()
	var at int
	switch {
	case !first.Is("with"):
		at, added = first.Start, "with"+added+" "
	case second.Is("recursive"):
		at, added = second.End, added+", "
	default:
		at, added = first.End, added+", "
	}
	// The line that is split keeps its number on its second half, where the query goes on.
	if line := strings.Count(query[:at], "\n"); line <= len(lines) {
		lines = slices.Concat(lines[:line], make([]int32, strings.Count(added, "\n")), lines[line:])
	}
	return query[:at] + added + query[at:], lines
}
