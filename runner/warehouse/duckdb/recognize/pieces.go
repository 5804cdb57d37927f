package recognize

import (
	"slices"
	"strings"

	"purlin/compiler/dialect"
)

// piece is a token of SQL, or a bracket with all that it holds. The zero value is what lies past the end.
type piece struct {
	// text is the token, or the opening bracket.
	text       string
	start, end int
	inner      pieces
}

type pieces []piece

// maxNesting is above DuckDB's own limit on the depth of an expression.
const maxNesting = 2000

// readPieces returns nothing if brackets do not pair up, and leaves it to DuckDB to say so.
func readPieces(sql string) pieces {
	open := []piece{{}}
	for t := range dialect.DuckDB.Tokens(sql) {
		p := piece{text: t.Text, start: t.Start, end: t.End}
		switch t.Text {
		case "(", "[", "{":
			if open = append(open, p); len(open) > maxNesting {
				return nil
			}
			continue
		case ")", "]", "}":
			if len(open) == 1 {
				return nil
			}
			open[len(open)-1].end = p.end
			p, open = open[len(open)-1], open[:len(open)-1]
		}
		open[len(open)-1].inner = append(open[len(open)-1].inner, p)
	}
	if len(open) > 1 {
		return nil
	}
	return open[0].inner
}

func (p piece) is(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, p.text) })
}

// isName reports whether the piece is a word or a quoted name.
func (p piece) isName() bool {
	if p.text == "" {
		return false
	}
	c := p.text[0]
	return c == '"' || (c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z') && !strings.HasSuffix(p.text, "'")
}

// name is the name that the piece spells, and key is equal for names that DuckDB takes for the same.
func (p piece) name() string { return dialect.DuckDB.Stored(p.text, false) }
func (p piece) key() string  { return dialect.DuckDB.NameKey(p.text, false) }

func (p piece) isSubquery() bool { return p.is("(") && p.inner.at(0).is("select", "with", "from") }

func (ps pieces) at(i int) piece {
	if i < 0 || i >= len(ps) {
		return piece{}
	}
	return ps[i]
}

func (ps pieces) last() piece { return ps.at(len(ps) - 1) }

// spell reports whether the words of a phrase stand from i on.
func (ps pieces) spell(i int, phrase string) bool {
	for word := range strings.FieldsSeq(phrase) {
		if !ps.at(i).is(word) {
			return false
		}
		i++
	}
	return true
}

// are reports whether the pieces are just the words of a phrase.
func (ps pieces) are(phrase string) bool {
	return len(ps) == len(strings.Fields(phrase)) && ps.spell(0, phrase)
}

func (ps pieces) contain(phrase string) bool {
	for i := range ps {
		if ps.spell(i, phrase) {
			return true
		}
	}
	return false
}

// items splits a list at its commas.
func (ps pieces) items() []pieces {
	if len(ps) == 0 {
		return nil
	}
	items := []pieces{nil}
	for _, p := range ps {
		if p.is(",") {
			items = append(items, nil)
		} else {
			items[len(items)-1] = append(items[len(items)-1], p)
		}
	}
	return items
}

// walk visits every piece, at any depth.
func (ps pieces) walk(visit func(piece)) {
	for _, p := range ps {
		visit(p)
		p.inner.walk(visit)
	}
}
