//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"purlin/runner/warehouse/snowflake/snowflaketest"
)

// Each run of a model adds the next number, so two that overlap would add the same.
const countingProject = `
-- macros/next.sql --
{% macro next() %}{{ config(materialized='incremental') }}
{% if is_incremental() %} select max(n) + 1 as n from {{ this }} {% else %} select cast(1 as integer) as n {% endif %}
{% endmacro %}
-- models/counter.sql --
{{ next() }}
-- models/other.sql --
{{ next() }}
`

// hanging starts a command, and returns once a statement of it has begun to run for ever.
func hanging(t *testing.T, box *sandbox, server *snowflaketest.Server, statement string, args ...string) *sandboxProcess {
	t.Helper()
	struck := server.Inject(snowflaketest.Fault{Kind: snowflaketest.Hang, Match: statement})
	process := box.start("purlin", args...)
	select {
	case <-struck:
	case <-process.ended:
		t.Fatalf("no statement matched %#q\n%s", statement, &process.stdout)
	}
	return process
}

// counterHeld has a run hang in the transaction that adds counter's second row.
func counterHeld(t *testing.T, term string) (*sandbox, *snowflaketest.Server, *sandboxProcess) {
	box, server := snowflakeSandbox(t, countingProject)
	box.purlin("run")
	return box, server, hanging(t, box, server, `^commit`, "run", "--select", "counter", "--lease-term", term)
}

func wasAborted(statement snowflaketest.Statement) bool { return statement.Aborted }

func TestSnowflakeRunWaitsForTheSameModelOnly(t *testing.T) {
	t.Parallel()
	box, server, holder := counterHeld(t, "10m")
	box.purlin("run", "--select", "other", "--lock-timeout", "0")
	wantSaid(t, box.start("purlin", "run", "--select", "counter", "--lock-timeout", "1").exits(1),
		fmt.Sprintf(`counter is in use by purlin run \(pid %d on .*waiting up to.*not free within 1s.*--lock-timeout`, holder.Pid))

	box.check(holder.Signal(os.Interrupt))
	holder.exits(1)
	box.purlin("run", "--select", "counter", "--lock-timeout", "0")
	wantServerRows(t, server, "select n from counter order by 1", "1", "2")
	wantServerRows(t, server, objectsInMain, "COUNTER", "OTHER")
}

func TestSnowflakeLiveHolderOutlastsItsTerm(t *testing.T) {
	t.Parallel()
	box, server, holder := counterHeld(t, "3s")
	wantSaid(t, box.start("purlin", "run", "--select", "counter", "--lock-timeout", "7s").exits(1), "not free within")
	if slices.ContainsFunc(server.Statements(), wasAborted) {
		t.Error("the holder's statement was cancelled")
	}
	box.check(holder.Signal(os.Kill))
}

func TestSnowflakeWaitersTakeOverFromTheDeadOneAtATime(t *testing.T) {
	t.Parallel()
	box, server, holder := counterHeld(t, "2s")
	box.check(holder.Signal(os.Kill))
	holder.exits(-1)
	server.Observe(func(statement snowflaketest.Statement) {
		if strings.HasPrefix(statement.SQL, "show objects like") && !slices.ContainsFunc(server.Statements(), wasAborted) {
			t.Error("a run has the lease while the dead one's statement is running")
		}
	})
	var waiters []*sandboxProcess
	for range 4 {
		waiters = append(waiters, box.start("purlin", "run", "--select", "counter"))
	}
	var output string
	for _, waiter := range waiters {
		output += waiter.exits(0)
	}
	wantSaid(t, output, fmt.Sprintf(`Taking over \S+counter from purlin run \(pid %d`, holder.Pid))
	wantServerRows(t, server, "select n from counter order by 1", "1", "2", "3", "4", "5")
	wantServerRows(t, server, objectsInMain, "COUNTER", "OTHER")
}

func TestSnowflakeTakesNothingOverThatItCannotCancel(t *testing.T) {
	t.Parallel()
	box, server, holder := counterHeld(t, "200ms")
	box.check(holder.Signal(os.Kill))
	server.Inject(snowflaketest.Fault{Match: `system\$abort_session`})
	wantSaid(t, box.start("purlin", "run", "--select", "counter").exits(1), `cannot cancel the statements of purlin run.*drop the table \S+_purlin_lease_`)

	server.EndSessions()
	box.purlin("run", "--select", "counter")
	wantServerRows(t, server, "select n from counter order by 1", "1", "2")
}

