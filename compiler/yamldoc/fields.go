package yamldoc

import (
	"slices"
	"strings"

	"purlin/compiler/diag"
)

// Fields reads typed values from a mapping. A value of the wrong type is reported and reads as if it
// were absent, so that one pass finds every problem. A null value is an absent one.
type Fields struct {
	// Node is the mapping, or nil if there is none.
	Node *Node
	what string
	errs *diag.Collector
}

// Read starts on a mapping, or on null for an empty one. what names it in messages, as in "a model".
func Read(n *Node, what string, errs *diag.Collector) Fields {
	if !n.IsNull() && !n.IsMapping() {
		errs.Add(n.Errorf("%s must be a mapping of keys to values, not %s", what, n.describe()))
		n = nil
	}
	return Fields{Node: n, what: what, errs: errs}
}

// Require reports each of keys that is absent or null, and returns whether none is.
func (f Fields) Require(keys ...string) bool {
	complete := f.Node != nil
	for _, key := range keys {
		if f.Node != nil && f.Node.Get(key).IsNull() {
			complete = false
			f.errs.Add(f.Node.Errorf("%s needs '%s'", f.what, key).WithHint("add '%s: ...' to it", key))
		}
	}
	return complete
}

// Only reports every key that is not among known.
func (f Fields) Only(known ...string) {
	for key := range f.Node.Pairs() {
		if !slices.Contains(known, key.written) {
			d := key.Errorf("unknown key '%s' in %s", key.written, f.what).WithHint("the keys are %s", strings.Join(known, ", "))
			f.errs.Add(d.Suggest(key.written, slices.Values(known)))
		}
	}
}

// Misspelt warns of the keys of a mapping that are nearly one of known, which the mapping lacks.
func (n *Node) Misspelt(known ...string) diag.List {
	var found diag.List
	for key := range n.Pairs() {
		if slices.Contains(known, key.written) {
			continue
		}
		absent := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return n.Key(name) != nil })
		if warning := diag.Misspelt(key.At, key.written, slices.Values(absent)); warning != nil {
			found = append(found, warning)
		}
	}
	return found
}

// Text returns a single value as written, or fallback.
func (f Fields) Text(key, fallback string) string {
	if value := f.typed(key, "text", (*Node).IsScalar); value != nil {
		return value.written
	}
	return fallback
}

// OneOf returns a text that must be among choices, or fallback.
func (f Fields) OneOf(key, fallback string, choices ...string) string {
	text := f.Text(key, fallback)
	if value := f.Node.Get(key); value.IsScalar() && !slices.Contains(choices, text) {
		f.errs.Add(value.Errorf("'%s' must be one of %s, not '%s'", key, strings.Join(choices, ", "), text).Suggest(text, slices.Values(choices)))
		return fallback
	}
	return text
}

// Bool returns true or false, or fallback.
func (f Fields) Bool(key string, fallback bool) bool {
	return scalarField(f, key, "true or false", fallback)
}

// Int returns a whole number, or fallback.
func (f Fields) Int(key string, fallback int64) int64 {
	return scalarField(f, key, "a whole number", fallback)
}

func scalarField[T any](f Fields, key, wanted string, fallback T) T {
	value := f.typed(key, wanted, func(n *Node) bool {
		_, ok := n.scalar.(T)
		return ok
	})
	if value == nil {
		return fallback
	}
	return value.scalar.(T)
}

// Texts returns a list of text, or fallback. A single text is a list of one.
func (f Fields) Texts(key string, fallback ...string) []string {
	if f.Node.Get(key).IsNull() {
		return fallback
	}
	texts := []string{}
	for _, item := range f.Scalars(key) {
		texts = append(texts, item.written)
	}
	return texts
}

// Scalars is Texts for callers that need each item's position.
func (f Fields) Scalars(key string) []*Node {
	value := f.typed(key, "a list of text", func(n *Node) bool { return !n.IsMapping() })
	if value.IsScalar() {
		return []*Node{value}
	}
	var scalars []*Node
	for _, item := range value.Items() {
		if item.IsScalar() {
			scalars = append(scalars, item)
		} else {
			f.errs.Add(item.Errorf("'%s' must be a list of text, but this item is %s", key, item.describe()))
		}
	}
	return scalars
}

// List returns a list's items.
func (f Fields) List(key string) []*Node {
	return f.typed(key, "a list", (*Node).IsSequence).Items()
}

// Mapping returns a nested mapping, or nil.
func (f Fields) Mapping(key string) *Node {
	return f.typed(key, "a mapping of keys to values", (*Node).IsMapping)
}

// Fields goes on to a nested mapping.
func (f Fields) Fields(key string) Fields {
	return Fields{Node: f.Mapping(key), what: "'" + key + "'", errs: f.errs}
}

func (f Fields) typed(key, wanted string, fits func(*Node) bool) *Node {
	value := f.Node.Get(key)
	if value.IsNull() {
		return nil
	}
	if !fits(value) {
		f.errs.Add(value.Errorf("'%s' must be %s, not %s", key, wanted, value.describe()))
		return nil
	}
	return value
}

// describe names a node's type and never its value, which may be a secret.
func (n *Node) describe() string {
	switch n.kind {
	case mappingKind:
		return "a mapping"
	case sequenceKind:
		return "a list"
	}
	switch n.scalar.(type) {
	case nil:
		return "empty"
	case string:
		return "text"
	case bool:
		return "true or false"
	}
	if isDate(n.scalar) {
		return "a date"
	}
	return "a number"
}
