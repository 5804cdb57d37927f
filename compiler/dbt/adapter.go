package dbt

import (
	"cmp"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// adapter is the `adapter` of templates.
type adapter struct{ c *Context }

// adapterMethod is one of its methods. One that needs the warehouse has a stub, which answers until the node runs.
type adapterMethod struct {
	call func(*Context, py.Args) (py.Value, error)
	stub member
}

func adapterTable() map[string]adapterMethod {
	var emptyList, no member = func(*Context) py.Value { return py.NewList() }, func(*Context) py.Value { return false }
	return map[string]adapterMethod{
		"dispatch":                       {call: (*Context).adapterDispatch},
		"quote":                          {call: (*Context).quote},
		"quote_text":                     {call: (*Context).quoteText},
		"quote_as_configured":            {call: (*Context).quoteAsConfigured},
		"quote_seed_column":              {call: (*Context).quoteSeedColumn},
		"type_class":                     {call: (*Context).typeClass},
		"is_in_batch":                    {call: (*Context).isInBatch},
		"convert_type":                   {call: (*Context).convertType},
		"standardize_grants_dict":        {call: (*Context).standardizeGrants},
		"render_raw_columns_constraints": {call: (*Context).columnConstraints},
		"render_raw_model_constraints":   {call: (*Context).modelConstraints},
		"warn_once":                      {call: (*Context).warnOnce},
		"get_incremental_strategy_macro": {(*Context).strategyMacro, none},
		"get_hard_deletes_behavior":      {(*Context).hardDeletes, none},

		"execute": {(*Context).execute, func(c *Context) py.Value {
			return py.Tuple{"", c.env.NewTable(&dialect.Result{})}
		}},
		"add_query":       {(*Context).addQuery, func(*Context) py.Value { return py.Tuple{nil, nil} }},
		"commit":          {(*Context).commit, none},
		"location_exists": {(*Context).locationExists, no},

		"get_relation":                   {(*Context).getRelation, none},
		"get_columns_in_relation":        {(*Context).getColumns, emptyList},
		"get_missing_columns":            {(*Context).missingColumns, emptyList},
		"get_column_schema_from_query":   {(*Context).describeQuery, emptyList},
		"list_relations":                 {(*Context).listRelations, emptyList},
		"list_relations_without_caching": {(*Context).listSchemaRelations, emptyList},
		"list_schemas":                   {(*Context).listSchemas, emptyList},
		"check_schema_exists":            {(*Context).schemaExists, no},
		"valid_snapshot_target":          {(*Context).validSnapshotTarget, none},

		"assert_valid_snapshot_target_given_strategy": {(*Context).validSnapshotTarget, none},

		"create_schema":              {(*Context).createSchema, none},
		"drop_schema":                {(*Context).dropSchema, none},
		"drop_relation":              {(*Context).dropRelation, none},
		"truncate_relation":          {(*Context).truncateRelation, none},
		"rename_relation":            {(*Context).renameRelation, none},
		"expand_target_column_types": {(*Context).expandColumns, none},
		"cache_added":                {(*Context).cacheAdded, none},
		"cache_dropped":              {(*Context).cacheDropped, none},
		"cache_renamed":              {(*Context).cacheRenamed, none},
	}
}

func (adapter) TypeName() string { return "DatabaseWrapper" }

func (a adapter) Attr(name string) (py.Value, bool, error) {
	c := a.c
	if m, ok := c.env.adapterMethods[name]; ok {
		if m.stub != nil && c.phase != running {
			return constant(m.stub(c)), true, nil
		}
		return py.Func(func(args py.Args) (py.Value, error) { return m.call(c, args) }), true, nil
	}
	value, ok := a.fact(name)
	return value, ok, nil
}

// fact answers what depends only on the project and its target.
func (a adapter) fact(name string) (py.Value, bool) {
	env := a.c.env
	switch name {
	case "config":
		return settings(a), true
	case "behavior":
		return behavior{env.workspace.Root.Flags}, true
	case "Relation":
		return relationClass{env, env.quoting}, true
	case "Column":
		return columnClass{env}, true
	case "type":
		return constant(env.dialect.Name), true
	case "date_function":
		return constant(env.dialect.Adapter.Now), true
	case "get_binding_char":
		return constant(env.dialect.Adapter.Placeholder), true
	case "valid_incremental_strategies":
		return constant(py.NewList("append", "delete+insert", "merge", "microbatch")), true
	case "external_root":
		return constant(cmp.Or(env.workspace.Target.Settings.Text("external_root"), ".")), true
	case "disable_transactions":
		return constant(env.workspace.Target.Settings.Bool(name)), true
	case "batch_id_for_model":
		// Only MotherDuck, which has no temporary tables, needs it.
		return constant(""), true
	case "is_motherduck", "is_ducklake", "use_ducklake_table_workarounds":
		return constant(false), true
	}
	return nil, false
}

func (c *Context) quote(args py.Args) (py.Value, error) { return c.env.quote(args) }

func (e *Env) quote(args py.Args) (py.Value, error) {
	var name py.Value
	err := args.Unpack("quote", "identifier", &name)
	return e.dialect.QuoteName(py.Str(name)), err
}

func (c *Context) quoteText(args py.Args) (py.Value, error) {
	var text py.Value
	err := args.Unpack("quote_text", "text", &text)
	return c.env.dialect.QuoteText(py.Str(text)), err
}

func (c *Context) quoteAsConfigured(args py.Args) (py.Value, error) {
	var name py.Value
	var part string
	err := args.Unpack("quote_as_configured", "identifier", &name, "quote_key", &part)
	if partsDict(c.env.quoting).Bool(part) {
		return c.env.dialect.QuoteName(py.Str(name)), err
	}
	return name, err
}

func (c *Context) quoteSeedColumn(args py.Args) (py.Value, error) {
	var name py.Value
	quoted := c.env.dialect.Adapter.QuotesSeedColumns
	err := args.Unpack("quote_seed_column", "column", &name, "quote_config?", &quoted)
	if quoted {
		return c.env.dialect.QuoteName(py.Str(name)), err
	}
	return name, err
}

func (c *Context) typeClass(args py.Args) (py.Value, error) {
	var dataType py.Value
	err := args.Unpack("type_class", "data_type", &dataType)
	return map[dialect.Class]string{
		dialect.Text: "text", dialect.Integer: "integer", dialect.Decimal: "decimal", dialect.Float: "float",
		dialect.Boolean: "boolean", dialect.Date: "date", dialect.Timestamp: "timestamp",
		dialect.TimestampTZ: "timestamp_tz", dialect.Time: "time", dialect.Binary: "binary", dialect.Other: "other",
	}[c.env.dialect.ParseType(py.Str(dataType)).Class], err
}

func (*Context) convertType(args py.Args) (py.Value, error) {
	var given py.Value
	var index int
	if err := args.Unpack("convert_type", "agate_table", &given, "col_idx", &index); err != nil {
		return nil, err
	}
	table, err := tableArgument("convert_type", given)
	if err != nil {
		return nil, err
	}
	return table.SQLType(index)
}

// standardizeGrants turns the rows that list a relation's grants into {privilege: [grantee, ...]}.
func (*Context) standardizeGrants(args py.Args) (py.Value, error) {
	var given py.Value
	if err := args.Unpack("standardize_grants_dict", "grants_table", &given); err != nil {
		return nil, err
	}
	table, err := tableArgument("standardize_grants_dict", given)
	if err != nil {
		return nil, err
	}
	grants := py.NewDict()
	for _, row := range table.Records() {
		privilege := cmp.Or(row.Text("privilege_type"), row.Text("privilege"))
		// Ownership, shares and database roles are not for the grants config to revoke.
		if to := row.Text("granted_to"); privilege == "OWNERSHIP" || to == "SHARE" || to == "DATABASE_ROLE" {
			continue
		}
		grantee := cmp.Or(row.Text("grantee"), row.Text("grantee_name"))
		grants.Set(privilege, py.NewList(append(grants.List(privilege), grantee)...))
	}
	return grants, nil
}

func (c *Context) warnOnce(args py.Args) (py.Value, error) {
	var message string
	if err := args.Unpack("warn_once", "msg", &message); err != nil {
		return nil, err
	}
	if _, repeated := c.env.warned.LoadOrStore(message, true); repeated {
		return nil, nil
	}
	return nil, c.env.invocation.Warn(diag.Errorf(c.position(), "%s", message).Named("AdapterEventWarning"))
}

func (c *Context) strategyMacro(args py.Args) (py.Value, error) {
	var context py.Value
	strategy := "default"
	if err := args.Unpack("get_incremental_strategy_macro", "model_context", &context, "strategy?", &strategy); err != nil {
		return nil, err
	}
	name := "get_incremental_" + strings.ReplaceAll(strategy, "+", "_") + "_sql"
	if found, ok := c.lookup(name); ok {
		return found, nil
	}
	return nil, diag.Problemf("there is no incremental strategy '%s'", strategy).WithHint("to add it, define the macro %s", name)
}

func (*Context) hardDeletes(args py.Args) (py.Value, error) {
	var config py.Value
	if err := args.Unpack("get_hard_deletes_behavior", "config", &config); err != nil {
		return nil, err
	}
	invalidate, err := py.CallMethod(config, "get", py.Positional("invalidate_hard_deletes"))
	if err != nil {
		return nil, err
	}
	chosen, err := py.CallMethod(config, "get", py.Positional("hard_deletes"))
	if invalidate != nil && chosen != nil {
		return nil, diag.Problemf("hard_deletes and invalidate_hard_deletes are both set").WithHint("keep hard_deletes, which replaces the other")
	}
	if py.Truth(invalidate) {
		return "invalidate", err
	}
	return cmp.Or(py.TextOf(chosen), "ignore"), err
}
