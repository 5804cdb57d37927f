package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/runner/artifact"
	"purlin/runner/deploy"
	"purlin/runner/event"
)

const planFile = "plan.json"

// deploy is the commands plan and deploy.
func (in *invocation) deploy(ctx context.Context) error {
	// An earlier plan must not pass for this one.
	if err := os.Remove(in.targetFile(planFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := in.openLedger(in.mainJob(ctx)); err != nil {
		return err
	}
	if _, err := in.mainJob(ctx).Conn(); err != nil {
		return err
	}
	nodes, drops, err := in.selectedToDeploy()
	if err != nil {
		return err
	}
	plan, err := in.forecast(ctx, nodes)
	if err == nil {
		err = in.planDrops(ctx, plan, drops)
	}
	if err != nil {
		return in.refuse(err, "Nothing was changed.")
	}
	if err := artifact.WriteJSON(in.targetFile(planFile), in.masked(plan.Document(in.deployment))); err != nil {
		return err
	}
	in.emit(event.Output{Name: event.PlanOutput, Text: plan.Text(in.deployment)})
	switch {
	case in.options.Which == "deploy":
		return in.carryOut(ctx, plan)
	case in.options.Check && len(plan.Pending()) > 0:
		return ErrFailed
	}
	return nil
}

// selectedToDeploy returns the selected nodes, and which of those that the project no longer has may be dropped.
// A selection can pick these only by their exact names, since nothing else is known of them.
func (in *invocation) selectedToDeploy() (nodes []*manifest.Node, drops func(name string) bool, err error) {
	o := &in.options
	everything := len(o.Select)+len(o.Exclude) == 0 && o.Selector == ""
	named, excluded := strings.Fields(strings.Join(o.Select, " ")), strings.Fields(strings.Join(o.Exclude, " "))
	drops = func(name string) bool {
		return everything || slices.Contains(named, name) && !slices.Contains(excluded, name)
	}
	if o.Select = slices.DeleteFunc(slices.Clone(named), in.deployment.IsGone); len(named) > 0 && len(o.Select) == 0 {
		return nil, drops, nil
	}
	nodes, err = in.selected(manifest.Model, manifest.Seed, manifest.Snapshot)
	return nodes, drops, err
}

// planDrops adds what the project no longer has.
func (in *invocation) planDrops(ctx context.Context, plan *deploy.Plan, picks func(name string) bool) error {
	job := in.mainJob(ctx)
	leftovers, err := in.deployment.Leftovers(job.DeployConn(), picks)
	plan.Changes = append(plan.Changes, leftovers...)
	return job.Finish(err)
}

// refuse shows the problems that end a plan or a deploy, and how they leave the warehouse.
func (in *invocation) refuse(err error, outcome string) error {
	for _, problem := range diag.From(err, diag.Position{}) {
		in.emit(event.Message{Level: event.Error, Text: problem.Error()})
	}
	in.emit(event.Message{Level: event.Error, Text: outcome})
	return ErrFailed
}
