// Package event is what the runner reports. The terminal, the logs and the artifacts are its readers.
package event

import (
	"time"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Event is one of the types in this package. Secrets in its text are already masked.
type Event interface{ isEvent() }

// Sink receives events, one at a time and in order.
type Sink func(Event)

// Level is how much a message matters.
type Level string

// The levels, in dbt's words.
const (
	Debug Level = "debug"
	Info  Level = "info"
	Warn  Level = "warn"
	Error Level = "error"
)

// Message is a line for the log.
type Message struct {
	Level Level
	// Name is dbt's name for the event, where it has one.
	Name string
	Text string
	// Node is nil outside a node.
	Node *manifest.Node
}

// Output is what a command was called for, such as a listing. It goes to standard output even under --quiet.
type Output struct {
	Name, Text string
	// Fields, if set, are the event's data in JSON logs. Their secrets are masked already.
	Fields *py.Dict
}

// PlanOutput is the Name of the Output that holds the text of a plan.
const PlanOutput = "Plan"

// Located says where the project keeps its log. Earlier events belong there too.
type Located struct {
	LogDir string
	// Flags are those of dbt_project.yml that the call does not override.
	Flags *py.Dict
}

// Statement is SQL about to be sent.
type Statement struct {
	Node *manifest.Node
	SQL  string
}

// RunStarted comes before the first node.
type RunStarted struct {
	Command, Target string
	Threads, Total  int
}

// NodeStarted says that a worker took a node. Index counts from 1 to Total; hooks count apart.
type NodeStarted struct {
	Node *manifest.Node
	// Label says what is being done, as in "sql table model main.orders".
	Label        string
	Index, Total int
	Thread       string
	At           time.Time
}

// NodeFinished gives a node's result. A skipped node has no NodeStarted before it.
type NodeFinished struct {
	Label        string
	Index, Total int
	Result       *Result
}

// RunFinished comes after the last hook.
type RunFinished struct {
	Command     string
	Results     []*Result
	Elapsed     time.Duration
	Interrupted bool
}

func (Message) isEvent()      {}
func (Output) isEvent()       {}
func (Located) isEvent()      {}
func (Statement) isEvent()    {}
func (RunStarted) isEvent()   {}
func (NodeStarted) isEvent()  {}
func (NodeFinished) isEvent() {}
func (RunFinished) isEvent()  {}
