package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/artifact"
	"purlin/runner/event"
	"purlin/runner/materialize"
)

func (in *invocation) freshness(ctx context.Context) error {
	nodes, err := in.selected(manifest.Source)
	if err != nil {
		return err
	}
	nodes = slices.DeleteFunc(nodes, func(node *manifest.Node) bool {
		return oldestAllowed(node, "warn_after") == nil && oldestAllowed(node, "error_after") == nil
	})
	hooks, configured := in.shared.Args.Value("source_freshness_run_project_hooks").(bool)
	return in.execute(ctx, task{
		nodes: nodes, work: (*attempt).measureFreshness, hooks: hooks || !configured,
		record: func(results []*event.Result, elapsed time.Duration) error {
			path := cmp.Or(in.options.Output, in.targetFile(artifact.SourcesFile))
			return artifact.WriteJSON(path, artifact.Sources(in.project.Metadata(), results, elapsed))
		},
	})
}

// oldestAllowed returns a source's warn_after or error_after in seconds, or nil if it has none.
func oldestAllowed(node *manifest.Node, key string) *float64 {
	limit := node.Source.Freshness.Dict(key)
	count, err := py.ToFloat(limit.Value("count"))
	unit := map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}[limit.Text("period")]
	if err != nil || unit == 0 {
		return nil
	}
	return new(count * unit.Seconds())
}

func (a *attempt) measureFreshness() error {
	return a.compileAnd(func(job *materialize.Job) error {
		measured, err := job.Freshness()
		if err != nil {
			return err
		}
		exceeds := func(key string) bool {
			limit := oldestAllowed(a.node, key)
			return limit != nil && measured.Age() > *limit
		}
		a.result.Status, a.result.Freshness = event.Pass, measured
		if exceeds("error_after") {
			a.result.Status = event.Errored
		} else if exceeds("warn_after") {
			a.result.Status = event.Warned
		}
		a.result.Message = "it has no rows"
		if !measured.Newest.IsZero() {
			a.result.Message = fmt.Sprintf("its newest row is %s old", measured.MeasuredAt.Sub(measured.Newest).Round(time.Second))
		}
		return nil
	})
}
