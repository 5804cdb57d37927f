package nodetype

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// reader checks YAML against options and turns it into their values. It goes on past errors.
type reader struct {
	errs *diag.Collector
	// thread renders the Jinja in values that are not code. Without one, such values are not checked.
	thread *jinja.Thread
	// code has every SQL expression and query, and rendered the other values that had Jinja.
	code     []*Code
	rendered []jinja.Source
	// texts are the plain values that a template may write into SQL.
	texts []*yamldoc.Node
}

// read returns the value of n, which is under key, or nil after an error.
func (r *reader) read(o *Option, key string, n *yamldoc.Node) py.Value {
	if o.asWritten {
		return (&reader{errs: r.errs}).convert(o, key, n)
	}
	return r.convert(o, key, n)
}

func (r *reader) convert(o *Option, key string, n *yamldoc.Node) py.Value {
	if hasJinja(n) && !o.takesAsCode(n) {
		if r.thread == nil {
			return n.Text()
		}
		if n = r.render(o, n); n == nil {
			return nil
		}
		// What Jinja gave is data, even where it looks like more Jinja.
		defer func(thread *jinja.Thread) { r.thread = thread }(r.thread)
		r.thread = nil
	}
	if o.Alternatives != nil {
		return r.alternative(o, key, n)
	}
	switch o.Kind {
	case List:
		return r.list(o, key, n)
	case Mapping:
		return r.mapping(o, key, n)
	case Any:
		return r.anything(o, key, n)
	case SQL, Query:
		return r.readCode(o, key, n)
	}
	return r.scalar(o, key, n)
}

// render returns n with its Jinja rendered, or as it is if that fails and it may be code. It is nil after an error.
func (r *reader) render(o *Option, n *yamldoc.Node) *yamldoc.Node {
	rendered, err := yamldoc.Render(r.thread, n, nil)
	switch {
	case err == nil:
		r.rendered = append(r.rendered, n.Source())
		return rendered
	case slices.ContainsFunc(o.Alternatives, (*Option).isCode):
		return n
	}
	r.errs.Add(err)
	return nil
}

func (r *reader) misfit(o *Option, key string, n *yamldoc.Node) py.Value {
	problem := n.Errorf("'%s' must be %s, not %s", key, o.Wanted(), shown(n))
	if n.IsMapping() && (o.Kind == String || o.isCode()) {
		problem = problem.WithHint("put quotes around a value that starts with { or has a colon in it")
	}
	r.errs.Add(problem.Suggest(strings.ToLower(n.Text()), slices.Values(o.allChoices())))
	return nil
}

func shown(n *yamldoc.Node) string {
	switch {
	case n.IsMapping():
		return "a mapping"
	case n.IsSequence():
		return "a list"
	case n.IsNull():
		return "empty"
	}
	return "'" + n.Text() + "'"
}

func (r *reader) alternative(o *Option, key string, n *yamldoc.Node) py.Value {
	if chosen := o.choose(n); chosen != nil {
		return r.read(chosen, key, n)
	}
	return r.misfit(o, key, n)
}

func (r *reader) list(o *Option, key string, n *yamldoc.Node) py.Value {
	items := n.Items()
	if !n.IsSequence() {
		items = []*yamldoc.Node{n}
	}
	if len(items) == 0 && o.Required {
		r.errs.Add(n.Errorf("'%s' needs at least one item", key))
	}
	values, each := make([]py.Value, len(items)), o.item()
	for i, item := range items {
		values[i] = r.read(each, key, item)
	}
	return py.NewList(values...)
}

func (r *reader) mapping(o *Option, key string, n *yamldoc.Node) py.Value {
	switch {
	case !n.IsMapping():
		return r.misfit(o, key, n)
	case o.Options != nil:
		return r.record(o.Options, "'"+key+"'", n)
	case n.Len() == 0 && o.Required:
		r.errs.Add(n.Errorf("'%s' needs at least one entry", key))
	}
	values := py.NewDictSize(n.Len())
	keys, each := cmp.Or(o.Keys, &Option{Kind: String}), cmp.Or(o.Values, &Option{Kind: Any})
	for name, value := range n.Pairs() {
		if converted, ok := keys.scalarValue(name); ok {
			values.Set(converted, r.read(each, name.Text(), value))
		} else {
			r.errs.Add(name.Errorf("a key of '%s' must be %s, not %s", key, keys.Wanted(), shown(name)))
		}
	}
	return values
}

