package runner

import (
	"context"
	"errors"
	"slices"

	"purlin/compiler/manifest"
	"purlin/runner/deploy"
	"purlin/runner/event"
	"purlin/runner/ledger"
	"purlin/runner/materialize"
)

// openLedger reads the ledger, if there is one.
func (in *invocation) openLedger(job *materialize.Job) (err error) {
	if in.deployment, err = deploy.New(in.project, in.options.AllowDataLoss, in.warn); err != nil {
		return err
	}
	return job.Finish(in.deployment.Open(job.DeployConn()))
}

func (in *invocation) createLedger(job *materialize.Job) error {
	return job.Finish(in.deployment.Ledger.Create(job.Session, job.EnsureSchema))
}

// openLedgerToBuild gives node files a ledger. A run without any uses the ledger only if it is there and can be read.
func (r *run) openLedgerToBuild(ctx context.Context) error {
	if r.options.Which == "clone" || !slices.ContainsFunc(r.nodes, (*manifest.Node).HasObject) {
		return nil
	}
	job := r.mainJob(ctx)
	err := r.openLedger(job)
	switch needed := slices.ContainsFunc(r.nodes, func(node *manifest.Node) bool { return node.Declared != nil }); {
	case err == nil && needed:
		return r.createLedger(job)
	case needed || r.deployment == nil || errors.Is(err, ledger.ErrNewerFormat) || ctx.Err() != nil:
		return err
	}
	r.goOnUnrecorded(err)
	return nil
}

// goOnUnrecorded reports a failure of the ledger that leaves nothing wrong but the record.
func (in *invocation) goOnUnrecorded(err error) {
	if err != nil {
		in.emit(event.Message{Level: event.Warn, Text: err.Error()})
	}
}

// closeLedger writes the records that could wait, also after an interrupt.
func (r *run) closeLedger(ctx context.Context) {
	if r.deployment != nil {
		r.goOnUnrecorded(r.flushLedger(ctx))
	}
}

func (in *invocation) flushLedger(ctx context.Context) (err error) {
	job := in.mainJob(context.WithoutCancel(ctx))
	job.CleanUp(func() { err = job.Finish(in.deployment.Flush(job.DeployConn())) })
	return err
}

// recorded builds a SQL model, a seed or a snapshot. Its object moves first, so that the node's templates find it.
func (a *attempt) recorded(build func() error) error {
	if !a.deployment.MayMove(a.node) {
		return build()
	}
	if err := a.job(func(job *materialize.Job) error { return job.Relocate(a.deployment) }); err != nil {
		return err
	}
	if err := build(); err != nil {
		return err
	}
	a.goOnUnrecorded(a.job(func(job *materialize.Job) error { return a.deployment.Built(job.DeployConn(), a.node) }))
	return nil
}
