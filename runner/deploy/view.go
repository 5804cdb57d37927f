package deploy

import (
	"cmp"
	"strings"

	"purlin/compiler/dialect"
)

// view recreates a view if anything that it was made from has changed, or if somebody else has replaced it.
func (d *differ) view() error {
	want, record := d.want, &d.change.Record
	made := []string{strings.ReplaceAll(want.CreateView, want.Renewed, ""), want.Comment}
	for _, column := range want.Columns {
		made = append(made, column.Name, d.dialect.TypeName(d.dialect.ParseType(column.Type)), column.Comment)
	}
	record.Sent, record.Renewed = digest(made...), want.Renewed != ""
	reason, err := d.whyRecreateView()
	if err != nil || reason == "" {
		record.Stored = d.known().Stored
		return err
	}
	comments, err := d.statements(d.conn, "get_node_comments_sql", want.Object, want.Comment, definitions(d.dialect, want.Columns, nil))
	if err != nil {
		return err
	}
	// An overridden CREATE need not say OR REPLACE.
	replaces := want.Node.Declared.CreateSQL == nil || strings.Contains(strings.Join(strings.Fields(strings.ToLower(want.CreateView)), " "), "create or replace ")
	return d.replace(reason, append(d.split(cmp.Or(want.Unsent, want.CreateView)), comments...), replaces)
}

func (d *differ) whyRecreateView() (string, error) {
	switch known := d.known(); {
	case d.object == nil:
		return "it is new", nil
	case d.object.Kind != dialect.View:
		return "its kind changed", nil
	case d.moves:
		return "its name changed", nil
	case known.Sent == "":
		return "the ledger does not know its definition", nil
	case known.Sent != d.change.Record.Sent:
		return "its query, columns or descriptions changed", nil
	case d.want.Afresh:
		return "each run renews it", nil
	case known.Stored == "":
		return "", nil
	}
	stored, err := d.definitions.get(d.Deployment, d.conn, *d.object, readDefinitions)
	// A role that does not own a view is not shown its definition.
	if err != nil || stored[""] == "" || definitionDigest(stored[""]) == d.known().Stored {
		return "", err
	}
	return "it was changed outside purlin", nil
}
