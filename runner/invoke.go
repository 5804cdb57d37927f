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
	"purlin/compiler/project"
	"purlin/compiler/project/deps"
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
	// journal is nil unless the command builds.
	journal *artifact.Journal
	// deployment is set for the commands that build or deploy.
	deployment *deploy.Deployment
	// retried is set when only what an earlier run left undone is to run.
	retried *unfinished
}

// Invoke carries out a command. Any error but ErrFailed means that the project or the call is wrong, and is yet to be shown.
func Invoke(ctx context.Context, options Options, sink event.Sink) error {
	in := &invocation{options: options, started: time.Now(), reporter: &reporter{sink: sink, secrets: diag.SecretsIn(os.Environ())}}
	err := defect.Survive(func() error { return in.invoke(ctx) })
	if in.pool != nil {
		if closing := in.pool.Close(); closing != nil {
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
	switch in.options.Which {
	case "init":
		return in.initProject()
	case "schema":
		return in.printSchema(ctx)
	case "serve":
		return in.serveSite(ctx)
	case "deps":
		return deps.Install(ctx, in.projectOptions(), deps.Options{Upgrade: in.options.Upgrade, LockOnly: in.options.LockOnly, Add: in.options.AddPackage, Source: in.options.Source}, in.say)
	case "debug":
		return in.debug(ctx)
	case "clean":
		return project.Clean(ctx, in.projectOptions(), in.say)
	}
	if err := in.load(ctx); err != nil {
		return err
	}
	switch in.options.Which {
	case "parse":
		return in.writeManifest()
	case "list":
		return in.list(ctx)
	case "graph":
		return in.printGraph()
	case "names":
		return in.printNames()
	case "node-types":
		return in.printNodeTypes()
	case "new":
		return in.newNode(ctx)
	case "compile":
		return in.compile(ctx)
	case "show":
		return in.show(ctx)
	case "run-operation":
		return in.runOperation(ctx)
	case "freshness":
		return in.freshness(ctx)
	case "generate":
		return in.generateDocs(ctx)
	case "plan":
		return in.deploy(ctx)
	case "deploy":
		return in.deployAlone(ctx)
	case "clone":
		return in.clone(ctx)
	case "run", "build", "seed", "test", "snapshot":
		return in.build(ctx)
	}
	return fmt.Errorf("there is no command '%s'", in.options.Which)
}
