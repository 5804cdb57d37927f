package runner

import (
	"fmt"
	"sync"

	"purlin/compiler/diag"
	"purlin/runner/event"
)

// reporter passes events on one at a time, with secrets masked.
type reporter struct {
	mu      sync.Mutex
	sink    event.Sink
	secrets *diag.Secrets
}

func (r *reporter) emit(e event.Event) {
	switch masked := e.(type) {
	case event.Message:
		masked.Text = r.secrets.Mask(masked.Text)
		e = masked
	case event.Output:
		masked.Text = r.secrets.Mask(masked.Text)
		e = masked
	case event.Statement:
		masked.SQL = r.secrets.Mask(masked.SQL)
		e = masked
	case event.NodeStarted:
		masked.Label = r.secrets.Mask(masked.Label)
		e = masked
	case event.NodeFinished:
		masked.Label = r.secrets.Mask(masked.Label)
		e = masked
		// In place, since the artifacts are written from the same result.
		masked.Result.Message = r.secrets.Mask(masked.Result.Message)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sink(e)
}

func (r *reporter) say(text string) {
	r.emit(event.Message{Level: event.Info, Text: text})
}

func (r *reporter) sayf(format string, args ...any) { r.say(fmt.Sprintf(format, args...)) }
