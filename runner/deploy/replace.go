package deploy

import (
	"crypto/rand"
	"slices"

	"purlin/compiler/dialect"
)

// emptyTable makes the table anew, with no rows.
func (d *differ) emptyTable(reason string) error {
	want := d.want
	create, err := d.statements(d.conn, "get_create_node_table_sql", want.Object, want.Object.Transient,
		definitions(d.dialect, want.Columns, nil), want.Constraints, want.Comment, d.object != nil)
	if err != nil {
		return err
	}
	d.change.Record.ContentsID, d.change.rows = rand.Text(), ""
	// The record goes first: the old load records must never be taken for those of the new table.
	intent := d.change.Record
	if d.object != nil {
		intent.RenamedFrom, intent.KeepsRows = d.known().RenamedFrom, d.isPrecious()
		intent.Settings, intent.Constraints, intent.Type = d.known().Settings, d.known().Constraints, d.known().Type
		intent.RenamedColumns, intent.Transient, intent.Fixed = d.known().RenamedColumns, d.known().Transient, d.known().Fixed
	}
	d.change.intent = &intent
	return d.replace(reason, create, true)
}

// replace makes creating the object the only stage, and has it clear away whatever is there.
// inPlace says that the statements can replace an object of the same name and kind by themselves.
func (d *differ) replace(reason string, create []string, inPlace bool) (err error) {
	change := d.change
	stage := Stage{Action: Create, Is: kindName(change.Object), SQL: create}
	if old := d.object; old != nil {
		stage.Action, stage.Was, stage.Note = Recreate, kindName(*old), reason
		// Nothing says that the rows of a stranger's table could be rebuilt.
		precious := d.isPrecious() || old.Kind == dialect.Table && d.origin.record == nil && change.Object.Kind == dialect.View
		if stage.Loss, err = d.loss(precious, "the rows of "+d.shown(*old)); err != nil {
			return err
		}
		if stage.SQL, err = d.withDrop(create, inPlace); err != nil {
			return err
		}
		if d.moves {
			stage.Was, stage.Is = kindName(*old)+" "+d.shown(*old), kindName(change.Object)+" "+d.shown(change.Object)
		}
	}
	change.Stages, change.Replaces = []Stage{stage}, true
	return nil
}

func (d *differ) withDrop(create []string, inPlace bool) ([]string, error) {
	drop := []string{d.dropSQL(*d.object)}
	switch {
	case !d.moves && inPlace && d.object.Kind == d.change.Object.Kind:
		return create, nil
	case !d.moves:
		return slices.Concat(drop, create), nil
	}
	needed, err := d.isNeeded(d.conn, *d.object)
	if needed || d.origin.record == nil {
		d.change.From = nil
		return create, err
	}
	return slices.Concat(create, d.commitBetween(*d.object, d.change.Object), drop), err
}
