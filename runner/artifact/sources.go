package artifact

import (
	"time"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// Sources returns the document of sources.json. Like dbt's, it has only the sources that could be measured.
func Sources(metadata manifest.Metadata, results []*event.Result, elapsed time.Duration) *py.Dict {
	entries := py.NewList()
	for _, result := range results {
		if result.Freshness != nil {
			entries.Items = append(entries.Items, freshness(result))
		}
	}
	return py.DictOf("metadata", metadata.Dict(schemas+"sources/v3.json"), "results", entries, "elapsed_time", elapsed.Seconds())
}

func freshness(result *event.Result) *py.Dict {
	measured := result.Freshness
	return py.DictOf(
		"unique_id", result.Node.ID,
		"max_loaded_at", isoTime(measured.Newest), "snapshotted_at", isoTime(measured.MeasuredAt),
		"max_loaded_at_time_ago_in_s", measured.Age(),
		"status", string(result.Status), "criteria", result.Node.Source.Freshness,
		"adapter_response", response(result), "timing", Timing(result),
		"thread_id", result.Thread, "execution_time", result.Elapsed.Seconds(),
	)
}
