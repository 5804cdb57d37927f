package materialize

import (
	"strings"

	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/deploy"
)

// constraints returns the clauses of the table, and gives columns the constraints that can only be their own.
func (j *Job) constraints(s *nodeShape) ([]string, error) {
	var all []manifest.Constraint
	for _, column := range j.node.Columns {
		if column.Inherited || s.column(j.dialect, column.Name) == nil {
			continue
		}
		for _, constraint := range column.Constraints {
			constraint.Columns = []string{column.Name}
			all = append(all, constraint)
		}
	}
	clauses := py.NewList()
	for _, c := range append(all, j.node.Constraints...) {
		names := py.NewList()
		for _, name := range c.Columns {
			column := s.column(j.dialect, name)
			switch {
			case column == nil:
				return nil, j.noSuchColumn(s, "constraints", name)
			case c.Type == "not_null" || c.Type == "primary_key":
				column.NotNull = true
			case c.Type == "custom":
				column.Clause = strings.TrimSpace(column.Clause + " " + c.Expression)
			}
			names.Items = append(names.Items, j.dialect.QuoteName(column.Name))
		}
		if c.Type != "not_null" && (c.Type != "custom" || len(c.Columns) == 0) {
			clauses.Items = append(clauses.Items, py.DictOf(
				"type", c.Type, "name", c.Name, "expression", c.Expression, "to", c.To, "columns", names, "to_columns", py.ListOf(c.ToColumns),
				"warn_unenforced", c.WarnUnenforced, "warn_unsupported", c.WarnUnsupported))
		}
	}
	if len(clauses.Items) == 0 {
		return nil, nil
	}
	rendered, err := j.call("dbt.get_node_constraints", clauses)
	return py.DictOf("clauses", rendered).Strings("clauses"), err
}

// contractConstraints returns the clauses that a SQL model's table was made with.
func (j *Job) contractConstraints() ([]string, error) {
	if !j.node.Config.HasContract() {
		return nil, nil
	}
	s := &nodeShape{}
	for _, listed := range j.node.Columns {
		column := dialect.Column{Name: j.dialect.Stored(listed.Name, listed.Quote != nil && *listed.Quote)}
		s.inferred, s.Columns = append(s.inferred, column), append(s.Columns, deploy.Column{Column: column})
	}
	return j.constraints(s)
}
