package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"purlin/runner/warehouse/snowflake/snowflaketest"
)

func wantServerRows(t testing.TB, server *snowflaketest.Server, query string, want ...string) {
	t.Helper()
	if got := server.Rows(query); !slices.Equal(got, want) {
		t.Errorf("%s (-want +got):\n%s", query, cmp.Diff(want, got))
	}
}

func statementsLike(server *snowflaketest.Server, pattern string) []snowflaketest.Statement {
	matches := regexp.MustCompile("(?is)" + pattern)
	return slices.DeleteFunc(server.Statements(), func(s snowflaketest.Statement) bool { return !matches.MatchString(s.SQL) })
}

const appendingProject = `
-- models/events.sql --
{{ config(materialized='incremental', incremental_strategy='append') }} select {{ var('id', 1) }} as id
-- models/later.sql --
select * from {{ ref('events') }}
`

func TestSnowflakeIsLeftAloneUntilATemplateAsks(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, threeModels+"-- models/asks.sql --\nselect {{ run_query('select 6 * 7').rows[0][0] if execute }} as answer")
	box.purlin("parse")
	box.purlin("ls")
	box.purlin("compile", "--exclude", "asks")
	if logins := server.Logins(); len(logins) != 0 {
		t.Fatalf("logged in: %+v", logins)
	}
	if said := box.purlin("compile", "--select", "asks"); !strings.Contains(said, "select 42 as answer") {
		t.Errorf("compile said:\n%s", said)
	}
}

func TestSnowflakeWritesOnceThroughAFault(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]snowflaketest.Fault{
		"long query":           {Kind: snowflaketest.RunLong, Match: "^insert"},
		"expired token":        {Kind: snowflaketest.ExpireToken, Match: "^insert"},
		"503":                  {Kind: snowflaketest.Unavailable, Match: "^insert"},
		"dropped connection":   {Kind: snowflaketest.DropConnection, Match: "^insert"},
		"dropped at commit":    {Kind: snowflaketest.DropConnection, Match: "^commit"},
		"session ended idling": {Kind: snowflaketest.EndSession, Match: "^create or replace temporary"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box, server := snowflakeSandbox(t, appendingProject)
			box.purlin("run")
			struck := server.Inject(fault)
			box.purlin("run", "--vars", "{id: 2}")
			select {
			case <-struck:
			default:
				t.Error("the fault never struck")
			}
			wantServerRows(t, server, "select id from events order by id", "1", "2")
			box.wantResults(`.results[0].adapter_response | [._message, .query_id]`,
				fmt.Sprintf(`["SUCCESS 1", %q]`, statementsLike(server, "^insert")[0].QueryID))
		})
	}
}

func TestSnowflakeRepeatsNothingOfALostTransaction(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, appendingProject)
	box.purlin("run")
	server.Inject(snowflaketest.Fault{Kind: snowflaketest.EndSession, Match: "^commit"})
	box.start("purlin", "run", "--vars", "{id: 2}").exits(1)
	wantServerRows(t, server, "select id from events", "1")
}

func TestSnowflakeTriesALockAgainUnlessRowsMayBeWritten(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, appendingProject+"-- macros/send.sql --\n{% macro send(sql) %}{% do run_query(sql) %}{% endmacro %}")
	box.purlin("run")
	server.Inject(snowflaketest.Fault{Kind: snowflaketest.Crowded, Match: "^insert"})
	box.purlin("run-operation", "send", "--args", "{sql: insert into events values (2)}")
	wantServerRows(t, server, "select id from events order by id", "1", "2")

	server.Inject(snowflaketest.Fault{Kind: snowflaketest.Crowded, Match: "^call", Times: -1})
	box.start("purlin", "run-operation", "send", "--args", "{sql: call add_events()}").exits(1)
	if calls := statementsLike(server, "^call"); len(calls) != 1 {
		t.Errorf("the procedure was called %d times", len(calls))
	}
}

func TestSnowflakeAbortsOnInterrupt(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, appendingProject)
	box.purlin("run")
	running := server.Inject(snowflaketest.Fault{Kind: snowflaketest.Hang, Match: "^insert"})
	process := box.start("purlin", "run", "--vars", "{id: 2}")
	select {
	case <-running:
		box.check(process.Signal(os.Interrupt))
	case <-process.ended:
	}
	process.exits(1)

	if inserts := statementsLike(server, "^insert"); len(inserts) != 1 || !inserts[0].Aborted {
		t.Errorf("want one aborted insert, got %+v", inserts)
	}
	if open := server.OpenSessions(); open != 0 {
		t.Errorf("%d sessions were left open", open)
	}
	box.wantResults(`.results | map(.status)`, `["error", "skipped"]`)
	wantServerRows(t, server, "select id from events", "1")
}

func TestSnowflakeListsPastTenThousandObjects(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, `
-- models/zebra.sql --
{{ config(materialized='incremental') }}
select {{ adapter.list_relations(this.database, this.schema) | length if execute }} as seen
`)
	server.Preload(snowflaketest.Schema, 20_000)
	box.purlin("run")
	server.ClearLog()
	box.purlin("run")
	wantServerRows(t, server, "select seen from zebra order by seen", "20000", "20001")
	if pages := len(statementsLike(server, "^show objects in schema DEMO.MAIN ")); pages != 3 {
		t.Errorf("%d pages, want 3", pages)
	}
}

func TestSnowflakeLoadsASeedWithinTheStatementLimits(t *testing.T) {
	t.Parallel()
	const short, long = 17_000, 1_500
	var csv strings.Builder
	for i := range short + long {
		note := `it's \`
		if i >= short {
			note = strings.Repeat("é", 500)
		}
		fmt.Fprintf(&csv, "%d,%s\n", i, note)
	}
	box, server := snowflakeSandbox(t, "-- seeds/big.csv --\nid,note\n"+csv.String())
	box.purlin("seed")

	wantServerRows(t, server, "select count(distinct id), min(note) from big", fmt.Sprintf(`%d | it's \`, short+long))
	for _, insert := range statementsLike(server, "^insert") {
		if rows := strings.Count(insert.SQL, "),(") + 1; len(insert.SQL) > 1_000_000 || rows > 16_384 {
			t.Errorf("a statement has %d bytes and %d rows", len(insert.SQL), rows)
		}
	}
}
