package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// narrator puts events into words.
type narrator struct {
	// routine is the level of the lines that only say how a run is going.
	routine event.Level
	// started has the start of each running node.
	started map[string]time.Time
}

// reportsProgress is false for the commands whose nodes are only a means to their output.
func reportsProgress(command string) bool {
	return !slices.Contains([]string{"compile", "show", "generate", "run-operation"}, command)
}

func (n *narrator) describe(e event.Event, emit func(entry)) {
	switch e := e.(type) {
	case event.Message:
		emit(n.about(e.Node, entry{level: e.Level, name: cmp.Or(e.Name, "Note"), text: e.Text}))
	case event.Output:
		emit(printed(e))
	case event.Statement:
		emit(n.about(e.Node, statement(e)))
	case event.RunStarted:
		n.runStarted(e, emit)
	case event.NodeStarted:
		n.nodeStarted(e, emit)
	case event.NodeFinished:
		n.nodeFinished(e, emit)
	case event.RunFinished:
		summarize(e, emit)
	}
}

func (n *narrator) about(node *manifest.Node, e entry) entry {
	if node != nil {
		e.node, e.started = node, n.started[node.ID]
	}
	return e
}

func printed(o event.Output) entry {
	e := entry{level: event.Info, name: cmp.Or(o.Name, "PrintEvent"), text: o.Text, role: output}
	if o.Fields != nil {
		e.data = func() *py.Dict { return o.Fields }
	}
	return e
}

func statement(s event.Statement) entry {
	owner := "master"
	if s.Node != nil {
		owner = s.Node.ID
	}
	return entry{
		level: event.Debug, name: "SQLQuery", text: "On " + owner + ": " + strings.TrimSpace(s.SQL),
		data: func() *py.Dict { return py.DictOf("conn_name", owner, "sql", s.SQL) },
	}
}

func (n *narrator) runStarted(s event.RunStarted, emit func(entry)) {
	n.routine = event.Info
	if !reportsProgress(s.Command) {
		n.routine = event.Debug
	}
	emit(entry{
		level: n.routine, name: "ConcurrencyLine",
		text: fmt.Sprintf("Running %s on target '%s' with %s", diag.Counted(s.Total, "node"), s.Target, diag.Counted(s.Threads, "thread")),
		data: func() *py.Dict {
			return py.DictOf("num_threads", int64(s.Threads), "target_name", s.Target, "node_count", int64(s.Total))
		},
	})
}

func (n *narrator) nodeStarted(s event.NodeStarted, emit func(entry)) {
	n.started[s.Node.ID] = s.At
	e := entry{thread: s.Thread, node: s.Node, started: s.At}
	e.level, e.name, e.role, e.text, e.data = event.Debug, "NodeStart", bookkeeping, "Started "+s.Node.ID, py.NewDict
	emit(e)

	e.level, e.name, e.role = cmp.Or(n.routine, event.Info), "LogStartLine", nodeStart
	if s.Node.Kind == manifest.Operation {
		e.name = "LogHookStartLine"
	}
	e.text = fmt.Sprintf("%d of %d START %s", s.Index, s.Total, s.Label)
	e.data = func() *py.Dict {
		return py.DictOf("description", s.Label, "index", int64(s.Index), "total", int64(s.Total))
	}
	emit(e)
}

func (n *narrator) nodeFinished(f event.NodeFinished, emit func(entry)) {
	r := f.Result
	e := n.about(r.Node, entry{thread: r.Thread, result: r, label: f.Label, role: nodeEnd, name: resultEvent(r)})
	delete(n.started, r.Node.ID)
	switch {
	case r.Status.IsFailure():
		e.level = event.Error
	case r.Status == event.Warned:
		e.level = event.Warn
	default:
		e.level = cmp.Or(n.routine, event.Info)
	}
	e.text = fmt.Sprintf("%d of %d %s %s%s", f.Index, f.Total, statusWord(r), f.Label, outcome(r))
	e.data = func() *py.Dict { return resultData(f) }
	emit(e)

	e.level, e.name, e.role, e.text = event.Debug, "NodeFinished", bookkeeping, "Finished "+r.Node.ID
	e.data = func() *py.Dict { return py.DictOf("run_result", runResult(r)) }
	emit(e)
}

// statusWord is a result's status as a line shows it, such as OK or FAIL 3.
func statusWord(r *event.Result) string {
	switch {
	case r.Status == event.Success:
		return "OK"
	case r.Status == event.Skipped:
		return "SKIP"
	case r.Failures != nil && (r.Status == event.Failed || r.Status == event.Warned):
		return fmt.Sprintf("%s %d", strings.ToUpper(string(r.Status)), *r.Failures)
	}
	return strings.ToUpper(string(r.Status))
}

// outcome ends the line of a node that ran. The message of a failure waits for the summary.
func outcome(r *event.Result) string {
	switch {
	case r.Status == event.Skipped:
		return ""
	case r.Status == event.Success && r.Message != "" && r.Message != "OK":
		message, _, _ := strings.Cut(r.Message, "\n")
		return " [" + message + " in " + seconds(r.Elapsed) + "]"
	}
	return " [" + seconds(r.Elapsed) + "]"
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2fs", d.Seconds()) }

func completion(success bool) entry {
	text := "The command failed"
	if success {
		text = "The command succeeded"
	}
	return entry{level: event.Debug, name: "CommandCompleted", text: text, role: bookkeeping, data: func() *py.Dict {
		return py.DictOf("success", success, "completed_at", manifest.Timestamp(time.Now()))
	}}
}
