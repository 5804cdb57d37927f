package jinja_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"purlin/compiler/jinja"
	"purlin/compiler/py"
)

// FuzzTemplate checks that no text makes the engine panic or hang, that each error is a diagnostic,
// and that every output line has a source line.
func FuzzTemplate(f *testing.F) {
	for _, c := range loadCases(f) {
		f.Add(c.Text("template"))
	}
	f.Add(sharedMacros)
	f.Add(`{{ "[1, {'a': -2.5}]" | as_native }}`)
	f.Fuzz(func(t *testing.T, text string) {
		// A template may loop for a long time within the limits, which is not what is looked for.
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		thread := jinja.NewThread(ctx, nil, jinja.Options{Lenient: len(text)%2 == 0})
		passed := func(err error) bool {
			return err == nil || !errors.Is(err, context.DeadlineExceeded) && diagnosticOf(t, err) == nil
		}

		if blocks, err := jinja.Blocks(model(text), "macro", "test", "materialization", "docs"); passed(err) {
			for _, block := range blocks {
				macro := jinja.NewMacro(block)
				macro.Calls()
				_, _ = thread.Bind(macro).Call(py.Args{})
			}
		}
		if expression, err := jinja.ParseExpression(model(text)); passed(err) {
			_, err = thread.Native(expression)
			passed(err)
		}
		if template, err := jinja.Parse(model(text)); passed(err) {
			output, lines, err := thread.RenderLines(template)
			if passed(err) && len(lines) != strings.Count(output, "\n")+1 {
				t.Errorf("%d source lines for %q", len(lines), output)
			}
			_, err = thread.Native(template)
			passed(err)
		}
	})
}
