package event

import (
	"time"

	"purlin/compiler/manifest"
)

// Status is how a node ended, in dbt's words.
type Status string

// The statuses.
const (
	Success        Status = "success"
	Pass           Status = "pass"
	Warned         Status = "warn"
	Failed         Status = "fail"
	Errored        Status = "error"
	RuntimeError   Status = "runtime error"
	PartialSuccess Status = "partial success"
	Skipped        Status = "skipped"
	NoOp           Status = "no-op"
)

// IsFailure reports whether the status fails the run and skips what depends on the node.
func (s Status) IsFailure() bool {
	return s == Failed || s == Errored || s == RuntimeError || s == PartialSuccess
}

// Result is how one node went.
type Result struct {
	Node    *manifest.Node
	Status  Status
	Message string
	// Failures is set for a test that ran.
	Failures *int64
	Response Response
	Thread   string
	Timing   []Phase
	Started  time.Time
	Elapsed  time.Duration
	// Batches is set for a microbatch model, and Freshness for a source that was measured.
	Batches   *Batches
	Freshness *Freshness
	// Append is set once a load with no key has begun.
	Append *Append
}

// Append is how far a load came that would store its rows twice if it ran twice.
type Append struct {
	// Creates is set if there was no table.
	Creates bool `json:"creates"`
	// RowsBefore counts the table's rows at the start, and RowsAfter just before the commit, if it came to that.
	RowsBefore int64 `json:"rows_before"`
	RowsAfter  int64 `json:"rows_after"`
	Committed  bool  `json:"committed"`
	// WithHooks is set if the post-hooks of the transaction stand or fall with the rows.
	WithHooks bool `json:"with_hooks"`
}

// ShowsIn reports whether a table that has this many rows now has those of the load.
func (a Append) ShowsIn(rows int64) bool {
	return rows > 0 && (a.Committed || a.Creates || rows == a.RowsAfter && rows != a.RowsBefore)
}

// MayCommit reports whether the next statement may be the one that stores the rows.
func (a Append) MayCommit() bool { return !a.Committed && (a.Creates || a.RowsAfter > 0) }

// Period includes its start and leaves out its end.
type Period struct{ Start, End time.Time }

// Batches are the periods that a microbatch model did and did not load.
type Batches struct{ Successful, Failed []Period }

// Freshness is when a source's newest row was loaded, and when that was asked.
type Freshness struct{ Newest, MeasuredAt time.Time }

// Response is the warehouse's answer to a node's main statement.
type Response struct {
	Message, Code, QueryID string
	RowsAffected           *int64
}

// Phase is the time that "compile" or "execute" took.
type Phase struct {
	Name       string
	Start, End time.Time
}

// Age is the seconds between the two times, which for an empty source is more than a Duration holds.
func (f *Freshness) Age() float64 {
	return float64(f.MeasuredAt.UnixMicro()-f.Newest.UnixMicro()) / 1e6
}
