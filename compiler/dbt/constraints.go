package dbt

import (
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// columnConstraints gives the definition of each column of a contract: name, type and constraints.
func (c *Context) columnConstraints(args py.Args) (py.Value, error) {
	var columns *py.Dict
	if err := args.Unpack("render_raw_columns_constraints", "raw_columns", &columns); err != nil {
		return nil, err
	}
	definitions := py.NewList()
	for _, entry := range columns.Pairs() {
		column, _ := entry.(*py.Dict)
		name := column.Text("name")
		if column.Bool("quote") {
			name = c.env.dialect.QuoteName(name)
		}
		clauses, err := c.constraintClauses(column.List("constraints"), c.columnConstraint)
		if err != nil {
			return nil, err
		}
		definitions.Items = append(definitions.Items, words(append([]string{name, column.Text("data_type")}, clauses...)...))
	}
	return definitions, nil
}

func (c *Context) modelConstraints(args py.Args) (py.Value, error) {
	var constraints []py.Value
	if err := args.Unpack("render_raw_model_constraints", "raw_constraints", &constraints); err != nil {
		return nil, err
	}
	clauses, err := c.constraintClauses(constraints, c.modelConstraint)
	return py.ListOf(clauses), err
}

// constraintClauses renders the constraints that the warehouse accepts, and warns of those that it will not enforce.
func (c *Context) constraintClauses(constraints []py.Value, render func(*py.Dict) string) ([]string, error) {
	var clauses []string
	d := c.env.dialect
	for _, entry := range constraints {
		constraint, _ := entry.(*py.Dict)
		kind := constraint.Text("type")
		unsupported := slices.Contains(d.Adapter.Unsupported, kind)
		var err error
		switch {
		case unsupported && constraint.Value("warn_unsupported") != false:
			err = c.env.invocation.Warn(diag.Errorf(c.referrer().At, "%s has no %s constraints, so this one is left out", d.Name, kind).
				WithHint("set warn_unsupported: false on it to silence this").Named("ConstraintNotSupported"))
		case slices.Contains(d.Adapter.Unenforced, kind) && constraint.Value("warn_unenforced") != false:
			err = c.env.invocation.Warn(diag.Errorf(c.referrer().At, "%s records %s constraints but does not enforce them", d.Name, kind).
				WithHint("set warn_unenforced: false on it to silence this").Named("ConstraintNotEnforced"))
		}
		if err == nil && kind == "foreign_key" {
			constraint, err = c.withDeferredTarget(constraint)
		}
		if err != nil {
			return nil, err
		}
		if clause := render(constraint); clause != "" && !unsupported {
			clauses = append(clauses, clause)
		}
	}
	return clauses, nil
}

// withDeferredTarget points a foreign key at the relation that ref() gives under --defer.
func (c *Context) withDeferredTarget(constraint *py.Dict) (*py.Dict, error) {
	if c.env.Defer == nil || c.node == nil {
		return constraint, nil
	}
	defer c.resume(c.pause())
	for _, id := range c.node.Parents {
		parent := c.env.manifest.Nodes[id]
		if c.env.dialect.Render(parent.Relation) != constraint.Text("to") {
			continue
		}
		other, deferred, err := c.env.Defer(parent, c.warehouse)
		if deferred {
			constraint = constraint.Copy()
			constraint.Set("to", c.env.dialect.Render(other))
		}
		return constraint, err
	}
	return constraint, nil
}

func (c *Context) columnConstraint(constraint *py.Dict) string {
	expression := constraint.Text("expression")
	switch kind := constraint.Text("type"); kind {
	case "not_null", "unique", "primary_key":
		return words(strings.ReplaceAll(kind, "_", " "), expression)
	case "foreign_key":
		return c.references(constraint)
	case "check":
		if expression != "" {
			return "check (" + expression + ")"
		}
	case "custom":
		return expression
	}
	return ""
}

func (c *Context) modelConstraint(constraint *py.Dict) string {
	columns := nameList(constraint.Strings("columns"))
	clause := c.columnConstraint(constraint)
	switch kind := constraint.Text("type"); {
	case clause == "" || kind == "not_null":
		return ""
	case kind == "unique" || kind == "primary_key":
		clause = words(clause, columns)
	case kind == "foreign_key":
		clause = words("foreign key", columns, clause)
	}
	if name := constraint.Text("name"); name != "" {
		return words("constraint", name, clause)
	}
	return clause
}

func (c *Context) references(constraint *py.Dict) string {
	to, columns := constraint.Text("to"), constraint.Strings("to_columns")
	if to == "" || len(columns) == 0 {
		if expression := constraint.Text("expression"); expression != "" {
			return "references " + expression
		}
		return ""
	}
	if d := c.env.dialect; d.Adapter.LocalForeignKeys && c.node != nil {
		database := c.node.Relation.InSchema()
		database.Schema = ""
		if local, _ := strings.CutPrefix(to, d.Render(database)+"."); strings.Contains(local, ".") {
			to = local
		}
	}
	return words("references", to, nameList(columns))
}

func nameList(names []string) string { return "(" + strings.Join(names, ", ") + ")" }

// words joins the parts that are not empty.
func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
