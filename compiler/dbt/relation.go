package dbt

import (
	"fmt"
	"iter"
	"slices"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// Relation is dbt's Relation object. Once a template has it, it does not change.
type Relation struct {
	env  *Env
	name dialect.Relation
	// external is SQL that reads files, printed in place of the name.
	external string
	// limit (None or a number) and filter make the relation print as a subquery, except through render().
	limit  py.Value
	filter string
	// view follows the name of an information schema.
	view string
	// extra is nil, or has attributes that come before the relation's own.
	extra py.HasAttrs
}

// Relation returns r as templates see it.
func (e *Env) Relation(r dialect.Relation) *Relation { return &Relation{env: e, name: r} }

// AsRelation returns the name in a Relation object.
func AsRelation(value py.Value) (dialect.Relation, bool) {
	if relation, ok := value.(*Relation); ok {
		return relation.name, true
	}
	return dialect.Relation{}, false
}

// TypeName implements py.Object.
func (r *Relation) TypeName() string { return r.env.dialect.Adapter.Class + "Relation" }

func (r *Relation) render() string {
	switch {
	case r.external != "":
		return r.external
	case r.view != "":
		return r.env.dialect.Render(r.name) + "." + r.view
	}
	return r.env.dialect.Render(r.name)
}

func (r *Relation) limited() string {
	switch {
	case r.limit == nil:
		return r.render()
	case py.Truth(r.limit):
		return fmt.Sprintf("(select * from %s limit %s)", r.render(), py.Str(r.limit))
	}
	return fmt.Sprintf("(select * from %s where false limit 0)", r.render())
}

func (r *Relation) String() string {
	if r.filter == "" {
		return r.limited()
	}
	return fmt.Sprintf("(select * from %s where %s)", r.limited(), r.filter)
}

// Repr is how a relation prints inside a list.
func (r *Relation) Repr() string { return "<" + r.TypeName() + " " + r.render() + ">" }

// Equal reports whether other is a relation with the same name, kind and policies.
func (r *Relation) Equal(other py.Value) bool {
	that, ok := other.(*Relation)
	return ok && r.name == that.name && r.String() == that.String()
}

// HashKey lets a relation be a key or a member of a set.
func (r *Relation) HashKey() any { return r.name }

// Get implements py.Mapping.
func (r *Relation) Get(key py.Value) (py.Value, bool) { return r.field(py.Str(key)) }

// get also knows 'metadata': packages recognise a relation by that and by `is mapping`.
func (r *Relation) get(args py.Args) (py.Value, error) {
	var key, fallback py.Value
	err := args.Unpack("get", "key", &key, "default?", &fallback)
	if key == "metadata" {
		return py.DictOf("type", r.TypeName()), err
	}
	if value, ok := r.Get(key); ok {
		return value, err
	}
	return fallback, err
}

// Pairs implements py.Mapping.
func (r *Relation) Pairs() iter.Seq2[py.Value, py.Value] { return r.dict().Pairs() }

// Len implements py.Mapping.
func (r *Relation) Len() int { return r.dict().Len() }

// Truth is always true.
func (*Relation) Truth() bool { return true }

func (r *Relation) dict() *py.Dict {
	fields := py.NewDict()
	for _, name := range []string{"path", "type", "quote_character", "include_policy", "quote_policy", "dbt_created", "limit"} {
		value, _ := r.field(name)
		fields.Set(name, value)
	}
	return fields
}

// Extended returns a copy of the relation that also has the attributes of extra.
func (r *Relation) Extended(extra py.HasAttrs) *Relation {
	extended := *r
	extended.extra = extra
	return &extended
}

// Attr implements py.HasAttrs.
func (r *Relation) Attr(name string) (py.Value, bool, error) {
	if r.extra != nil {
		if value, found, err := r.extra.Attr(name); found {
			return value, true, err
		}
	}
	if value, ok := r.field(name); ok {
		return value, true, nil
	}
	if method := r.method(name); method != nil {
		return method, true, nil
	}
	return relationClass{r.env, r.env.dialect.DefaultQuoting}.Attr(name)
}

func (r *Relation) field(name string) (py.Value, bool) {
	n, adapter := r.name, r.env.dialect.Adapter
	switch name {
	case "database":
		return py.OrNone(n.Database), true
	case "schema":
		return py.OrNone(n.Schema), true
	case "identifier", "name", "table":
		return py.OrNone(n.Identifier), true
	case "type":
		return py.OrNone(string(n.Kind)), true
	case "path":
		return py.DictOf("database", py.OrNone(n.Database), "schema", py.OrNone(n.Schema), "identifier", py.OrNone(n.Identifier)), true
	case "quote_policy":
		return partsDict(n.Quoted), true
	case "include_policy":
		return partsDict(inverted(n.Omitted)), true
	case "quote_character":
		return `"`, true
	case "is_table", "is_view", "is_cte", "is_materialized_view", "is_dynamic_table", "is_function", "is_pointer":
		return string(n.Kind) == name[len("is_"):], true
	case "can_be_renamed":
		return slices.Contains(adapter.Renameable, n.Kind), true
	case "can_be_replaced":
		return slices.Contains(adapter.Replaceable, n.Kind), true
	case "limit":
		return r.limit, true
	case "external":
		return py.OrNone(r.external), true
	case "information_schema_view":
		return py.OrNone(r.view), true
	case "dbt_created", "require_alias", "is_iceberg_format":
		return false, true
	case "catalog":
		return nil, true
	}
	return nil, false
}

func partsDict(p dialect.Parts) *py.Dict {
	return py.DictOf("database", p.Database, "schema", p.Schema, "identifier", p.Identifier)
}

func inverted(p dialect.Parts) dialect.Parts {
	return dialect.Parts{Database: !p.Database, Schema: !p.Schema, Identifier: !p.Identifier}
}

// WithQuoting returns p changed by the switches that a dictionary sets. None leaves one as it is.
func WithQuoting(p dialect.Parts, changes *py.Dict) dialect.Parts {
	set := func(part *bool, key string) {
		if value := changes.Value(key); value != nil {
			*part = py.Truth(value)
		}
	}
	set(&p.Database, "database")
	set(&p.Schema, "schema")
	set(&p.Identifier, "identifier")
	return p
}
