package jinja

import (
	"cmp"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// The limits are far above anything real. They keep a runaway template from hanging the process,
// filling its memory or overflowing a stack, which Go cannot recover from. docs/templates.md states them.
const (
	maxSourceBytes = 16 << 20
	// maxNesting bounds tags and brackets inside one another.
	maxNesting   = 200
	maxCallDepth = 500
	// maxEvalDepth bounds the expressions being evaluated at once, over all active calls.
	maxEvalDepth = 20_000
	// maxSteps bounds the loop passes and macro calls of one render.
	maxSteps = 20_000_000
	// maxRenders bounds the templates that one render starts, as var() does. Each costs as much as many steps.
	maxRenders = 1_000_000
	// maxRange is the limit of Jinja's sandbox.
	maxRange = 100_000

	stepsBetweenCancelChecks = 256
)

func checkOutputSize(size int) error {
	if size > py.MaxTextBytes {
		return diag.Problemf("the template writes more than the limit of %d MiB", py.MaxTextBytes>>20).
			WithHint("look for a loop or a macro that repeats more than was meant")
	}
	return nil
}

// checkRepeat refuses count copies of size bytes, if they are too much, without overflowing.
func checkRepeat(count, size int) error {
	return py.CheckText(min(max(count, 0), py.MaxTextBytes+1) * size)
}

// step counts a loop pass or a call, and now and then looks whether the run was cancelled.
func (th *Thread) step() error {
	th.steps++
	if th.steps > maxSteps {
		return diag.Problemf("the template is still running after %d loop passes and macro calls", maxSteps).
			WithHint("look for a loop that adds to the list it walks, or for loops inside loops")
	}
	if th.steps%stepsBetweenCancelChecks == 1 {
		return th.ctx.Err()
	}
	return nil
}

func (th *Thread) countRender() error {
	if th.renders++; th.renders > maxRenders {
		return diag.Problemf("var() and render() have rendered more than the limit of %d templates", maxRenders).
			WithHint("look for vars that each use the next more than once, or make the call once, before a loop")
	}
	return nil
}

func callDepthError(name string) *diag.Diagnostic {
	return diag.Problemf("calls are nested more than %d deep, in '%s'", maxCallDepth, cmp.Or(name, "render")).
		WithHint("whatever calls itself needs a case in which it stops")
}

func evalDepthError() *diag.Diagnostic {
	return diag.Problemf("expressions are nested more than %d deep", maxEvalDepth)
}

// sizeChecked passes a result on, unless it is a text or a list beyond the limits.
func sizeChecked(result py.Value, err error) (py.Value, error) {
	if err != nil {
		return nil, err
	}
	switch v := result.(type) {
	case string:
		err = py.CheckText(len(v))
	case *py.List:
		err = py.CheckItems(len(v.Items))
	case py.Tuple:
		err = py.CheckItems(len(v))
	}
	return result, err
}
