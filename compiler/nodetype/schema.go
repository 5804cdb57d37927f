package nodetype

import (
	"regexp"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/project"
	"purlin/compiler/py"
)

// Schema returns the JSON Schema (draft 7) of node files, for the built-in types and those of a workspace, which may be nil.
func Schema(ws *project.Workspace) ([]byte, error) {
	registry, err := NewRegistry(ws)
	if err != nil {
		return nil, err
	}
	var errs diag.Collector
	var spellings []string
	cases := py.NewList()
	for _, e := range registry.entries {
		for _, name := range registry.spellings(e) {
			t, err := registry.Find(registry.root, name)
			if errs.Add(err); err == nil {
				spellings = append(spellings, name)
				chosen := py.DictOf("required", py.NewList("type"), "properties", py.DictOf("type", py.DictOf("pattern", anyCase(name))))
				cases.Items = append(cases.Items, py.DictOf("if", chosen, "then", recordSchema(t.Options)))
			}
		}
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	schema := py.DictOf(
		"$schema", "http://json-schema.org/draft-07/schema#", "title", "purlin node file", "type", "object",
		"required", py.NewList("type"), "properties", py.DictOf("type", choicesSchema(spellings)), "allOf", cases,
	)
	return append(py.AppendJSON(nil, schema), '\n'), nil
}

// spellings returns the names by which the root project reaches a type.
func (r *Registry) spellings(e *entry) []string {
	var all []string
	if strings.HasPrefix(e.name, "_") || e.definition == nil {
		return nil
	}
	if r.locate(r.root, e.name, nil) == e {
		all = append(all, e.name)
	}
	if e.pkg != "" {
		all = append(all, e.pkg+"."+e.name)
	}
	return all
}

// recordSchema describes a mapping with fixed keys. One that is not required may be left empty.
func recordSchema(options []*Option) *py.Dict {
	properties, required := py.NewDict(), py.NewList()
	for _, o := range options {
		forms := o.forms()
		if o.Required && o.Default == nil {
			required.Items = append(required.Items, o.Name)
		} else {
			forms = append(forms, typed("null"))
		}
		property := py.DictOf("description", o.hint(), "anyOf", py.NewList(forms...))
		if o.Default != nil {
			property.Set("default", o.Default.Value())
		}
		properties.Set(o.Name, property)
	}
	return py.DictOf("type", "object", "properties", properties, "required", required, "additionalProperties", false)
}

func (o *Option) schema() *py.Dict { return py.DictOf("anyOf", py.NewList(o.forms()...)) }

// forms lists the ways in which a value can be written. Jinja may stand for any of them.
func (o *Option) forms() []py.Value {
	jinja := py.DictOf("type", "string", "pattern", `\{[{%]`)
	switch {
	case o.Alternatives != nil:
		var all []py.Value
		for _, alternative := range o.Alternatives {
			all = append(all, alternative.forms()...)
		}
		return all
	case o.Kind == List:
		return append(o.item().forms(), py.DictOf("type", "array", "items", o.item().schema()))
	}
	return []py.Value{o.form(), jinja}
}

func (o *Option) form() *py.Dict {
	switch {
	case o.Choices != nil && o.Kind != Integer && o.Kind != Number:
		return choicesSchema(o.Choices)
	case o.Options != nil:
		return recordSchema(o.Options)
	case o.Values != nil:
		return py.DictOf("type", "object", "additionalProperties", o.Values.schema())
	}
	switch o.Kind {
	case Integer:
		return o.integerSchema()
	case Number, Boolean:
		return typed(string(o.Kind))
	case Mapping:
		return typed("object")
	case Query, Date, Timestamp:
		return typed("string")
	case String, SQL:
		return typed("string", "number", "boolean")
	case Value:
		return typed("string", "number", "boolean", "null")
	}
	return py.NewDict()
}

func (o *Option) integerSchema() *py.Dict {
	schema := typed("integer")
	if o.Minimum != nil {
		schema.Set("minimum", *o.Minimum)
	}
	if o.Maximum != nil {
		schema.Set("maximum", *o.Maximum)
	}
	return schema
}

func typed(names ...string) *py.Dict { return py.DictOf("type", py.ListOf(names)) }

// choicesSchema has an enum for editors to complete from, and a pattern so that they accept any letter case.
func choicesSchema(choices []string) *py.Dict {
	return py.DictOf("anyOf", py.NewList(py.DictOf("enum", py.ListOf(choices)), py.DictOf("type", "string", "pattern", anyCase(choices...))))
}

// anyCase returns a pattern for any of some words. JSON Schema's patterns have no flags.
func anyCase(words ...string) string {
	patterns := make([]string, len(words))
	for i, word := range words {
		for letter := range strings.SplitSeq(word, "") {
			if lower, upper := strings.ToLower(letter), strings.ToUpper(letter); lower != upper {
				patterns[i] += "[" + lower + upper + "]"
			} else {
				patterns[i] += regexp.QuoteMeta(letter)
			}
		}
	}
	return "^(" + strings.Join(patterns, "|") + ")$"
}
