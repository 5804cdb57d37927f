package materialize

import (
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/columns"
)

// withStoredKeyTypes returns staged rows whose key has the table's types, which fitColumns has seen to hold it.
// Left to compare two types, the warehouse would take the looser, in which one new key can match several stored ones.
// It gives staged back where there is no such doubt.
func (j *Job) withStoredKeyTypes(table, staged dialect.Relation, fitted fit, uniqueKey py.Value) (dialect.Relation, error) {
	inKey, err := j.misleadsKey(uniqueKey)
	if err != nil || !slices.ContainsFunc(fitted.Retyped, inKey) {
		return staged, err
	}
	// The table may have been changed since.
	c, err := j.compareColumns(table, staged)
	if err != nil || !slices.ContainsFunc(c.Retyped, inKey) {
		return staged, err
	}
	for _, change := range c.Retyped {
		if !inKey(change) {
			continue
		}
		if err := j.checkSpelling(table, staged, change); err != nil {
			return staged, err
		}
	}
	return j.stage(j.selectCast(staged, c, inKey))
}

// selectCast returns a query for staged rows in which the picked columns have their stored types.
func (j *Job) selectCast(staged dialect.Relation, c comparison, picked func(columns.Change) bool) string {
	selected := make([]string, len(c.incoming))
	for i, column := range c.incoming {
		selected[i] = j.dialect.QuoteName(column.Name)
	}
	for _, change := range c.Retyped {
		if name := j.dialect.QuoteName(change.Is.Name); picked(change) {
			selected[slices.Index(selected, name)] = "cast(" + name + " as " + change.Was.Type + ") as " + name
		}
	}
	return "select " + strings.Join(selected, ", ") + " from " + j.dialect.Render(staged)
}

// misleadsKey returns a test of whether a column's other type could make a new key meet the wrong stored one, or miss its own.
func (j *Job) misleadsKey(uniqueKey py.Value) (func(columns.Change) bool, error) {
	listed, err := j.call("dbt.unique_key_parts", uniqueKey)
	parts, _ := listed.(*py.List)
	return func(change columns.Change) bool {
		return parts != nil && slices.ContainsFunc(parts.Items, func(part py.Value) bool {
			if words(py.Str(part)) == words(change.Is.Name) {
				return !j.comparesExactly(change)
			}
			return isNamedIn(change.Is, part) && !j.spellsAlike(change)
		})
	}, err
}

func isNamedIn(column dialect.Column, expressions py.Value) bool {
	return py.Truth(expressions) && strings.Contains(words(py.Str(expressions)), words(column.Name))
}

// confusedKey finds a stored key of text that another type could not tell from a second one, as with '7' and '7.0'.
func (j *Job) confusedKey(table dialect.Relation, change columns.Change) (value string, found bool, err error) {
	if j.dialect.ParseType(change.Was.Type).Class != dialect.Text || !isNamedIn(change.Was, j.node.Config.Value("unique_key")) {
		return "", false, nil
	}
	result, err := j.query("dbt.get_confused_text_sql", table, j.dialect.QuoteName(change.Was.Name), change.Is.Type)
	if err != nil || len(result.Rows) == 0 {
		return "", false, err
	}
	return j.shown(result.Rows[0][0]), true, nil
}

// comparesExactly reports whether values of a column's two types are equal only if they would be stored alike.
func (j *Job) comparesExactly(change columns.Change) bool {
	was, is := change.Was.Type, change.Is.Type
	return j.dialect.Holds(was, is) || j.dialect.Holds(is, was)
}

// spellsAlike reports whether equal values of a column's two types are also the same text, as an expression may need: 2.50 and 2.5 are not.
func (j *Job) spellsAlike(change columns.Change) bool {
	stored, incoming := j.dialect.ParseType(change.Was.Type), j.dialect.ParseType(change.Is.Type)
	return stored.Class == incoming.Class && (stored.Class == dialect.Text || stored.Class == dialect.Integer) && j.comparesExactly(change)
}

// checkSpelling refuses to guess whether the new key 7 is the stored '007', which it would replace or double.
func (j *Job) checkSpelling(table, staged dialect.Relation, change columns.Change) error {
	if j.dialect.ParseType(change.Was.Type).Class != dialect.Text {
		return nil
	}
	found, err := j.query("dbt.get_other_spelling_sql", table, staged, j.dialect.QuoteName(change.Was.Name), change.Is.Type)
	if err != nil || len(found.Rows) == 0 {
		return err
	}
	return diag.Errorf(j.node.At, "the key %s is stored as text, but the query of %s gives it as %s, which cannot tell the stored %s from its other spellings",
		change.Was.Name, j.node.Name, change.Is.Type, j.shown(found.Rows[0][0])).
		WithHint("have the query give the key as text, spelt as it is stored")
}
