package nodetype

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

type variables map[string]py.Value

func (v variables) Lookup(name string) (py.Value, bool) {
	value, found := v[name]
	return value, found
}

func parse(t *testing.T, text string) *yamldoc.Node {
	t.Helper()
	n, err := yamldoc.Parse("test.yml", text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// spelt shows values as Python does, with code marked by its sort.
func spelt(value py.Value) string {
	return py.Repr(rebuild(value, func(c *Code) py.Value {
		switch {
		case c.IsCall:
			return "call " + c.Source.Text
		case c.isQuery:
			return "query " + c.written
		}
		return "sql " + c.written
	}, asRecord))
}

func TestOptionsReadValues(t *testing.T) {
	const listOrQuery = "{one_of: [query, {type: list, items: value}]}"
	for _, c := range []struct{ option, written, want string }{
		{"string", "007", "'007'"},
		{"string", "[a]", "error: must be text, not a list"},
		{"integer", "010", "10"},
		{"integer", "1_000", "1000"},
		{"integer", "1.5", "error: must be a whole number"},
		{"integer", `"{{ 1 + 1 }}"`, "2"},
		{"{type: integer, choices: [1, 2]}", "3", "error: must be one of 1, 2"},
		{"number", "1.5", "1.5"},
		{"boolean", "yes", "True"},
		{"boolean", "'true'", "error: must be true or false"},
		{"date", "2024-02-29", "datetime.date(2024, 2, 29)"},
		{"date", "29-02-2024", "error: must be a date"},
		{"{type: date, day_first: true}", "29-02-2024", "datetime.date(2024, 2, 29)"},
		{"timestamp", "0001-01-01", "'0001-01-01 00:00:00'"},
		{"timestamp", "2024-02-29T10:00:00.250", "'2024-02-29 10:00:00.25'"},
		{"timestamp", "2024-02-29 10:00:00+02:00", "error: without a zone"},
		{"{choices: [Up, down]}", "UP", "'Up'"},
		{"{type: list, choices: [a, b]}", "B", "['b']"},
		{"list", "{a: 1}", "[{'a': 1}]"},
		{"{type: list, items: sql}", `"{{ later() }}"`, "['sql {{ later() }}']"},
		{"any", `[1, "{{ two }}"]`, "[1, 2]"},
		{"any", `"{{ braces }}"`, "['{{ braces }}']"},
		{"{type: string, as_written: true}", `"{{ later() }}"`, "'{{ later() }}'"},
		{"{type: mapping, options: {a: integer, b: {default: x}}}", "{}", "{'a': None, 'b': 'x'}"},
		{"{type: mapping, keys: value}", "{no: 1, null: 2}", "{'no': 1, None: 2}"},
		{"query", "ref('a', v=var('v'))", `"call ref('a', v=var('v'))"`},
		{"query", `"{{ source('a', 'b') }}"`, `"call source('a', 'b')"`},
		{"query", `"{{ ref('a') }}, {{ ref('b') }}"`, `"query {{ ref('a') }}, {{ ref('b') }}"`},
		{"query", "''", "error: must be a ref()"},
		{listOrQuery, "selected", "['selected']"},
		{listOrQuery, "with milk", "['with milk']"},
		{listOrQuery, "(SELECT 1)", "'query (SELECT 1)'"},
		{listOrQuery, "[select 1]", "['select 1']"},
		{listOrQuery, `"{{ [two, none] }}"`, "['2', None]"},
		{listOrQuery, `"{{ a_macro() }}"`, "'query {{ a_macro() }}'"},
		{listOrQuery, "{a: b}", "error: must be a ref(), a source() or a SELECT, or a list"},
		{"{one_of: [{type: list, items: string}, boolean]}", "true", "True"},
	} {
		var errs diag.Collector
		option := readOption("key", parse(t, c.option), &errs)
		thread := jinja.NewThread(t.Context(), variables{"two": int64(2), "braces": py.NewList("{{ braces }}")}, jinja.Options{})
		got := spelt((&reader{errs: &errs, thread: thread}).read(option, "key", parse(t, c.written)))
		err := errs.Err()
		if message, isError := strings.CutPrefix(c.want, "error: "); isError && (err == nil || !strings.Contains(err.Error(), message)) || !isError && (err != nil || got != c.want) {
			t.Errorf("%s as %s gives %s, %v; want %s", c.written, c.option, got, err, c.want)
		}
	}
}

// Whatever stands under the keys of a built-in type, the file is read or refused with a place.
func TestAnyValueIsReadOrRefused(t *testing.T) {
	registry, _ := NewRegistry(nil)
	values := rapid.SampledFrom([]string{
		"", "a", "1", "-1.5", "true", "2024-01-31", "[]", "{}", "[a, null]", "[[a]]", "{a: b}", "{null: [1]}", "[{name: a}, {column: {}}]",
		"ref('a')", "select 1", `"{{ 1 }}"`, `"{{ none }}"`, `"{{ }"`, `"{{ {'a': [1]} }}"`,
	})
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom(registry.Names()).Draw(r, "type")
		nodeType, err := registry.Find("", name)
		if err != nil {
			r.Fatal(err)
		}
		text := "type: " + name + "\n"
		for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom(names(nodeType.Options[1:])), rapid.ID).Draw(r, "keys") {
			text += key + ": " + values.Draw(r, key) + "\n"
		}
		file, err := registry.Read("", parse(t, text), jinja.NewThread(t.Context(), nil, jinja.Options{}))
		for _, problem := range diag.From(err, diag.Position{}) {
			if problem.File != "test.yml" || problem.Line == 0 {
				r.Fatalf("no place in the file: %v", problem)
			}
		}
		if err == nil && file.Declared("duckdb").Type != name {
			r.Fatalf("read as a %s", file.Declared("duckdb").Type)
		}
	})
}
