package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func BenchmarkSeedOfAGigabyte(b *testing.B) {
	const rows = 9_500_000
	box := newSandbox(b, "")
	box.check(os.Mkdir(filepath.Join(box.dir, "seeds"), 0o755))
	box.start(sqlClient, "exec", fmt.Sprintf(`copy (
  select range as id, date '2024-01-01' + (range %% 999)::integer as day, range %% 9999 / 4 as amount, md5(range::varchar) as code, 'order, ' || hash(range) || hash(-range) as note
  from range(%d)
) to 'seeds/large.csv'`, rows)).exits(0)
	file, err := os.Stat(filepath.Join(box.dir, "seeds", "large.csv"))
	box.check(err)
	var peak float64
	for b.Loop() {
		peak = max(peak, box.measure("purlin", "seed", "--full-refresh").peakMiB)
	}
	box.wantRows("select count(*) from large", fmt.Sprint(rows))
	b.ReportMetric(float64(file.Size())/1e6, "file-MB")
	b.ReportMetric(peak, "peak-MiB")
}
