package jinja_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
)

func diagnosticOf(t *testing.T, err error) *diag.Diagnostic {
	t.Helper()
	problem, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok {
		t.Fatalf("got %v, want a diagnostic", err)
	}
	return problem
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for _, c := range []struct {
		text         string
		line, column int
		says         string
	}{
		{"a\n{% if x %}\nb", 2, 4, "end it with {% endif %}"},
		{"{% for x in y %}\n{% endif %}", 2, 4, "the 'for' on line 1 is still open"},
		{"{% endfor %}", 1, 4, "no block is open"},
		{"{% iff x %}", 1, 4, "did you mean 'if'?"},
		{"a\r\n{{ ref('a') }\r\n{{ b }}", 2, 1, "end it with '}}'"},
		{"{{ 'a }}", 1, 4, "string is never closed"},
		{"{{ f(a\n b) }}", 2, 2, "expected ',' or ')', but found 'b'"},
		{"{{ f(a] }}", 1, 7, "unexpected ']'"},
		{"{{ f({{ x }}) }}", 1, 6, "without the braces"},
		{"{{ f({# a #}) }}", 1, 7, "a comment cannot stand inside a tag"},
		{"like '{%' or '%}'\n{% 1 %}", 1, 7, "must start with a name"},
		{"{% snapshot s %}{% endsnapshot %}", 1, 4, "snapshot-paths"},
		{"{% include 'a' %}", 1, 1, "put shared SQL in a macro"},
		{"{% autoescape true %}{% endautoescape %}", 1, 1, "not supported"},
		{"é {{ 1 | uper }}", 1, 10, "did you mean 'upper'?"},
		{"{{ 1 is defind }}", 1, 9, "did you mean 'defined'?"},
		{"{{ [1] | map('uper') | list }}", 1, 24, "did you mean 'upper'?"},
		{"{{ sorce('a') }}", 1, 4, "did you mean 'source'?"},
		{"{{ {}.a.b }}", 1, 9, "this dict has no 'a'"},
		{"{% macro m(size) %}{% endmacro %}\n{{ m(sise=1) }}", 2, 4, "did you mean 'size'?"},
		{"{{ return(1) }}", 1, 4, "only be called inside a macro"},
		{"{% set d = {} %}\n{% set d.a = 1 %}", 2, 1, "not a namespace"},
	} {
		_, err := render(t, c.text, names{"source": nil})
		got := diagnosticOf(t, err)
		want := diag.Position{File: "model.sql", Line: c.line, Column: c.column}
		if got.Position != want || got.Source != diag.Line(c.text, c.line) || !strings.Contains(got.Error(), c.says) {
			t.Errorf("%q gave, at column %d:\n%v\nwant %d:%d and %q", c.text, got.Column, got, c.line, c.column, c.says)
		}
	}
}

func TestErrorHasTheChainOfMacros(t *testing.T) {
	macros := macrosIn(t, "\n{% macro ratio(n) %}\n  {{ 1 // n }}\n{% endmacro %}\n{% macro share() %}{{ ratio(0) }}{% endmacro %}")
	_, err := renderWith(threadWith(t, names{}, macros), "select\n{{ share() }}")
	got := diagnosticOf(t, err)
	want := []diag.Frame{
		{Macro: "ratio", CalledAt: diag.Position{File: "macros.sql", Line: 5, Column: 23}},
		{Macro: "share", CalledAt: diag.Position{File: "model.sql", Line: 2, Column: 4}},
	}
	if diff := cmp.Diff(want, got.Chain); diff != "" || got.String() != "macros.sql:3" || got.Source != "  {{ 1 // n }}" {
		t.Errorf("%v\n%s", got, diff)
	}
}

