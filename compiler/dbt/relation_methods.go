package dbt

import (
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

func (r *Relation) method(name string) py.Func {
	switch name {
	case "render":
		return constant(r.render())
	case "render_limited":
		return constant(r.limited())
	case "render_event_time_filtered":
		return constant(r.String())
	case "get":
		return r.get
	case "to_dict":
		return constant(r.dict())
	case "incorporate", "replace":
		return r.incorporate
	case "include":
		return r.changing(name, "include_policy")
	case "quote":
		return r.changing(name, "quote_policy")
	case "replace_path":
		return func(args py.Args) (py.Value, error) {
			path, err := py.DictFrom(args)
			return r.with(py.DictOf("path", path)), err
		}
	case "without_identifier":
		schema := r.name.Named("")
		schema.Omitted.Identifier = true
		return constant(r.env.Relation(schema))
	case "as_case_sensitive":
		return constant(r.env.Relation(r.stored()))
	case "information_schema", "information_schema_only":
		return r.informationSchema
	case "matches":
		return r.matches
	case "quoted":
		return r.env.quote
	}
	return nil
}

func (r *Relation) incorporate(args py.Args) (py.Value, error) {
	changes, err := py.DictFrom(args)
	return r.with(changes), err
}

// with returns a copy of r with the fields in changes.
func (r *Relation) with(changes *py.Dict) *Relation {
	changed := *r
	name, path := &changed.name, changes.Dict("path")
	set := func(field *string, from *py.Dict, key string) {
		if from.Has(key) {
			*field = py.TextOf(from.Value(key))
		}
	}
	set(&name.Database, path, "database")
	set(&name.Schema, path, "schema")
	set(&name.Identifier, path, "identifier")
	set((*string)(&name.Kind), changes, "type")
	set(&changed.external, changes, "external")
	name.Quoted = WithQuoting(name.Quoted, changes.Dict("quote_policy"))
	name.Omitted = inverted(WithQuoting(inverted(name.Omitted), changes.Dict("include_policy")))
	if limit, ok := changes.Get("limit"); ok {
		changed.limit = limit
	}
	if filter, ok := changes.Get("event_time_filter"); ok && filter == nil {
		changed.filter = ""
	}
	return &changed
}

// threeParts reads the optional arguments database, schema and identifier.
func threeParts(function string, args py.Args) (*py.Dict, error) {
	var database, schema, identifier py.Value
	err := args.Unpack(function, "database?", &database, "schema?", &schema, "identifier?", &identifier)
	return py.DictOf("database", database, "schema", schema, "identifier", identifier), err
}

func (r *Relation) changing(function, policy string) py.Func {
	return func(args py.Args) (py.Value, error) {
		parts, err := threeParts(function, args)
		return r.with(py.DictOf(policy, parts)), err
	}
}

// stored returns r spelt as the catalog has it.
func (r *Relation) stored() dialect.Relation {
	stored := r.env.dialect.AsStored(r.name)
	stored.Quoted, stored.Omitted = r.name.Quoted, r.name.Omitted
	return stored
}

func (r *Relation) informationSchema(args py.Args) (py.Value, error) {
	var view py.Value
	err := args.Unpack("information_schema", "view_name?", &view)
	schema := r.env.Relation(dialect.Relation{
		Database: r.name.Database, Identifier: "INFORMATION_SCHEMA", Kind: dialect.View,
		Quoted:  dialect.Parts{Database: r.name.Quoted.Database, Schema: r.name.Quoted.Schema},
		Omitted: dialect.Parts{Schema: true},
	})
	schema.view, _ = view.(string)
	return schema, err
}

func (r *Relation) matches(args py.Args) (py.Value, error) {
	parts, err := threeParts("matches", args)
	if err != nil {
		return nil, err
	}
	dropNones(parts)
	if parts.Len() == 0 {
		return nil, diag.Problemf("matches() needs a database, a schema or an identifier")
	}
	d := r.env.dialect
	return d.Key(r.with(py.DictOf("path", parts)).name) == d.Key(r.name), nil
}
