package nodetype

import (
	"strings"
	"testing"

	"purlin/compiler/dialect"
)

func TestBareColumns(t *testing.T) {
	for sql, want := range map[string]string{
		"select * from {{ ref('a') }}":                                      "*",
		"SELECT DISTINCT t.ID, \"B c\" FROM {{ source('s', 'a') }} AS t;":   "id,b c",
		"select a, b + 1 as b, f(c, d, e) as d from {{ ref('a') }} limit 1": "a",
		"select a -- , b\nfrom {{ ref('a') }} t where b in (select 1)":      "a",
		"select * replace (a + 1 as a) from {{ ref('a') }}":                 "",
		"select a from {{ ref('a') }} join b using (c)":                     "",
		"select a from {{ ref('a') }}, b":                                   "",
		"select a from {{ ref('a') }} where b union all select 2":           "",
		"select a, (select b from {{ ref('a') }} limit 1) from c":           "",
		"select a from (select 1 as a from {{ ref('a') }} limit 1)":         "",
		"with b as (select 1 as a from {{ ref('a') }}) select a from b":     "",
	} {
		if got := strings.Join(bareColumns(dialect.DuckDB, sql), ","); got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}
