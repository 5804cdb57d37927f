package nodetype

import (
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// Capture renders the type's template while the project is loading, so that the context sees what it reads.
func (f *File) Capture(host Host) error { return f.run(host, f.Type.template) }

// Validate runs the type's own checks of the options. The project must be linked, since they may look at parents.
func (f *File) Validate(host Host) error {
	if f.Type.validate == nil {
		return nil
	}
	return f.run(host, f.Type.validate)
}

func (f *File) run(host Host, template *jinja.Template) error {
	s, err := f.enter(host)
	if err != nil {
		return err
	}
	_, _, err = host.Context.Compile(template)
	return s.finish(err)
}

// Select is a node's rendered query.
type Select struct {
	SQL string
	// Lines gives, for each line of SQL, the line of the node's file that it came from, or 0.
	Lines   []int32
	Loading *manifest.Loading
}

// Render returns the node's SELECT. The host's context keeps `node` and `purlin` afterwards.
func (f *File) Render(host Host) (*Select, error) {
	s, err := f.enter(host)
	if err != nil {
		return nil, err
	}
	sql, _, err := host.Context.Compile(f.Type.template)
	if err = s.finish(err); err != nil {
		return nil, err
	}
	if f.options.Value("from") == nil && !s.didDerive && s.derived.Len() > 0 {
		derived, err := s.deriveOver(sql)
		if err != nil {
			return nil, err
		}
		sql = "select * from " + derived.String()
	}
	sql = strings.TrimSpace(sql) + "\n"
	loading, err := s.loading()
	return &Select{SQL: sql, Lines: s.linesOf(sql), Loading: loading}, s.finish(err)
}

// loading evaluates what the definition tells the runner.
func (s *scope) loading() (*manifest.Loading, error) {
	var errs diag.Collector
	s.Context.Set("incoming", manifest.IncomingRows)
	part := func(key string) *yamldoc.Node {
		n, err := s.file.Type.parts[key].Transform(s.evaluate)
		errs.Add(err)
		return n
	}
	loading := &manifest.Loading{With: yamldoc.Read(part("load_with"), "'load_with'", &errs).Node.Dict()}
	for _, f := range listed(part("columns"), "a column", &errs) {
		f.Only("name", "description", "not_null")
		if f.Require("name") {
			loading.Columns = append(loading.Columns, manifest.TechnicalColumn{
				Name: f.Text("name", ""), Description: f.Text("description", ""), NotNull: f.Bool("not_null", false),
			})
		}
	}
	for _, f := range listed(part("checks"), "a check", &errs) {
		f.Only("query", "message")
		if query := strings.TrimSpace(f.Text("query", "")); query != "" && f.Require("message") {
			loading.Checks = append(loading.Checks, manifest.Check{Query: query, Message: f.Text("message", "")})
		}
	}
	return loading, errs.Err()
}

func (s *scope) evaluate(_ []string, n *yamldoc.Node) (*yamldoc.Node, error) {
	if !hasJinja(n) {
		return n, nil
	}
	template, err := jinja.Parse(n.Source())
	if err != nil {
		return nil, err
	}
	value, err := s.Context.Native(template)
	if undefined, ok := value.(py.Undefined); ok {
		return nil, n.Errorf("%v", undefined.Err())
	}
	return n.With(plain(value)), err
}

// listed reads a list of mappings. One may stand without brackets, and an item may be a list in its turn.
func listed(n *yamldoc.Node, what string, errs *diag.Collector) []yamldoc.Fields {
	if !n.IsNull() && !n.IsSequence() {
		return []yamldoc.Fields{yamldoc.Read(n, what, errs)}
	}
	var all []yamldoc.Fields
	for _, item := range n.Items() {
		all = append(all, listed(item, what, errs)...)
	}
	return all
}
