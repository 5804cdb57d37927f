//go:build linux

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// STALL says where a run stays: in parsing, in the node that follows events, in on-run-end or in an operation.
const stallingProject = `
-- dbt_project.yml --
name: demo
profile: demo
on-run-end: ["{{ stall('end') }}", "create or replace table ended as select count(*) as n from events"]
-- macros/stall.sql --
{% macro stall(place) %}
  {% if execute and env_var('STALL', '') == place %}
    {% do run_query("copy (select 1) to 'stalled'") %}
    {% do run_query('select count(*) from range(1000000000000000000) where random() > 2') %}
  {% endif %}
{% endmacro %}
{% macro operate() %}{{ stall('operation') }}{% do run_query('insert into events values (9)') %}{% endmacro %}
-- models/events.sql --
{{ config(materialized='incremental') }} select {{ var('id', 1) }} as id
-- models/later.sql --
{% if env_var('STALL', '') == 'parse' %}{% for i in range(90000) %}{% for j in range(90000) %}{% endfor %}{% endfor %}{% endif %}
{{ config(materialized='table') }} {{ stall('node') }} select count(*) as n from {{ ref('events') }}
`

const stallingRows = "select (select sum(id) from events), (select n from later), (select n from ended)"

// startStalled builds the project once, and then starts a command and lets it come as far as a place.
func startStalled(t *testing.T, place string, command ...string) (*sandbox, *sandboxProcess) {
	box := newSandbox(t, stallingProject)
	box.purlin("run")
	process := box.startUnder("export STALL="+place, command...)
	if place == "parse" {
		box.awaitFile(process, "target/run_call.jsonl")
	} else {
		box.awaitFile(process, "stalled")
	}
	return box, process
}

func TestRetryFinishesARunWhereverItWasStopped(t *testing.T) {
	t.Parallel()
	for _, place := range []string{"parse", "node", "end"} {
		for signal, code := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGTERM: 1} {
			t.Run(place+" "+signal.String(), func(t *testing.T) {
				t.Parallel()
				box, process := startStalled(t, place, "run", "--vars", "{id: 2}")
				box.check(process.Signal(signal))
				process.exits(code)

				box.purlin("retry")
				box.wantRows(stallingRows, "3 | 2 | 2")
				wantSaid(t, box.purlin("retry"), "nothing to do")
				if left, _ := filepath.Glob(filepath.Join(box.dir, "target", "*.jsonl")); len(left) > 0 {
					t.Errorf("%v are left", left)
				}
			})
		}
	}
}

func TestRetryRepeatsAKilledOperation(t *testing.T) {
	t.Parallel()
	box, process := startStalled(t, "operation", "run-operation", "operate")
	box.check(process.Kill())
	process.exits(-1)
	box.purlin("retry")
	box.wantRows(stallingRows, "10 | 1 | 1")
}

func TestCommandsThatBuildNothingDoNotHideAKilledRun(t *testing.T) {
	t.Parallel()
	box, process := startStalled(t, "node", "run", "--vars", "{id: 2}")
	box.check(process.Kill())
	process.exits(-1)
	box.purlin("show", "--select", "events")
	box.start("purlin", "run", "--select", "mistyped").exits(2)
	box.purlin("retry")
	box.wantRows(stallingRows, "3 | 2 | 2")
}

// A run has both its call and its journal for a moment, which is too short to aim a signal at.
func TestACallThatOutlivedItsRunIsNotRepeated(t *testing.T) {
	t.Parallel()
	box, process := startStalled(t, "node", "run", "--vars", "{id: 2}")
	box.check(process.Kill())
	process.exits(-1)
	journal, err := os.ReadFile(filepath.Join(box.dir, "target", "run_journal.jsonl"))
	box.check(err)
	head, _, _ := bytes.Cut(journal, []byte("\n"))
	box.check(os.WriteFile(filepath.Join(box.dir, "target", "run_call.jsonl"), head, 0o666))

	box.purlin("retry")
	box.purlin("compile")
	box.purlin("retry")
	box.wantRows(stallingRows, "3 | 2 | 2")
}

func TestRetryRepeatsARunThatCouldNotStartItsJournal(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, stallingProject)
	box.purlin("run")
	inTheWay := filepath.Join(box.dir, "target", "run_journal.jsonl")
	box.check(os.Mkdir(inTheWay, 0o777))
	box.start("purlin", "run", "--vars", "{id: 2}").exits(2)
	box.check(os.Remove(inTheWay))
	box.purlin("retry")
	box.wantRows(stallingRows, "3 | 2 | 2")
}

func TestRetryWaitsForARunThatIsStillUnderWay(t *testing.T) {
	t.Parallel()
	box, process := startStalled(t, "node", "run", "--vars", "{id: 2}")
	impatient := box.start("purlin", "retry", "--lock-timeout", "0.2")
	wantSaid(t, impatient.exits(2)+impatient.stderr.String(), "still under way.*did not end within 200ms")

	patient := box.start("purlin", "retry")
	box.check(process.Signal(os.Interrupt))
	process.exits(1)
	patient.exits(0)
	box.wantRows(stallingRows, "3 | 2 | 2")
}
