package agate_test

import (
	"strings"
	"testing"

	"purlin/compiler/dbt/agate"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
)

type globals map[string]py.Value

func (g globals) Lookup(name string) (py.Value, bool) {
	value, ok := g[name]
	return value, ok
}

type output struct{ strings.Builder }

func (o *output) Print(text string) { o.WriteString(text) }

func (o *output) Save(path, text string) error {
	o.Print(path + ":" + text)
	return nil
}

func TestTable(t *testing.T) {
	for _, c := range []struct{ template, want string }{
		{"{{ t.column_names }} {{ t | length }} {{ t[-1]['n'] }} {{ t.rows[0].kind }}", "('kind', 'n', 'price', 'n_2') 3 2 b"},
		{"{{ t.rename(['a', 'a', 'a_2', 'a']).column_names }}", "('a', 'a_2', 'a_2_2', 'a_3')"},
		{"{{ t.rows[0].values() }}", `('b', 1, Decimal('1.5'), '[1, "x"]')`},
		{"{{ t.columns['price'].values() }} {{ t.columns[1].name }} {{ t.columns.n | list }}", "(Decimal('1.5'), Decimal('2'), None) n [1, None, 2]"},
		{"{{ t[1] }} {{ t[1][:2] }} {{ t[1].get('x', 0) }} {{ 'a' in t[1] }}", "<agate.Row: ('a', None, Decimal('2'), None)> ('a', None) 0 True"},
		{"{{ t.select(['n', 'kind'])[0].dict() }} {{ t.exclude('n').rename({'kind': 'k'}).column_names }}", "{'n': 1, 'kind': 'b'} ('k', 'price', 'n_2')"},
		{"{{ dict(t.select('n')[0].items()) }} {{ t[0] is mapping }} {{ t.limit(0) or 'empty' }}", "{'n': 1} False empty"},
		{"{% for kind, n in t.select(['kind', 'n']).order_by('n') %}{{ kind }}{{ n }} {% endfor %}", "b1 b2 aNone "},
		{"{% for key, rows in t.group_by('kind').items() %}{{ key }}{{ rows | length }}{% endfor %}", "b2a1"},
		{"{{ t.distinct('kind') | length }} {{ t.limit(1, 2)[0][0] }} {{ t.columns[0].values_distinct() }}", "2 a ('b', 'a')"},
		{"{% macro big(row) %}{{ 'y' if row.n == 2 }}{% endmacro %}{{ t.where(big) | length }} {{ t.find(big).n }}", "1 2"},
		{"{% do t.select('kind').join(t.select(['kind', 'n']).limit(1), 'kind').print_csv() %}", "kind,n\nb,1\na,\nb,1"},
		{"{% do t.select('kind').limit(1).join(t, 'kind', inner=true, columns=['n']).print_csv() %}", "kind,n\nb,1\nb,2"},
		{"{% do t.select('n').limit(1).join(t.select('n'), 'n', full_outer=true).print_csv() %}", "n,n2\n1,1\n,\n,2"},
		{"{% do t.merge([t.select('n').limit(1), t.select(['kind', 'n']).limit(1)]).print_csv() %}", "n,kind\n1,\n1,b"},
		{"{% do t.print_table(max_rows=2, max_columns=2) %}", "| kind |   n | ... |\n| ---- | --- | --- |\n| b    |   1 | ... |\n| a    |     | ... |\n| ...  | ... | ... |"},
		{"{% do t.limit(1).print_csv() %}", "kind,n,price,n_2\nb,1,1.5,\"[1, \"\"x\"\"]\""},
		{"{% do t.limit(1).select(['n', 'price']).print_json() %}", `[{"n": 1, "price": 1.5}]`},
		{"{% do t.select(['kind', 'n']).to_csv('out.csv', delimiter='|') %}", "out.csv:kind|n\nb|1\na|\nb|2\n"},
	} {
		var printed output
		table := agate.New([]string{"kind", "n", "price", "n"}, [][]py.Value{
			{"b", int64(1), 1.5, py.NewList(int64(1), "x")}, {"a", nil, int64(2), nil}, {"b", int64(2), nil, nil},
		}, &printed)
		template, err := jinja.Parse(jinja.Source{Text: c.template})
		if err != nil {
			t.Fatal(err)
		}
		got, err := jinja.NewThread(t.Context(), globals{"t": table}, jinja.Options{}).Render(template)
		if got += printed.String(); err != nil || got != c.want {
			t.Errorf("%s\n got %q, %v\nwant %q", c.template, got, err, c.want)
		}
	}
}
