package jinja

import (
	"context"
	"iter"
	"strings"

	"github.com/nikolalohinski/gonja/v2/nodes"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// Globals gives the names that a template does not define itself. They shadow the built-in ones.
type Globals interface {
	Lookup(name string) (py.Value, bool)
}

// Lister is for Globals that can list their names, so that a misspelt call gets a suggestion.
type Lister interface {
	Names() iter.Seq[string]
}

// Options vary how a Thread renders.
type Options struct {
	// Lenient makes undefined values forgiving, as dbt's are while it parses: their attributes,
	// items and calls are undefined too, where they would be errors.
	Lenient bool
}

// Thread renders templates on one goroutine. A function that a template calls may render with it again.
type Thread struct {
	ctx      context.Context
	globals  Globals
	options  Options
	builtins *library

	output
	joiner
	// site is the call being evaluated.
	site site
	// calls are the macros and templates being rendered, outermost first.
	calls     []activeCall
	evalDepth int
	steps     int
	renders   int
	memory    memoryWatch
	stopwatch stopwatch
}

// site is a place in a template. Its zero value is outside any.
type site struct {
	document *document
	offset   int
}

func (s site) position() diag.Position {
	if s.document == nil {
		return diag.Position{}
	}
	at, _ := s.document.locate(s.offset)
	return at
}

// activeCall has no macro name if it is the render of a whole template.
type activeCall struct {
	macro string
	from  site
	// takesReturn is unset for a call block's body, where return() ends the macro that called it.
	takesReturn bool
}

// NewThread returns a thread whose templates see globals, which may be nil, and stop when ctx is done.
func NewThread(ctx context.Context, globals Globals, options Options) *Thread {
	return &Thread{ctx: ctx, globals: globals, options: options, builtins: builtins(), stopwatch: newStopwatch(ctx)}
}

// Position returns the place of the call being evaluated, or the zero position outside any.
func (th *Thread) Position() diag.Position { return th.site.position() }

// Render returns a template's text.
func (th *Thread) Render(t *Template) (string, error) {
	if t.verbatim {
		return t.original, nil
	}
	return th.render(t, nil)
}

// RenderLines returns a template's text and, for each line of it, the line of the file that it came from.
// All that an expression or a macro call writes comes from the line on which its tag opens.
func (th *Thread) RenderLines(t *Template) (string, []int32, error) {
	lines := newLineMap(&t.document)
	if t.verbatim {
		lines.wrote(piece{text: t.original, literal: true})
		return t.original, lines.lines, nil
	}
	text, err := th.render(t, lines)
	return text, lines.lines, err
}

func (th *Thread) render(t *Template, watcher watcher) (string, error) {
	if t.root == nil {
		text := strings.TrimSuffix(t.Text, "\n")
		if watcher != nil {
			watcher.wrote(piece{text: text, literal: true})
		}
		return text, nil
	}
	if len(th.calls) > 0 {
		if err := th.countRender(); err != nil {
			return "", err
		}
	}
	f := th.newFrame(&t.document, t.scope, nil)
	f.native, _ = watcher.(*nativeResult)
	if err := th.push(activeCall{}); err != nil {
		return "", err
	}
	th.reserve(2 * len(t.Text))
	text, err := th.capture(watcher, func() error { return nodes.Walk(f, t.root) })
	return text, th.pop(err)
}

func (th *Thread) push(call activeCall) error {
	if len(th.calls) == 0 {
		if err := th.stopwatch.start(); err != nil {
			return err
		}
		th.steps, th.renders = 0, 0
		th.memory.start()
	}
	if len(th.calls) >= maxCallDepth {
		return callDepthError(call.macro)
	}
	if err := th.step(); err != nil {
		return err
	}
	if th.calls == nil {
		th.calls = make([]activeCall, 0, 4)
	}
	call.from = th.site
	th.calls = append(th.calls, call)
	return nil
}

// pop ends the innermost call, and passes its error on.
func (th *Thread) pop(err error) error {
	if th.calls = th.calls[:len(th.calls)-1]; len(th.calls) > 0 {
		return err
	}
	th.memory.stop()
	return th.stopwatch.stop(err)
}

func (th *Thread) global(name string) py.Value {
	if th.globals != nil {
		if value, ok := th.globals.Lookup(name); ok {
			return value
		}
	}
	if value, ok := th.builtins.globals[name]; ok {
		return value
	}
	return th.undefined(name, "")
}

// undefined returns the value of a name, or with hint of anything else, that does not exist.
func (th *Thread) undefined(name, hint string) py.Value {
	return py.Undefined{Name: name, Hint: hint, Lenient: th.options.Lenient}
}

// frame holds the variables of one run of a template, a macro or a recursive loop.
type frame struct {
	th       *Thread
	document *document
	scope    *scope
	// parent is the frame in which this one's code was defined.
	parent *frame
	slots  []py.Value
	// native is set in a template that is rendered for its value.
	native *nativeResult
}

func (th *Thread) newFrame(d *document, s *scope, parent *frame) *frame {
	f := &frame{th: th, document: d, scope: s, parent: parent, slots: make([]py.Value, s.frameSize)}
	if parent != nil {
		f.native = parent.native
	}
	f.enter(s)
	return f
}

// Visit runs a node for gonja's walk. Unlike gonja's renderer it leaves errors unwrapped, so that
// return, break and continue, which travel as errors, cost no stack trace.
func (f *frame) Visit(node nodes.Node) (nodes.Visitor, error) {
	switch node := node.(type) {
	case *nodes.Data:
		return nil, f.place(f.th.write(piece{text: node.Data.Val, offset: node.Data.Pos, literal: true}), node.Data.Pos)
	case *nodes.ControlStructureBlock:
		return nil, f.place(node.ControlStructure.(statement).run(f), node.Location.Pos)
	}
	return f, nil
}

func (f *frame) eval(e expr) (value py.Value, err error) {
	th := f.th
	if th.evalDepth++; th.evalDepth > maxEvalDepth {
		err = evalDepthError()
	} else if err = th.watch(); err == nil {
		value, err = e.eval(f)
	}
	th.evalDepth--
	if err != nil {
		return nil, f.place(err, e.pos())
	}
	return value, nil
}
