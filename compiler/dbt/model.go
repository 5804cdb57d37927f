package dbt

import (
	"slices"
	"strings"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// model is `model`: the node as a dictionary of this context's own.
func (c *Context) model() py.Value {
	model := c.ownCopy("model", "", c.describeModel)
	// Only the worker that builds the node may read what it compiled, and that one sets compiled_code.
	if code, building := c.values["compiled_code"]; building && c.node != nil {
		if described := model.(*py.Dict); !described.Has("compiled_sql") {
			described.Update(py.DictOf("compiled", true, "compiled_code", code, "compiled_sql", code))
			if compiled := c.node.Compiled; compiled != nil {
				described.Set("compiled_path", compiled.Path)
			}
		}
	}
	return model
}

func (c *Context) describeModel() py.Value {
	if c.node == nil {
		if c.operation == nil {
			return py.NewDict()
		}
		return c.operation.Dict()
	}
	describe := c.node.ParsedDict
	if _, building := c.values["compiled_code"]; building {
		// Only this form has the relations that foreign keys point at.
		describe = c.node.Dict
	}
	model := describe()
	config := model.Dict("config")
	records := []py.Value{model, config, model.Dict("docs"), config.Dict("docs"), model.Dict("test_metadata")}
	for _, entry := range slices.Concat(records, model.List("refs"), config.List("pre-hook"), config.List("post-hook")) {
		fields, _ := entry.(*py.Dict)
		dropNones(fields)
	}
	c.env.addDeferRelation(model, c.node)
	aliasTypes := model.Dict("contract").Bool("alias_types")
	for _, entry := range model.Dict("columns").Pairs() {
		column, _ := entry.(*py.Dict)
		dropNones(column)
		if aliasTypes && column.Has("data_type") {
			column.Set("data_type", translateType(column.Text("data_type")))
		}
	}
	if batch := c.options.Batch; batch != nil {
		start, end := py.NewDateTime(batch.Start.UTC(), true), py.NewDateTime(batch.End.UTC(), true)
		model.Set("batch", py.DictOf("id", strings.ReplaceAll(batch.Name, "-", ""), "event_time_start", start, "event_time_end", end))
		config.Update(py.DictOf(
			"__dbt_internal_microbatch_event_time_start", start, "__dbt_internal_microbatch_event_time_end", end,
		))
	}
	return model
}

func (c *Context) deferRelation() py.Value {
	if c.node != nil && c.env.Saved != nil {
		if relation, found := c.env.Saved(c.node.ID); found {
			return c.env.Relation(relation)
		}
	}
	return nil
}

// addDeferRelation says in a node's description where the run that is deferred to has it.
func (e *Env) addDeferRelation(described *py.Dict, node *manifest.Node) {
	if e.Saved == nil {
		return
	}
	if r, found := e.Saved(node.ID); found {
		described.Set("defer_relation", py.DictOf(
			"database", r.Database, "schema", r.Schema, "alias", r.Identifier, "relation_name", e.dialect.Render(r),
			"resource_type", string(node.Kind), "name", node.Name,
		))
	}
}

// dropNones removes the fields that are not set, which in `model` are undefined rather than None.
func dropNones(fields *py.Dict) {
	var unset []py.Value
	for key, value := range fields.Pairs() {
		if value == nil {
			unset = append(unset, key)
		}
	}
	for _, key := range unset {
		fields.Delete(key)
	}
}

// nodeObject is a node as naming macros and results show it. It is described only as far as a template looks.
type nodeObject struct {
	node   *manifest.Node
	fields *py.Dict
	seen   bool
}

// NodeValue returns a node as templates see it in `results`. It is for one goroutine.
func (*Env) NodeValue(node *manifest.Node) py.Value { return &nodeObject{node: node} }

func (*nodeObject) TypeName() string { return "Node" }

func (*nodeObject) IsEnum(attribute string) bool { return attribute == "resource_type" }

func (o *nodeObject) String() string {
	o.seen = true
	if o.node.Kind == manifest.Metric {
		return o.node.Name
	}
	return py.Str(o.described())
}

func (o *nodeObject) described() *py.Dict {
	if o.fields == nil {
		o.fields = o.node.Dict()
	}
	return o.fields
}

func (o *nodeObject) Item(key py.Value) (py.Value, bool, error) { return o.Attr(py.Str(key)) }

func (o *nodeObject) Attr(name string) (py.Value, bool, error) {
	o.seen = true
	switch node := o.node; name {
	case "name":
		return node.Name, true, nil
	case "unique_id":
		return node.ID, true, nil
	case "resource_type":
		return string(node.Kind), true, nil
	case "package_name":
		return node.Package, true, nil
	case "version":
		return node.Version, true, nil
	case "path":
		return node.Path, true, nil
	case "fqn":
		return py.ListOf(node.FQN), true, nil
	case "tags":
		return py.ListOf(node.Tags), true, nil
	case "database":
		return py.OrNone(node.Relation.Database), true, nil
	case "schema":
		return node.Relation.Schema, true, nil
	case "identifier", "alias":
		return node.Relation.Identifier, true, nil
	case "is_ephemeral_model", "is_ephemeral":
		return node.Ephemeral(), true, nil
	case "is_versioned":
		return node.Version != nil, true, nil
	case "is_latest_version":
		return node.Version != nil && py.Str(node.Version) == py.Str(node.LatestVersion), true, nil
	case "get_materialization":
		return constant(node.Config.Materialized()), true, nil
	case "to_dict":
		return constant(node.Dict()), true, nil
	}
	if value, ok := o.described().Get(name); ok {
		return value, true, nil
	}
	return py.GetAttr(o.described(), name)
}
