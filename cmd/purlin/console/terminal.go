package console

import (
	"fmt"

	"github.com/fatih/color"

	"purlin/runner/event"
)

// look is the format for a person at a terminal.
type look struct{ good, warn, bad, faint, strong *color.Color }

func newLook(colors bool) *look {
	style := func(attributes ...color.Attribute) *color.Color {
		c := color.New(attributes...)
		c.DisableColor()
		if colors {
			c.EnableColor()
		}
		return c
	}
	return &look{
		good: style(color.FgGreen), warn: style(color.FgYellow), bad: style(color.FgRed, color.Bold),
		faint: style(color.Faint), strong: style(color.Bold),
	}
}

func (l *look) appendEntry(b []byte, e *entry) []byte {
	text := e.text
	switch e.role {
	case bookkeeping, nodeStart:
		return b
	case nodeEnd:
		text = l.ofStatus(e.result.Status).Sprintf("%7s", statusWord(e.result)) + " " + e.label + l.faint.Sprint(outcome(e.result))
	case output:
		if e.name == event.PlanOutput {
			text = l.ofPlan(text)
		}
	case heading:
		text = "\n" + l.ofLevel(e.level).Sprint(text)
	case verdict:
		text = "\n" + l.strong.Sprint(text)
	case remark:
		switch e.level {
		case event.Warn:
			text = l.warn.Sprint("Warning: ") + text
		case event.Error, event.Debug:
			text = l.ofLevel(e.level).Sprint(text)
		}
	}
	return fmt.Appendln(b, text)
}

func (l *look) ofLevel(level event.Level) *color.Color {
	switch level {
	case event.Error:
		return l.bad
	case event.Warn:
		return l.warn
	}
	return l.faint
}

func (l *look) ofStatus(status event.Status) *color.Color {
	switch {
	case status.IsFailure():
		return l.bad
	case status == event.Warned:
		return l.warn
	case status == event.Skipped || status == event.NoOp:
		return l.faint
	}
	return l.good
}
