package deploy

import (
	"slices"
	"strings"
	"unicode"

	"purlin/compiler/dialect"
)

// Outlook is an object as its readers will find it, once the project is deployed and run.
type Outlook struct {
	Object dialect.Relation
	// Columns is nil if what is there now will do. Otherwise readers are bound to a stand-in that has them.
	Columns []dialect.Column
	// Rows is a query of the rows that the object will start with, over Inputs, or "" if it has none or nobody knows.
	Rows   string
	Inputs Outlooks
	// Unsure says that the columns may turn out otherwise, and Unknown that there is not even a guess.
	Unsure, Unknown bool
	// WaitsFor names the model that a run must build before the object has its columns.
	WaitsFor string
}

// Outlook returns how the change leaves its object, given the columns that it will have.
func (c *Change) Outlook(columns []dialect.Column) *Outlook {
	outlook := &Outlook{Object: c.Object, WaitsFor: c.WaitsFor}
	if slices.ContainsFunc(c.Stages, func(s Stage) bool { return s.Action != Comment && s.Action != Metadata }) {
		outlook.Columns, outlook.Rows = columns, c.rows
		if c.columns != nil {
			outlook.Columns = c.columns
		}
	}
	return outlook
}

// Outlooks are those of the objects that a node reads.
type Outlooks []*Outlook

// StandIn returns the outlook of an object that needs a stand-in, or nil.
func (o Outlooks) StandIn(d *dialect.Dialect, object dialect.Relation) *Outlook {
	for _, outlook := range o {
		if outlook.Columns != nil && d.Key(outlook.Object) == d.Key(object) {
			return outlook
		}
	}
	return nil
}

// Typed returns SQL that reads empty stand-ins in place of the objects. Its lines keep their numbers.
func (o Outlooks) Typed(d *dialect.Dialect, sql string) string {
	for _, outlook := range o {
		if outlook.Columns != nil {
			sql = substitute(d, sql, outlook.Object, func() string { return d.EmptyQuery(outlook.Columns) })
		}
	}
	return sql
}

// longestFilled bounds the SQL of views within views, which can double with each layer.
const longestFilled = 500_000

// Filled returns SQL that reads the rows that the objects will have. It reports false if one of them has none yet.
func (o Outlooks) Filled(d *dialect.Dialect, sql string) (string, bool) {
	filled := true
	for _, outlook := range o {
		if outlook.Columns == nil || !filled {
			continue
		}
		sql = substitute(d, sql, outlook.Object, func() string {
			rows, ok := outlook.Inputs.Filled(d, outlook.Rows)
			filled = filled && ok && rows != "" && len(rows) < longestFilled
			return rows + "\n"
		})
	}
	return sql, filled
}

// substitute puts a subquery wherever SQL has an object's name as ref() writes it. Columns can still be qualified by that name.
func substitute(d *dialect.Dialect, sql string, object dialect.Relation, query func() string) string {
	name, alias := d.Render(object), d.Render(dialect.Relation{Identifier: object.Identifier, Quoted: object.Quoted})
	var written strings.Builder
	subquery := ""
	for {
		before, rest, found := strings.Cut(sql, name)
		if written.WriteString(before); !found {
			return written.String()
		}
		switch sql = rest; {
		case strings.TrimRightFunc(before, continuesName) != before || strings.TrimLeftFunc(rest, continuesName) != rest:
			written.WriteString(name)
		case strings.HasPrefix(rest, "."):
			written.WriteString(alias)
		default:
			if subquery == "" {
				subquery = "(" + query() + ")"
			}
			if written.WriteString(subquery); !startsWithAlias(d, rest) {
				written.WriteString(" as " + alias)
			}
		}
	}
}

// continuesName holds for what makes a match part of a longer name, or of a string.
func continuesName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(`_$"'`, r)
}

func startsWithAlias(d *dialect.Dialect, rest string) bool {
	const afterTable = " anti asof at before connect cross except fetch full group having inner intersect join left limit match_condition" +
		" match_recognize minus natural offset on order pivot positional qualify right sample select semi start tablesample union unpivot using where window "
	word := d.Keyword(rest)
	return strings.HasPrefix(strings.TrimSpace(rest), `"`) || word != "" && !strings.Contains(afterTable, " "+word+" ")
}
