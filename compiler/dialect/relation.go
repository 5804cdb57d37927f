package dialect

import "strings"

// Kind is what sort of object a relation is, in dbt's words. Empty means unknown.
type Kind string

// The kinds of relation.
const (
	Table            Kind = "table"
	View             Kind = "view"
	CTE              Kind = "cte"
	External         Kind = "external"
	MaterializedView Kind = "materialized_view"
	DynamicTable     Kind = "dynamic_table"
	Function         Kind = "function"
)

// Keyword is the kind as a statement names it.
func (k Kind) Keyword() string { return strings.ReplaceAll(string(k), "_", " ") }

// Parts holds a switch for each part of a relation's name.
type Parts struct{ Database, Schema, Identifier bool }

// AllParts has every switch on.
var AllParts = Parts{true, true, true}

// Relation names a table or view as a project wrote it. An empty part is left out.
type Relation struct {
	Database, Schema, Identifier string
	Kind                         Kind
	Quoted                       Parts
	Omitted                      Parts
	// Transient is set by a catalog listing only.
	Transient bool
}

// WithKind returns r as another kind.
func (r Relation) WithKind(kind Kind) Relation {
	r.Kind = kind
	return r
}

// Named returns a relation beside r.
func (r Relation) Named(identifier string) Relation {
	r.Identifier = identifier
	return r
}

// InSchema returns the schema that r is in, as a relation with no identifier.
func (r Relation) InSchema() Relation {
	return Relation{Database: r.Database, Schema: r.Schema, Quoted: r.Quoted, Omitted: r.Omitted}
}

// Render returns r as SQL.
func (d *Dialect) Render(r Relation) string {
	parts := make([]string, 0, 3)
	add := func(name string, quoted, omitted bool) {
		switch {
		case name == "" || omitted:
		case quoted:
			parts = append(parts, d.QuoteName(name))
		default:
			parts = append(parts, name)
		}
	}
	add(r.Database, r.Quoted.Database, r.Omitted.Database)
	add(r.Schema, r.Quoted.Schema, r.Omitted.Schema)
	add(r.Identifier, r.Quoted.Identifier, r.Omitted.Identifier)
	return strings.Join(parts, ".")
}

// Key is equal for two relations exactly when they name the same object.
type Key struct{ Database, Schema, Identifier string }

// Key returns the identity of r.
func (d *Dialect) Key(r Relation) Key {
	return Key{
		d.NameKey(r.Database, r.Quoted.Database),
		d.NameKey(r.Schema, r.Quoted.Schema),
		d.NameKey(r.Identifier, r.Quoted.Identifier),
	}
}

// AsStored returns r spelt as the catalog keeps it, and quoted, so that it means the same under any quoting config.
func (d *Dialect) AsStored(r Relation) Relation {
	return Relation{
		Database: d.Stored(r.Database, r.Quoted.Database), Schema: d.Stored(r.Schema, r.Quoted.Schema),
		Identifier: d.Stored(r.Identifier, r.Quoted.Identifier), Kind: r.Kind, Quoted: AllParts, Transient: r.Transient,
	}
}
