//go:build linux

package main

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// startUnder runs purlin after some commands of the shell, such as ulimit.
func (s *sandbox) startUnder(limits string, args ...string) *sandboxProcess {
	s.t.Helper()
	return s.start("sh", append([]string{"-c", limits + ` && exec purlin "$@"`, "sh"}, args...)...)
}

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return text
}

// Each input would take all the memory or time there is. The caps are on the data segment and on CPU time.
// Any parse maps about 750 MiB, mostly untouched, and each further thread 8 MiB.
func TestInputPastALimitIsRefusedUnderACap(t *testing.T) {
	t.Parallel()
	skipUnderRace(t)
	const (
		model, properties = "models/m.sql", "models/m.yml"
		big               = "{% set big, kept = 'x' * 30000000, [] %}"
		memory            = "limit of 1 GiB of memory"
	)
	for _, test := range []struct {
		name, file, text, says string
		mebibytes              int
	}{
		{"recursion", model, "{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "nested more than 500 deep", 1024},
		{"recursive loop", model, "{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}", "nested more than 500 deep", 1024},
		{"loop passes", model, "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "still running after", 1024},
		{"range", model, "{{ range(10 ** 12) | list }}", "100000", 1024},
		{"output", model, "{% for a in range(99999) %}{{ 'x' * 99999 }}{% endfor %}", "limit of 64 MiB", 1280},
		{"string", model, "{% set n = namespace(s='x') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}", "limit of 64 MiB", 1280},
		{"list", model, "{% set l = [1] %}{% for a in range(99) %}{% do l.extend(l) %}{% endfor %}", "limit of 5000000 items", 1280},
		{"nested tags", model, strings.Repeat("{% if true %}", 100_000), "200", 1024},
		{"nested brackets", model, "{{ " + strings.Repeat("(", 1_000_000) + " }}", "200", 1024},
		{"chain of operators", model, "{{ 1" + strings.Repeat("+1", 1_000_000) + " }}", "20000 deep", 1024},
		{"template size", model, "{{ 1 }}" + strings.Repeat("-- padding\n", 2_000_000), "16 MiB", 1024},
		{"memory in strings", model, big + "{% for a in range(99999) %}{% do kept.append(big ~ a) %}{% endfor %}", memory, 2048},
		{"memory in lists", model, big + "{% for a in range(99999) %}{% do kept.append([a] * 1000000) %}{% endfor %}", memory, 2048},
		{"memory with no loop", model, big + strings.Repeat("{% do kept.append(big ~ 1) %}", 999), memory, 2048},
		{"memory in a filter", model, big + "{{ ([big] * 9999) | map('replace', 'x', 'y', 1) | list | length }}", memory, 2048},
		{"memory in sort keys", model, big + "{{ ([big ~ 'X'] * 9999) | sort | length }}", memory, 2048},
		{"ref in a loop", model, "{% for a in range(99999) %}{% for b in range(99999) %}{% do ref('m') %}{% endfor %}{% endfor %}", "limit of 200000 times", 1024},
		{"config of shared lists", model, "{% set n = namespace(a=[]) %}{% for a in range(99) %}{% set n.a = [n.a, n.a] %}{% endfor %}{{ config(tags=n.a) }}", "limit of 2000000 values", 1024},
		{"aliases", properties, aliasBomb(), "aliases", 1024},
		{"aliases in fromyaml", model, "{% set text %}" + aliasBomb() + "{% endset %}{{ fromyaml(text) or exceptions.raise_compiler_error('aliases refused') }}", "aliases", 1024},
		{"alias of itself", properties, "models: &a [*a]", "alias|itself", 1024},
		{"nested YAML", properties, "models: " + strings.Repeat("[", 1_000_000), "nest|depth", 1024},
		{"nested YAML that parses", properties, "models: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "200", 1024},
	} {
		t.Run(test.name, func(t *testing.T) {
			box := newSandbox(t, "-- "+test.file+" --\n"+test.text)
			process := box.startUnder(fmt.Sprintf("ulimit -d %d && ulimit -t 60", test.mebibytes<<10), "parse")
			output := process.exits(2) + process.stderr.String()
			wantSaid(t, output, test.file+".*("+test.says+")")
			if len(output) > 10_000 {
				t.Errorf("the message has %d bytes", len(output))
			}
		})
	}
}

// doublingVars is a project file in which each var uses the next one twice.
func doublingVars() string {
	text := "-- dbt_project.yml --\nname: demo\nprofile: demo\nvars:\n  v40: x\n"
	for i := range 40 {
		text += fmt.Sprintf("  v%d: \"{{ var('v%d') }}{{ var('v%[2]d') }}\"\n", i, i+1)
	}
	return text
}

func hundredModels(sql string) (archive string) {
	for i := range 100 {
		archive += fmt.Sprintf("-- models/m%d.sql --\n%s\n", i, sql)
	}
	return archive
}

// Each project would take minutes to reach the limit on steps in all its templates.
func TestARunawayProjectIsRefusedOnceUnderACap(t *testing.T) {
	t.Parallel()
	skipUnderRace(t)
	const (
		emptyLoop = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
		slowLoop  = "{% for a in range(99999) %}{% for b in range(99999) %}{% do fromyaml('[1, 2]') %}{% endfor %}{% endfor %}"
		project   = "-- dbt_project.yml --\nname: demo\nprofile: demo\nmodels:\n  +meta:\n"
		tooLong   = "still running after 3 seconds"
		tooMany   = "limit of 1000000 templates"
	)
	badAliases := strings.Replace(strings.Join(strings.SplitAfter(aliasBomb(), "\n")[:6], "    "), "x,", `&x "{{ nope( }}",`, 1)
	for _, test := range []struct{ name, command, archive, says string }{
		{"vars in every model", "parse", doublingVars() + hundredModels("{{ var('v0') }}"), `models/m\d+.sql:1: .*(` + tooMany + "|" + tooLong + ")"},
		{"vars after loading", "compile", doublingVars() + "-- models/m.sql --\n{{ var('v0') if execute }}", "models/m.sql:1: .*" + tooMany},
		{"loop passes after loading", "compile", "-- models/m.sql --\n{% if execute %}" + emptyLoop + "{% endif %}", "models/m.sql:1: .*after 20000000 loop passes"},
		{"a macro of every model", "parse", "-- macros/slow.sql --\n{% macro slow() %}" + slowLoop + "{% endmacro %}\n" + hundredModels("{{ slow() }}"), "macros/slow.sql:1: .*" + tooLong},
		{"the project file", "parse", project + `    a: "` + slowLoop + "\"\n    b: '{{ 1 }}'\n", "dbt_project.yml:5: .*" + tooLong},
		{"aliases of a bad template", "parse", project + "    " + strings.ReplaceAll(badAliases, " x,", " *x,"), "dbt_project.yml:5: expected a value"},
	} {
		t.Run(test.name, func(t *testing.T) {
			process := newSandbox(t, test.archive).startUnder("export GOMAXPROCS=2 && ulimit -d 1048576 && ulimit -t 40", test.command)
			output := process.exits(2) + process.stderr.String()
			wantSaid(t, output, test.says)
			if strings.Count(output, " | ") != 1 || strings.Contains(output, "was not rendered") {
				t.Errorf("want one problem, got:\n%s", output)
			}
		})
	}
}

func TestASeedsUnclosedQuoteIsRefusedUnderACap(t *testing.T) {
	t.Parallel()
	skipUnderRace(t)
	box := newSandbox(t, "-- seeds/s.csv --\na,b\n1,\"open\n"+strings.Repeat("2,"+strings.Repeat("x", 1000)+"\n", 40_000))
	wantSaid(t, box.startUnder("ulimit -d 1048576 && ulimit -t 60", "seed").exits(1), `s\.csv:2: a quote opens here and is not closed`)
}

func TestASeedsRowOfEndlessCellsIsRefusedUnderACap(t *testing.T) {
	t.Parallel()
	skipUnderRace(t)
	box := newSandbox(t, "-- seeds/s.csv --\na,b\n"+strings.Repeat(",", 30_000_000)+"x\n")
	wantSaid(t, box.startUnder("ulimit -d 1048576 && ulimit -t 60", "seed").exits(1), `s\.csv:2: the row has more than the limit of 20000 cells`)
}

func TestSelectorsThatDoubleEachOtherParseUnderACap(t *testing.T) {
	t.Parallel()
	skipUnderRace(t)
	text := "-- models/m.sql --\nselect 1\n-- selectors.yml --\nselectors:\n- {name: s0, definition: m}\n"
	for i := range 30 {
		earlier := fmt.Sprintf("{method: selector, value: s%d}", i)
		text += fmt.Sprintf("- {name: s%d, definition: {union: [%s, %[2]s]}}\n", i+1, earlier)
	}
	newSandbox(t, text).startUnder("ulimit -d 1048576 && ulimit -t 60", "parse").exits(0)
}

func skipUnderRace(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector needs more memory than the caps")
	}
}

func TestGarbageDoesNotCountAsATemplatesMemory(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, `
-- models/m.sql --
{% set big = 'x' * 30000000 %}{% for a in range(50) %}{% set copy = big ~ a %}{% endfor %} select 1
`)
	box.purlin("parse")
}