func TestSnowflakeHolderThatLostItsLeaseStops(t *testing.T) {
	t.Parallel()
	for _, last := range []string{`^show objects like`, `^create or replace temporary`, `^insert`} {
		t.Run(last, func(t *testing.T) {
			t.Parallel()
			box, server := snowflakeSandbox(t, countingProject)
			box.purlin("run")
			reached := server.Inject(snowflaketest.Fault{Kind: snowflaketest.RunLong, Match: last})
			frozen := startSignalledAfter(box, server, syscall.SIGSTOP, matching(last), "run", "--select", "counter", "--lease-term", "2s")
			<-reached
			heir := hanging(t, box, server, `^commit`, "run", "--select", "counter")

			box.check(frozen.Signal(syscall.SIGCONT))
			wantSaid(t, frozen.exits(1), fmt.Sprintf(`lease on \S+counter was taken over by purlin run \(pid %d`, heir.Pid))
			wantServerRows(t, server, "select n from counter", "1")
			wantSaid(t, box.start("purlin", "run", "--select", "counter", "--lock-timeout", "0").exits(1), fmt.Sprintf(`in use by purlin run \(pid %d`, heir.Pid))
			box.check(heir.Signal(os.Kill))
		})
	}
}

func TestSnowflakeLeaseInACloneHoldsNobodyBack(t *testing.T) {
	t.Parallel()
	box, server, holder := counterHeld(t, "10m")
	server.Exec("create schema copied clone main")
	box.check(os.WriteFile(filepath.Join(box.dir, "macros", "schema.sql"), []byte("{% macro generate_schema_name(name, node) %}copied{% endmacro %}"), 0o644))
	box.purlin("run", "--select", "counter", "--lock-timeout", "0")
	wantServerRows(t, server, "select n from copied.counter order by 1", "1", "2")
	if slices.ContainsFunc(server.Statements(), wasAborted) {
		t.Error("the statement of the original's holder was cancelled")
	}
	box.check(holder.Signal(os.Kill))
}

func TestSnowflakeLeasesEachKindThatKeepsRows(t *testing.T) {
	t.Parallel()
	const origin = "-- models/origin.sql --\nselect 1 as id\n"
	for kind, files := range map[string]string{
		"snapshot": "-- snapshots/kept.yml --\nsnapshots: [{name: kept, relation: ref('origin'), config: {strategy: check, unique_key: id, check_cols: all}}]",
		"node":     "-- nodes/kept.yml --\n{type: select, from: ref('origin'), truncate_before: false}",
		"own materialization": `-- macros/mine.sql --
{% materialization mine, default %}{% call statement('main') %}create or replace table {{ this }} as {{ sql }}{% endcall %}{{ return({'relations': []}) }}{% endmaterialization %}
-- models/kept.sql --
{{ config(materialized='mine') }} select * from {{ ref('origin') }}`,
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			box, server := snowflakeSandbox(t, origin+files)
			holder := hanging(t, box, server, `^create .*table \S+\.kept\s`, "build")
			wantSaid(t, box.start("purlin", "build", "--lock-timeout", "0").exits(1), `kept is in use by purlin build`)
			box.check(holder.Signal(os.Kill))
		})
	}
}

func TestSnowflakeDeploysOneAtATime(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, `
-- models/origin.sql --
select 1 as id
-- nodes/kept.yml --
{type: select, from: ref('origin'), truncate_before: false}
`)
	box.purlin("run", "--select", "origin")
	holder := hanging(t, box, server, `^create .*table \S+\.kept\s`, "deploy", "--lease-term", "3s")
	wantSaid(t, box.start("purlin", "deploy", "--lock-timeout", "0").exits(1), `the target \S+ is in use by purlin deploy`)
	wantSaid(t, box.start("purlin", "run", "--lock-timeout", "0").exits(1), `kept is in use by purlin deploy`)
	box.purlin("plan")

	box.check(holder.Signal(os.Kill))
	box.purlin("deploy")
	wantServerRows(t, server, objectsInMain, "KEPT", "ORIGIN")
}

func TestSnowflakeLeaseNeedsNoWarehouse(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, `
-- profiles.yml --
demo:
  outputs:
    default: {type: snowflake, protocol: http, host: "{{ env_var('SNOWFLAKE_HOST') }}", port: "{{ env_var('SNOWFLAKE_PORT') | as_number }}",
      account: acme-test, user: builder, password: "{{ env_var('SNOWFLAKE_PASSWORD') }}", database: demo, schema: main}
-- macros/mine.sql --
{% materialization mine, default %}{% call statement('main') %}create or replace view {{ this }} as {{ sql }}{% endcall %}{{ return({'relations': []}) }}{% endmaterialization %}
-- models/kept.sql --
{{ config(materialized='mine') }} select 1 as id
`)
	box.check(hanging(t, box, server, `^create or replace view`, "run", "--lease-term", "200ms").Signal(os.Kill))
	wantSaid(t, box.purlin("run"), "Taking over")
	wantServerRows(t, server, objectsInMain, "KEPT")
}
