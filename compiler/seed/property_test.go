package seed

import (
	"encoding/csv"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"purlin/compiler/dialect"
	"purlin/compiler/project"
	"purlin/compiler/py"
	"purlin/runner/warehouse/duckdb"
)

func TestEveryValueComesBackFromDuckDB(t *testing.T) {
	settings := py.DictOf("config_options", py.DictOf("autoinstall_known_extensions", false))
	db, err := duckdb.Open(&project.Target{Settings: settings}, duckdb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	conn, err := db.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		must := func(_ any, err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		pattern := rapid.SampledFrom([]string{`-?[0-9]{1,40}`, `-?[1-9][0-9]{0,18}\.[0-9]{1,22}`, `["; ,\n]{0,4}[aé]["; ,\n]{0,4}`}).Draw(t, "pattern")
		cells := rapid.SliceOfN(rapid.StringMatching(pattern), 1, 4).Draw(t, "cells")
		var content strings.Builder
		writer := csv.NewWriter(&content)
		writer.Comma = rapid.SampledFrom([]rune{',', ';', '\t'}).Draw(t, "delimiter")
		rows := [][]string{{"k", "v"}}
		for _, cell := range cells {
			rows = append(rows, []string{"k", cell})
		}
		must(nil, writer.WriteAll(rows))

		var options Options
		if writer.Comma == ';' && strings.Contains(cells[0], ".") {
			// Among semicolons, 1.000 is refused as ambiguous unless the project sets the delimiter.
			options.Delimiter = ";"
		}
		file, err := read(t.Context(), dir, content.String(), options)
		must(file, err)
		must(conn.Exec(t.Context(), "create or replace table t (k text, v "+file.Columns[1].Type+")"))
		must(conn.Load(t.Context(), dialect.Relation{Identifier: "t"}, []dialect.Column{{Name: "k"}, {Name: "v"}}, file.Rows()))
		result, err := conn.Query(t.Context(), "select v::text from t", -1)
		must(result, err)
		for i, cell := range cells {
			if got := py.Str(result.Rows[i][0]); got != cell && !sameNumber(got, cell) {
				t.Fatalf("%q came back from %s as %q", cell, file.Columns[1].Type, got)
			}
		}
	})
}

func sameNumber(a, b string) bool {
	x, ok := new(big.Rat).SetString(a)
	y, alsoOK := new(big.Rat).SetString(b)
	return ok && alsoOK && x.Cmp(y) == 0 && !isCode(b)
}

func FuzzRead(f *testing.F) {
	f.Add("Title\n\na;b\n\"1\n\"\"\";1.234,5\n", "decimal(9,2)")
	f.Add("a,b\r\n2024-01-02T03:04:05+01,2 Jan 2024 1:02 pm\r\n", "timestamptz")

	f.Fuzz(func(t *testing.T, content, columnType string) {
		file, err := read(t.Context(), t.TempDir(), content, Options{ColumnTypes: py.DictOf("b", columnType), Slow: len(content)%2 == 0})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "t.csv:") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if result, err := file.Result(); err != nil || int64(len(result.Rows)) != file.Count {
			t.Fatalf("a file that was accepted gave %v", err)
		}
	})
}
