// Package diag describes problems in a user's files as data.
package diag

import (
	"fmt"
	"strings"
)

// BuiltIn starts the name of a file that is part of purlin.
const BuiltIn = "(built in)/"

// Position is a place in a file. Line and Column count from 1; 0 means unknown.
type Position struct {
	// File is relative to the root project, with forward slashes.
	File   string
	Line   int
	Column int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Frame is one call on the way to a problem.
type Frame struct {
	Macro    string
	CalledAt Position
}

// Diagnostic is one problem, with what a user needs to fix it.
type Diagnostic struct {
	Position
	Message string
	// Source is the text of the line at Position.
	Source string
	Hint   string
	// Chain lists macro calls, innermost first.
	Chain []Frame
	// Event is dbt's name for a warning, which --warn-error-options goes by.
	Event string
	// Final is set when work was given up at this problem. It is reported alone, since others may follow from that.
	Final bool
	Cause error
}

// Errorf returns a diagnostic at a position.
func Errorf(at Position, format string, args ...any) *Diagnostic {
	return &Diagnostic{Position: at, Message: fmt.Sprintf(format, args...)}
}

// Problemf returns a diagnostic without a position. A template that meets it, or From, gives it one.
func Problemf(format string, args ...any) *Diagnostic { return Errorf(Position{}, format, args...) }

// WithHint sets the remedy and returns d.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// Named names the warning that d is and returns d.
func (d *Diagnostic) Named(event string) *Diagnostic {
	d.Event = event
	return d
}

func (d *Diagnostic) Unwrap() error { return d.Cause }

const (
	shownFrames  = 8
	shownColumns = 160
)

func (d *Diagnostic) Error() string {
	var b strings.Builder
	if d.File != "" {
		b.WriteString(d.String() + ": ")
	}
	b.WriteString(d.Message)
	if strings.TrimSpace(d.Source) != "" {
		fmt.Fprintf(&b, "\n  %4d | %s", d.Line, excerpt(d.Source, d.Column))
	}
	for i, frame := range d.Chain {
		switch hidden := len(d.Chain) - shownFrames; {
		case hidden <= 0 || i < shownFrames/2 || i >= shownFrames/2+hidden:
			fmt.Fprintf(&b, "\n  in macro %s", frame.Macro)
			if frame.CalledAt.File != "" {
				fmt.Fprintf(&b, ", called at %s", frame.CalledAt)
			}
		case i == shownFrames/2:
			fmt.Fprintf(&b, "\n  ... %d more calls", hidden)
		}
	}
	if d.Hint != "" {
		b.WriteString("\n  hint: " + d.Hint)
	}
	return b.String()
}

// excerpt keeps a very long line readable by showing the part around column.
func excerpt(line string, column int) string {
	runes := []rune(strings.TrimRight(line, " \t\r"))
	if len(runes) <= shownColumns {
		return string(runes)
	}
	start := min(max(column-shownColumns/2, 0), len(runes)-shownColumns)
	return "..." + string(runes[start:start+shownColumns]) + "..."
}

// Line returns line number n of text, or "" if there is none.
func Line(text string, n int) string {
	for line := range strings.Lines(text) {
		if n--; n == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}
