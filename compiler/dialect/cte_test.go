package dialect_test

import (
	"slices"
	"testing"

	"purlin/compiler/dialect"
)

func TestPrependCTEs(t *testing.T) {
	const a = " a as (\nselect 1\n)"
	for _, c := range []struct{ name, query, want string }{
		{"plain", "select 2", "with" + a + " select 2"},
		{"own clause", "WITH b as (x) y", "WITH" + a + ",  b as (x) y"},
		{"recursive", "with /* r */ Recursive b as (x) y", "with /* r */ Recursive" + a + ",  b as (x) y"},
		{"comments first", "-- with\n/* with */ with b as (x) y", "-- with\n/* with */ with" + a + ",  b as (x) y"},
		{"comment, no clause", "-- with\nselect 2", "-- with\nwith" + a + " select 2"},
		{"name that starts like a keyword", "with recursive_b as (x) y", "with" + a + ",  recursive_b as (x) y"},
		{"later with", "select x::time with time zone", "with" + a + " select x::time with time zone"},
		{"brackets", "(with b as (x) y)", "with" + a + " (with b as (x) y)"},
		{"nested comment", "/* /* x */ y */ with b as (x) y", "/* /* x */ y */ with" + a + ",  b as (x) y"},
		{"no-break spaces", "\u00a0with\u00a0b as (x) y", "\u00a0with" + a + ", \u00a0b as (x) y"},
		{"empty", "", "with" + a + " "},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, _ := dialect.DuckDB.PrependCTEs(c.query, nil, []string{dialect.DefineCTE("a", "select 1")}); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestPrependCTEsKeepsLineNumbers(t *testing.T) {
	_, lines := dialect.DuckDB.PrependCTEs("-- note\nselect\n1", []int32{3, 4, 7}, []string{dialect.DefineCTE("a", "select 1")})
	if want := []int32{3, 0, 0, 4, 7}; !slices.Equal(lines, want) {
		t.Errorf("got %v, want %v", lines, want)
	}
}
