//go:build unix

package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var checkedRows = flag.Int("checked-rows", 10_000_000, "how many rows the benchmarks of the checks store and load")

const checkedProject = `
-- models/merged.sql --
{{ config(materialized='incremental', unique_key='id', incremental_strategy='merge') }} %[1]s
-- snapshots/history.sql --
{%% snapshot history %%}{{ config(unique_key='id', updated_at='changed', %[2]s) }} %[1]s {%% endsnapshot %%}
-- macros/clock.sql --
{%% macro snapshot_get_time() %%}timestamp '2030-01-01'{%% endmacro %%}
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

	bareFirstSnapshot = `create table history as
select *, md5(id || '|' || changed) as dbt_scd_id, changed as dbt_updated_at, changed as dbt_valid_from, null::timestamp as dbt_valid_to from (%s)`
)

// checkedLoad is the load of a node's query, and the bare statements that store the same rows.
type checkedLoad struct {
	node, query, bareSQL string
	isFirst              bool
	// config is the snapshot's, if its strategy is not plainly timestamp.
	config string
	// prepareSQL runs on the stored rows before the load.
	prepareSQL string
}

func BenchmarkChecksOfAMerge(b *testing.B) {
	checkedLoad{node: "merged", bareSQL: bareMerge, query: "select * from orders"}.benchmarkKeys(b)
}

func BenchmarkChecksOfAFirstSnapshot(b *testing.B) {
	checkedLoad{node: "history", bareSQL: bareFirstSnapshot, query: "select * from orders", isFirst: true}.benchmarkKeys(b)
}

func BenchmarkChecksOfASnapshot(b *testing.B) {
	checkedLoad{node: "history", bareSQL: bareSnapshot, query: "select * from orders"}.benchmarkKeys(b)
}

func BenchmarkChecksOfASnapshotWithALongPast(b *testing.B) {
	const closedVersions = `insert into history select * replace (
  md5(dbt_scd_id) as dbt_scd_id, dbt_valid_from - interval 1 year as dbt_valid_from, dbt_valid_from as dbt_valid_to
) from history where hash(id) % 2 = 0`
	checkedLoad{node: "history", bareSQL: bareSnapshot, query: "select * from orders", prepareSQL: closedVersions}.benchmarkKeys(b)
}

func BenchmarkChecksOfASnapshotWithDeletes(b *testing.B) {
	const deleted = `
union all by name
select 'update' as change, dbt_scd_id as version, timestamp '2030-01-01' as changed from history
where dbt_valid_to is null and not exists (from orders where orders.id = history.id);
update `
	checkedLoad{
		node: "history", bareSQL: strings.Replace(bareSnapshot, ";\nupdate ", deleted, 1), query: "select * from orders",
		config: "strategy='timestamp', hard_deletes='invalidate'", prepareSQL: "create or replace table orders as from orders where hash(note) % 100 <> 0",
	}.benchmarkKeys(b)
}

func BenchmarkChecksOfASnapshotThatComparesColumns(b *testing.B) {
	const differs = "past.status is distinct from orders.status or past.amount is distinct from orders.amount"
	checkedLoad{
		node: "history", bareSQL: strings.Replace(bareSnapshot, "past.dbt_updated_at < orders.changed", differs, 1), query: "select * from orders",
		config: "strategy='check', check_cols=['status', 'amount']",
	}.benchmarkKeys(b)
}

func BenchmarkChecksOfASnapshotOfAJoin(b *testing.B) {
	const query = "select orders.*, region from orders join customers using (customer) where status <> 'void'"
	checkedLoad{node: "history", bareSQL: bareSnapshot, query: query}.benchmarkKeys(b)
}

func BenchmarkChecksOfASnapshotOfAWindow(b *testing.B) {
	const query = "select * from orders qualify row_number() over (partition by id order by changed desc) = 1"
	checkedLoad{node: "history", bareSQL: bareSnapshot, query: query}.benchmarkKeys(b)
}

func (l checkedLoad) benchmarkKeys(b *testing.B) {
	b.Run("integer keys", func(b *testing.B) { l.benchmark(b, "n") })
	b.Run("text keys", func(b *testing.B) { l.benchmark(b, "md5(n::varchar)") })
}

// benchmark sets a whole process of purlin against one that sends the bare statements, each on a copy of one database.
func (l checkedLoad) benchmark(b *testing.B, key string) {
	original := newSandbox(b, fmt.Sprintf(checkedProject, l.query, cmp.Or(l.config, "strategy='timestamp'")))
	original.start(sqlClient, "exec", ordersSQL(key, 0)).exits(0)
	if !l.isFirst {
		original.purlin("build", "--select", l.node)
		original.start(sqlClient, "exec", ordersSQL(key, 1)+";\n"+l.prepareSQL).exits(0)
	}
	var bareRuns, ratios []cost
	for b.Loop() {
		checked, got := l.onCopy(original, "purlin", "build", "--select", l.node)
		bare, want := l.onCopy(original, sqlClient, "exec", fmt.Sprintf(l.bareSQL, l.query))
		if got != want {
			b.Fatalf("purlin stores %s, and the bare statements %s", got, want)
		}
		bareRuns = append(bareRuns, bare)
		// A machine's speed drifts, so each run is set against its neighbour.
		ratios = append(ratios, cost{checked.seconds / bare.seconds, checked.cpuSeconds / bare.cpuSeconds, checked.peakMiB / bare.peakMiB})
	}
	median(bareRuns).report(b, "bare-")
	ratio := median(ratios)
	b.ReportMetric(100*(ratio.seconds-1), "%-more-time")
	b.ReportMetric(100*(ratio.cpuSeconds-1), "%-more-cpu")
	b.ReportMetric(100*(ratio.peakMiB-1), "%-more-memory")
}

// onCopy runs a program on a copy of a project. It returns its cost, and a digest of the node's rows afterwards.
func (l checkedLoad) onCopy(original *sandbox, program string, args ...string) (cost, string) {
	box := copySandbox(original.t, os.DirFS(original.dir))
	defer box.remove()
	spent := box.measure(program, args...)
	return spent, box.start(sqlClient, "query", "select count(*), sum(hash(stored)) from "+l.node+" as stored").exits(0)
}
