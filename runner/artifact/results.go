package artifact

import (
	"io"
	"time"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// The names of the artifacts.
const (
	ManifestFile = "manifest.json"
	SemanticFile = "semantic_manifest.json"
	ResultsFile  = "run_results.json"
	SourcesFile  = "sources.json"
	CatalogFile  = "catalog.json"
)

const schemas = "https://schemas.getdbt.com/dbt/"

// WriteResults writes run_results.json. It encodes a result at a time, since together they hold all the compiled SQL.
func WriteResults(path string, metadata manifest.Metadata, results []*event.Result, elapsed time.Duration, args py.Value) error {
	return Write(path, func(w io.Writer) error {
		text := py.AppendJSON([]byte(`{"metadata":`), metadata.Dict(schemas+"run-results/v6.json"))
		text = append(text, `,"results":[`...)
		for i, result := range results {
			if i > 0 {
				text = append(text, ',')
			}
			text = py.AppendJSON(text, resultEntry(result))
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
		text = py.AppendJSON(append(text, `],"elapsed_time":`...), elapsed.Seconds())
		text = py.AppendJSON(append(text, `,"args":`...), args)
		_, err := w.Write(append(text, '}'))
		return err
	})
}

func resultEntry(result *event.Result) *py.Dict {
	var compiled, code, relation py.Value
	if node := result.Node; node.Kind != manifest.Seed && node.Kind != manifest.UnitTest {
		compiled, relation = node.Compiled != nil, py.OrNone(node.RelationName)
		if node.Compiled != nil {
			code = node.Compiled.Code
		}
	}
	entry := Outcome(result)
	entry.Update(py.DictOf("unique_id", result.Node.ID, "compiled", compiled, "compiled_code", code, "relation_name", relation))
	return entry
}

// Outcome returns the fields of a result that run_results.json and on-run-end hooks both have.
func Outcome(result *event.Result) *py.Dict {
	var failures py.Value
	if result.Failures != nil {
		failures = *result.Failures
	}
	return py.DictOf(
		"status", string(result.Status), "timing", Timing(result), "thread_id", result.Thread,
		"execution_time", result.Elapsed.Seconds(), "adapter_response", response(result),
		"message", py.OrNone(result.Message), "failures", failures, "batch_results", batches(result),
	)
}

func batches(result *event.Result) py.Value {
	if result.Batches == nil {
		return nil
	}
	return py.DictOf("successful", periods(result.Batches.Successful), "failed", periods(result.Batches.Failed))
}

// Timing returns when each phase of a result began and ended.
func Timing(result *event.Result) *py.List {
	phases := py.NewList()
	for _, phase := range result.Timing {
		phases.Items = append(phases.Items, py.DictOf(
			"name", phase.Name, "started_at", manifest.Timestamp(phase.Start), "completed_at", manifest.Timestamp(phase.End),
		))
	}
	return phases
}

func response(result *event.Result) *py.Dict {
	r, fields := result.Response, py.NewDict()
	// The schema leaves no other place for what retry must know.
	if a := result.Append; a != nil && result.Status != event.Success {
		fields.Set("append", py.DictOf(
			"creates", a.Creates, "rows_before", a.RowsBefore, "rows_after", a.RowsAfter, "committed", a.Committed, "with_hooks", a.WithHooks,
		))
	}
	for _, field := range [][2]string{{"_message", r.Message}, {"code", r.Code}, {"query_id", r.QueryID}} {
		if field[1] != "" {
			fields.Set(field[0], field[1])
		}
	}
	if r.RowsAffected != nil {
		fields.Set("rows_affected", *r.RowsAffected)
	}
	return fields
}

func periods(all []event.Period) *py.List {
	list := py.NewList()
	for _, period := range all {
		list.Items = append(list.Items, py.NewList(isoTime(period.Start), isoTime(period.End)))
	}
	return list
}

func isoTime(t time.Time) string { return py.NewDateTime(t.UTC(), true).ISOFormat() }
