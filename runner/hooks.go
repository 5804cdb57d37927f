package runner

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
	"purlin/runner/materialize"
)

// projectHooks runs on-run-start or on-run-end, and skips the rest once one fails. It reports whether all passed.
func (r *run) projectHooks(ctx context.Context, hooks []*manifest.Node, values func() map[string]py.Value) bool {
	var seen map[string]py.Value
	if values != nil && len(hooks) > 0 {
		seen = values()
	}
	// The hooks share a connection with each other, but not with the nodes.
	defer r.pool.Refresh(1)
	passed := true
	for i, hook := range hooks {
		started := event.NodeStarted{Node: hook, Label: "hook " + hook.Name, Index: i + 1, Total: len(hooks), Thread: "main", At: time.Now()}
		result := &event.Result{Node: hook, Status: event.Skipped, Thread: started.Thread}
		if passed && ctx.Err() == nil {
			r.emit(started)
			result = r.attempt(ctx, 1, started, seen, (*attempt).hook)
			passed = result.Status == event.Success
		}
		result.Failures = new(int64)
		if !passed {
			*result.Failures = 1
		}
		r.emit(event.NodeFinished{Label: started.Label, Index: started.Index, Total: started.Total, Result: result})
		r.add(result)
	}
	return passed
}

func (a *attempt) hook() error {
	return a.compileAnd(func(job *materialize.Job) error {
		a.result.Message = "OK"
		// before_begin() and its kin give a hook as JSON.
		hook := struct{ SQL string }{a.node.Compiled.Code}
		if strings.HasPrefix(strings.TrimSpace(hook.SQL), "{") {
			if err := json.Unmarshal([]byte(hook.SQL), &hook); err != nil {
				return err
			}
		}
		if strings.TrimSpace(hook.SQL) == "" {
			return nil
		}
		_, err := job.Exec(hook.SQL)
		return err
	})
}
