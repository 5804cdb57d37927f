package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// tally counts results as dbt's closing line does.
type tally struct{ pass, warn, failed, skip, noOp, total int64 }

func (t *tally) add(status event.Status) {
	t.total++
	switch {
	case status.IsFailure():
		t.failed++
	case status == event.Warned:
		t.warn++
	case status == event.Skipped:
		t.skip++
	case status == event.NoOp:
		t.noOp++
	default:
		t.pass++
	}
}

// summarize ends a run: warnings, then failures, so that the worst is nearest the prompt, then the counts.
// Cosmos reads backwards to "Finished running", and takes the line after a heading as its message.
func summarize(f event.RunFinished, emit func(entry)) {
	if reportsProgress(f.Command) {
		text := fmt.Sprintf("Finished running %s in %s", kindsIn(f.Results), seconds(f.Elapsed))
		emit(entry{level: event.Info, name: "FinishedRunningStats", text: text, role: verdict})
	}
	var t tally
	for _, r := range f.Results {
		t.add(r.Status)
		if r.Status == event.Warned {
			explain(r, event.Warn, "Warning", "RunResultWarning", "RunResultWarningMessage", emit)
		}
	}
	for _, r := range f.Results {
		if r.Status.IsFailure() {
			explain(r, event.Error, "Failure", "RunResultFailure", "RunResultError", emit)
		}
	}
	if f.Interrupted {
		emit(entry{level: event.Error, name: "EndOfRunSummary", text: "The run was interrupted", role: heading})
	}
	if reportsProgress(f.Command) {
		emit(t.line())
	}
}

func explain(r *event.Result, level event.Level, word, headingName, detailName string, emit func(entry)) {
	node := r.Node
	path := cmp.Or(node.At.File, node.OriginalPath)
	text := fmt.Sprintf("%s in %s %s", word, node.Kind, node.Name)
	if path != "" {
		text += " (" + path + ")"
	}
	e := entry{level: level, node: node, result: r, name: headingName, role: heading, text: text}
	e.data = func() *py.Dict {
		return py.DictOf("resource_type", string(node.Kind), "node_name", node.Name, "path", path)
	}
	emit(e)

	e.name, e.role, e.data = detailName, detail, nil
	if r.Message != "" {
		e.text = "  " + strings.ReplaceAll(strings.TrimRight(r.Message, "\n"), "\n", "\n  ")
		emit(e)
	}
	if node.Compiled != nil && node.Compiled.Path != "" {
		e.level, e.name, e.text = event.Info, "SQLCompiledPath", "  compiled SQL: "+node.Compiled.Path
		emit(e)
	}
}

// kindsIn says what ran, as in "3 models, 1 test".
func kindsIn(results []*event.Result) string {
	counts := map[string]int{}
	for _, r := range results {
		noun := r.Node.Kind.Noun()
		if r.Node.Kind == manifest.Operation {
			noun = "hook"
		}
		counts[noun]++
	}
	var parts []string
	for _, noun := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, diag.Counted(counts[noun], noun))
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

func (t tally) line() entry {
	return entry{
		level: event.Info, name: "StatsLine", role: verdict,
		text: fmt.Sprintf("Done. PASS=%d WARN=%d ERROR=%d SKIP=%d NO-OP=%d TOTAL=%d", t.pass, t.warn, t.failed, t.skip, t.noOp, t.total),
		data: func() *py.Dict {
			return py.DictOf("stats", py.DictOf(
				"pass", t.pass, "warn", t.warn, "error", t.failed, "skip", t.skip, "noop", t.noOp, "total", t.total))
		},
	}
}
