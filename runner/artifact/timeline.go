package artifact

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"purlin/runner/event"
)

// TimelineFile keeps the last run that built or tested something, since compile and docs generate replace run_results.json.
const TimelineFile = "timeline.json"

// Timeline says which worker had each node of a run, and when.
type Timeline struct {
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	Spans   []Span    `json:"spans"`
}

// Span is one node of a Timeline. Start and End are seconds into the run, and equal for a node that was skipped.
type Span struct {
	ID     string  `json:"id"`
	Name   string  `json:"name"`
	Status string  `json:"status"`
	Worker string  `json:"worker"`
	Start  float64 `json:"start"`
	End    float64 `json:"end"`
	// Message is kept only where something went wrong.
	Message string `json:"message,omitempty"`
}

// WriteTimeline writes the timeline of a run's results.
func WriteTimeline(path, command string, started time.Time, results []*event.Result) error {
	timeline := Timeline{Command: command, Started: started, Spans: make([]Span, len(results))}
	for i, result := range results {
		span := Span{ID: result.Node.ID, Name: result.Node.Label(), Status: string(result.Status), Worker: result.Thread}
		if len(result.Timing) > 0 {
			start := result.Started.Sub(started)
			span.Start, span.End = start.Seconds(), (start + result.Elapsed).Seconds()
		}
		if result.Status.IsFailure() || result.Status == event.Warned {
			span.Message = result.Message
		}
		timeline.Spans[i] = span
	}
	return Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(timeline) })
}

// ReadTimeline returns nil if nothing has been run.
func ReadTimeline(path string) (*Timeline, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	timeline := &Timeline{}
	if err == nil {
		err = json.Unmarshal(data, timeline)
	}
	return timeline, err
}
