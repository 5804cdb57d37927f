package runner

import (
	"context"

	"purlin/compiler/manifest"
	"purlin/runner/materialize"
)

// clone makes the relations of another run readable in this target.
func (in *invocation) clone(ctx context.Context) error {
	saved, err := in.deferState("clone")
	if err != nil {
		return err
	}
	nodes, err := in.selected(manifest.Model, manifest.Seed, manifest.Snapshot)
	if err != nil {
		return err
	}
	return in.execute(ctx, task{nodes: nodes, builds: true, work: leased(func(a *attempt) error {
		original, found, err := saved.Relation(a.node.ID)
		if err != nil || !found || a.node.Ephemeral() {
			a.result.Message = "nothing to clone"
			return err
		}
		return a.job(func(job *materialize.Job) error {
			defer a.respond(job)
			return a.timed("execute", func() error { return job.Clone(original, in.options.FullRefresh) })
		})
	})})
}
