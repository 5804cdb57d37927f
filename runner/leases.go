package runner

import (
	"context"
	"fmt"
	"os"
	"time"

	"purlin/compiler/manifest"
	"purlin/runner/event"
	"purlin/runner/lease"
	"purlin/runner/materialize"
)

// shortestLeaseTerm leaves time for a renewal.
const shortestLeaseTerm = 100 * time.Millisecond

func (in *invocation) leaseOptions() lease.Options {
	host, _ := os.Hostname() // Without it the name is only less helpful.
	return lease.Options{
		Pool: in.pool, Dialect: in.project.Dialect, Notify: in.say,
		Term: max(in.options.LeaseTerm, shortestLeaseTerm), Timeout: in.options.LockTimeout,
		Name: fmt.Sprintf("purlin %s (pid %d on %s, since %s)", in.options.Which, os.Getpid(), host, in.started.UTC().Format(time.RFC3339)),
	}
}

// release gives up the leases that were taken on a worker, for a node or for none.
func (in *invocation) release(ctx context.Context, holder *lease.Holder, worker int, node *manifest.Node) {
	ctx = context.WithoutCancel(ctx)
	job := in.jobOn(ctx, worker, node)
	if err := holder.Release(job.Session); err != nil {
		in.emit(event.Message{Level: event.Warn, Node: node, Text: err.Error()})
	}
}

// leased returns work that first has the node's relation to itself, where that is needed.
func leased(work func(*attempt) error) func(*attempt) error {
	return func(a *attempt) error {
		if !a.hasRelation(a.node) {
			return work(a)
		}
		if err := a.job(a.hold); err != nil {
			return err
		}
		return work(a)
	}
}

func (a *attempt) hold(job *materialize.Job) error {
	if needed, err := job.NeedsLease(); err != nil || !needed {
		return err
	}
	if err := job.Hold(); err != nil || a.deployment == nil || a.node.Declared == nil {
		return err
	}
	return a.deployment.Ledger.Reread(job.Session, a.node.Relation)
}
