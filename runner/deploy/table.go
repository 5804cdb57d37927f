package deploy

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// alteration is the change of a table that stays.
type alteration struct {
	*differ
	// stored is what the table has, and before the same by the key that each column will have.
	stored []dialect.Column
	before map[string]dialect.Column
	// columns is what the table will have, and sources the expression over today's table that gives each, by key.
	columns []Column
	sources map[string]string
	comment string
	// copies is set once any stage cannot be done in place.
	copies bool
	// unfit says why rows that a run can rebuild do not fit the new structure.
	unfit string
}

func (d *differ) table() error {
	switch {
	case d.object == nil:
		return d.emptyTable("")
	case d.object.Kind != dialect.Table:
		return d.emptyTable("its kind changed")
	case d.want.Afresh:
		return d.emptyTable("--full-refresh")
	}
	known, record := d.known(), &d.change.Record
	// Load records are trusted only for the very table that they were written with.
	if record.ContentsID = known.ContentsID; record.ContentsID == "" || d.change.vacated != nil && !d.moves {
		record.ContentsID = rand.Text()
	}
	a := &alteration{differ: d, columns: slices.Clone(d.want.Columns), comment: d.want.Comment}
	for _, step := range []func() error{a.checkFixed, a.move, a.alterColumns, a.alterKind, a.alterComments, a.alterSettings} {
		if err := step(); err != nil {
			return err
		}
	}
	switch {
	case a.unfit != "":
		return d.emptyTable(a.unfit)
	case len(d.change.Stages) > 0 && known.Type != "" && d.want.Node.Declared.Definition.Bool("recreate_on_change"):
		return d.emptyTable("any change recreates a " + record.Type + " node")
	}
	return a.finish()
}

func (a *alteration) move() error {
	if !a.moves {
		return nil
	}
	from, to := *a.object, a.change.Object
	a.copies = !a.dialect.MovesInPlace(from, to)
	sql, err := a.statements(a.conn, "get_move_sql", from, to)
	a.change.add(Stage{Action: Rename, Was: a.shown(from), Is: a.shown(to), SQL: sql})
	return err
}

// alterKind copies a table that becomes transient or permanent, or whose constraints change.
func (a *alteration) alterKind() error {
	was, is, known := *a.object, a.change.Object, a.known()
	var err error
	if was.Transient, err = a.isTransient(); err != nil {
		return err
	}
	constraints := a.change.Record.Constraints
	switch {
	case !slices.Equal(known.Constraints, constraints):
		const reason = "its constraints changed"
		if known.Type != "" && !a.isPrecious() {
			a.unfit = reason
		}
		a.change.add(Stage{Action: Recreate, Key: "constraints", Was: py.ListOf(known.Constraints), Is: py.ListOf(constraints)})
	case was.Transient != is.Transient:
		a.change.add(Stage{Action: Recreate, Was: kindName(was), Is: kindName(is)})
	default:
		a.copies = a.copies || len(a.change.Stages) > 0 && len(constraints) > 0 && !a.dialect.AltersIndexedTables()
		return nil
	}
	a.copies = true
	return nil
}

// isTransient reports what kind the table is now. Where it could not be any other, it is the kind that is wanted.
func (a *alteration) isTransient() (bool, error) {
	known, wanted := a.known(), a.change.Object.Transient
	if !a.dialect.HasTransientTables() {
		return known.Transient || known.Type == "" && wanted, nil
	}
	stored, err := a.transience.get(a.Deployment, a.conn, *a.object, readTransience)
	return stored[""] == "YES" || stored[""] == "ALWAYS" && wanted, err
}

