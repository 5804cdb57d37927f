//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"
)

// With the variable endless, slow's statement would run for years. Its pre-hook says that the statement is next.
const interruptedProject = `
-- models/first.sql --
{{ config(materialized='table') }} select {{ var('version', 1) }} as version
-- models/slow.sql --
{{ config(materialized=var('kind'), pre_hook="{% if var('endless', false) %} copy (select 1) to 'started' {% endif %}") }}
select version, count(*) as n
from {{ ref('first') }}, range({{ 10 ** 18 if var('endless', false) else 3 }})
group by version
-- models/last.sql --
{{ config(materialized='table') }} select * from {{ ref('slow') }}
`

func TestSignalCancelsTheRunningStatement(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		signal syscall.Signal
		kind   string
	}{
		{syscall.SIGINT, "table"},
		{syscall.SIGHUP, "table"},
		{syscall.SIGTERM, "incremental"},
	} {
		t.Run(test.signal.String()+" "+test.kind, func(t *testing.T) {
			t.Parallel()
			if test.signal == syscall.SIGHUP && signal.Ignored(syscall.SIGHUP) {
				t.Skip("the tests run under nohup")
			}
			box := newSandbox(t, interruptedProject)
			box.purlin("run", "--vars", "{kind: "+test.kind+"}")

			process := box.start("purlin", "run", "--vars", "{kind: "+test.kind+", version: 2, endless: true}")
			box.awaitFile(process, "started")
			time.Sleep(200 * time.Millisecond) // lets the statement get under way; an earlier signal has the same outcome
			box.check(process.Signal(test.signal))
			process.exits(1)

			box.wantResults(`.results | map({(.unique_id): .status}) | add`,
				`{"model.demo.first": "success", "model.demo.slow": "error", "model.demo.last": "skipped"}`)
			box.wantRows("from first", "2")
			box.wantRows("from slow", "1 | 3")
			box.wantRows("select table_name from information_schema.tables order by 1", "first", "last", "slow")
		})
	}
}

func TestRunOutlivesTheReaderOfItsOutput(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, interruptedProject)
	reader, writer, err := os.Pipe()
	box.check(err)
	defer writer.Close()
	box.check(reader.Close())

	command := exec.CommandContext(t.Context(), "purlin", "run", "--vars", "{kind: table}")
	command.Dir, command.Env, command.Stdout, command.Stderr = box.dir, box.env, writer, writer
	box.check(command.Run())
	box.wantRows("from last", "1 | 3")
}
