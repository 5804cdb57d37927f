package dbt

import (
	"cmp"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// api is the `api` of templates.
type api struct{ env *Env }

func (api) TypeName() string { return "dict" }

func (a api) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "Relation":
		return relationClass{a.env, a.env.quoting}, true, nil
	case "Column":
		return columnClass(a), true, nil
	}
	return nil, false, nil
}

// relationClass is api.Relation.
type relationClass struct {
	env     *Env
	quoting dialect.Parts
}

func (relationClass) TypeName() string { return "type" }

func (k relationClass) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "create":
		return py.Func(k.create), true, nil
	case "create_from":
		return py.Func(k.createFrom), true, nil
	case "add_ephemeral_prefix":
		return py.Func(func(args py.Args) (py.Value, error) {
			var name py.Value
			err := args.Unpack("add_ephemeral_prefix", "name", &name)
			return CTEPrefix + py.Str(name), err
		}), true, nil
	case "scd_args":
		return py.Func(scdArgs), true, nil
	case "get_default_quote_policy":
		return constant(partsDict(k.env.dialect.DefaultQuoting)), true, nil
	case "get_default_include_policy":
		return constant(partsDict(dialect.AllParts)), true, nil
	case "get_relation_type":
		return k, true, nil
	}
	kind, ok := kindNamed(name)
	return string(kind), ok, nil
}

func kindNamed(name string) (dialect.Kind, bool) {
	kind, ok := map[string]dialect.Kind{
		"Table": dialect.Table, "View": dialect.View, "CTE": dialect.CTE, "External": dialect.External,
		"MaterializedView": dialect.MaterializedView, "DynamicTable": dialect.DynamicTable, "Function": dialect.Function,
	}[name]
	return kind, ok
}

func (k relationClass) create(args py.Args) (py.Value, error) {
	fields := py.NewDict()
	for _, keyword := range args.Keywords {
		fields.Set(keyword.Name, keyword.Value)
	}
	positions := []string{"database", "schema", "identifier", "type"}
	if len(args.Positional) > len(positions) {
		return nil, diag.Problemf("Relation.create() takes a database, a schema, an identifier and a type")
	}
	for i, value := range args.Positional {
		fields.Set(positions[i], value)
	}
	fields.Set("path", fields.Copy())
	return k.env.Relation(dialect.Relation{Quoted: k.quoting}).with(fields), nil
}

// createFrom takes a node in any of the forms that templates have one.
func (k relationClass) createFrom(args py.Args) (py.Value, error) {
	var quoting, source py.Value
	if err := args.Unpack("create_from", "quoting", &quoting, "relation_config", &source); err != nil {
		return nil, err
	}
	switch source := source.(type) {
	case *nodeObject:
		return k.env.NodeRelation(source.node)
	case *py.Dict:
		return k.env.Relation(dialect.Relation{
			Database: source.Text("database"), Schema: source.Text("schema"),
			Identifier: cmp.Or(source.Text("alias"), source.Text("identifier"), source.Text("name")),
			Quoted:     WithQuoting(WithQuoting(k.quoting, source.Dict("config").Dict("quoting")), source.Dict("quoting")),
		}), nil
	}
	return nil, diag.Problemf("Relation.create_from() takes a node, not %s", py.TypeName(source))
}

func scdArgs(args py.Args) (py.Value, error) {
	var key, updatedAt py.Value
	err := args.Unpack("scd_args", "primary_key", &key, "updated_at", &updatedAt)
	if columns, ok := key.(*py.List); ok {
		return py.NewList(append(py.ListOf(columns.Items).Items, updatedAt)...), err
	}
	return py.NewList(key, updatedAt), err
}

// columnClass is api.Column.
type columnClass struct{ env *Env }

func (columnClass) TypeName() string { return "type" }

func (k columnClass) Call(args py.Args) (py.Value, error) {
	column := &Column{env: k.env}
	var name, dtype py.Value
	err := args.Unpack("Column", "column", &name, "dtype", &dtype, "char_size?", &column.size,
		"numeric_precision?", &column.precision, "numeric_scale?", &column.scale, "collation?", &column.collation)
	column.name, column.dtype = py.Str(name), py.Str(dtype)
	return column, err
}

func (k columnClass) Attr(name string) (py.Value, bool, error) {
	var method func(*Env, py.Args) (py.Value, error)
	switch name {
	case "create":
		method = createColumn
	case "from_description":
		method = columnFromDescription
	case "translate_type":
		method = translatedType
	case "string_type":
		method = sizedTextType
	case "numeric_type":
		method = sizedDecimalType
	case "TYPE_LABELS":
		return py.DictOf("STRING", "TEXT"), true, nil
	default:
		return nil, false, nil
	}
	return py.Func(func(args py.Args) (py.Value, error) { return method(k.env, args) }), true, nil
}

func createColumn(env *Env, args py.Args) (py.Value, error) {
	var name, dtype py.Value
	err := args.Unpack("create", "name", &name, "label_or_dtype", &dtype)
	return &Column{env: env, name: py.Str(name), dtype: translateType(py.Str(dtype))}, err
}

func columnFromDescription(env *Env, args py.Args) (py.Value, error) {
	var name, dtype py.Value
	err := args.Unpack("from_description", "name", &name, "raw_data_type", &dtype)
	return env.describedColumn(py.Str(name), py.Str(dtype)), err
}

func translatedType(_ *Env, args py.Args) (py.Value, error) {
	var dtype py.Value
	err := args.Unpack("translate_type", "dtype", &dtype)
	return translateType(py.Str(dtype)), err
}

func sizedTextType(_ *Env, args py.Args) (py.Value, error) {
	var size py.Value
	err := args.Unpack("string_type", "size", &size)
	return textType(size), err
}

func sizedDecimalType(_ *Env, args py.Args) (py.Value, error) {
	var dtype, precision, scale py.Value
	err := args.Unpack("numeric_type", "dtype", &dtype, "precision", &precision, "scale", &scale)
	return decimalType(py.Str(dtype), precision, scale), err
}
