package jinja

import (
	"errors"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// jump is a break or a continue on its way to its loop.
type jump string

const (
	breakLoop    jump = "break"
	continueLoop jump = "continue"
)

func (j jump) Error() string { return string(j) }

// returned is the value of a return() on its way to its macro.
type returned struct{ value py.Value }

func (*returned) Error() string { return "return() can only be called inside a macro" }

// place gives an error what it lacks of a position, a source line and a chain of macros.
// It never changes err, which may be shared.
func (f *frame) place(err error, offset int) error {
	if err == nil {
		return nil
	}
	return f.th.describe(err, site{f.document, offset})
}

// passes reports whether err is a jump or a return that something further out will take.
func (th *Thread) passes(err error) bool {
	if _, ok := errors.AsType[*returned](err); ok {
		return slices.ContainsFunc(th.calls, func(call activeCall) bool { return call.takesReturn })
	}
	_, ok := errors.AsType[jump](err)
	return ok
}

func (th *Thread) describe(err error, where site) error {
	if _, ok := errors.AsType[diag.List](err); ok || th.passes(err) {
		return err
	}
	var described diag.Diagnostic
	switch given, ok := errors.AsType[*diag.Diagnostic](err); {
	case !ok:
		described.Message = err.Error()
	case given.Chain != nil:
		return err
	default:
		described = *given
	}
	described.Cause = err
	at, line := where.document.locate(where.offset)
	if described.File == "" && described.Line == 0 {
		described.Position = at
	}
	if described.Source == "" && described.File == at.File && described.Line == at.Line {
		described.Source = line
	}
	described.Chain = th.chain()
	return &described
}

// chain lists the macros being run, innermost first. It is never nil, which marks an error as described.
func (th *Thread) chain() []diag.Frame {
	chain := []diag.Frame{}
	for _, call := range slices.Backward(th.calls) {
		if call.macro != "" {
			chain = append(chain, diag.Frame{Macro: call.macro, CalledAt: call.from.position()})
		}
	}
	return chain
}
