package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomSteps gives each of many keys a life of its own: it changes, vanishes and returns, at times that
// repeat, go back, are missing or lie in the future. Keys have NULL parts, and parts that look alike once joined.
func randomSteps(random *rand.Rand, steps int) string {
	times := []string{"null", "'2020-01-01'", "'2020-01-02'", "'2020-01-03'", "'2999-01-01'", "'2999-01-02'"}
	keys := []string{"null, null", "'', null", "null, ''", "'a|', 'b'", "'a', '|b'"}
	for i := range 100 {
		keys = append(keys, fmt.Sprintf("'%d', null", i), fmt.Sprintf("null, '%d'", i), fmt.Sprintf("'%d', 'x'", i))
	}
	var rows []string
	for step := range steps {
		for _, key := range keys {
			row := fmt.Sprintf("(%d, %s, nullif(%d, 0), %s::timestamp)", step, key, random.IntN(3), times[random.IntN(len(times))])
			copies := []int{0, 1, 1, 2}[random.IntN(4)]
			if key == keys[0] && step == 2 {
				copies = 2
			}
			for range copies {
				rows = append(rows, row)
			}
		}
	}
	return "create table steps as from (values " + strings.Join(rows, ", ") + ") as t(step, a, b, v, changed)"
}

// historyFaults lists what no snapshot may show. A row with no key at all is its own identity.
const historyFaults = `
with versions as (
  select *, if(a is null and b is null, (v, changed)::varchar, '') as content from %[1]s
), source as (
  select distinct * exclude step, if(a is null and b is null, (v, changed)::varchar, '') as content from steps where step = %[2]d
), current as (
  from versions where dbt_valid_to is null %[3]s
)
select '%[1]s: ' || fault from (
  select 'an id is repeated' as fault from versions group by dbt_scd_id having count(*) > 1 or dbt_scd_id is null
  union select 'a period runs backwards' from versions where dbt_valid_to < dbt_valid_from
  union select 'two versions are current' from versions where dbt_valid_to is null group by a, b, content having count(*) > 1
  union select 'periods overlap' from versions x, versions y
    where x.dbt_scd_id < y.dbt_scd_id and (x.a, x.b, x.content) is not distinct from (y.a, y.b, y.content)
      and coalesce(x.dbt_valid_from, '-infinity') < coalesce(y.dbt_valid_to, 'infinity')
      and coalesce(y.dbt_valid_from, '-infinity') < coalesce(x.dbt_valid_to, 'infinity')
  union select 'a source row is not current' from (select a, b, content %[4]s from source except select a, b, content %[4]s from current)
  union select 'a deleted row is current' from (select a, b, content from current except select a, b, content from source) where %[5]t
)`

func TestSnapshotsKeepTheirInvariants(t *testing.T) {
	t.Parallel()
	t.Run("with repeated and missing keys", func(t *testing.T) { checkSnapshotInvariants(t, "") })
	t.Run("in one pass", func(t *testing.T) {
		checkSnapshotInvariants(t, "; create or replace table steps as select distinct * from steps where coalesce(a, b) is not null")
	})
}

func checkSnapshotInvariants(t *testing.T, tidySteps string) {
	t.Parallel()
	const steps = 5
	var project strings.Builder
	var checks []func(step int) string
	for kind, config := range map[string]string{
		"timed":       "strategy='timestamp', updated_at='changed'",
		"checked":     "strategy='check', check_cols=['v']",
		"timed_check": "strategy='check', check_cols=['v'], updated_at='changed'",
	} {
		for _, deletes := range []string{"ignore", "invalidate", "new_record"} {
			name := kind + "_" + deletes
			fmt.Fprintf(&project, "-- snapshots/%[1]s.sql --\n{%% snapshot %[1]s %%}{{ config(unique_key=['a', 'b'], hard_deletes='%s', %s) }}\n"+
				"select a, b, v, changed from steps where step = {{ var('step') }}\n{%% endsnapshot %%}\n", name, deletes, config)
			undeleted, compared := "", ", v"
			if deletes == "new_record" {
				undeleted = "and dbt_is_deleted = 'False'"
			}
			if kind == "timed" {
				compared = ""
			}
			checks = append(checks, func(step int) string {
				return "(" + fmt.Sprintf(historyFaults, name, step, undeleted, compared, deletes != "ignore") + ")"
			})
		}
	}
	box := newSandbox(t, project.String())
	box.start(sqlClient, "exec", randomSteps(rand.New(rand.NewPCG(1, 0)), steps)+tidySteps).exits(0)
	for step := range steps {
		box.purlin("snapshot", "--vars", fmt.Sprintf("{step: %d}", step))
		var queries []string
		for _, check := range checks {
			queries = append(queries, check(step))
		}
		if faults := box.start(sqlClient, "query", strings.Join(queries, " union all ")).exits(0); faults != "" {
			t.Fatalf("after step %d:\n%s", step, faults)
		}
	}
}
