package nodetype

import (
	"cmp"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Host is where a node's templates are rendered.
type Host struct {
	Env     *dbt.Env
	Dialect *dialect.Dialect
	Node    *manifest.Node
	Context *dbt.Context
	// Reader is nil while the project is loading: options are then as written, and queries have no columns.
	Reader Reader
}

// Reader is the warehouse as a node's template asks it.
type Reader interface {
	// Describe and Query take a SELECT with, for each of its lines, that of the node's file or 0.
	Describe(query string, lines []int32) ([]dialect.Column, error)
	Query(query string, lines []int32) (*dialect.Result, error)
	// NeedsData returns the error of a node that cannot be rendered until there are rows.
	NeedsData(problem *diag.Diagnostic) error
}

// scope is a node's options and the functions of `purlin`, as one render sees them.
type scope struct {
	Host
	file *File
	node py.Value
	// derived has the rendered expressions of `derived`, and didDerive is set once the template has applied them.
	derived   *py.Dict
	didDerive bool
	fragments []fragment
	problems  diag.Collector
}

// enter gives the host's templates `node` and `purlin`.
func (f *File) enter(host Host) (*scope, error) {
	s := &scope{Host: host, file: f}
	if host.Reader == nil {
		s.node = s.asWritten(f)
	} else {
		for _, text := range f.texts {
			s.note(text.Text(), text.At.File, []int32{int32(text.At.Line)})
		}
		var err error
		if s.node, err = s.bind(); err != nil {
			return nil, err
		}
	}
	host.Context.Set("node", s.node)
	host.Context.Set("purlin", tools{s})
	return s, nil
}

// finish returns what the template rejected, from which its own error may only follow.
func (s *scope) finish(err error) error { return cmp.Or(s.problems.Err(), err) }

// asWritten returns a file's options without rendering anything.
func (s *scope) asWritten(f *File) py.Value {
	return rebuild(f.options, func(c *Code) py.Value {
		switch {
		case c.IsCall:
			relation := s.Env.Relation(cmp.Or(c.Parent, s.Node).Relation)
			return (&query{scope: s, code: c, relation: relation}).value()
		case c.isQuery:
			return &query{scope: s, code: c, subquery: "(" + c.written + ")"}
		}
		return c.written
	}, asRecord)
}

// bind returns the options with their code rendered, and with `derived` applied to `from`.
func (s *scope) bind() (py.Value, error) {
	var failed error
	render := func(value py.Value, derive bool) py.Value {
		return rebuild(value, func(c *Code) py.Value {
			if failed != nil {
				return nil
			}
			rendered, err := s.renderCode(c, derive)
			failed = err
			return rendered
		}, asRecord)
	}
	s.derived, _ = render(s.file.options.Value("derived"), false).(*py.Dict)
	node := py.NewDictSize(s.file.options.Len())
	for key, value := range s.file.options.Pairs() {
		if key == "derived" {
			node.Set(key, py.DeepCopy(cmp.Or(s.derived, py.NewDict())))
		} else {
			node.Set(key, render(value, key == "from"))
		}
	}
	return record{node}, failed
}

func (s *scope) renderCode(c *Code, derive bool) (py.Value, error) {
	q := &query{scope: s, code: c}
	if c.IsCall {
		if err := q.call(); err != nil {
			return nil, err
		}
	} else {
		template, err := c.template()
		if err != nil {
			return nil, err
		}
		text, lines, err := s.Context.Compile(template)
		if err != nil {
			return nil, err
		}
		text = s.Dialect.TrimEnd(text)
		s.note(text, c.Source.File, lines)
		if !c.isQuery {
			return strings.TrimSpace(text), nil
		}
		q.subquery = s.enclose(text)
	}
	if derive {
		if err := q.derive(); err != nil {
			return nil, err
		}
	}
	return q.value(), nil
}

// enclose makes a subquery of a SELECT, or of anything else that can follow FROM.
func (s *scope) enclose(text string) string {
	switch s.Dialect.Keyword(text) {
	case "select", "with", "from", "values", "pivot", "unpivot":
		return "(\n" + text + "\n)"
	}
	return "(select * from\n" + text + "\n)"
}

// identifier returns a name that a user wrote as SQL. One without quotes follows the warehouse's rule of case.
func (s *scope) identifier(name string) string {
	return s.Dialect.QuoteName(s.Dialect.Stored(name, false))
}
