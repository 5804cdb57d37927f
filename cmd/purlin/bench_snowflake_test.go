package main

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// layeredModels returns a project of views and tables in layers of a hundred, each model reading one of the layer before.
func layeredModels(count int) string {
	const width = 100
	var archive strings.Builder
	for i := range count {
		fmt.Fprintf(&archive, "-- models/m%d.sql --\n{{ config(materialized='%s') }}\n", i, []string{"view", "table"}[(i+i/width)%2])
		if i < width {
			fmt.Fprintf(&archive, "select %d as id\n", i)
		} else {
			fmt.Fprintf(&archive, "select id from {{ ref('m%d') }}\n", i-width)
		}
	}
	return archive.String()
}

// BenchmarkSnowflakeRun sets the time of a whole process against that of its statements alone, spread evenly over the threads.
func BenchmarkSnowflakeRun(b *testing.B) {
	const threads, latency = 16, 50 * time.Millisecond
	box, server := snowflakeSandbox(b, layeredModels(*benchModels))
	server.SetLatency(latency)
	for b.Loop() {
		box.purlin("run", "--threads", strconv.Itoa(threads))
	}
	statements := float64(len(server.Statements()))
	b.ReportMetric(statements/float64(b.N**benchModels), "statements/model")
	b.ReportMetric(b.Elapsed().Seconds()/(statements*latency.Seconds()/threads), "x-statements")
}

func TestSnowflakeSendsOneStatementForAViewOrTable(t *testing.T) {
	t.Parallel()
	// The listings are of the schemas, the target's schema and the ledger's.
	const models, listings = 110, 3
	box, server := snowflakeSandbox(t, layeredModels(models))
	for range 2 {
		server.ClearLog()
		box.purlin("run", "--threads", "4")
		if sent := len(server.Statements()); sent > models+listings {
			t.Errorf("%d statements, want at most %d", sent, models+listings)
		}
	}
	if logins := len(server.Logins()); logins > 2*4 {
		t.Errorf("%d logins for two runs on four threads", logins)
	}
}
