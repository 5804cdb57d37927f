package runner

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"purlin/compiler/dbt"
	"purlin/compiler/py"
	"purlin/runner/event"
	"purlin/runner/materialize"
)

// isMicrobatch reports whether the node is loaded in batches. As in dbt, a project's own
// macro for the strategy gets all the rows at once, unless the project's flags ask for batches.
func (a *attempt) isMicrobatch() bool {
	if a.node.Config.Materialized() != "incremental" || a.node.Config.Text("incremental_strategy") != "microbatch" {
		return false
	}
	root := a.project.Manifest.Project
	return a.project.Env.FindMacro(root, "get_incremental_microbatch_sql").Package != root ||
		a.shared.Args.Bool("require_batched_execution_for_custom_microbatch_strategy")
}

// batches returns the periods to load: those asked for, else the last few, or all since `begin` for a new table.
func (a *attempt) batches(size batchSize, incremental bool) ([]event.Period, error) {
	if earlier := a.retried.batches(a.node.ID); earlier != nil {
		return earlier.Failed, nil
	}
	span, err := a.eventTimes()
	if err == nil && span.End.IsZero() {
		if span.End = a.started.UTC(); a.retried != nil {
			span.End = a.retried.Metadata.StartedAt.UTC()
		}
		lookback, _ := a.node.Config.Int("lookback")
		if span.Start = size.add(size.floor(span.End.Add(-time.Nanosecond)), -int(lookback)); !incremental {
			span.Start, err = parseMoment(a.node.Config.Text("begin"))
		}
	}
	start := size.floor(span.Start)
	periods := []event.Period{{Start: start, End: size.add(start, 1)}}
	for last := periods[0]; err == nil && last.End.Before(span.End); periods = append(periods, last) {
		last = event.Period{Start: last.End, End: size.add(last.End, 1)}
	}
	return periods, err
}

// microbatch loads a model one period at a time. A period that fails leaves the others loaded.
func (a *attempt) microbatch() error {
	incremental := false
	err := a.job(func(job *materialize.Job) (err error) {
		incremental, err = job.IsIncremental()
		return err
	})
	if err != nil {
		return err
	}
	size := batchSize(a.node.Config.Text("batch_size"))
	periods, err := a.batches(size, incremental)
	if err != nil {
		return err
	}
	a.result.Batches, a.result.Failures = &event.Batches{}, new(int64)
	if earlier := a.retried.batches(a.node.ID); earlier != nil {
		a.result.Batches.Successful = earlier.Successful
	}
	loaded, problems := a.loadBatches(size, periods)
	a.result.Message = strings.Join(append([]string{fmt.Sprintf("%d of %d batches loaded", loaded, len(periods))}, problems...), "\n")
	if loaded == 0 {
		a.result.Status = event.Errored
	} else if loaded < len(periods) {
		a.result.Status = event.PartialSuccess
	}
	return nil
}

// loadBatches adds each period to the result's batches. It returns how many it loaded, and why others failed.
func (a *attempt) loadBatches(size batchSize, periods []event.Period) (loaded int, problems []string) {
	batches := a.result.Batches
	continues := len(batches.Successful) > 0
	for i, period := range periods {
		// Loading a batch again changes nothing, so retry needs to know only of the first, which may replace the table.
		if i < 2 {
			pending := &event.Batches{Successful: batches.Successful, Failed: slices.Concat(batches.Failed, periods[i:])}
			if err := a.journal.NoteProgress(&event.Result{Node: a.node, Status: event.Skipped, Batches: pending}); err != nil && i == 0 {
				batches.Failed = periods
				return 0, []string{a.explain(err)}
			}
		}
		// Without its first batch the table may not be there to add to.
		if a.ctx.Err() != nil || i > 0 && loaded == 0 {
			batches.Failed = append(batches.Failed, period)
			continue
		}
		name := size.name(period.Start)
		a.context.Batch, a.result.Timing = &dbt.Batch{Name: name, Start: period.Start, End: period.End}, nil
		err := a.compileAnd(func(job *materialize.Job) error {
			narrowToBatch(job.Templates(), i == 0, i == len(periods)-1, continues)
			return a.materialize(job)
		})
		if err != nil {
			batches.Failed, problems = append(batches.Failed, period), append(problems, fmt.Sprintf("Batch %s: %s", name, a.explain(err)))
			continue
		}
		batches.Successful, loaded = append(batches.Successful, period), loaded+1
		a.emit(event.Message{Level: event.Info, Name: "LogBatchResult", Node: a.node, Text: fmt.Sprintf("Batch %d of %d of %s: %s", i+1, len(periods), a.node.Name, name)})
	}
	return loaded, problems
}

// narrowToBatch has the model's hooks run once, and only the first batch of a full refresh replace the table.
// It comes after the model is compiled: as in dbt, the query of every batch sees a full refresh for what it is.
func narrowToBatch(templates *dbt.Context, first, last, continues bool) {
	if !first {
		templates.Set("pre_hooks", py.NewList())
	}
	if !last {
		templates.Set("post_hooks", py.NewList())
	}
	if !first || continues {
		templates.Set("should_full_refresh", py.Func(func(py.Args) (py.Value, error) { return false, nil }))
	}
}
