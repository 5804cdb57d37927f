package yamldoc_test

import (
	"fmt"
	"strings"
	"testing"

	"purlin/compiler/diag"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

func parse(t testing.TB, text string) *yamldoc.Node {
	t.Helper()
	node, err := yamldoc.Parse("f.yml", text)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestValues(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{"[yes, No, on, OFF, y, n, yEs, 'no']", "[True, False, True, False, 'y', 'n', 'yEs', 'no']"},
		{"[~, null, NULL, nil, '']", "[None, None, None, 'nil', '']"},
		{"[010, 08, 0o10, 0x1F, 0b11, 1_000, -0, +5, 0_]", "[8, '08', '0o10', 31, 3, 1000, 0, 5, 0]"},
		{"[1:30, -1:00:00, 01:30, 1:60, 1:30.5]", "[90, -3600, '01:30', '1:60', 90.5]"},
		{"[1.10, 1e3, 1.0e3, 1.0e+3, .5, -.5, 1., 1.2.3, -.inf]", "[1.1, '1e3', '1.0e3', 1000.0, 0.5, '-.5', 1.0, '1.2.3', -inf]"},
		{"123456789012345678901234567890", "123456789012345678901234567890"},
		{"[2024-03-01, 2024-3-1]", "[datetime.date(2024, 3, 1), '2024-3-1']"},
		{"2024-03-01 10:00:05.25", "datetime.datetime(2024, 3, 1, 10, 0, 5, 250000)"},
		{"[!!str 1, !!float 1, !!int '2', !!null x]", "['1', 1.0, 2, None]"},
		{"{on: 1, 2: b, ~: c}", "{True: 1, 2: 'b', None: 'c'}"},
		{"{a: 1, b: 2, a: 3}", "{'a': 3, 'b': 2}"},
		{"[&x {a: 1, b: 1}, {b: 2, <<: *x}]", "[{'a': 1, 'b': 1}, {'a': 1, 'b': 2}]"},
		{"<<: [{a: 1}, {b: 2, a: 2}]", "{'b': 2, 'a': 1}"},
		{"? k\n: {a: [paid?, is it ?], b: 'why?'}", "{'k': {'a': ['paid?', 'is it ?'], 'b': 'why?'}}"},
		{`["a\/b", "a\\/b", 'a\/b']`, `['a/b', 'a\\/b', 'a\\/b']`},
		{"'<<': 1", "{'<<': 1}"},
		{"# nothing", "None"},
		{"---\na: 1\n---\n", "{'a': 1}"},
		{"a: |\r\n  x\r\n  y\r\n", `{'a': 'x\ny\n'}`},
	} {
		if got := py.Repr(parse(t, tc.text).Value()); got != tc.want {
			t.Errorf("%q gives %s, want %s", tc.text, got, tc.want)
		}
	}
}

func TestErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	chain := "a0: &a0 x\n"
	for i := 1; i < 300; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
		chain += fmt.Sprintf("a%d: &a%d [*a%d]\n", i, i, i-1)
	}
	for _, tc := range []struct {
		name, text string
		line       int
		want       string
	}{
		{"indentation", "models:\n  - name: a\n  - name: b\n   x: 1\n  - name: c\n", 4, "indented like"},
		{"tab", "a:\n  b: 1\n\tc: 2\n", 3, "not tabs"},
		{"no-break indentation", "a:\n  b: 1\n\u00a0\u00a0c: 2\n", 3, "no-break spaces"},
		{"no-break space after a dash", "a:\n  -\u00a0b: 1\n", 2, "no-break spaces"},
		{"no-break space after a colon", "- a:\u00a0x\n  b: 1\n", 2, "no-break spaces"},
		{"colon in text", "a: 1\nb: note: this\nc: 1\n", 2, "quotes around text"},
		{"open quote", "a: 'x\nb: 1\nc: 2\n", 1, "close the quote"},
		{"open bracket", "a: 1\nb: [x, y\nc: 2\n", 2, "close the bracket"},
		{"bare Jinja", "a: 1\nb: {{ var('x') }}\n", 2, `"{{ ... }}"`},
		{"bare Jinja and text", "a: 1\nb: {{ var('x') }}_y\n", 2, `"{{ ... }}"`},
		{"backslash", "a: 1\nb: \"c:\\data\"\n", 2, "single quotes"},
		{"unknown anchor", "a: 1\nb: *x\nc: 1\n", 2, "define the anchor"},
		{"alias cycle", "a: &x\n  b: *x\n", 2, "inside the value"},
		{"merge of text", "a:\n  <<: x\n", 2, "merges a mapping"},
		{"second document", "a: 1\n---\nb: 2\n", 3, "second YAML document"},
		{"impossible date", "a: 1\nb: 2023-02-29\n", 2, "not a date"},
		{"tag", "a: !include x\n", 1, "not supported"},
		{"alias expansion", bomb, 7, "limit of 2000000 values"},
		{"nesting", strings.Repeat("[", 500) + strings.Repeat("]", 500), 1, "limit of 200 levels"},
		{"nesting by aliases", chain, 200, "limit of 200 levels"},
	} {
		_, err := yamldoc.Parse("f.yml", tc.text)
		found := diag.From(err, diag.Position{})
		if len(found) != 1 || found[0].File != "f.yml" || found[0].Line != tc.line || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q on line %d", tc.name, err, tc.want, tc.line)
		}
	}
}

func TestPositions(t *testing.T) {
	node := parse(t, "a: 1.10\nb: |\n  text\nc:\n  'quoted'\n")
	if at := node.Key("c").At; at != (diag.Position{File: "f.yml", Line: 4, Column: 1}) {
		t.Errorf("the key is at %+v", at)
	}
	for key, line := range map[string]int{"a": 1, "b": 3, "c": 5} {
		if got := node.Get(key).Source().Line; got != line {
			t.Errorf("the text of %s starts on line %d, want %d", key, got, line)
		}
	}
	if d := node.Get("a").Errorf("x"); d.Source != "a: 1.10" || node.Get("a").Text() != "1.10" {
		t.Errorf("source %q, text %q", d.Source, node.Get("a").Text())
	}
}

func TestRepeatedKeysWarn(t *testing.T) {
	for _, keys := range []int{3, 100} {
		text := "<<: {k1: merged}\n"
		for i := range keys {
			text += fmt.Sprintf("k%d: first\n", i)
		}
		node := parse(t, text+"k1: last\n")
		if warnings := node.Warnings(); len(warnings) != 1 || warnings[0].Line != keys+2 || node.Get("k1").Text() != "last" || node.Len() != keys {
			t.Errorf("%d keys: got %v with warnings %v", keys, py.Repr(node.Value()), warnings)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &x [1, 0x_f, 1:30.5, 2024-01-01 1:00:00 +1]\nb: {<<: {c: *x}}\nd: !!float |\n  1\n")
	f.Fuzz(func(t *testing.T, text string) {
		node, err := yamldoc.Parse("f.yml", text)
		if err != nil && diag.From(err, diag.Position{})[0].File != "f.yml" {
			t.Errorf("the error has no file: %v", err)
		}
		yamldoc.Dump(node.Value(), true)
	})
}

func BenchmarkParse(b *testing.B) {
	text := "models:\n"
	for i := range 1000 {
		text += fmt.Sprintf("  - name: model_%d\n    description: One row for each order.\n    columns:\n      - name: id\n        data_tests: [unique, not_null]\n", i)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		parse(b, text)
	}
}
