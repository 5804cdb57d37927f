package main

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"
)

var reshapedRows = flag.Int("reshaped-rows", 10_000_000, "how many rows the pivot and unpivot benchmarks read")

func BenchmarkPivot(b *testing.B) {
	for _, values := range []int{12, 100} {
		b.Run(fmt.Sprintf("values=%d", values), func(b *testing.B) {
			compareWithNative(b,
				fmt.Sprintf("select hash(range) %% 100000 as shop, 'm' || hash(range, 1) %% %d as month, range %% 1000 as amount from range(%d)", values, *reshapedRows),
				"{type: pivot, from: select * from input, pivot_column: month, values: {column: amount, aggregate: sum}}",
				"pivot input on month using sum(amount)")
		})
	}
}

func BenchmarkUnpivot(b *testing.B) {
	compareWithNative(b,
		fmt.Sprintf("select range as id, range %% 7 as q1, range %% 11 as q2, nullif(range %% 13, 0) as q3, range %% 17 as q4 from range(%d)", *reshapedRows),
		"{type: unpivot, from: select * from input, unpivot: [q1, q2, q3, q4]}",
		"unpivot input on q1, q2, q3, q4")
}

// compareWithNative times whole processes that store a node's rows, and that store those of DuckDB's own statement.
func compareWithNative(b *testing.B, input, node, native string) {
	box := newSandbox(b, "-- nodes/output.yml --\n"+node+"\n")
	execute := func(sql string) { box.start(sqlClient, "exec", sql).exits(0) }
	execute("create table input as " + input)
	timed := func(work func()) time.Duration {
		execute("drop table if exists output")
		start := time.Now()
		work()
		return time.Since(start)
	}
	var ours, theirs time.Duration
	for b.Loop() {
		theirs += timed(func() { execute("create table output as " + native) })
		ours += timed(func() { box.purlin("run") })
	}
	b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(float64(ours)/float64(theirs), "x-duckdb")
}

// BenchmarkParseNodes loads a chain of node files, and the same chain as SQL models.
func BenchmarkParseNodes(b *testing.B) {
	for _, form := range []struct{ name, file string }{
		{"nodes", "-- nodes/n%[1]d.yml --\ntype: qualify_view\nfrom: ref('n%[2]d')\nqualify: {function: row_number, order_by: id, value: 1}\n" +
			"columns: [{name: id, data_tests: [unique, not_null]}]\n"},
		{"models", "-- models/n%[1]d.sql --\nselect * from {{ ref('n%[2]d') }} qualify row_number() over (order by id) = 1\n" +
			"-- models/n%[1]d.yml --\nmodels: [{name: n%[1]d, columns: [{name: id, data_tests: [unique, not_null]}]}]\n"},
	} {
		b.Run(form.name, func(b *testing.B) {
			var archive strings.Builder
			archive.WriteString("-- models/n0.sql --\nselect 1 as id\n")
			for i := range *benchModels {
				fmt.Fprintf(&archive, form.file, i+1, i)
			}
			box := newSandbox(b, archive.String())
			for b.Loop() {
				box.purlin("parse")
			}
		})
	}
}
