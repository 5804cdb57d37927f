package deploy

import (
	"fmt"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/runner/columns"
)

// alterColumns renames, adds, alters and drops, in that order: a table must never be left with no column.
func (a *alteration) alterColumns() (err error) {
	if a.stored, err = a.conn.Columns(*a.object); err != nil {
		return err
	}
	renamed, err := a.renameColumns()
	if err != nil {
		return err
	}
	diff := columns.Compare(a.dialect, renamed, Plain(a.columns))
	dropped := a.keepVanished(diff.Removed)
	a.sources = map[string]string{}
	for _, column := range diff.Added {
		if err := a.addColumn(column); err != nil {
			return err
		}
	}
	for i := range a.columns {
		if was, stays := a.before[a.key(a.columns[i].Name)]; stays {
			if err := a.alterColumn(was, &a.columns[i].Column); err != nil {
				return err
			}
		}
	}
	for _, column := range dropped {
		if err := a.dropColumn(column); err != nil {
			return err
		}
	}
	return nil
}

// keepVanished has the table keep those columns that only the data no longer gives, and returns the others.
func (a *alteration) keepVanished(removed []dialect.Column) (dropped []dialect.Column) {
	for _, column := range removed {
		if a.keepsColumns() && !slices.Contains(a.known().Steady, a.key(column.Name)) {
			a.columns = append(a.columns, Column{Column: column})
		} else {
			dropped = append(dropped, column)
		}
	}
	return dropped
}

func (a *alteration) dropColumn(column dialect.Column) error {
	loss, err := a.loss(a.isPrecious(), "the column "+column.Name)
	a.change.add(Stage{Action: DropColumn, Column: column.Name, Was: column.Type, Loss: loss, SQL: []string{a.alter("drop column %s", a.quoted(column.Name))}})
	return err
}

// storedKey returns the key that a wanted column has today. An added one gets a key that nothing has.
func (a *alteration) storedKey(name string) string {
	if was, stays := a.before[a.key(name)]; stays {
		return a.key(was.Name)
	}
	return "\x00"
}

func (a *alteration) alter(format string, args ...any) string {
	return "alter table " + a.dialect.Render(a.change.Object) + " " + fmt.Sprintf(format, args...)
}

func (a *alteration) addColumn(column dialect.Column) error {
	name := a.quoted(column.Name)
	a.sources[a.key(column.Name)] = fmt.Sprintf("cast(null as %s)", column.Type)
	stage := Stage{Action: AddColumn, Column: column.Name, Is: typeOf(column), SQL: []string{a.alter("add column %s %s", name, column.Type)}}
	if column.NotNull {
		stage.SQL = append(stage.SQL, a.alter("alter column %s set not null", name))
		if err := a.checkNotNull(column, "null"); err != nil {
			return err
		}
	}
	a.change.add(stage)
	return nil
}

func (a *alteration) alterColumn(was dialect.Column, is *dialect.Column) error {
	key, name := a.key(is.Name), a.quoted(is.Name)
	a.sources[key] = a.quoted(was.Name)
	// A NOT NULL that the node never asked for is somebody else's.
	is.NotNull = is.NotNull || was.NotNull && !slices.Contains(a.known().NotNull, a.key(was.Name))
	stage := Stage{Action: AlterColumn, Column: is.Name, Was: typeOf(was), Is: typeOf(*is)}
	retyped := !a.dialect.SameType(was.Type, is.Type)
	if retyped {
		stage.SQL = append(stage.SQL, a.alter("alter column %s set data type %s", name, is.Type))
		if err := a.retype(was, *is, &stage); err != nil {
			return err
		}
	}
	switch {
	case is.NotNull && !was.NotNull:
		stage.SQL = append(stage.SQL, a.alter("alter column %s set not null", name))
	case was.NotNull && !is.NotNull:
		stage.SQL = append(stage.SQL, a.alter("alter column %s drop not null", name))
	case !retyped:
		return nil
	}
	a.change.add(stage)
	if !is.NotNull {
		return nil
	}
	return a.checkNotNull(*is, a.sources[key])
}

// retype decides how stored values get their new type, and whether casting them back would give them again.
func (a *alteration) retype(was, is dialect.Column, stage *Stage) error {
	stored, key := a.quoted(was.Name), a.key(is.Name)
	a.copies = a.copies || !a.dialect.AltersInPlace(was.Type, is.Type)
	if a.dialect.Holds(is.Type, was.Type) {
		a.sources[key] = fmt.Sprintf("cast(%s as %s)", stored, is.Type)
		return nil
	}
	there, err := a.convert(stored, was.Type, is.Type)
	if err != nil {
		return err
	}
	back, err := a.convert(there, is.Type, was.Type)
	if err != nil {
		return err
	}
	lossy, err := a.anyRow(a.conn, *a.object, back+" is distinct from "+stored)
	if lossy && a.isPrecious() {
		stage.Loss = fmt.Sprintf("values of %s that %s cannot hold exactly", is.Name, is.Type)
	}
	a.sources[key], a.copies = there, a.copies || lossy
	return err
}

// convert returns an expression that casts a value, and gives NULL for one that cannot be cast.
func (a *alteration) convert(value, from, to string) (string, error) {
	source, target := a.dialect.ParseType(from), a.dialect.ParseType(to)
	byText := source.Class == dialect.Text && target.Class != dialect.Other || isScalar(source) && isScalar(target) && (!isMoment(source) || !isMoment(target))
	sql, err := a.conn.Macro("dbt.cast_or_null", value, to, byText)
	return strings.TrimSpace(sql), err
}

func isScalar(t dialect.Type) bool { return t.Class != dialect.Other && t.Class != dialect.Binary }

func isMoment(t dialect.Type) bool {
	return t.Class == dialect.Date || t.Class == dialect.Timestamp || t.Class == dialect.TimestampTZ
}

// checkNotNull makes sure that no stored row would have NULL in a column that refuses it.
func (a *alteration) checkNotNull(column dialect.Column, source string) error {
	hasNulls, err := a.anyRow(a.conn, *a.object, source+" is null")
	switch {
	case err != nil || !hasNulls:
		return err
	case !a.isPrecious():
		a.unfit = "its rows have no value for " + column.Name
		return nil
	}
	return diag.Errorf(a.want.Node.At, "the column %s is to be NOT NULL, but rows that %s keeps have no value for it", column.Name, a.change.Name).
		WithHint("deploy it without the constraint and fill it in first, or empty the table with `run --full-refresh --allow-data-loss %s`", a.change.Name)
}
