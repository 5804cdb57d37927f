package nodetype

import (
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/yamldoc"
)

// Kind is the sort of value that an option takes.
type Kind string

// The kinds of option.
const (
	String  Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	Date    Kind = "date"
	// Timestamp has no zone. A template gets its text, as YYYY-MM-DD HH:MM:SS and any fraction.
	Timestamp Kind = "timestamp"
	// Value is a value of the user's data: its text as written, or None.
	Value Kind = "value"
	// SQL is an expression, and Query a ref(), a source() or a SELECT. Both may have any Jinja.
	SQL     Kind = "sql"
	Query   Kind = "query"
	List    Kind = "list"
	Mapping Kind = "mapping"
	Any     Kind = "any"
)

// Option says what may be written under one key.
type Option struct {
	Name, Description string
	// Kind is empty when the value is one of several Alternatives.
	Kind         Kind
	Alternatives []*Option
	// Common is set on the keys that every node has in the same shape.
	Common   bool
	Required bool
	Default  *yamldoc.Node
	Choices  []string
	// Minimum and Maximum bound an integer, and are nil where it has no bound.
	Minimum, Maximum *int64
	// Items describes a list's items. A mapping has either fixed Options, or free Keys and Values.
	Items, Keys, Values *Option
	Options             []*Option

	// dayFirst lets a date also be written DD-MM-YYYY.
	dayFirst bool
	// asWritten leaves the Jinja in a value to whoever uses it.
	asWritten bool
}

// readOption reads an option's description from a definition. A bare word is its type.
func readOption(name string, n *yamldoc.Node, errs *diag.Collector) *Option {
	if n.IsScalar() {
		return &Option{Name: name, Kind: readKind(n, errs)}
	}
	f := yamldoc.Read(n, "the option '"+name+"'", errs)
	o := &Option{
		Name: name, Description: strings.TrimSpace(f.Text("description", "")), Kind: readKind(n.Get("type"), errs),
		Required: f.Bool("required", false), Choices: f.Texts("choices"), asWritten: f.Bool("as_written", false),
		Minimum: bound(f, "minimum"), Maximum: bound(f, "maximum"), dayFirst: f.Bool("day_first", false),
		Items: readPart(name, n.Get("items"), errs), Keys: readPart(name, n.Get("keys"), errs), Values: readPart(name, n.Get("values"), errs),
		Options: readOptions(f.Mapping("options"), errs),
	}
	for _, item := range f.List("one_of") {
		o.Kind, o.Alternatives = "", append(o.Alternatives, readOption(name, item, errs))
	}
	f.Only(append([]string{"description", "required", "default", "as_written"}, keysOfKind(o.Kind)...)...)
	if !n.Get("default").IsNull() {
		o.Default = n.Get("default")
		(&reader{errs: errs}).read(o, name, o.Default)
	}
	return o
}

func keysOfKind(kind Kind) []string {
	switch kind {
	case "":
		return []string{"one_of"}
	case Integer:
		return []string{"type", "choices", "minimum", "maximum"}
	case Date:
		return []string{"type", "day_first"}
	case List:
		return []string{"type", "items", "choices"}
	case Mapping:
		return []string{"type", "options", "keys", "values"}
	}
	return []string{"type", "choices"}
}

func readKind(n *yamldoc.Node, errs *diag.Collector) Kind {
	kinds := []string{"string", "integer", "number", "boolean", "date", "timestamp", "value", "sql", "query", "list", "mapping", "any"}
	name := strings.ToLower(n.Text())
	if slices.Contains(kinds, name) {
		return Kind(name)
	}
	if !n.IsNull() {
		errs.Add(n.Errorf("an option's type cannot be '%s'", n.Text()).
			WithHint("the types are %s", strings.Join(kinds, ", ")).Suggest(name, slices.Values(kinds)))
	}
	return Any
}

func readPart(name string, n *yamldoc.Node, errs *diag.Collector) *Option {
	if n.IsNull() {
		return nil
	}
	return readOption(name, n, errs)
}

func readOptions(mapping *yamldoc.Node, errs *diag.Collector) []*Option {
	var options []*Option
	for key, value := range mapping.Pairs() {
		options = append(options, readOption(key.Text(), value, errs))
	}
	return options
}

func bound(f yamldoc.Fields, key string) *int64 {
	if f.Node.Get(key).IsNull() {
		return nil
	}
	return new(f.Int(key, 0))
}

// item describes a list's items. The list's choices are theirs.
func (o *Option) item() *Option {
	switch {
	case o.Items != nil:
		return o.Items
	case o.Choices != nil:
		return &Option{Kind: String, Choices: o.Choices}
	}
	return &Option{Kind: Any}
}

// Wanted says in words what the option takes.
func (o *Option) Wanted() string {
	switch {
	case o.Alternatives != nil:
		each := make([]string, len(o.Alternatives))
		for i, alternative := range o.Alternatives {
			each[i] = alternative.Wanted()
		}
		return strings.Join(each, ", or ")
	case o.Choices != nil && o.Kind != List:
		return "one of " + strings.Join(o.Choices, ", ")
	}
	return map[Kind]string{
		String: "text", Integer: "a whole number", Number: "a number", Boolean: "true or false", Date: "a date",
		Timestamp: "a date, or a date and a time without a zone", Value: "a single value", SQL: "a SQL expression", Query: "a ref(), a source() or a SELECT",
		List: "a list", Mapping: "a mapping", Any: "anything",
	}[o.Kind]
}

func named(options []*Option, name string) int {
	return slices.IndexFunc(options, func(o *Option) bool { return o.Name == name })
}

func names(options []*Option) []string {
	all := make([]string, len(options))
	for i, o := range options {
		all[i] = o.Name
	}
	return all
}
