package main

import (
	"flag"
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"
)

var satelliteRows = flag.Int("satellite-rows", 1_000_000, "how many rows the benchmark's satellite has before its daily loads")

const satelliteProject = `-- nodes/stg.yml --
type: stage
from: select * from deliveries
ldts: loaded_at
ghost_records: false
hashkeys: {hk: id}
hashdiffs: {hd: [name, tier, balance]}
-- nodes/sat.yml --
{type: satellite, from: ref('stg'), hashkey: hk, hashdiff: hd, payload: [name, tier, balance]}
`

// deliveries selects the rows of some days: every key on day 0, and then each day another 1% of them, changed.
const deliveries = `select id, 'Customer ' || id as name, ['gold', 'silver', 'tin'][1 + (id + day) %% 3] as tier,
	cast((id %% 100000 + day) / 100 as decimal(12, 2)) as balance, timestamp '2025-01-01' + to_days(day) as loaded_at
from (select range as id, 0 as day from range(%[1]d) where %[2]d = 0
	union all select 100 * keys.range + days.range %% 100, days.range::integer from range(greatest(%[2]d, 1), %[3]d + 1) as days, range(%[1]d // 100) as keys)
order by day`

// textbookLoad takes the source rows that are newer than the table's newest, and compares them with each key's latest row.
const textbookLoad = `insert into textbook
with latest as (
	select hk, hd from textbook qualify row_number() over (partition by hk order by ldts desc) = 1
), newer as (
	select hk, hd, ldts, rsrc, name, tier, balance, lag(hd) over (partition by hk order by ldts) as previous
	from stg where ldts > (select coalesce(max(ldts), timestamp '0001-01-01') from textbook)
)
select newer.* exclude (previous) from newer left join latest on latest.hk = newer.hk
where newer.hd is distinct from coalesce(newer.previous, latest.hd)`

// BenchmarkSatellite times whole processes that load a satellite from a source with all earlier days, beside the textbook
// statement over the same stage. Each iteration adds a day; the figures are medians, in seconds.
func BenchmarkSatellite(b *testing.B) {
	box, keys, day := newSandbox(b, satelliteProject), *satelliteRows/2, 100
	exec := func(statement string) { box.start(sqlClient, "exec", statement).exits(0) }
	exec("create table deliveries as " + fmt.Sprintf(deliveries, keys, 0, day))
	box.purlin("deploy")
	exec("create table textbook as from sat")

	times := map[string][]float64{}
	timed := func(name string, process func()) {
		start, used := time.Now(), childrenCPU(box)
		process()
		times[name+"-s"] = append(times[name+"-s"], time.Since(start).Seconds())
		times[name+"-cpu-s"] = append(times[name+"-cpu-s"], (childrenCPU(box) - used).Seconds())
	}
	loadBoth := func(phase string) {
		timed(phase, func() { box.purlin("run", "--select", "sat") })
		timed(phase+"-textbook", func() { exec(textbookLoad) })
	}
	loadBoth("first")
	for b.Loop() {
		day++
		exec("insert into deliveries " + fmt.Sprintf(deliveries, keys, day, day))
		loadBoth("daily")
		loadBoth("nothing-new")
	}
	for name, seconds := range times {
		slices.Sort(seconds)
		b.ReportMetric(seconds[len(seconds)/2], name)
	}
	b.ReportMetric(0, "ns/op")
	box.wantRows("select count(*), sum(hash(sat)) = (select sum(hash(textbook)) from textbook) from sat", fmt.Sprintf("%d | true", keys+keys/100*day))
}

// childrenCPU returns the processor time of all the processes that have ended. Other work on the machine changes it little.
func childrenCPU(box *sandbox) time.Duration {
	var usage syscall.Rusage
	box.check(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
