package nodetype

import (
	"iter"

	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// record is a mapping with fixed keys. Unlike a dict's, they win over methods: `node.values` is the option.
type record struct{ *py.Dict }

func (record) TypeName() string { return "dict" }

func (r record) Attr(name string) (py.Value, bool, error) {
	if value, ok := r.Get(name); ok {
		return value, true, nil
	}
	return py.GetAttr(r.Dict, name)
}

func (r record) All() iter.Seq2[py.Value, error] { return py.Iterate(r.Dict) }

func (r record) Repr() string { return py.Repr(r.Dict) }

func (r record) JSON() py.Value { return r.Dict }

// Code is the value of an option that is SQL or a query, before it is rendered.
type Code struct {
	// Source is a bare expression if IsCall, and a template otherwise.
	Source jinja.Source
	// IsCall is true of a query that is one ref() or source().
	IsCall bool
	// Parent is the one thing that the code reads, once the project is linked, and Declaration the file of that if it is a node.
	Parent      *manifest.Node
	Declaration *File

	isQuery bool
	written string
}

// rebuild copies a tree of option values, with what code makes of each piece of code and wrap of each record.
func rebuild(value py.Value, code func(*Code) py.Value, wrap func(*py.Dict) py.Value) py.Value {
	entries := func(dict *py.Dict) *py.Dict {
		copied := py.NewDictSize(dict.Len())
		for key, item := range dict.Pairs() {
			copied.Set(key, rebuild(item, code, wrap))
		}
		return copied
	}
	switch value := value.(type) {
	case *Code:
		return code(value)
	case record:
		return wrap(entries(value.Dict))
	case *py.Dict:
		return entries(value)
	case *py.List:
		items := make([]py.Value, len(value.Items))
		for i, item := range value.Items {
			items[i] = rebuild(item, code, wrap)
		}
		return py.NewList(items...)
	}
	return value
}

func asRecord(dict *py.Dict) py.Value { return record{dict} }

// plain returns option values as ordinary lists, dicts and text.
func plain(value py.Value) py.Value {
	return rebuild(value, func(c *Code) py.Value { return c.written }, func(dict *py.Dict) py.Value { return dict })
}

func (c *Code) template() (*jinja.Template, error) {
	if c.IsCall {
		return jinja.ParseExpression(c.Source)
	}
	return jinja.Parse(c.Source)
}
