package materialize

import (
	"fmt"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/columns"
	"purlin/runner/event"
)

// widen makes sure that a stored column takes the staged values unchanged. It alters the column only if one would change.
func (j *Job) widen(table, staged dialect.Relation, change columns.Change) error {
	stored, incoming := change.Was.Type, change.Is.Type
	wider, exact := j.dialect.Widened(stored, incoming)
	if wider == stored {
		return nil
	}
	if exact && j.dialect.ParseType(stored).Class == dialect.Text {
		return j.do("alter_column_type", table, change.Was.Name, wider)
	}
	value, found, err := j.unkeptValue(staged, change.Is, stored)
	if err != nil || !found {
		return err
	}
	if !exact {
		wider = incoming
		if exact, err = j.mayBecome(table, change.Was, wider); err != nil {
			return err
		}
	}
	problem := diag.Errorf(j.node.At, "the column %s is stored as %s, which would change the new value %s", change.Was.Name, stored, value)
	remedy := "cast the column in the query, or rebuild the table with --full-refresh"
	if j.node.Kind == manifest.Snapshot {
		remedy = "cast the column in the query, or change its type in the table by hand"
	}
	switch {
	case !exact:
		return problem.WithHint("%s", remedy)
	case j.node.Config.HasContract():
		return problem.WithHint("the contract keeps the table from being altered: cast the column in the query, or alter it to %s by hand", wider)
	case !j.dialect.AltersInPlace(stored, wider):
		return problem.WithHint("changing it to %s would copy the table: %s", wider, remedy)
	}
	j.log(event.Info, "Widening %s.%s from %s to %s, to hold %s", j.node.Name, change.Was.Name, stored, wider, value)
	return j.do("alter_column_type", table, change.Was.Name, wider)
}

// mayBecome reports whether a stored column may take a type that is not plainly wider. One with values does not become text or lose its zone.
func (j *Job) mayBecome(table dialect.Relation, column dialect.Column, toType string) (bool, error) {
	from, to := j.dialect.ParseType(column.Type), j.dialect.ParseType(toType)
	if isSpelt(to) || from.Class == dialect.TimestampTZ && to.Class != from.Class {
		_, filled, err := j.firstValue(table, column, j.dialect.QuoteName(column.Name)+" is not null")
		return !filled, err
	}
	_, lossy, err := j.unkeptValue(table, column, toType)
	return !lossy, err
}

// retype gives a stored column the staged type, unless that would change what is stored.
func (j *Job) retype(table, staged dialect.Relation, change columns.Change) error {
	value, lossy, err := j.unkeptValue(table, change.Was, change.Is.Type)
	if err == nil && !lossy {
		value, lossy, err = j.confusedKey(table, change)
	}
	if err != nil {
		return err
	}
	if !lossy {
		return j.do("alter_column_type", table, change.Was.Name, change.Is.Type)
	}
	j.log(event.Info, "%s.%s does not become %s, which would change the stored value %s", j.node.Name, change.Was.Name, change.Is.Type, value)
	return j.widen(table, staged, change)
}

// unkeptValue is changedValue where nobody has asked for the cast, so that text must also be of the type, and '007' is not 7.
func (j *Job) unkeptValue(relation dialect.Relation, column dialect.Column, toType string) (value string, found bool, err error) {
	from, to := j.dialect.ParseType(column.Type), j.dialect.ParseType(toType)
	if j.dialect.Holds(toType, column.Type) || to.Class == dialect.Text {
		return "", false, nil
	}
	if from.Class == dialect.Text && to.Class != dialect.Other && to.Class != dialect.Binary {
		misread, err := j.text("dbt.cast_misreads_text", j.dialect.QuoteName(column.Name), toType)
		if err != nil {
			return "", false, err
		}
		if value, found, err = j.firstValue(relation, column, misread); found || err != nil {
			return value, found, err
		}
	}
	// A zone's clock shows some hours twice and others never.
	if rezoned := isMoment(from) && isMoment(to) && from.Class != to.Class; !rezoned && !mayRound(from, to) {
		return "", false, nil
	}
	return j.changedValue(relation, column, toType)
}

// mayRound reports whether the warehouse might store a value changed, where other casts succeed or fail aloud.
func mayRound(from, to dialect.Type) bool {
	switch to.Class {
	case dialect.Date:
		return isMoment(from) || isSpelt(from)
	case dialect.Timestamp, dialect.TimestampTZ:
		return isMoment(from) && from.Scale > to.Scale || from.Class == dialect.Time || isSpelt(from)
	case dialect.Time:
		return from.Class == dialect.Time && from.Scale > to.Scale || isMoment(from) || isSpelt(from)
	case dialect.Boolean:
		return from.IsNumber()
	case dialect.Integer, dialect.Decimal, dialect.Float:
		return from.IsNumber() || isSpelt(from)
	}
	return to.IsNested() && (from.IsNested() || isSpelt(from))
}

func isMoment(t dialect.Type) bool {
	return t.Class == dialect.Timestamp || t.Class == dialect.TimestampTZ
}

// isSpelt reports whether a type's values become those of others by way of their text.
func isSpelt(t dialect.Type) bool {
	return t.Class == dialect.Text || t.Name == "JSON" || t.Name == "VARIANT" || t.Name == "TIME WITH TIME ZONE" || strings.HasPrefix(t.Name, "ENUM(")
}

// changedValue finds a value of a column that another type would round.
func (j *Job) changedValue(relation dialect.Relation, column dialect.Column, toType string) (string, bool, error) {
	changes, err := j.castChanges(column, toType)
	if err != nil {
		return "", false, err
	}
	return j.firstValue(relation, column, changes)
}

// castChanges returns the condition that a type would not keep a column's value.
func (j *Job) castChanges(column dialect.Column, toType string) (string, error) {
	value, from, to := j.dialect.QuoteName(column.Name), j.dialect.ParseType(column.Type), j.dialect.ParseType(toType)
	asText := func() (string, error) {
		return j.text("dbt.cast_changes_text", "cast("+value+" as varchar)", toType, int64(to.Scale))
	}
	if isSpelt(from) {
		return asText()
	}
	if (from.Class == dialect.Time) != (to.Class == dialect.Time) {
		return value + " is not null", nil
	}
	changes, err := j.text("dbt.cast_changes_value", value, column.Type, toType)
	if err != nil || from.Class != dialect.Decimal || to.Class != dialect.Float {
		return changes, err
	}
	// Cast back to many decimal places, a float shows digits that it does not print.
	printed, err := asText()
	return "(" + changes + ") and " + printed, err
}

// firstValue returns a column's value in a row that meets a condition, as a message should have it.
func (j *Job) firstValue(relation dialect.Relation, column dialect.Column, condition string) (string, bool, error) {
	value := j.dialect.QuoteName(column.Name)
	if j.dialect.ParseType(column.Type).Class == dialect.Other {
		value = "cast(" + value + " as varchar)"
	}
	result, err := j.Query(fmt.Sprintf("select %s from %s where %s limit 1", value, j.dialect.Render(relation), condition))
	if err != nil || len(result.Rows) == 0 {
		return "", false, err
	}
	return j.shown(result.Rows[0][0]), true, nil
}