// record reads a mapping with fixed keys. what names it in messages.
func (r *reader) record(options []*Option, what string, n *yamldoc.Node) record {
	known := names(options)
	// A missing key that is there with a typing error is one mistake, not two.
	var misspelt []string
	for key := range n.Keys() {
		if !slices.Contains(known, key) {
			misspelt = append(misspelt, diag.Nearest(key, slices.Values(known)))
		}
	}
	yamldoc.Read(n, what, r.errs).Only(known...)
	values := py.NewDictSize(len(options))
	for _, o := range options {
		if o.Required && o.Default == nil && n.Get(o.Name).IsNull() && !slices.Contains(misspelt, o.Name) {
			r.errs.Add(cmp.Or(n.Key(o.Name), n).Errorf("%s needs '%s'", what, o.Name).WithHint("%s", o.hint()))
		}
		values.Set(o.Name, r.readKey(o, n))
	}
	return record{values}
}

func (o *Option) hint() string {
	if o.Description == "" {
		return "it takes " + o.Wanted()
	}
	return o.Description
}

// readKey returns an option's value in a mapping, or its default, or None.
func (r *reader) readKey(o *Option, mapping *yamldoc.Node) py.Value {
	switch value := mapping.Get(o.Name); {
	case !value.IsNull():
		return r.read(o, o.Name, value)
	case o.Default != nil:
		return r.read(o, o.Name, o.Default)
	}
	return nil
}

func (r *reader) anything(o *Option, key string, n *yamldoc.Node) py.Value {
	switch {
	case o.Choices != nil:
		return r.read(&Option{Kind: String, Choices: o.Choices}, key, n)
	case n.IsSequence():
		return r.list(&Option{Items: o}, key, n)
	case n.IsMapping():
		return r.mapping(&Option{Values: o}, key, n)
	}
	return n.Value()
}

func (r *reader) scalar(o *Option, key string, n *yamldoc.Node) py.Value {
	value, ok := o.scalarValue(n)
	if !ok {
		return r.misfit(o, key, n)
	}
	switch number, _ := value.(int64); {
	case o.Minimum != nil && number < *o.Minimum:
		r.errs.Add(n.Errorf("'%s' must be at least %d, not %d", key, *o.Minimum, number))
	case o.Maximum != nil && number > *o.Maximum:
		r.errs.Add(n.Errorf("'%s' must be at most %d, not %d", key, *o.Maximum, number))
	case o.Kind == String && o.Choices == nil:
		r.texts = append(r.texts, n)
	}
	return value
}

// scalarValue converts a single value, and reports whether it is one that the option takes.
func (o *Option) scalarValue(n *yamldoc.Node) (py.Value, bool) {
	if !n.IsScalar() {
		return nil, o.Kind == Value && n.IsNull()
	}
	text := n.Text()
	choice := slices.IndexFunc(o.Choices, func(choice string) bool { return strings.EqualFold(choice, text) })
	if choice >= 0 {
		text = o.Choices[choice]
	} else if o.Choices != nil {
		return nil, false
	}
	switch o.Kind {
	case Integer:
		return wholeNumber(n)
	case Number:
		_, isFloat := n.Value().(float64)
		_, isWhole := n.Value().(int64)
		return n.Value(), isFloat || isWhole
	case Boolean:
		value, ok := n.Value().(bool)
		return value, ok
	case Date:
		return o.date(text)
	case Timestamp:
		return timestamp(text)
	}
	return text, true
}

// wholeNumber also takes text, which is all that env_var() gives, and reads 08 or 010 as decimal where YAML would not.
func wholeNumber(n *yamldoc.Node) (py.Value, bool) {
	if number, err := strconv.ParseInt(n.Text(), 10, 64); err == nil {
		return number, true
	}
	number, ok := n.Value().(int64)
	return number, ok
}

func (o *Option) date(text string) (py.Value, bool) {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil && o.dayFirst {
		day, err = time.Parse("02-01-2006", text)
	}
	return py.NewDate(day), err == nil
}

func timestamp(text string) (py.Value, bool) {
	moment, err := time.Parse(time.DateTime, strings.Replace(text, "T", " ", 1))
	if err != nil {
		moment, err = time.Parse(time.DateOnly, text)
	}
	return moment.Format(time.DateTime + ".999999"), err == nil
}

func (r *reader) readCode(o *Option, key string, n *yamldoc.Node) py.Value {
	if !n.IsScalar() || strings.TrimSpace(n.Text()) == "" {
		return r.misfit(o, key, n)
	}
	c := &Code{Source: n.Source(), isQuery: o.Kind == Query, written: strings.TrimSpace(n.Text())}
	if call, isCall := asCall(c.written); isCall && c.isQuery {
		c.Source.Text, c.IsCall = call, true
	} else if c.isQuery && !hasJinja(n) && !strings.ContainsAny(c.written, " \n(") {
		r.errs.Add(n.Errorf("'%s' must be %s, not %s", key, o.Wanted(), shown(n)).
			WithHint("write ref('%[1]s') for a model or seed, or select * from %[1]s for any other table", c.written))
		return nil
	}
	r.code = append(r.code, c)
	return c
}
