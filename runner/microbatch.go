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
	loaded, values := &event.Batches{}, map[string]py.Value{}
	a.result.Batches, a.context.Values = loaded, values
	if earlier := a.retried.batches(a.node.ID); earlier != nil {
		loaded.Successful = earlier.Successful
	}
	before := len(loaded.Successful)
	var problems []string
	for i, period := range periods {
		// Loading a batch again changes nothing, so retry needs to know only of the first, which may replace the table.
		if i < 2 {
			a.journal.Note(&event.Result{Node: a.node, Status: event.Skipped, Batches: &event.Batches{Successful: loaded.Successful, Failed: slices.Concat(loaded.Failed, periods[i:])}})
		}
		// Without its first batch the table may not be there to add to.
		if a.ctx.Err() != nil || i > 0 && len(loaded.Successful) == before {
			loaded.Failed = append(loaded.Failed, period)
			continue
		}
		setBatchValues(values, i == 0, i == len(periods)-1, before > 0)
		a.context.Batch = &dbt.Batch{Name: size.name(period.Start), Start: period.Start, End: period.End}
		a.result.Timing = nil
		if err := a.compileAnd(a.materialize); err != nil {
			loaded.Failed = append(loaded.Failed, period)
			problems = append(problems, fmt.Sprintf("Batch %s: %s", size.name(period.Start), a.explain(err)))
			continue
		}
		loaded.Successful = append(loaded.Successful, period)
		a.emit(event.Message{Level: event.Info, Name: "LogBatchResult", Node: a.node, Text: fmt.Sprintf("Batch %d of %d of %s: %s", i+1, len(periods), a.node.Name, size.name(period.Start))})
	}
	a.result.Message = strings.Join(append([]string{fmt.Sprintf("%d of %d batches loaded", len(loaded.Successful)-before, len(periods))}, problems...), "\n")
	a.result.Failures = new(int64)
	if len(loaded.Successful) == before {
		a.result.Status = event.Errored
	} else if len(loaded.Failed) > 0 {
		a.result.Status = event.PartialSuccess
	}
	return nil
}

// setBatchValues has the model's hooks run once, and only the first batch of a full refresh replace the table.
func setBatchValues(values map[string]py.Value, first, last, continues bool) {
	clear(values)
	if !first {
		values["pre_hooks"] = py.NewList()
	}
	if !last {
		values["post_hooks"] = py.NewList()
	}
	if !first || continues {
		values["should_full_refresh"] = py.Func(func(py.Args) (py.Value, error) { return false, nil })
	}
}
