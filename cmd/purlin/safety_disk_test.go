//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// The hashes do not compress, so the rows need room.
const growingProject = `
-- models/whole.sql --
{{ config(materialized='table') }} select range as id, md5(range::varchar) as filler from range({{ var('rows') }})
-- models/growing.sql --
{{ config(materialized='incremental', unique_key='id') }} select range as id, md5(range::varchar) as filler from range({{ var('rows') }})
-- snapshots/history.sql --
{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all') }}
select range as id, md5(range::varchar) as filler from range({{ var('rows') }})
{% endsnapshot %}
`

const growingCounts = "select (select count(*) from whole), (select count(*) from growing), (select count(*) from history)"

// withRoomFor has writes past a size of file fail, as they do on a full disk.
func withRoomFor(bytes int64) string { return fmt.Sprintf("trap '' XFSZ && ulimit -f %d", bytes/512) }

func TestFullDiskUnderTheDatabaseLosesNothing(t *testing.T) {
	t.Parallel()
	// DuckDB writes few rows to its log, and many straight to the file.
	for _, rows := range []int{100_000, 300_000} {
		t.Run(fmt.Sprint(rows), func(t *testing.T) {
			t.Parallel()
			box := newSandbox(t, growingProject)
			box.purlin("build", "--vars", "{rows: 10}")
			database, err := os.Stat(filepath.Join(box.dir, "demo.duckdb"))
			box.check(err)

			output := box.startUnder(withRoomFor(database.Size()+4096), "build", "--vars", fmt.Sprintf("{rows: %d}", rows)).exits(1)
			wantSaid(t, output, `demo\.duckdb.*File too large.*ERROR=3`)
			box.wantRows(growingCounts, "10 | 10 | 10")

			box.purlin("retry")
			box.wantRows(growingCounts, fmt.Sprintf("%d | %[1]d | %[1]d", rows))
		})
	}
}

func TestFullDiskUnderTheArtifactsLosesNothing(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, growingProject+"-- models/whole.yml --\nmodels: [{name: whole, description: "+strings.Repeat("long", 2_000_000)+"}]\n")
	box.purlin("build", "--vars", "{rows: 10}")

	process := box.startUnder(withRoomFor(6<<20), "build", "--vars", "{rows: 20}")
	wantSaid(t, process.exits(2)+process.stderr.String(), `cannot write \S+manifest.json.*file too large.*disk not full`)
	box.wantWholeArtifacts()
	if left, _ := filepath.Glob(filepath.Join(box.dir, "target", ".*")); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
	box.purlin("retry")
	box.wantRows(growingCounts, "20 | 20 | 20")
}

func TestFullDiskUnderTheJournalDoublesNothing(t *testing.T) {
	t.Parallel()
	box, holder := startStalled(t, "operation", "run-operation", "operate", "--target-path", "other")
	days := `{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day', batch_size='day', begin='2024-01-01') }}
select timestamp '{{ model.batch.event_time_start.date() if model.batch }}' as day`
	box.check(os.WriteFile(filepath.Join(box.dir, "models", "days.sql"), []byte(days), 0o666))

	// The padding makes the journal larger than the database's log. The run waits for the file until there is no more room.
	run := box.startUnder("trap '' XFSZ", "run", "--vars", "{id: 2, padding: "+strings.Repeat("x", 100_000)+"}",
		"--event-time-start", "2024-01-01", "--event-time-end", "2024-01-04")
	box.awaitFile(run, "target/run_journal.jsonl")
	journal, err := os.Stat(filepath.Join(box.dir, "target", "run_journal.jsonl"))
	box.check(err)
	room := uint64(journal.Size()) + 10
	box.check(unix.Prlimit(run.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: room, Max: room}, nil))
	box.check(holder.Kill())
	output := run.exits(2)
	for _, model := range []string{"days", "events"} {
		wantSaid(t, output, model+`\.sql: cannot write \S+run_journal.jsonl`)
	}

	box.purlin("retry")
	box.wantRows(stallingRows+", (select count(*) from days)", "3 | 2 | 2 | 3")
}

func TestFullDiskLeavesCompiledSQLWhole(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, "-- models/long.sql --\nselect '{{ 'x' * var('length') }}' as filler")
	box.purlin("compile", "--vars", "{length: 1}")
	box.startUnder(withRoomFor(1<<20), "compile", "--vars", "{length: 2000000}").exits(2)
	kept, err := os.ReadFile(filepath.Join(box.dir, "target/compiled/demo/models/long.sql"))
	if box.check(err); strings.TrimSpace(string(kept)) != "select 'x' as filler" {
		t.Errorf("the file has %d bytes, and not the old SQL", len(kept))
	}
}

func TestReadOnlyTargetStopsARunBeforeItBuilds(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, growingProject)
	box.purlin("build", "--vars", "{rows: 10}")
	command := box.unprivileged("build", "--vars", "{rows: 20}")
	target := filepath.Join(box.dir, "target")
	box.check(os.Chmod(target, 0o555))
	t.Cleanup(func() { box.check(os.Chmod(target, 0o755)) })

	output, err := command.CombinedOutput()
	box.check(checkExit(err, string(output), "2"))
	wantSaid(t, string(output), `cannot write \S+target.*permission denied.*--target-path`)
	box.wantRows(growingCounts, "10 | 10 | 10")
	box.wantWholeArtifacts()
}

// unprivileged returns a call of purlin to which permissions apply, which they do not to root.
func (s *sandbox) unprivileged(args ...string) *exec.Cmd {
	const nobody = 65534
	// This name of the test binary needs no right to the folders that it lies in.
	command := exec.CommandContext(s.t.Context(), "/proc/self/exe", args...)
	command.Args[0], command.Dir, command.Env = "purlin", s.dir, s.env
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		s.check(os.Chmod(filepath.Dir(s.dir), 0o755))
		s.check(filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, nobody, nobody) }))
	}
	return command
}
