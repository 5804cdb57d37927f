//go:build unix

package main

import (
	"regexp"
	"strings"
	"testing"

	"purlin/runner/warehouse/snowflake/snowflaketest"
)

const shortTerm = "PURLIN_LEASE_TERM=200ms"

func matching(pattern string) func(sql string) bool {
	return regexp.MustCompile("(?is)" + pattern).MatchString
}

func wantSaid(t *testing.T, output, pattern string) {
	t.Helper()
	if !matching(pattern)(output) {
		t.Errorf("the output does not match %#q:\n%s", pattern, output)
	}
}

const objectsInMain = "select table_name from information_schema.tables where table_schema = 'MAIN' order by 1"

// The table has rows that no run could bring back, and is to become a view.
const changingKind = `
-- models/thing.sql --
{{ config(materialized=var('kind', 'incremental')) }} select {{ var('v') }} as v
`

func killedBetweenRenames(t *testing.T) (*sandbox, *snowflaketest.Server) {
	box, server := snowflakeSandbox(t, changingKind)
	box.env = append(box.env, shortTerm)
	box.purlin("run", "--vars", "{v: 1}")
	startKilledAfter(box, server, matching(`rename to \S+_old\d`), "run", "--vars", "{v: 2, kind: view}").exits(-1)
	if _, exists := server.Object("thing"); exists {
		t.Fatal("the kill did not come between the renames")
	}
	return box, server
}

func TestSnowflakeRestoresWhatADeadRunWasRenaming(t *testing.T) {
	t.Parallel()
	t.Run("an incremental run adds to it", func(t *testing.T) {
		t.Parallel()
		box, server := killedBetweenRenames(t)
		wantSaid(t, box.purlin("run", "--vars", "{v: 3}"), "its name back")
		wantServerRows(t, server, "select v from thing order by 1", "1", "3")
		wantServerRows(t, server, objectsInMain, "THING")
	})
	t.Run("retry finishes the change", func(t *testing.T) {
		t.Parallel()
		box, server := killedBetweenRenames(t)
		box.purlin("retry")
		wantServerRows(t, server, "select v from thing", "2")
		wantServerRows(t, server, objectsInMain, "THING")
	})
	t.Run("a run that fails leaves it restored", func(t *testing.T) {
		t.Parallel()
		box, server := killedBetweenRenames(t)
		box.start("purlin", "run", "--vars", "{v: nonsense, kind: view}").exits(1)
		wantServerRows(t, server, "select v from thing", "1")
	})
	t.Run("it is kept if something else has taken its name", func(t *testing.T) {
		t.Parallel()
		box, server := killedBetweenRenames(t)
		server.Exec("create table thing as select 7 as v")
		for range 2 {
			wantSaid(t, box.purlin("run", "--vars", "{v: 3}"), "has what was in thing")
		}
		objects := server.Rows(objectsInMain)
		wantServerRows(t, server, "select v from "+objects[len(objects)-1], "1")
	})
}

func TestSnowflakeClearsOnlyTheHelpersOfTheDead(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, `
-- models/thing.sql --
{{ config(materialized='table', audit=true) }} select 1 as id
`+notNullID)
	box.env = append(box.env, shortTerm)
	others := []string{"THINGS__PURLIN_0123456789AB_NEW1", "THING__DBT_BACKUP", "THING__DBT_TMP", "THING__PURLIN_NOTES"}
	for _, name := range others {
		server.Exec("create table " + name + " (id integer)")
	}
	startKilledAfter(box, server, matching(`^create .*_new1`), "build").exits(-1)
	wantSaid(t, box.purlin("build"), `Dropping \S+_new1`)
	wantServerRows(t, server, objectsInMain, append([]string{"THING"}, others...)...)
}

// The model has no key and no filter, so each run of its query adds a row.
const blindAppend = `
-- models/log.sql --
{{ config(materialized='incremental', post_hook='create or replace table hooked as select count(*) as n from {{ this }}',
  pre_hook='{% if is_incremental() %} delete from {{ this }} where v is null {% endif %}') }}
select {{ var('v') }} as v
`

func TestSnowflakeRetryAppendsOnce(t *testing.T) {
	t.Parallel()
	for _, last := range []string{`^delete`, `^insert`, `^commit`, `^create or replace table hooked`, `^drop table if exists \S+lease`} {
		t.Run(last, func(t *testing.T) {
			t.Parallel()
			box, server := snowflakeSandbox(t, blindAppend)
			box.env = append(box.env, shortTerm)
			box.purlin("run", "--vars", "{v: 1}")
			startKilledAfter(box, server, func(sql string) bool { return matching(last)(strings.TrimSpace(sql)) }, "run", "--vars", "{v: 2}").exits(-1)
			// What the first run had done must outlast a retry that is killed, and one that fails.
			startKilledAfter(box, server, matching(`^show`), "retry").exits(-1)
			server.Inject(snowflaketest.Fault{Match: `^create table \S+lease`})
			box.start("purlin", "retry").exits(1)
			box.purlin("retry")
			wantServerRows(t, server, "select v from log order by 1", "1", "2")
			wantServerRows(t, server, "select n from hooked", "2")
		})
	}
}

func TestSnowflakeRetryFinishesAKilledBackfill(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, `
-- models/days.sql --
{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day', batch_size='year', begin='2020-01-01', lookback=0) }}
select cast('{{ model.batch.event_time_start.date() if model.batch }}' as timestamp) as day
`)
	box.env = append(box.env, shortTerm)
	startKilledAfter(box, server, matching(`^create or replace .*table \S+days\s`), "run").exits(-1)
	box.purlin("retry")
	wantServerRows(t, server, "select year(day) from days where year(day) < 2024 order by 1", "2020", "2021", "2022", "2023")
}