// alterComments sets the comments that the node gives or gave. Any other is somebody else's, and a copy takes it along.
func (a *alteration) alterComments() error {
	ours := a.known().Commented
	if len(ours)+len(a.change.Record.Commented) == 0 && !a.copies {
		return nil
	}
	stored, err := a.comments.get(a.Deployment, a.conn, *a.object, readComments)
	if err != nil {
		return err
	}
	set := func(column, storedKey string, wanted *string) error {
		was := stored[storedKey]
		if *wanted == "" && !slices.Contains(ours, storedKey) {
			*wanted = was
		}
		if *wanted == was {
			return nil
		}
		sql, err := a.statements(a.conn, "get_set_comment_sql", a.change.Object, a.quoted(column), *wanted)
		a.change.add(Stage{Action: Comment, Column: column, Was: was, Is: *wanted, SQL: sql})
		return err
	}
	err = set("", "", &a.comment)
	for i := 0; err == nil && i < len(a.columns); i++ {
		err = set(a.columns[i].Name, a.storedKey(a.columns[i].Name), &a.columns[i].Comment)
	}
	return err
}

func (a *alteration) quoted(column string) string {
	if column == "" {
		return ""
	}
	return a.dialect.QuoteName(column)
}

// alterSettings adds a stage for each change in how the table loads.
func (a *alteration) alterSettings() error {
	const truncates = "truncate_before"
	known, record := a.known(), &a.change.Record
	was, is := maps.Clone(known.Settings), record.Settings
	if known.Type == "" {
		was = maps.Clone(is)
	}
	keys := maps.Clone(is)
	maps.Copy(keys, was)
	delete(keys, truncates)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !bytes.Equal(was[key], is[key]) {
			a.change.add(Stage{Action: Metadata, Key: key, Was: decoded(was[key]), Is: decoded(is[key])})
		}
	}
	if known.KeepsRows == record.KeepsRows || known.Type == "" && !known.KeepsRows {
		return nil
	}
	loss, err := a.loss(known.KeepsRows, "the rows that it has kept, at its next run")
	a.change.add(Stage{Action: Metadata, Key: truncates, Was: !known.KeepsRows, Is: !record.KeepsRows, Loss: loss})
	return err
}

func decoded(text json.RawMessage) py.Value {
	value, err := py.FromJSON(text)
	if err != nil {
		return nil
	}
	return value
}

// keepOrder leaves stored columns in their places, in a copy too, and has added ones follow.
func (a *alteration) keepOrder() {
	places := map[string]int{}
	for i, column := range a.stored {
		places[a.key(column.Name)] = i - len(a.stored)
	}
	slices.SortStableFunc(a.columns, func(x, y Column) int { return places[a.storedKey(x.Name)] - places[a.storedKey(y.Name)] })
}

// finish has one copy, which is all or nothing, do the work of every stage if any of them needs it.
func (a *alteration) finish() error {
	change, from := a.change, *a.object
	a.keepOrder()
	selected := make([]string, len(a.columns))
	for i, column := range a.columns {
		selected[i] = a.sources[a.key(column.Name)] + " as " + a.quoted(column.Name)
	}
	change.rows = "select " + strings.Join(selected, ", ") + " from " + a.dialect.Render(from)
	change.columns = Plain(a.columns)
	if !a.copies {
		return nil
	}
	if a.isPrecious() && change.Node.Config.Bool("row_access_policy") {
		return diag.Errorf(change.Node.At, "this change would copy %s, and its row access policy may hide rows from the copy", change.Name).
			WithHint("make the change by hand, with a role that sees every row")
	}
	stages := change.Stages
	if a.moves && a.dialect.MovesInPlace(from, change.Object) && a.dialect.AltersIndexedTables() {
		stages, from = stages[1:], change.Object
	}
	last := 0
	for i := range stages {
		if stages[i].SQL = nil; stages[i].Action != Comment && stages[i].Action != Metadata {
			last = i
		}
	}
	sql, err := a.copySQL(a.conn, from, change.Object, definitions(a.dialect, a.columns, a.sources), a.want.Constraints, a.comment)
	stages[last].SQL, stages[last].Note, change.Replaces = sql, "by copying the table", true
	return err
}
