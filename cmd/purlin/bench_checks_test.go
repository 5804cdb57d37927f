//go:build unix

package main

import (
	"flag"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"
)

var checkedRows = flag.Int("checked-rows", 10_000_000, "how many rows the benchmarks of the checks store and load")

const checkedProject = `
-- models/merged.sql --
{{ config(materialized='incremental', unique_key='id', incremental_strategy='merge') }} %[1]s
-- snapshots/history.sql --
{%% snapshot history %%}{{ config(unique_key='id', strategy='timestamp', updated_at='changed') }} %[1]s {%% endsnapshot %%}
`

// ordersSQL gives the source on day 0 or 1. Between them a tenth of the orders change, and a twentieth are added.
func ordersSQL(key string, day int) string {
	return fmt.Sprintf(`create or replace table customers as select range::integer as customer, range %% 50 as region from range(1000000);
create or replace table orders as
select %s as id, (hash(n) %% 1000000)::integer as customer, ['open', 'paid', 'sent'][1 + (n + edits) %% 3] as status, 'order ' || hash(n) as note,
  (hash(n, edits) %% 100000 / 100)::decimal(12, 2) as amount, timestamp '2024-01-01' + to_seconds(n) + to_years(edits) as changed
from (select range as n, if(hash(range) %% 10 = 0, %d, 0) as edits from range(%d))`, key, day, *checkedRows+day**checkedRows/20)
}

// The bare loads stage what they will write, as dbt's do, and trust the keys, the types and the times.
const (
	bareMerge = `begin;
create temporary table staged as %s;
merge into merged using staged on merged.id = staged.id
when matched then update set id = staged.id, customer = staged.customer, status = staged.status, note = staged.note, amount = staged.amount, changed = staged.changed
when not matched then insert by name;
commit`

	bareSnapshot = `begin;
create temporary table changes as
with changed as (
  select orders.*, past.dbt_scd_id as past_id
  from (%s) as orders left join (from history where dbt_valid_to is null) as past on past.id = orders.id
  where past.id is null or past.dbt_updated_at < orders.changed
)
select 'insert' as change, * exclude past_id, md5(id || '|' || changed) as version from changed
union all
select 'update', * from changed where past_id is not null;
update history set dbt_valid_to = changes.changed from changes where change = 'update' and version = dbt_scd_id and dbt_valid_to is null;
insert into history select * exclude change, changed, changed, null from changes where change = 'insert';
commit`
)

func BenchmarkChecksOfAMerge(b *testing.B) {
	benchmarkKeys(b, "merged", bareMerge, "select * from orders")
}

func BenchmarkChecksOfASnapshot(b *testing.B) {
	benchmarkKeys(b, "history", bareSnapshot, "select * from orders")
}

func BenchmarkChecksOfASnapshotOfAJoin(b *testing.B) {
	benchmarkKeys(b, "history", bareSnapshot, "select orders.*, region from orders join customers using (customer) where status <> 'void'")
}

// A query that might give other rows a second time is copied first.
func BenchmarkChecksOfASnapshotOfAWindow(b *testing.B) {
	benchmarkKeys(b, "history", bareSnapshot, "select * from orders qualify row_number() over (partition by id order by changed desc) = 1")
}

func benchmarkKeys(b *testing.B, node, bareSQL, query string) {
	b.Run("integer keys", func(b *testing.B) { benchmarkChecks(b, node, bareSQL, query, "n") })
	b.Run("text keys", func(b *testing.B) { benchmarkChecks(b, node, bareSQL, query, "md5(n::varchar)") })
}

// benchmarkChecks sets a whole process of purlin against one that sends the bare statements, each on a copy of one database.
func benchmarkChecks(b *testing.B, node, bareSQL, query, key string) {
	original := newSandbox(b, fmt.Sprintf(checkedProject, query))
	original.start(sqlClient, "exec", ordersSQL(key, 0)).exits(0)
	original.purlin("build", "--select", node)
	original.start(sqlClient, "exec", ordersSQL(key, 1)).exits(0)
	var checked, bare loadCost
	for b.Loop() {
		got := checked.add(original, node, "purlin", "build", "--select", node)
		if want := bare.add(original, node, sqlClient, "exec", fmt.Sprintf(bareSQL, query)); got != want {
			b.Fatalf("purlin stores %s, and the bare statements %s", got, want)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bare.cpu.Seconds()/float64(b.N), "bare-cpu-s")
	b.ReportMetric(100*(checked.cpu.Seconds()/bare.cpu.Seconds()-1), "%-more-cpu")
	b.ReportMetric(100*(checked.elapsed.Seconds()/bare.elapsed.Seconds()-1), "%-more-time")
}

type loadCost struct{ cpu, elapsed time.Duration }

// add runs a program on a copy of a project, and returns a digest of a table's rows afterwards.
func (c *loadCost) add(original *sandbox, table, program string, args ...string) string {
	box := copySandbox(original.t, os.DirFS(original.dir))
	defer func() { box.check(os.RemoveAll(box.dir)) }()
	syscall.Sync() // The program's own syncs would wait for the copy.
	cpu, start := box.childrenCPU(), time.Now()
	box.start(program, args...).exits(0)
	c.cpu, c.elapsed = c.cpu+box.childrenCPU()-cpu, c.elapsed+time.Since(start)
	return box.start(sqlClient, "query", "select count(*), sum(hash(stored)) from "+table+" as stored").exits(0)
}

func (s *sandbox) childrenCPU() time.Duration {
	var usage syscall.Rusage
	s.check(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