func TestErrorsOfBuiltins(t *testing.T) {
	plain := errors.New("no warehouse")
	unplaced := diag.Problemf("no such var").WithHint("declare it")
	placed := diag.Errorf(diag.Position{File: "schema.yml", Line: 7}, "bad value")
	for given, want := range map[error]string{
		plain:    "macros.sql:1: no warehouse\n     1 | {% macro m() %}{{ fail() }}{% endmacro %}\n  in macro m, called at model.sql:1",
		unplaced: "macros.sql:1: no such var\n     1 | {% macro m() %}{{ fail() }}{% endmacro %}\n  in macro m, called at model.sql:1\n  hint: declare it",
		placed:   "schema.yml:7: bad value\n  in macro m, called at model.sql:1",
	} {
		before := given.Error()
		globals := names{"fail": py.Func(func(py.Args) (py.Value, error) { return nil, given })}
		_, err := renderWith(threadWith(t, globals, macrosIn(t, "{% macro m() %}{{ fail() }}{% endmacro %}")), "{{ m() }}")
		if !errors.Is(err, given) || err.Error() != want || given.Error() != before {
			t.Errorf("%q became:\n%v", before, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct{ text, says string }{
		"recursion":      {"{% macro again(n) %}{{ again(n + 1) }}{% endmacro %}{{ again(0) }}", "500 deep, in 'again'"},
		"recursive loop": {"{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}", "500 deep"},
		"brackets":       {"{{ " + strings.Repeat("(", 1000) + strings.Repeat(")", 1000) + " }}", "200 deep"},
		"signs":          {"{{ " + strings.Repeat("- ", 1000) + "1 }}", "200 deep"},
		"tags":           {strings.Repeat("{% if 1 %}", 1000), "200 deep"},
		"long chain":     {"{{ 1" + strings.Repeat("+1", 30_000) + " }}", "20000 deep"},
		"generators":     {"{% set n = namespace(g=[1]) %}{% for i in range(30000) %}{% set n.g = n.g | select %}{% endfor %}{{ n.g | list }}", "20000 deep"},
		"loop passes":    {"{% set l = [0] * 5000 %}{% for a in l %}{% for b in l %}{% endfor %}{% endfor %}", "20000000 loop passes"},
		"output":         {"{% set s = 'x' * 1000000 %}{% for i in range(100) %}{{ s }}{% endfor %}", "64 MiB"},
		"doubling":       {"{% set n = namespace(s='x') %}{% for i in range(40) %}{% set n.s = n.s ~ n.s %}{% endfor %}", "64 MiB"},
		"join":           {"{{ range(100000) | join('x' * 100000) }}", "64 MiB"},
		"indent":         {"{{ ('a\n' * 100000) | indent(100000) }}", "64 MiB"},
		"source":         {"{{ 1 }}" + strings.Repeat(" ", 16<<20), "16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := render(t, c.text, nil); !strings.Contains(diagnosticOf(t, err).Message, c.says) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestValuesInsideThemselvesCanBeWritten(t *testing.T) {
	got, err := render(t, "{% set n = namespace() %}{% set n.me = n %}{{ n }} {% set g = [[1]] | groupby(0) | first %}{% do g.list.append(g) %}{{ g }}", nil)
	if got != "<Namespace {'me': <Namespace>}> (1, [[1], (...)])" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCancellationStopsALoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	globals := names{"cancel": py.Func(func(py.Args) (py.Value, error) { cancel(); return nil, nil })}
	_, err := renderWith(jinja.NewThread(ctx, globals, jinja.Options{}), "{% for i in range(1000) %}{% do cancel() %}{% endfor %}")
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestThreadIsCleanAfterAnError(t *testing.T) {
	thread := threadWith(t, names{}, macrosIn(t, "{% macro m() %}left over{{ m() }}{% endmacro %}"))
	if _, err := renderWith(thread, "a{{ m() }}"); err == nil {
		t.Fatal("endless recursion passed")
	}
	if got, err := renderWith(thread, "{{ 'b' }}"); got != "b" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEndlessRenderingByABuiltinIsStopped(t *testing.T) {
	globals := names{}
	thread := threadWith(t, globals, nil)
	globals["again"] = py.Func(func(py.Args) (py.Value, error) { return renderWith(thread, "{{ again() }}") })
	if _, err := renderWith(thread, "{{ again() }}"); !strings.Contains(diagnosticOf(t, err).Message, "500 deep") {
		t.Errorf("got %v", err)
	}
}
