package nodetype

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// selectFromCall matches a SELECT whose FROM is one ref() or source(), and captures its list and the clauses after FROM.
var selectFromCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^\s*select\s+(?:distinct\s+)?([^{]*?)\s+from\s+\{\{\s*(?:ref|source)\([^{}]*\)\s*\}\}` +
		`(?:\s+(?:as\s+)?\w+)??\s*(;?\s*|(?:where|group|qualify|order|limit)\b.*)$`)
})

// selectsAsIs returns a test for the columns of its parent that a query is sure to give unchanged.
func (c *Code) selectsAsIs(d *dialect.Dialect) func(column string) bool {
	bare := []string{"*"}
	if !c.IsCall {
		bare = bareColumns(d, c.written)
	}
	return func(column string) bool {
		return slices.Contains(bare, "*") || slices.Contains(bare, strings.ToLower(column))
	}
}

// bareColumns returns the items of a plain SELECT's list that are one name or a star, in lower case.
func bareColumns(d *dialect.Dialect, sql string) []string {
	parts := selectFromCall().FindStringSubmatch(sql)
	combines := func(t dialect.Token) bool { return t.Depth == 0 && t.Is("union", "select", "from") }
	if parts == nil || slices.ContainsFunc(slices.Collect(d.Tokens(parts[1]+"\n"+parts[2])), combines) {
		return nil
	}
	var names, item []string
	for t := range d.Tokens(parts[1] + "\n,") {
		switch {
		case t.Depth < 0:
			return nil
		case t.Text != "," || t.Depth > 0:
			item = append(item, t.Text)
			continue
		case len(item) == 1 || len(item) == 3 && item[1] == ".":
			names = append(names, strings.ToLower(strings.Trim(item[len(item)-1], `"`)))
		}
		item = nil
	}
	// An open bracket shows that the FROM was a subquery's.
	if item != nil {
		return nil
	}
	return names
}

// PassesThrough returns those of the source's columns that the node does not change.
// certain is false if the type does not say, and a column may or may not be in the output.
func (f *File) PassesThrough(host Host, columns []string) (unchanged []string, certain bool, err error) {
	if _, err := f.enter(host); err != nil {
		return nil, false, err
	}
	derived := map[string]bool{}
	for name := range f.options.Dict.Dict("derived").Pairs() {
		derived[strings.ToLower(py.Str(name))] = true
	}
	selects := f.Source().selectsAsIs(host.Dialect)
	for _, name := range columns {
		var passes py.Value = true
		if f.Type.passesThrough != nil {
			host.Context.Set("column_name", strings.ToLower(name))
			if passes, err = host.Context.Native(f.Type.passesThrough); err != nil {
				return nil, false, err
			}
		}
		if py.Truth(passes) && selects(name) && !derived[strings.ToLower(name)] {
			unchanged = append(unchanged, name)
		}
	}
	return unchanged, f.Type.passesThrough != nil, nil
}
