package dbt

import (
	"context"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// Captured is what a template did when it was rendered with execute=False.
type Captured struct {
	Refs, Metrics, Functions []manifest.Ref
	Sources                  []manifest.SourceRef
	// Macros are the ids of those that the template itself called.
	Macros []string
	// Configs are the arguments of each config() call, in order.
	Configs []*py.Dict
	// Vars and EnvVars are those that were read and are set, or nil.
	Vars, EnvVars *py.Dict
}

// maxCapturedCalls keeps a runaway loop from filling memory with what it records.
const maxCapturedCalls = 200_000

func (c *Captured) checkCalls() error {
	if len(c.Refs)+len(c.Metrics)+len(c.Functions)+len(c.Sources)+len(c.Configs) > maxCapturedCalls {
		return diag.Problemf("ref(), source(), config() and the like are called more than the limit of %d times", maxCapturedCalls).
			WithHint("look for loops inside loops, or make the call once, before the loop")
	}
	return nil
}

// Capture renders a template of a node to learn its dependencies and config.
func (e *Env) Capture(ctx context.Context, node *manifest.Node, template *jinja.Template) (*Captured, error) {
	c := e.newContext(ctx, parsing, node)
	_, err := c.thread.Render(template)
	return &c.captured, err
}

// CaptureTest is Capture for a generic test.
func (e *Env) CaptureTest(ctx context.Context, node *manifest.Node) (*Captured, error) {
	c := e.newContext(ctx, parsing, node)
	if m := e.macros.find(c.pkg, node.Generic.Macro()); m != nil {
		c.captured.Macros = []string{m.ID}
	}
	_, err := c.renderGenericTest()
	return &c.captured, err
}

// Parse returns a context with execute=False, for a node that has several templates or values of its own.
func (e *Env) Parse(ctx context.Context, node *manifest.Node) *Context {
	return e.newContext(ctx, parsing, node)
}

// Captured returns what the context's templates have done so far.
func (c *Context) Captured() *Captured { return &c.captured }
