package schedule

import (
	"iter"
	"strings"
	"unicode"
)

// mentions are the ways in which a template's text gets at relations without ref() or source().
type mentions struct {
	names map[writtenName]bool
	// looksUp is set if it searches the catalog, or makes a relation out of parts.
	looksUp bool
}

// writtenName is what may be a table's name, in lower case.
type writtenName struct {
	// schema is the word before the dot, if there is one.
	schema, identifier string
	// computed is set if an expression comes before schema, as in {{ target.schema }}_raw.orders.
	computed bool
}

func (n writtenName) mayBeIn(schema string) bool {
	return n.schema == "" || n.schema == schema || n.computed && strings.HasSuffix(schema, n.schema)
}

// mentionsIn looks at words alone. A SQL lexer would lose its way in Jinja, and skip the SQL in strings.
func mentionsIn(template string) mentions {
	found := mentions{names: map[writtenName]bool{}}
	var earlier, previous, previousGap string
	var subqueries []string
	for gap, word := range words(strings.ToLower(template)) {
		gap = strings.ReplaceAll(gap, `"`, "")
		switch {
		case word == "get_relation", word == "list_relations_without_caching", word == "information_schema", word == "create" && previous == "relation":
			found.looksUp = true
		case gap == ".":
			found.names[writtenName{previous, word, strings.HasSuffix(previousGap, "}}")}] = true
		case strings.HasSuffix(gap, "}}."), (previous == "from" || previous == "join") && strings.TrimSpace(gap) == "":
			found.names[writtenName{identifier: word, computed: strings.HasSuffix(gap, ".")}] = true
		case previous == "as" && strings.HasPrefix(strings.TrimSpace(gap), "("):
			subqueries = append(subqueries, earlier)
		}
		earlier, previous, previousGap = previous, word, gap
	}
	for _, name := range subqueries {
		delete(found.names, writtenName{identifier: name})
	}
	return found
}

// words yields each word of a text, after the gap that comes before it.
func words(text string) iter.Seq2[string, string] {
	inWord := func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }
	return func(yield func(gap, word string) bool) {
		for start := strings.IndexFunc(text, inWord); start >= 0; start = strings.IndexFunc(text, inWord) {
			rest := strings.TrimLeftFunc(text[start:], inWord)
			if !yield(text[:start], text[start:len(text)-len(rest)]) {
				return
			}
			text = rest
		}
	}
}
