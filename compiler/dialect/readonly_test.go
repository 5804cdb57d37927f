package dialect_test

import (
	"testing"

	"purlin/compiler/dialect"
)

func TestOnlyReads(t *testing.T) {
	for statement, want := range map[string]bool{
		"-- insert\n(select 'insert into' as \"update\")":           true,
		"with a as (select 1) select (insert('ab', 1, 1, 'c'))":     true,
		"select system$get_tag('a', 'b', 'table'), truncate(1.5)":   true,
		"explain delete from t":                                     true,
		"attach 'a.duckdb' as a (read_only)":                        true,
		"set variable n = 1":                                        true,
		"with a as (select 1) insert into t from a":                 false,
		"with a as (select 1) update t set n = 1":                   false,
		"with a as (delete from t returning *) select * from a":     false,
		"with p as procedure() returns int as $$ begin end $$ call": false,
		"explain analyze delete from t":                             false,
		"select 1 into t":                                           false,
		"select nextval('s')":                                       false,
		"select s.nextval":                                          false,
		"from dbgen(sf = 1)":                                        false,
		"select system$cancel_all_queries(1)":                       false,
		"copy t to 'a.csv'":                                         false,
		"attach 'a.duckdb' as a (read_only false)":                  false,
		"pragma import_database('a')":                               false,
	} {
		for _, d := range []*dialect.Dialect{dialect.DuckDB, dialect.Snowflake} {
			if d.OnlyReads(statement) != want {
				t.Errorf("on %s, OnlyReads(%q) is not %v", d.Name, statement, want)
			}
		}
	}
	if dialect.Snowflake.OnlyReads("select 1 ->> drop table t") || !dialect.DuckDB.OnlyReads("select j ->> 'a' from t") {
		t.Error("->> chains statements on Snowflake, and reads JSON on DuckDB")
	}
}

func TestStoredArgument(t *testing.T) {
	for given, want := range map[string]string{"dev_1$": "DEV_1$", `"Dev ""a"""`: `Dev "a"`, "pr-12": "pr-12", `"a; b`: `"a; b`, "été": "été"} {
		if got := dialect.Snowflake.StoredArgument(given); got != want {
			t.Errorf("%s is stored as %s, not %s", given, got, want)
		}
	}
}
