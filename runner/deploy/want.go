package deploy

import (
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Column is a column as a node wants it.
type Column struct {
	dialect.Column
	Comment, RenamedFrom string
	// Clause follows the type in the column's definition, as a custom constraint does.
	Clause string
	// Steady is set for a column that does not come and go with the data.
	Steady bool
}

// Want is the object that a node file asks for.
type Want struct {
	Node *manifest.Node
	// Object has its kind, and says whether it is transient.
	Object  dialect.Relation
	Comment string
	Columns []Column
	// Constraints are a table's clauses other than NOT NULL.
	Constraints []string
	// CreateView is the script that makes a view.
	CreateView string
	// Unsent is the rest of CreateView, if the caller has run its start.
	Unsent string
	// Renewed is the piece of CreateView, if any, that differs on each run and is no change.
	Renewed string
	// Fixed is what must stay as it is for as long as a table has rows. Without a ledger, it is read back from
	// any comment that has (KEY: VALUE).
	Fixed *py.Dict
	// Afresh has the object made anew, and a table thus emptied, whatever else changes.
	Afresh bool
}

// Plain returns columns as the warehouse would describe them.
func Plain(columns []Column) []dialect.Column {
	plain := make([]dialect.Column, len(columns))
	for i, column := range columns {
		plain[i] = column.Column
	}
	return plain
}
