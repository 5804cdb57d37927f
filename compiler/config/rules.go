package config

import (
	"slices"
	"strings"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Check reports the first rule that an enabled node's settings break together.
// It also turns a microbatch model's begin into a datetime.
func Check(node *manifest.Node) error {
	var problem, remedy string
	switch node.Kind {
	case manifest.Snapshot:
		problem, remedy = checkSnapshot(node.Config)
	case manifest.Model:
		problem, remedy = checkModel(node)
	}
	if problem == "" {
		return nil
	}
	return diag.Errorf(node.At, "%s '%s' %s", node.Kind, node.Name, problem).WithHint("%s", remedy)
}

func checkSnapshot(c manifest.Config) (problem, remedy string) {
	columns, isWord := c.Value("check_cols").(string)
	switch strategy := c.Text("strategy"); {
	case strategy == "":
		return "has no strategy", "set strategy to timestamp or check"
	case !c.Bool("unique_key"):
		return "has no unique_key", "set unique_key to the column or columns that identify a row"
	case strategy == "check" && (!c.Bool("check_cols") || isWord && columns != "all"):
		return "needs check_cols for the check strategy", "set check_cols to a list of columns, or to 'all'"
	case strategy == "timestamp" && !c.Bool("updated_at"):
		return "needs updated_at for the timestamp strategy", "set updated_at to the column that holds the time of a row's last change"
	case strategy == "timestamp" && c.Bool("check_cols"):
		return "has check_cols, which the timestamp strategy ignores", "remove check_cols, or use the check strategy"
	}
	return "", ""
}

func checkModel(node *manifest.Node) (problem, remedy string) {
	c := node.Config
	// A node file that keeps rows only looks like an incremental model.
	incremental := c.Materialized() == "incremental" && node.Declared == nil
	onChange := c.Text("on_schema_change")
	switch {
	case node.Ephemeral() && c.Text("access") == "public":
		return "is ephemeral, so its access cannot be public", "make it a view or a table, or change its access"
	case incremental && c.HasContract() && onChange != "append_new_columns" && onChange != "fail":
		return "is incremental with a contract, so on_schema_change cannot be '" + onChange + "'", "set on_schema_change to append_new_columns or fail"
	case incremental && c.Text("incremental_strategy") == "microbatch":
		return checkMicrobatch(node)
	}
	return "", ""
}

func checkMicrobatch(node *manifest.Node) (problem, remedy string) {
	c := node.Config
	begin, zoned, isTime := ParseTime(c.Text("begin"), time.UTC)
	_, isColumn := c.Value("event_time").(string)
	_, isCount := optional(is[int64]("")).read(c.Value("lookback"))
	_, isSwitch := optional(boolean()).read(c.Value("concurrent_batches"))
	switch {
	case !isColumn:
		return "needs event_time for microbatch", "set event_time to the name of the column that holds each row's time"
	case !isTime:
		return "needs a date as begin for microbatch", "set begin to the start of the first batch, as in 2024-01-31"
	case !slices.Contains([]string{"hour", "day", "month", "year"}, c.Text("batch_size")):
		return "needs a valid batch_size for microbatch", "set batch_size to hour, day, month or year"
	case !isCount:
		return "has a lookback that is not a whole number", "set lookback to the number of earlier batches to load again"
	case !isSwitch:
		return "has an invalid concurrent_batches", "set concurrent_batches to true or false"
	}
	node.Config = c.With("begin", py.NewDateTime(begin, zoned))
	return "", ""
}

// ParseTime reads an ISO date or time. One that names no zone is taken to be in fallback.
func ParseTime(text string, fallback *time.Location) (t time.Time, zoned, ok bool) {
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, fallback); err == nil {
			return t, false, true
		}
		if t, err := time.Parse(layout+"Z07:00", text); err == nil {
			return t, true, true
		}
	}
	return time.Time{}, false, false
}
