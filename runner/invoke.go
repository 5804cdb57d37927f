// Package runner carries out a command: it loads the project, schedules its nodes and reports what happens as events.
package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"purlin/compiler"
	"purlin/compiler/dbt"
	"purlin/compiler/defect"
	"purlin/compiler/diag"
	"purlin/runner/artifact"
	"purlin/runner/deploy"
	"purlin/runner/event"
	"purlin/runner/lease"
	"purlin/runner/materialize"
	"purlin/runner/session"
)

// ErrFailed says that a node failed or the run was interrupted. Events have already told which.
var ErrFailed = errors.New("the run did not succeed")

// invocation is the state of one call.
type invocation struct {
	*reporter
	options Options
	started time.Time
	shared  *dbt.Invocation

	// These are set once the project is loaded.
	project *compiler.Project
	pool    *session.Pool
	jobs    *materialize.Run
	audits  audits
	leases  lease.Options
	// call and then journal tell retry of a run that is killed. Either may be nil.
	call, journal *artifact.Journal
	// deployment is set for the commands that build or deploy.
	deployment *deploy.Deployment
	// retried is set when only what an earlier run left undone is to run.
	retried *unfinished
}

// Invoke carries out a command. Any error but ErrFailed means that the project or the call is wrong, and is yet to be shown.
func Invoke(ctx context.Context, options Options, sink event.Sink) error {
	in := &invocation{options: options, started: time.Now(), reporter: &reporter{sink: sink, secrets: diag.SecretsIn(os.Environ())}}
	err := defect.Survive(func() error { return in.invoke(ctx) })
	if err != nil && !errors.Is(err, ErrFailed) && ctx.Err() != nil {
		in.emit(event.Message{Level: event.Debug, Text: err.Error()})
		in.emit(event.Message{Level: event.Error, Text: "The command was interrupted"})
		err = ErrFailed
	} else {
		// The call has its results, or was wrong and changed nothing.
		in.call.Discard()
	}
	if in.pool != nil {
		// An error that is yet to be shown comes first.
		if closing := in.pool.Close(); closing != nil && (err == nil || errors.Is(err, ErrFailed)) {
			err = closing
		}
	}
	if err == nil || errors.Is(err, ErrFailed) {
		return err
	}
	return errors.New(in.secrets.Mask(err.Error()))
}

func (in *invocation) invoke(ctx context.Context) error {
	if in.options.Which == "retry" {
		if err := in.resume(ctx); err != nil {
			return err
		}
	}
	if err := in.readArguments(); err != nil {
		return err
	}
	if carryOut, found := in.commandsBeforeLoad()[in.options.Which]; found {
		return carryOut(ctx)
	}
	carryOut, found := in.commandsAfterLoad()[in.options.Which]
	if !found {
		return fmt.Errorf("there is no command '%s'", in.options.Which)
	}
	if err := in.load(ctx); err != nil {
		return err
	}
	return carryOut(ctx)
}

// commands has what carries out each command, by Options.Which. The files cmd_*.go hold them.
type commands map[string]func(context.Context) error

// commandsBeforeLoad work in a project that does not load, or in none.
func (in *invocation) commandsBeforeLoad() commands {
	return commands{
		"init": in.initProject, "schema": in.printSchema, "serve": in.serveSite,
		"deps": in.installPackages, "clean": in.clean, "debug": in.debug,
	}
}

func (in *invocation) commandsAfterLoad() commands {
	return commands{
		"build": in.build, "run": in.build, "seed": in.build, "test": in.build, "snapshot": in.build,
		"plan": in.deploy, "deploy": in.deployAlone, "clone": in.clone,
		"run-operation": in.runOperation, "freshness": in.freshness,
		"parse": in.parse, "compile": in.compile, "show": in.show, "generate": in.generateDocs,
		"list": in.list, "graph": in.printGraph, "names": in.printNames, "node-types": in.printNodeTypes, "new": in.newNode,
	}
}
