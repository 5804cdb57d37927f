package tags

import (
	"slices"
	"strings"

	"purlin/compiler/dialect"
)

// Action is a way in which a statement makes columns visible under a name.
type Action int

// The actions. Temporary relations, which only their own session sees, are Other.
const (
	Other Action = iota
	Create
	AddColumns
	RenameColumn
	Rename
	Swap
)

// Statement is as much of one statement of DDL as its tags depend on.
type Statement struct {
	Action Action
	// Subject is what is created or altered. Partner is its new name, what it is swapped with, or what it is a clone of.
	Subject, Partner dialect.Relation
	// Replaces is OR REPLACE, CopiesGrants is COPY GRANTS, and CopiesTags is COPY TAGS.
	Replaces, CopiesGrants, CopiesTags bool

	dialect *dialect.Dialect
	sql     string
	code    []dialect.Token
	// The subject's name is code[nameAt:afterName], and the options end at queryAt, where AS is if there is a query.
	nameAt, afterName, queryAt int
	// columns are the definitions in a CREATE's list or after ADD.
	columns [][]dialect.Token
}

// Read reads a statement. Names that leave out their database or schema are taken to be in home.
func Read(d *dialect.Dialect, sql string, home dialect.Relation) *Statement {
	s := &Statement{dialect: d, sql: sql}
	verb := d.Keyword(sql)
	if verb != "create" && verb != "alter" {
		return s
	}
	s.code = slices.Collect(d.Tokens(sql))
	kind, at := s.readKind()
	if kind == "" {
		return s
	}
	if s.nameAt = s.skip(at, "if", "not", "exists"); s.nameAt == len(s.code) {
		return s
	}
	s.Subject, s.afterName = s.readName(s.nameAt, kind, home)
	if verb == "create" {
		s.readCreate(home)
	} else {
		s.readAlter(home)
	}
	return s
}

func (s *Statement) at(i int) dialect.Token {
	if i >= len(s.code) {
		return dialect.Token{}
	}
	return s.code[i]
}

func (s *Statement) skip(i int, words ...string) int {
	for s.at(i).Is(words...) {
		i++
	}
	return i
}

// readKind returns what sort of lasting relation the statement is about, if any, and where its name follows.
func (s *Statement) readKind() (dialect.Kind, int) {
	i := s.skip(1, "or", "replace", "alter", "secure", "transient", "recursive", "dynamic", "materialized", "hybrid", "iceberg")
	if !s.at(i).Is("table", "view") {
		return "", i
	}
	s.Replaces = s.at(1).Is("or")
	kind := strings.ToLower(s.at(i).Text)
	if before := s.at(i - 1); before.Is("dynamic", "materialized") {
		kind = strings.ToLower(before.Text) + "_" + kind
	}
	return dialect.Kind(kind), i + 1
}

func (s *Statement) readName(i int, kind dialect.Kind, home dialect.Relation) (dialect.Relation, int) {
	name := s.dialect.AsStored(home).WithKind(kind)
	parts := []string{name.Database, name.Schema, s.dialect.Stored(s.at(i).Text, false)}
	for ; s.at(i + 1).Is("."); i += 2 {
		parts = append(parts, s.dialect.Stored(s.at(i+2).Text, false))
	}
	last := len(parts) - 1
	name.Identifier = parts[last]
	if last >= 3 {
		name.Schema = parts[last-1]
	}
	if last >= 4 {
		name.Database = parts[last-2]
	}
	return name, min(i+1, len(s.code))
}

func (s *Statement) readCreate(home dialect.Relation) {
	s.Action, s.queryAt = Create, len(s.code)
	if rest := s.code[min(s.afterName+1, len(s.code)):]; s.at(s.afterName).Is("(") {
		s.columns = splitList(rest[:max(0, slices.IndexFunc(rest, func(t dialect.Token) bool { return t.Depth == 0 }))], 1)
	}
	for i := s.afterName; i < s.queryAt; i++ {
		switch t := s.code[i]; {
		case t.Depth > 0:
		case t.Is("as"):
			s.queryAt = i
		case t.Is("clone"):
			s.Partner, _ = s.readName(i+1, s.Subject.Kind, home)
		case t.Is("copy") && s.at(i+1).Is("grants"):
			s.CopiesGrants = true
		case t.Is("copy") && s.at(i+1).Is("tags"):
			s.CopiesTags = true
		}
	}
}

func (s *Statement) readAlter(home dialect.Relation) {
	switch verb, next := s.at(s.afterName), s.at(s.afterName+1); {
	case verb.Is("rename") && next.Is("to"):
		s.Action = Rename
	case verb.Is("rename") && next.Is("column"):
		s.Action = RenameColumn
		return
	case verb.Is("swap"):
		s.Action = Swap
	case verb.Is("add") && !next.Is("constraint", "primary", "unique", "foreign", "row", "search"):
		if s.columns = splitList(s.code[s.afterName+1:], 0); s.columns != nil {
			s.Action = AddColumns
		}
		return
	default:
		return
	}
	s.Partner, _ = s.readName(s.afterName+2, s.Subject.Kind, home)
}

// splitList cuts code at the commas of one depth.
func splitList(code []dialect.Token, depth int) [][]dialect.Token {
	var items [][]dialect.Token
	for len(code) > 0 {
		end := slices.IndexFunc(code, func(t dialect.Token) bool { return t.Depth == depth && t.Is(",") })
		if end < 0 {
			return append(items, code)
		}
		if end > 0 {
			items = append(items, code[:end])
		}
		code = code[end+1:]
	}
	return items
}

// UnlistedQuery returns the query of a CREATE that takes its columns from there, or else "".
func (s *Statement) UnlistedQuery() string {
	if s.columns != nil || s.queryAt == len(s.code) {
		return ""
	}
	return s.dialect.TrimEnd(s.sql[s.code[s.queryAt].End:])
}

// WithColumns returns a CREATE with a list of its columns. That of a view has no types.
func (s *Statement) WithColumns(columns []dialect.Column) *Statement {
	definitions := make([]string, len(columns))
	for i, column := range columns {
		if definitions[i] = s.dialect.QuoteName(column.Name); !s.isView() {
			definitions[i] += " " + column.Type
		}
	}
	end := s.code[s.afterName-1].End
	return Read(s.dialect, s.sql[:end]+" ("+strings.Join(definitions, ", ")+")"+s.sql[end:], s.Subject)
}

func (s *Statement) isView() bool {
	return s.Subject.Kind == dialect.View || s.Subject.Kind == dialect.MaterializedView
}

// Under returns a CREATE for another name.
func (s *Statement) Under(name dialect.Relation) string {
	return s.sql[:s.code[s.nameAt].Start] + s.dialect.Render(name) + s.sql[s.code[s.afterName-1].End:]
}

// AsCloneOf returns a CREATE that makes its table a clone of another, and keeps the grants of the one it replaces.
func (s *Statement) AsCloneOf(source dialect.Relation) string {
	return s.sql[:s.code[s.afterName-1].End] + " clone " + s.dialect.Render(source) + " copy grants"
}
