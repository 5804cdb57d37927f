package base_test

import (
	"slices"
	"strings"
	"testing"

	"purlin/compiler/dbt/base"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
)

type globals map[string]py.Value

func (g globals) Lookup(name string) (py.Value, bool) {
	if value, found := g[name]; found {
		return value, true
	}
	return base.Lookup(name)
}

func TestContext(t *testing.T) {
	t.Setenv("SET", "value")
	t.Setenv("EMPTY", "")
	t.Setenv("DBT_ENV_SECRET_KEY", "hidden")
	vars := py.DictOf("sizes", py.NewList(int64(1)))
	names := globals{
		"env_var":     base.EnvVar(base.EnvOptions{}),
		"profile_var": base.EnvVar(base.EnvOptions{AllowSecrets: true}),
		"var": base.Var(func(name string) (py.Value, bool, error) {
			value, found := vars.Get(name)
			return value, found, nil
		}, nil, nil),
	}
	for _, tc := range []struct{ template, want, failure string }{
		{template: "{{ tojson({'b': [1, none], 'a': 'é'}, sort_keys=true) }}", want: `{"a": "\u00e9", "b": [1, null]}`},
		{template: `{{ fromjson('{"a": 1}').a }} {{ fromjson('{', 'bad') }}`, want: "1 bad"},
		{template: "{{ toyaml({'a': [1]}) }}{{ toyaml(zip, 'bad') }}", want: "a:\n- 1\nbad"},
		{template: "{{ fromyaml('a: yes') }} {{ fromyaml('[', 'bad') }} {{ fromyaml(none) }}", want: "{'a': True} bad None"},
		{template: "{{ set([1, 1]) }} {{ set(1, 'bad') }}", want: "{1} bad"},
		{template: "{{ set_strict(1) }}", failure: "looped over"},
		{template: "{{ zip([1, 2], 'abc') | list }} {{ zip(1, default='bad') }} {{ zip() | list }}", want: "[(1, 'a'), (2, 'b')] bad []"},
		{template: "{{ zip_strict([1], 1) }}", failure: "looped over"},
		{template: "{{ local_md5('abc') }}", want: "900150983cd24fb0d6963f7d28e17f72"},
		{template: "{{ diff_of_two_dicts({1: ['a']}, {}) }}", want: "{1: ['a']}"},
		{template: "{{ diff_of_two_dicts({'S': ['A', 'b'], 'i': ['c'], 'u': ['d']}, {'s': ['a'], 'U': ['D']}) }}", want: "{'S': ['b'], 'i': ['c']}"},
		{template: "{{ dbt_version.split('.')[:2] }} {{ modules.re.sub('a', 'b', 'a') }}", want: "['1', '11'] b"},
		{template: "{{ env_var('SET') }}|{{ env_var('EMPTY', 'x') }}|{{ env_var('UNSET_NAME', 1) + 1 }}", want: "value||2"},
		{template: "{{ env_var('UNSET_NAME', none) }}", failure: "'UNSET_NAME' is required"},
		{template: "{{ env_var('DBT_ENV_SECRET_KEY', '') }}", failure: "only profiles.yml and packages.yml"},
		{template: "{{ profile_var('DBT_ENV_SECRET_KEY') }}", want: "hidden"},
		{template: "{{ var('sizes') }} {{ var('absent', none) }}", want: "[1] None"},
		{template: "{{ var.has_var('sizes') }} {{ var.has_var('absent') }}", want: "True False"},
		{template: "{{ var('absent') }}", failure: "'absent' is required"},
	} {
		template, err := jinja.Parse(jinja.Source{File: "f.sql", Text: tc.template})
		if err != nil {
			t.Fatal(err)
		}
		got, err := jinja.NewThread(t.Context(), names, jinja.Options{}).Render(template)
		if got != tc.want || (err != nil) != (tc.failure != "") || err != nil && !strings.Contains(err.Error(), tc.failure) {
			t.Errorf("%s gives %q, %v; want %q, %q", tc.template, got, err, tc.want, tc.failure)
		}
	}
}

func TestEnvVarTellsWhatWasRead(t *testing.T) {
	t.Setenv("SET", "value")
	var read []string
	envVar := base.EnvVar(base.EnvOptions{Read: func(name string, value py.Value) { read = append(read, name+"="+py.Str(value)) }})
	for _, name := range []string{"SET", "UNSET_NAME"} {
		if _, err := envVar(py.Positional(name, "default")); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(read, []string{"SET=value", "UNSET_NAME=default"}) {
		t.Errorf("got %v", read)
	}
}
