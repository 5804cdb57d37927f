package materialize

import (
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// Freshness asks when the newest row of a source was loaded.
func (j *Job) Freshness() (*event.Freshness, error) {
	row, err := j.collectFreshness()
	if err != nil {
		return nil, err
	}
	var times [2]time.Time
	for i := range times {
		switch value := row[len(row)-len(times)+i].(type) {
		case nil:
		case interface{ Time() time.Time }:
			times[i] = value.Time()
		default:
			return nil, diag.Errorf(j.node.At, "the load time of %s is %s, which is no timestamp", j.node.Name, j.shown(value)).
				WithHint("cast it to a timestamp in loaded_at_field")
		}
	}
	return &event.Freshness{Newest: times[0], MeasuredAt: times[1]}, nil
}

// collectFreshness returns a row that ends in the time of the last load and the time now.
func (j *Job) collectFreshness() ([]py.Value, error) {
	source, this := j.node.Source, j.variable("this")
	var stored py.Value
	var err error
	switch {
	case source.LoadedAtQuery != "":
		var query string
		if query, err = j.Templates().Render(jinja.Source{File: j.node.At.File, Line: j.node.At.Line, Text: source.LoadedAtQuery}); err == nil {
			stored, err = j.call("collect_freshness_custom_sql", this, query)
		}
	case source.LoadedAtField != "":
		stored, err = j.call("collect_freshness", this, source.LoadedAtField, source.Freshness.Value("filter"))
	default:
		var schema py.Value
		if schema, _, err = py.GetAttr(this, "information_schema"); err == nil {
			schema, err = py.Call(schema, py.Args{})
		}
		if err == nil {
			stored, err = j.call("get_relation_last_modified", schema, py.NewList(this))
		}
	}
	if err != nil {
		return nil, err
	}
	data, _, err := py.GetItem(stored, "data")
	rows, _ := py.Collect(data)
	if err == nil && len(rows) == 1 {
		if row, err := py.Collect(rows[0]); err != nil || len(row) >= 2 {
			return row, err
		}
	}
	return nil, diag.Errorf(j.node.At, "the freshness of %s could not be read", j.node.Name).
		WithHint("check that the table exists, and that loaded_at_query gives one timestamp")
}
