package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"purlin/cmd/purlin/internal/benchproject"
)

var (
	benchModels  = flag.Int("models", 1000, "how many models the benchmarks' project has")
	benchPurlin  = flag.String("purlin", "purlin", "the purlin to time; by default the test binary, which is slower to start")
	benchDbt     = flag.String("dbt", "", "a dbt with dbt-duckdb, to time on the same projects")
	benchProject = flag.String("project", "", "a project to time in place of the generated one, with its profiles.yml")
	benchCommand = flag.String("command", "parse", "the command to time on that project")
	benchExits   = flag.Int("exits", 0, "the exit code of that command: 1 if the project has a test that fails")
)

// BenchmarkCold times whole processes, each in a fresh copy of its project with no target folder.
func BenchmarkCold(b *testing.B) {
	if *benchProject != "" {
		besideDbt(b, os.DirFS(*benchProject), *benchCommand)
		return
	}
	usual := benchproject.Generate(*benchModels)
	b.Run("parse", func(b *testing.B) { besideDbt(b, usual, "parse") })
	b.Run("parse-tenfold", func(b *testing.B) { besideDbt(b, benchproject.Generate(10**benchModels), "parse") })
	b.Run("compile", func(b *testing.B) { besideDbt(b, usual, "compile") })
	b.Run("build", func(b *testing.B) { besideDbt(b, usual, "build") })
}

// besideDbt runs dbt only once, since it takes minutes and varies little.
func besideDbt(b *testing.B, project fs.FS, command string) {
	var runs []cost
	for b.Loop() {
		runs = append(runs, coldRun(b, project, *benchPurlin, command))
	}
	ours := median(runs)
	ours.report(b, "")
	if *benchDbt != "" {
		theirs := coldRun(b, project, *benchDbt, command)
		theirs.report(b, "dbt-")
		b.ReportMetric(theirs.seconds/ours.seconds, "x-dbt")
	}
}

func coldRun(b *testing.B, project fs.FS, program, command string) cost {
	box := copySandbox(b, project)
	defer box.remove()
	box.check(os.RemoveAll(filepath.Join(box.dir, "target")))
	return box.measure(program, strings.Fields(command)...)
}

// remove frees the disk now, where a benchmark would keep every copy until its end.
func (s *sandbox) remove() { s.check(os.RemoveAll(s.dir)) }

// cost is what a process took.
type cost struct{ seconds, cpuSeconds, peakMiB float64 }

// measure runs a program. It sees our environment, which a real project may read.
func (s *sandbox) measure(program string, args ...string) (c cost) {
	s.t.Helper()
	s.env = slices.Concat(os.Environ(), s.env, []string{"DO_NOT_TRACK=1", "DBT_PROFILES_DIR=" + s.dir})
	// Writing the copy out is no part of the command, whose own syncs would wait for it.
	syscall.Sync()
	figures := s.start(stopwatch, append([]string{program}, args...)...).exits(*benchExits)
	_, err := fmt.Sscan(figures, &c.seconds, &c.cpuSeconds, &c.peakMiB)
	s.check(err)
	return c
}

// stopwatch is a program that runs another and prints its cost. A process inherits the peak
// memory of the one that starts it, so that cannot be the benchmark, which holds whole projects.
const stopwatch = "stopwatch"

func stopwatchMain() {
	command := exec.CommandContext(context.Background(), os.Args[1], os.Args[2:]...)
	start := time.Now()
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	if err := command.Run(); command.ProcessState == nil {
		log.Fatal(err)
	}
	elapsed, state := time.Since(start), command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes, where Linux counts KiB
		peak /= 1024
	}
	fmt.Println(elapsed.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak)
	os.Exit(state.ExitCode())
}

// median returns the run whose time is in the middle.
func median(runs []cost) cost {
	slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	return runs[len(runs)/2]
}

func (c cost) report(b *testing.B, prefix string) {
	b.ReportMetric(0, "ns/op") // which would count the copying of the project
	b.ReportMetric(c.seconds, prefix+"s")
	b.ReportMetric(c.cpuSeconds, prefix+"cpu-s")
	b.ReportMetric(c.peakMiB, prefix+"MiB")
}

func TestBenchmarkProjectBuilds(t *testing.T) {
	t.Parallel()
	box := copySandbox(t, benchproject.Generate(20))
	for range 2 {
		box.purlin("build")
		box.wantResults(
			`.results | map((.unique_id | split(".")[0]) + " " + .status) | group_by(.) | map({(.[0]): length}) | add`,
			`{"seed success": 10, "model success": 20, "test pass": 40}`)
		box.wantRows("select count(*) from main_marts.marts_0", "200")
	}
}
