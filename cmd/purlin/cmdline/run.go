// Package cmdline reads a command line as dbt does, and turns it into options, output and an exit code.
package cmdline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/google/uuid"

	"purlin/cmd/purlin/console"
	"purlin/compiler/diag"
	"purlin/runner"
	"purlin/runner/event"
)

// The exit codes are dbt's.
const (
	exitOK         = 0
	exitNodeFailed = 1
	exitBadCall    = 2
)

// Program is what stands behind the command line.
type Program struct {
	// Release is purlin's own version.
	Release string
	// Invoke does the work of a command.
	Invoke         func(context.Context, runner.Options, event.Sink) error
	Stdout, Stderr io.Writer
}

// Run carries out a command line and returns its exit code.
func (p Program) Run(ctx context.Context, args []string) int {
	if len(args) > 0 && args[0] == completeWord {
		p.complete(ctx, args[1:])
		return exitOK
	}
	secrets := diag.SecretsIn(os.Environ())
	c, err := p.parse(args)
	if err != nil {
		fmt.Fprintln(p.Stderr, "Error:", secrets.Mask(err.Error()))
		return exitBadCall
	}
	if c == nil {
		return exitOK
	}
	c.options.CommandLine = secrets.Mask("purlin " + strings.Join(args, " "))
	c.options.InvocationID = uuid.NewString()
	c.output.InvocationID = c.options.InvocationID
	return p.carryOut(ctx, c)
}

func (p Program) carryOut(ctx context.Context, c *call) int {
	out := console.New(c.output, p.Stdout, p.Stderr)
	for _, warning := range c.warnings {
		out.Handle(event.Message{Level: event.Warn, Text: warning})
	}
	code := exitOK
	switch err := p.Invoke(ctx, c.options, out.Handle); {
	case errors.Is(err, runner.ErrFailed):
		code = exitNodeFailed
	case err != nil:
		code = exitBadCall
		out.Fatal(err)
	}
	if err := out.Close(code == exitOK); err != nil {
		fmt.Fprintln(p.Stderr, "Error: cannot write the output:", err)
		return exitBadCall
	}
	return code
}
