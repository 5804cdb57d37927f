// Package tags says which warehouse tags a node's relation must have, and writes them into the statements that make it.
package tags

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// These limits are Snowflake's. They hold on DuckDB too, so that a project fails where it is first tried.
const (
	longestValue = 256
	mostOnObject = 50
	// MostInStatement is how many assignments one statement may have.
	MostInStatement = 100
)

const metaKey = "database_tags"

// Assignment gives a tag a value on a column, or on the relation itself if Column is empty.
type Assignment struct {
	Column string
	// Tag is named like a relation, as the catalog stores it.
	Tag   dialect.Relation
	Value string
}

// Set is the tags of one relation.
type Set struct {
	dialect *dialect.Dialect
	own     []Assignment
	columns []*taggedColumn
	// byName has the columns by their names in lower case.
	byName map[string][]*taggedColumn
}

type taggedColumn struct {
	*manifest.Column
	assignments []Assignment
	found       bool
}

// NewSet returns a set with no tags.
func NewSet(d *dialect.Dialect) *Set { return &Set{dialect: d, byName: map[string][]*taggedColumn{}} }

// InMeta reports whether a node or one of its columns asks for tags.
func InMeta(node *manifest.Node) bool {
	return node.Meta.Bool(metaKey) || slices.ContainsFunc(node.Columns, func(c *manifest.Column) bool { return c.Meta.Bool(metaKey) })
}

// AddMeta adds what a node and its columns have under meta.database_tags. The tags are defined in the schema home.
func (s *Set) AddMeta(node *manifest.Node, home dialect.Relation) error {
	own, problem := s.read(node.Meta, home)
	if problem != nil {
		return placed(problem, node, node.Name)
	}
	s.own = append(s.own, own...)
	for _, column := range node.Columns {
		assignments, problem := s.read(column.Meta, home)
		if problem != nil {
			return placed(problem, node, node.Name+"."+column.Name)
		}
		if len(assignments) > 0 {
			tagged, name := &taggedColumn{Column: column, assignments: assignments}, strings.ToLower(s.dialect.Stored(column.Name, false))
			s.columns, s.byName[name] = append(s.columns, tagged), append(s.byName[name], tagged)
		}
	}
	return nil
}

func placed(problem *diag.Diagnostic, node *manifest.Node, owner string) error {
	_, properties, _ := strings.Cut(node.PatchPath, "://")
	return diag.Errorf(diag.Position{File: cmp.Or(properties, node.At.File)}, "in the %s of %s, %s", metaKey, owner, problem.Message).WithHint("%s", problem.Hint)
}

func (s *Set) read(meta *py.Dict, home dialect.Relation) ([]Assignment, *diag.Diagnostic) {
	given := meta.Dict(metaKey)
	if given == nil && meta.Bool(metaKey) {
		return nil, diag.Problemf("the tags are not a mapping").WithHint("write them as {name: value}")
	}
	var assignments []Assignment
	for name, value := range given.Pairs() {
		assignment, problem := Assign(s.dialect, home, py.Str(name), value)
		if problem != nil {
			return nil, problem
		}
		assignments = append(assignments, assignment)
	}
	if len(assignments) > mostOnObject {
		return nil, diag.Problemf("there are %d tags", len(assignments)).WithHint("an object may have %d", mostOnObject)
	}
	return assignments, nil
}

// Assign checks the name and the value that a user gave for a relation's tag.
func Assign(d *dialect.Dialect, home dialect.Relation, name string, value py.Value) (Assignment, *diag.Diagnostic) {
	if name == "" || strings.Contains(name, ".") && !strings.HasPrefix(name, `"`) {
		return Assignment{}, diag.Problemf("'%s' is not the name of a tag", name).
			WithHint("give the name alone; the variables common_tag_database and common_tag_schema say where tags are")
	}
	text := py.Str(value)
	switch value.(type) {
	case bool:
		text = strings.ToLower(text)
	case nil, *py.List, *py.Dict, py.Tuple:
		return Assignment{}, diag.Problemf("the tag %s is %s", name, py.Repr(value)).WithHint("give it text, a number, true or false")
	}
	if length := utf8.RuneCountInString(text); length > longestValue {
		return Assignment{}, diag.Problemf("the value of the tag %s has %d characters", name, length).WithHint("it may have %d", longestValue)
	}
	return Assignment{Tag: home.Named(d.StoredArgument(name)), Value: text}, nil
}

// Add gives the relation itself a tag, unless the set has a value for it.
func (s *Set) Add(assignment Assignment) {
	if !slices.ContainsFunc(s.own, func(a Assignment) bool { return s.dialect.Key(a.Tag) == s.dialect.Key(assignment.Tag) }) {
		s.own = append(s.own, assignment)
	}
}

// Tags lists the tags that the set uses, some perhaps more than once.
func (s *Set) Tags() []dialect.Relation {
	all := slices.Clone(s.own)
	for _, column := range s.columns {
		all = append(all, column.assignments...)
	}
	tags := make([]dialect.Relation, len(all))
	for i, assignment := range all {
		tags[i] = assignment.Tag
	}
	return tags
}

// HasColumns reports whether any column is tagged.
func (s *Set) HasColumns() bool { return len(s.columns) > 0 }

// onColumn returns the tags of a stored column. Case decides only between documented columns that differ in nothing
// else: a tag too many masks a column, where one too few leaks it.
func (s *Set) onColumn(stored string) []Assignment {
	candidates := s.byName[strings.ToLower(stored)]
	if len(candidates) == 0 {
		return nil
	}
	column := candidates[max(0, slices.IndexFunc(candidates, func(c *taggedColumn) bool {
		return s.dialect.Stored(c.Name, c.Quote != nil && *c.Quote) == stored
	}))]
	column.found = true
	assignments := slices.Clone(column.assignments)
	for i := range assignments {
		assignments[i].Column = stored
	}
	return assignments
}

// Missing returns what a relation with some columns lacks, or has with another value.
func (s *Set) Missing(columns []dialect.Column, held []Assignment) []Assignment {
	type place struct {
		column, value string
		tag           dialect.Key
	}
	placeOf := func(a Assignment) place {
		return place{s.dialect.NameKey(a.Column, true), a.Value, s.dialect.Key(a.Tag)}
	}
	right := map[place]bool{}
	for _, assignment := range held {
		right[placeOf(assignment)] = true
	}
	wanted := slices.Clone(s.own)
	for _, column := range columns {
		wanted = append(wanted, s.onColumn(column.Name)...)
	}
	return slices.DeleteFunc(wanted, func(a Assignment) bool { return right[placeOf(a)] })
}

// Unmatched names the tagged columns that no relation or statement has had so far.
func (s *Set) Unmatched() []string {
	var names []string
	for _, column := range s.columns {
		if !column.found && !column.Inherited {
			names = append(names, column.Name)
		}
	}
	return names
}
