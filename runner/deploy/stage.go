// Package deploy compares what a project wants with what the warehouse has, and gives the difference as stages with their SQL.
package deploy

import (
	"fmt"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/ledger"
)

// Action is what a stage does.
type Action string

// The actions, in the order in which one node has them.
const (
	Create       Action = "create"
	Rename       Action = "rename"
	RenameColumn Action = "rename_column"
	AddColumn    Action = "add_column"
	AlterColumn  Action = "alter_column"
	DropColumn   Action = "drop_column"
	Recreate     Action = "recreate"
	Comment      Action = "comment"
	Metadata     Action = "metadata"
	Drop         Action = "drop"
)

// Stage is one step in bringing an object up to date.
type Stage struct {
	Action Action
	// Column or Key says which part of the object changes.
	Column, Key string
	Was, Is     py.Value
	// Note says why, where Was and Is do not.
	Note string
	// Loss is what a run could not bring back, or "".
	Loss string
	// SQL is empty for metadata, and where a later stage copies the table and so does this too.
	SQL []string
}

// Change is the stages of one object. With none, it may still bring the ledger up to date.
type Change struct {
	// Node is nil for an object that the project no longer has.
	Node     *manifest.Node
	Name, ID string
	Object   dialect.Relation
	Stages   []Stage
	// From is the object as it is now, or nil.
	From *dialect.Relation
	// Replaces is set where a new object takes the name, without the old one's indexes.
	Replaces bool
	// WaitsFor names a model that a run must build before the stages can be carried out.
	WaitsFor string
	// Record is what the ledger will say of the object.
	Record ledger.Record

	// rows is a query of the rows that a table will have, over what is there now; "" if it will have none.
	rows string
	// columns is set for a table that is altered, which may keep more of them than its node asks for.
	columns []dialect.Column
	// vacated is where the object was, if that is to be forgotten.
	vacated *dialect.Relation
	// intent is saved before stages that no transaction covers.
	intent *ledger.Record
}

func (c *Change) add(stage Stage) { c.Stages = append(c.Stages, stage) }

// Consent is the names given to --allow-data-loss.
type Consent []string

// Covers reports whether the data of a node may be lost.
func (c Consent) Covers(name, id string) bool {
	return slices.Contains(c, name) || slices.Contains(c, id)
}

// Check returns an error if the change loses data without consent.
func (c Consent) Check(change *Change) error {
	var losses []string
	for _, stage := range change.Stages {
		if stage.Loss != "" {
			losses = append(losses, fmt.Sprintf("%s (%s)", stage.Loss, stage.Action))
		}
	}
	if len(losses) == 0 || c.Covers(change.Name, change.ID) {
		return nil
	}
	var at diag.Position
	if change.Node != nil {
		at = diag.Position{File: change.Node.At.File}
	}
	return diag.Errorf(at, "%s would lose %s, which no run could bring back", change.Name, strings.Join(losses, " and ")).
		WithHint("if that is meant, add --allow-data-loss %s; if something was renamed, say so with renamed_from", change.Name)
}

// Tables returns the tables that the change's statements touch, under their old names and their new.
func (c *Change) Tables() []dialect.Relation {
	var tables []dialect.Relation
	if slices.ContainsFunc(c.Stages, func(stage Stage) bool { return len(stage.SQL) > 0 }) {
		for _, object := range []*dialect.Relation{c.From, &c.Object} {
			if object != nil && object.Kind == dialect.Table {
				tables = append(tables, *object)
			}
		}
	}
	return tables
}

func kindName(object dialect.Relation) string {
	if object.Transient {
		return "transient " + object.Kind.Keyword()
	}
	return object.Kind.Keyword()
}

// shown returns a name as a person would write it.
func (dep *Deployment) shown(object dialect.Relation) string {
	stored := dep.dialect.AsStored(object)
	stored.Quoted = dialect.Parts{}
	return dep.dialect.Render(stored)
}
