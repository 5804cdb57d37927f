package materialize

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/columns"
	"purlin/runner/deploy"
)

// nodeShape is the object that a node's query and its file ask for together.
type nodeShape struct {
	deploy.Want
	// query gives the columns in inferred, which are those of Want before any data_type.
	query    string
	inferred []dialect.Column
	// keys are the business key's columns, quoted.
	keys []string
	// opaque is set where a create_sql does not show what its columns are.
	opaque bool
}

type describer func(query string) ([]dialect.Column, error)

// nodeShape has the warehouse bind the compiled node.
func (j *Job) nodeShape(describe describer) (*nodeShape, error) {
	declared := j.node.Declared
	object := j.node.Relation.WithKind(dialect.Table)
	object.Transient = declared.CreateAs == manifest.CreateTransientTable
	if declared.CreateAs == manifest.CreateView {
		object.Kind = dialect.View
	}
	s := &nodeShape{Want: deploy.Want{Node: j.node, Object: object, Comment: j.node.Description}, query: j.sql()}
	s.Renewed, s.Fixed = j.loading().With.Text("renewed"), j.loading().With.Dict("fixed")
	if err := j.overrideCreate(s); err != nil || s.opaque {
		return s, err
	}
	return s, inOrder(
		func() error { return j.inferColumns(s, describe) },
		func() error { return j.declareColumns(s, describe) },
		func() error { return j.findKeys(s) },
		func() error { return j.completeShape(s) },
	)
}

// plainCreateView matches a CREATE VIEW, up to its query, that has no column list.
var plainCreateView = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^create\s[\w\s]*?\bview\s(?:[\w\s.$]|"[^"]*")*?\sas\b`)
})

func (j *Job) overrideCreate(s *nodeShape) (err error) {
	source := j.node.Declared.CreateSQL
	if source == nil {
		return nil
	}
	if s.CreateView, err = j.Templates().Render(*source); err != nil {
		return err
	}
	s.opaque = true
	if statements := j.dialect.Split(s.CreateView); len(statements) == 1 {
		if head := plainCreateView().FindString(statements[0].SQL); head != "" {
			s.query, s.opaque = j.dialect.TrimEnd(statements[0].SQL[len(head):]), false
		}
	}
	return nil
}

func (j *Job) inferColumns(s *nodeShape, describe describer) (err error) {
	if s.inferred, err = describe(s.query); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, column := range s.inferred {
		key := j.dialect.NameKey(column.Name, true)
		if seen[key] {
			return diag.Errorf(j.node.At, "the query of %s has two columns named %s", j.node.Name, column.Name).WithHint("give one of them another name")
		}
		seen[key], column.NotNull = true, false
		s.Columns = append(s.Columns, deploy.Column{Column: column, Comment: j.node.ColumnDescription(column.Name)})
	}
	for _, technical := range j.loading().Columns {
		if column := s.column(j.dialect, technical.Name); column != nil {
			column.NotNull, column.Steady = technical.NotNull, true
			own := slices.ContainsFunc(j.node.Columns, func(c *manifest.Column) bool {
				return !c.Inherited && c.Description != "" && strings.EqualFold(c.Name, column.Name)
			})
			if !own {
				column.Comment = cmp.Or(technical.Description, column.Comment)
			}
		}
	}
	return nil
}

func (j *Job) loading() *manifest.Loading {
	return cmp.Or(j.node.Compiled.Loading, &manifest.Loading{})
}

// column returns the column that a name in the node's file means, or nil.
func (s *nodeShape) column(d *dialect.Dialect, written string) *deploy.Column {
	if found, ok := columns.Find(d, s.inferred, written); ok {
		return &s.Columns[slices.Index(s.inferred, found)]
	}
	return nil
}

func (j *Job) noSuchColumn(s *nodeShape, key, name string) error {
	names := make([]string, len(s.inferred))
	for i, column := range s.inferred {
		names[i] = strings.ToLower(column.Name)
	}
	return diag.Errorf(cmp.Or(j.node.Declared.Places[key], j.node.At), "%s names the column '%s', which the query of %s does not have", key, name, j.node.Name).
		WithHint("its columns are %s", strings.Join(names, ", ")).Suggest(strings.ToLower(name), slices.Values(names))
}

// declareColumns applies what the file says of its columns. The warehouse reads their types, so that any spelling counts.
func (j *Job) declareColumns(s *nodeShape, describe describer) error {
	var typed []*deploy.Column
	var written []dialect.Column
	for _, listed := range j.node.Columns {
		column := s.column(j.dialect, listed.Name)
		// The columns of a type that keeps vanished ones come and go with the data.
		if listed.Inherited || column == nil && j.node.Declared.Definition.Bool("keep_columns") {
			continue
		}
		if column == nil {
			return j.noSuchColumn(s, "columns", listed.Name)
		}
		column.RenamedFrom = listed.RenamedFrom
		if listed.DataType != "" && j.node.Declared.CreateSQL == nil {
			typed, written = append(typed, column), append(written, dialect.Column{Name: fmt.Sprint("c", len(written)), Type: listed.DataType})
		}
	}
	if len(typed) == 0 {
		return nil
	}
	described, err := describe(j.dialect.EmptyQuery(written))
	if err != nil {
		return diag.Errorf(cmp.Or(j.node.Declared.Places["columns"], j.node.At), "a data_type of %s is not one that %s has: %v", j.node.Name, j.dialect.Name, err)
	}
	for i, column := range typed {
		column.Type = described[i].Type
	}
	return nil
}

func (j *Job) findKeys(s *nodeShape) error {
	for _, name := range j.node.Declared.BusinessKey {
		column := s.column(j.dialect, name)
		if column == nil {
			return j.noSuchColumn(s, "business_key", name)
		}
		s.keys = append(s.keys, j.dialect.QuoteName(column.Name))
	}
	return nil
}

func (j *Job) completeShape(s *nodeShape) (err error) {
	if s.Object.Kind == dialect.View {
		if s.CreateView == "" {
			s.CreateView, err = j.createSQL(s.Object, s.typedQuery(j.dialect))
		}
		return err
	}
	if j.node.Config.HasContract() {
		if err := j.do("get_assert_columns_equivalent", s.typedQuery(j.dialect)); err != nil {
			return err
		}
	}
	s.Constraints, err = j.constraints(s)
	return err
}

// isCast reports whether a data_type gives a column another type than the query does.
func (s *nodeShape) isCast(d *dialect.Dialect, i int) bool {
	return !d.SameType(s.inferred[i].Type, s.Columns[i].Type)
}

// typedQuery returns the node's query with the types that the object has.
func (s *nodeShape) typedQuery(d *dialect.Dialect) string {
	return cmp.Or(s.castFrom(d, "(\n"+s.query+"\n) as node_rows"), s.query)
}

// castFrom returns a query that gives some rows the object's types, or "" if they have them.
func (s *nodeShape) castFrom(d *dialect.Dialect, rows string, also ...string) string {
	selected, casts := make([]string, len(s.Columns)), false
	for i, column := range s.Columns {
		if selected[i] = d.QuoteName(column.Name); s.isCast(d, i) {
			selected[i], casts = fmt.Sprintf("cast(%s as %s) as %[1]s", selected[i], column.Type), true
		}
	}
	if !casts {
		return ""
	}
	return "select " + strings.Join(append(selected, also...), ", ") + " from " + rows
}
