package dbt

import (
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// renderGenericTest calls the node's test macro with its rendered arguments.
func (c *Context) renderGenericTest() (string, error) {
	test := c.node.Generic
	args, err := c.testArguments(test.Kwargs)
	if err != nil {
		return "", diag.From(err, c.node.At)[0]
	}
	m := c.env.macros.find(c.pkg, test.Macro())
	switch {
	case m == nil && c.phase == parsing:
		// As in dbt, a missing definition fails this test alone, when it runs.
		return "", nil
	case m == nil:
		return "", c.unknownTest(test)
	}
	sql, err := c.bind(m).Call(args)
	if err != nil {
		return "", diag.From(err, c.node.At)[0]
	}
	return py.Str(sql), nil
}

func (c *Context) unknownTest(test *manifest.GenericTest) error {
	written := strings.Replace(test.Macro(), "test_"+test.Name, test.Name, 1)
	return diag.Errorf(c.node.At, "there is no generic test named '%s'", written).
		WithHint("define it with {%% test %s(model) %%}, or install the package that has it with `purlin deps`", test.Name).
		Suggest(test.Name, c.genericTestNames)
}

func (c *Context) genericTestNames(yield func(string) bool) {
	for macro := range (globals{c}).Names() {
		if name, isTest := strings.CutPrefix(macro, "test_"); isTest && !yield(name) {
			return
		}
	}
}

func (c *Context) testArguments(written *py.Dict) (py.Args, error) {
	args := py.Args{Keywords: make([]py.Keyword, 0, written.Len())}
	for key, value := range written.Pairs() {
		name := py.Str(key)
		if name != "column_name" {
			var err error
			if value, err = c.renderArgument(value); err != nil {
				return args, err
			}
		}
		args.Keywords = append(args.Keywords, py.Keyword{Name: name, Value: value})
	}
	return args, nil
}

// renderArgument returns a copy of value in which each string, however deep, is rendered to a value.
func (c *Context) renderArgument(value py.Value) (rendered py.Value, err error) {
	switch value := value.(type) {
	case string:
		return c.renderNative(value)
	case *py.List:
		items := make([]py.Value, len(value.Items))
		for i, item := range value.Items {
			if items[i], err = c.renderArgument(item); err != nil {
				return nil, err
			}
		}
		return py.NewList(items...), nil
	case *py.Dict:
		entries := py.NewDict()
		for key, item := range value.Pairs() {
			if item, err = c.renderArgument(item); err != nil {
				return nil, err
			}
			entries.Set(key, item)
		}
		return entries, nil
	}
	return value, nil
}

func (c *Context) renderNative(text string) (py.Value, error) {
	if isBareCall(text) {
		text = "{{ " + text + " }}"
	}
	if !jinja.HasTags(text) {
		// Jinja drops one final newline, also from text without tags.
		return strings.TrimSuffix(text, "\n"), nil
	}
	template, err := c.env.Template(jinja.Source{Text: text})
	if err != nil {
		return nil, err
	}
	return c.thread.Native(template)
}

// isBareCall reports whether text is a call such as ref('a'), which a test's argument may hold without braces.
func isBareCall(text string) bool {
	name, rest, _ := strings.Cut(strings.TrimSpace(text), "(")
	switch strings.TrimSpace(name) {
	case "ref", "source", "var", "env_var", "doc":
		return len(rest) > 1 && strings.HasSuffix(rest, ")") && !strings.Contains(rest, "\n")
	}
	return false
}
