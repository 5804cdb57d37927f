package pythonmodel

import "testing"

func TestCalls(t *testing.T) {
	for _, c := range []struct{ name, code, want string }{
		{"lines are kept", "def model(dbt, s):\n  a = dbt.ref('a', v=2).df()\n  f(dbt.source(\"s\", \"t\"))", "\n{{ ref('a', v=2) }}\n{{ source(\"s\", \"t\") }}"},
		{"comments inside a call", "dbt.config(\n  tags=(')',), # why)\n)", "{{ config(\n  tags=(')',), \n) }}"},
		{"comments and strings", "# dbt.ref('a')\n'''\ndbt.ref('b')'''\n'\\' dbt.ref(1)'", "\n\n\n"},
		{"other names", "mydbt.ref('a'); x.dbt.ref('a'); dbt.config.get('k'); dbt.reference(1)", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Calls(c.code); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
