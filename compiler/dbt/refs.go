package dbt

import (
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// CTEPrefix and an ephemeral model's alias make the name of its CTE.
const CTEPrefix = "__dbt__cte__"

// refFunction is ref(). Packages reach the project's settings through its `config`.
type refFunction struct{ c *Context }

func (refFunction) TypeName() string { return "RefResolver" }

func (f refFunction) Attr(name string) (py.Value, bool, error) {
	if name == "config" {
		return settings(f), true, nil
	}
	return nil, false, nil
}

func (f refFunction) Call(args py.Args) (py.Value, error) {
	c := f.c
	ref, err := c.reference("ref", args)
	if err != nil {
		return nil, err
	}
	if c.phase != running {
		c.captured.Refs = append(c.captured.Refs, ref)
		return c.placeholder(), c.captured.checkCalls()
	}
	target, err := c.env.Resolver.Ref(c.referrer(), ref)
	if err != nil {
		return nil, err
	}
	if relation, err := c.replacement(target); relation != nil || err != nil {
		return relation, err
	}
	if c.node != nil && c.node.Kind != manifest.Source && !slices.Contains(c.node.Parents, target.ID) {
		return nil, undeclared(c.node, ref)
	}
	relation, err := c.storedAs(target)
	if err != nil {
		return nil, err
	}
	return c.asInput(relation, target), nil
}

// reference reads the arguments NAME or PACKAGE, NAME, and a version.
func (c *Context) reference(function string, args py.Args) (manifest.Ref, error) {
	ref := manifest.Ref{At: c.position()}
	names, err := textArguments(function, args)
	switch {
	case err != nil:
		return ref, err
	case len(names) == 1:
		ref.Name = names[0]
	case len(names) == 2:
		ref.Package, ref.Name = names[0], names[1]
	default:
		return ref, diag.Problemf("%s() takes a name, or a package and a name, but was given %d arguments", function, len(names))
	}
	for _, keyword := range args.Keywords {
		if keyword.Name != "version" && keyword.Name != "v" || !py.Truth(keyword.Value) {
			continue
		}
		switch keyword.Value.(type) {
		case string, int64, float64:
			ref.Version = keyword.Value
		default:
			return ref, diag.Problemf("the version in %s() must be a number or a string, not %s", function, py.TypeName(keyword.Value))
		}
	}
	return ref, nil
}

func textArguments(function string, args py.Args) ([]string, error) {
	names := make([]string, len(args.Positional))
	for i, value := range args.Positional {
		name, isText := value.(string)
		// A macro that wraps ref() may pass None for the package.
		if noPackage := value == nil && i == 0 && len(names) == 2; !isText && !noPackage {
			wrong := diag.Problemf("the arguments of %s() must be strings, not %s", function, py.TypeName(value))
			if missing, isMissing := value.(py.Undefined); isMissing && missing.Name != "" {
				return nil, wrong.WithHint("put quotes around a name: '%s'", missing.Name)
			}
			return nil, wrong
		}
		names[i] = name
	}
	return names, nil
}

func undeclared(node *manifest.Node, ref manifest.Ref) error {
	call := py.Repr(ref.Name)
	if ref.Package != "" {
		call = py.Repr(ref.Package) + ", " + call
	}
	if ref.Version != nil {
		call += ", v=" + py.Repr(ref.Version)
	}
	return diag.Problemf("ref(%s) was not reached while '%s' was parsed, so it is not among its dependencies", call, node.Name).
		WithHint("add this line to the top of %s: -- depends_on: {{ ref(%s) }}", node.At.File, call)
}

// referrer is the node from which names are resolved.
func (c *Context) referrer() *manifest.Node {
	if c.node != nil {
		return c.node
	}
	standIn := &manifest.Node{Kind: manifest.Operation, Package: c.pkg}
	if m := c.operation; m != nil {
		standIn.ID, standIn.Name, standIn.At = m.ID, m.Name, m.At
	}
	return standIn
}

// placeholder is what ref() and source() give before anything is resolved: as in dbt, the node's own relation.
func (c *Context) placeholder() *Relation {
	if c.node == nil {
		target := c.env.workspace.Target
		return c.env.Relation(dialect.Relation{Database: target.Database, Schema: target.Schema, Quoted: c.env.quoting})
	}
	return c.env.Relation(c.node.Relation)
}

// replacement returns what RunOptions.Replace puts in place of a node, or nil.
func (c *Context) replacement(target *manifest.Node) (py.Value, error) {
	if c.options.Replace == nil {
		return nil, nil
	}
	relation, err := ask(c, c.options.Replace, target)
	if err != nil || relation == (dialect.Relation{}) {
		return nil, err
	}
	return c.env.Relation(relation), nil
}

// storedAs returns where the rows of a model, seed or snapshot are to be read.
func (c *Context) storedAs(target *manifest.Node) (*Relation, error) {
	if target.Ephemeral() {
		if c.node == nil {
			return nil, diag.Problemf("an operation cannot ref '%s', which is ephemeral and so has no relation", target.Name)
		}
		if !slices.Contains(c.ephemerals, target) {
			c.ephemerals = append(c.ephemerals, target)
		}
		return c.env.Relation(dialect.Relation{Identifier: CTEPrefix + target.Relation.Identifier, Kind: dialect.CTE}), nil
	}
	if c.env.Defer != nil {
		defer c.resume(c.pause())
		if relation, ok, err := c.env.Defer(target, c.warehouse); ok || err != nil {
			return c.env.Relation(relation), err
		}
	}
	return c.env.Relation(target.Relation), nil
}

// asInput limits a relation for --empty, and filters it to the batch being built and to --sample.
func (c *Context) asInput(relation *Relation, target *manifest.Node) *Relation {
	// Under --empty a node file loads nothing, and its view or its pivot values must still see the rows.
	if c.env.invocation.Empty && !c.options.InNodeFile && (c.node == nil || c.node.Declared == nil) {
		relation.limit = int64(0)
	}
	column := target.Config.Text("event_time")
	if batch := c.period(); batch != nil && column != "" {
		d := c.env.dialect
		if quotesColumn(target, column) {
			column = d.QuoteName(column)
		}
		relation.filter = d.InPeriod(column, batch.Start, batch.End)
		if !slices.Contains(c.filters, relation.filter) {
			c.filters = append(c.filters, relation.filter)
		}
	}
	return relation
}

// isInBatch gives the condition that a column's time is within the batch being built.
func (c *Context) isInBatch(args py.Args) (py.Value, error) {
	var column string
	if err := args.Unpack("is_in_batch", "column", &column); err != nil {
		return nil, err
	}
	batch := c.options.Batch
	if batch == nil {
		return nil, diag.Problemf("the microbatch strategy needs a batch, and this model is not built in batches").
			WithHint("set the flag require_batched_execution_for_custom_microbatch_strategy in dbt_project.yml")
	}
	return c.env.dialect.InPeriod(column, batch.Start, batch.End), nil
}

// period returns the event times that the node reads, or nil for all.
func (c *Context) period() *Batch {
	batch, sample, n := c.options.Batch, c.env.invocation.Sample, c.node
	switch {
	case sample == nil || n == nil || n.Declared != nil || n.Kind != manifest.Model && n.Kind != manifest.Snapshot:
		return batch
	case batch == nil:
		return sample
	}
	both := *batch
	if sample.Start.After(both.Start) {
		both.Start = sample.Start
	}
	if sample.End.Before(both.End) {
		both.End = sample.End
	}
	return &both
}

func quotesColumn(node *manifest.Node, name string) bool {
	for _, column := range node.Columns {
		if column.Name == name && column.Quote != nil {
			return *column.Quote
		}
	}
	return node.Details.Dict("quoting").Bool("column")
}

func (c *Context) source(args py.Args) (py.Value, error) {
	names, err := textArguments("source", args)
	if err != nil {
		return nil, err
	}
	if len(names) != 2 {
		return nil, diag.Problemf("source() takes a source's name and a table's, but was given %d arguments", len(names))
	}
	ref := manifest.SourceRef{Source: names[0], Table: names[1], At: c.position()}
	if c.phase != running {
		c.captured.Sources = append(c.captured.Sources, ref)
		return c.placeholder(), c.captured.checkCalls()
	}
	target, err := c.env.Resolver.Source(c.referrer(), ref)
	if err != nil {
		return nil, err
	}
	if relation, err := c.replacement(target); relation != nil || err != nil {
		return relation, err
	}
	relation, err := c.env.NodeRelation(target)
	if err != nil {
		return nil, err
	}
	return c.asInput(relation, target), nil
}

func (c *Context) metric(args py.Args) (py.Value, error) {
	ref, err := c.reference("metric", args)
	if err != nil {
		return nil, err
	}
	if c.phase != running {
		c.captured.Metrics = append(c.captured.Metrics, ref)
		return ref.Name, c.captured.checkCalls()
	}
	target, err := c.env.Resolver.Metric(c.referrer(), ref)
	if err != nil {
		return nil, err
	}
	return c.env.NodeValue(target), nil
}

func (c *Context) function(args py.Args) (py.Value, error) {
	ref, err := c.reference("function", args)
	if err != nil {
		return nil, err
	}
	if c.phase != running {
		c.captured.Functions = append(c.captured.Functions, ref)
		return c.placeholder(), c.captured.checkCalls()
	}
	target, err := c.env.Resolver.Function(c.referrer(), ref)
	if err != nil {
		return nil, err
	}
	return c.env.Relation(target.Relation.WithKind(dialect.Function)), nil
}

func (c *Context) this() py.Value {
	if c.node == nil {
		return py.Undefined{Name: "this"}
	}
	if c.node.Kind == manifest.Operation {
		return nil
	}
	relation, err := c.replacement(c.node)
	if relation == nil && err == nil {
		relation, err = c.env.NodeRelation(c.node)
	}
	if err != nil {
		return py.Undefined{Name: "this", Hint: err.Error()}
	}
	return relation
}
