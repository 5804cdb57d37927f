package main

import (
	"strings"
	"testing"
	"testing/fstest"

	"purlin/cmd/purlin/internal/benchproject"
)

// growthCase is a command on one shape of project.
type growthCase struct {
	name    string
	project func(size int) fstest.MapFS
	size    int
	// before, if set, is run first and is not timed.
	before, command string
}

func growthCases() []growthCase {
	const oneModel, saved = "run --select staging_1", "parse --target-path saved"
	usual := benchproject.Generate
	return []growthCase{
		{"help", usual, 10, "", "--help"},
		{"run-one", usual, 10_000, "seed", oneModel},
		{"run-one-no-json", usual, 10_000, "seed", oneModel + " --no-write-json"},
		{"ls", usual, 10_000, "", "ls"},
		{"ls-no-json", usual, 10_000, "", "ls --output json --no-write-json"},
		{"state-modified", usual, 10_000, saved, "ls --select state:modified+ --state saved"},
		{"compile", usual, 10_000, "", "compile"},
		{"docs", usual, 1000, "build --exclude-resource-type test", "docs generate"},
		{"plan", usual, 1000, "build --exclude-resource-type test", "plan"},
		{"one-yaml-file", benchproject.OneFile, 10_000, "", "parse"},
		{"macros", benchproject.Macros, 2000, "", "compile"},
		{"ephemerals", benchproject.Ephemerals, 2000, "", "compile"},
		{"parents", benchproject.Parents, 2000, "", "compile"},
		{"sources", benchproject.Sources, 3000, "", "compile"},
		{"packages", benchproject.Packages, 300, "", "compile"},
		{"huge-model", benchproject.HugeModel, 50_000, "", "compile"},
		{"doc-blocks", benchproject.DocBlocks, 20_000, "", "parse"},
		{"settings", benchproject.Settings, 10_000, "", "parse"},
		{"folders", benchproject.Folders, 3000, "", "parse"},
		{"selectors", benchproject.Selectors, 3000, "", "ls --selector all"},
		{"versions", benchproject.Versions, 2000, "", "compile"},
		{"consumers", benchproject.Consumers, 3000, "", "compile"},
		{"tested-columns", benchproject.TestedColumns, 1000, "", "build"},
		{"columns", benchproject.Columns, 2000, "run", "run"},
		{"chain", benchproject.Chain, 2000, "", "build"},
		{"relationships", benchproject.Relationships, 2000, "", "build"},
		{"schemas", benchproject.Schemas, 2000, "", "run"},
		{"incrementals", benchproject.Incrementals, 1000, "run", "run"},
		{"snapshots", benchproject.Snapshots, 1000, "build", "snapshot"},
		{"unit-tests", benchproject.UnitTests, 1000, "run", "test"},
		{"seeds", benchproject.Seeds, 500, "", "seed"},
		{"wide-seed", benchproject.WideSeed, 5000, "", "seed"},
		{"seed", benchproject.Seed, 1_000_000, "", "seed"},
	}
}

// BenchmarkGrowth times each case, and says how many times the time and memory of a tenth of its size that is.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range growthCases() {
		b.Run(c.name, func(b *testing.B) {
			var tenths, wholes []cost
			for b.Loop() {
				tenths, wholes = append(tenths, c.measure(b, c.size/10)), append(wholes, c.measure(b, c.size))
			}
			tenth, whole := median(tenths), median(wholes)
			whole.report(b, "")
			b.ReportMetric(whole.seconds/tenth.seconds, "x-time")
			b.ReportMetric(whole.cpuSeconds/tenth.cpuSeconds, "x-cpu")
			b.ReportMetric(whole.peakMiB/tenth.peakMiB, "x-memory")
		})
	}
}

func (c growthCase) measure(b *testing.B, size int) cost {
	box := c.prepare(b, size)
	defer box.remove()
	return box.measure(*benchPurlin, strings.Fields(c.command)...)
}

func (c growthCase) prepare(t testing.TB, size int) *sandbox {
	box := copySandbox(t, c.project(size))
	if c.before != "" {
		box.start(*benchPurlin, strings.Fields(c.before)...).exits(0)
	}
	return box
}

func TestGrowthCasesRun(t *testing.T) {
	t.Parallel()
	for _, c := range growthCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if output := c.prepare(t, 10).purlin(strings.Fields(c.command)...); strings.Contains(output, "nothing to do") {
				t.Errorf("the case measures no work:\n%s", output)
			}
		})
	}
}
