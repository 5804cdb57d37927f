package deploy

import (
	"encoding/json"
	"slices"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/ledger"
)

// differ works out the change of one object.
type differ struct {
	*Deployment
	origin
	conn   Conn
	want   *Want
	change *Change
	// filled is whether the object has rows, once that has been asked.
	filled *bool
}

// Node returns the stages that give a node file's object the structure that it wants.
func (dep *Deployment) Node(c Conn, want *Want) (*Change, error) {
	found, err := dep.find(c, want.Node)
	if err != nil {
		return nil, err
	}
	d := &differ{Deployment: dep, conn: c, want: want, origin: found, change: dep.start(want.Node, want.Object, found)}
	if err := d.describe(&d.change.Record); err != nil {
		return nil, err
	}
	if want.Object.Kind == dialect.View {
		return d.change, d.view()
	}
	return d.change, d.table()
}

// describe fills in what the ledger is to remember of a node file.
func (d *differ) describe(record *ledger.Record) error {
	want := d.want
	record.Type, record.Transient = want.Node.Declared.Type, want.Object.Transient
	if want.Object.Kind == dialect.View {
		return nil
	}
	record.Settings, record.RenamedColumns = map[string]json.RawMessage{}, map[string]string{}
	for key, value := range want.Node.Declared.Settings.Pairs() {
		// Encoding it again gives the spelling that a saved record has.
		encoded, err := json.Marshal(json.RawMessage(py.AppendJSON(nil, value)))
		if err != nil {
			return err
		}
		record.Settings[py.Str(key)] = encoded
	}
	record.Fixed = map[string]string{}
	for name, value := range want.Fixed.Pairs() {
		record.Fixed[py.Str(name)] = py.Str(value)
	}
	if want.Comment != "" {
		record.Commented = append(record.Commented, "")
	}
	record.Constraints = slices.Clone(want.Constraints)
	for _, column := range want.Columns {
		d.describeColumn(record, column)
	}
	for _, index := range want.Node.Config.List("indexes") {
		record.Constraints = append(record.Constraints, "index "+string(py.AppendJSON(nil, index)))
	}
	return nil
}

func (d *differ) describeColumn(record *ledger.Record, column Column) {
	key := d.key(column.Name)
	if column.Comment != "" {
		record.Commented = append(record.Commented, key)
	}
	if column.NotNull {
		record.NotNull = append(record.NotNull, key)
	}
	if column.RenamedFrom != "" {
		record.RenamedColumns[key] = column.RenamedFrom
	}
	if column.Clause != "" {
		record.Constraints = append(record.Constraints, column.Name+" "+column.Clause)
	}
	if column.Steady && d.keepsColumns() {
		record.Steady = append(record.Steady, key)
	}
}

// keepsColumns reports whether the table keeps the columns that come and go with the data.
func (d *differ) keepsColumns() bool {
	return d.change.Record.KeepsRows && d.want.Node.Declared.Definition.Bool("keep_columns")
}

func (d *differ) key(column string) string { return d.dialect.NameKey(column, true) }

// known returns the object's record, or an empty one.
func (d *differ) known() *ledger.Record {
	if d.origin.record == nil {
		return &ledger.Record{}
	}
	return d.origin.record
}

// isPrecious reports whether the object's rows may be ones that no run could rebuild.
func (d *differ) isPrecious() bool {
	return d.object.Kind == dialect.Table && (d.known().KeepsRows || d.change.Record.KeepsRows)
}

func (d *differ) hasRows() (bool, error) {
	if d.filled == nil {
		filled, err := d.anyRow(d.conn, *d.object, "true")
		if err != nil {
			return false, err
		}
		d.filled = &filled
	}
	return *d.filled, nil
}

// loss returns what, if the object is precious and has rows.
func (d *differ) loss(precious bool, what string) (string, error) {
	if !precious {
		return "", nil
	}
	if filled, err := d.hasRows(); err != nil || !filled {
		return "", err
	}
	return what, nil
}

func (dep *Deployment) anyRow(c Conn, table dialect.Relation, condition string) (bool, error) {
	result, err := c.Query("select 1 from " + dep.dialect.Render(table) + " where " + condition + " limit 1")
	return err == nil && len(result.Rows) > 0, err
}
