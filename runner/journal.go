package runner

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"purlin/compiler/dbt/base"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/runner/artifact"
	"purlin/runner/event"
)

// journalPause is the time between looks at the journal of a run that is under way.
const journalPause = 100 * time.Millisecond

// buildsNodes reports whether a command keeps a journal of its nodes.
func buildsNodes(command string) bool {
	return slices.Contains([]string{"build", "run", "seed", "snapshot", "test", "clone"}, command)
}

// noteCall records the arguments before the project is parsed, so that retry does not take the run before for the last.
func (in *invocation) noteCall(targetDir string) (err error) {
	o := in.options
	if !o.WriteJSON || in.retried.hasSelected() || !buildsNodes(o.Which) && o.Which != "run-operation" {
		return nil
	}
	metadata := manifest.Metadata{InvocationID: in.shared.ID, StartedAt: in.started, DbtVersion: base.DbtVersion}
	in.call, err = artifact.StartJournal(filepath.Join(targetDir, artifact.CallFile), metadata, nil, in.recordedArgs())
	return err
}

// startJournal also shows, before anything is built, that the results can be written.
func (r *run) startJournal() (err error) {
	if !r.builds || !r.options.WriteJSON {
		return nil
	}
	nodes := r.nodes
	if r.hooks && !r.idle() {
		nodes = slices.Concat(r.project.Manifest.OnRunStart, nodes, r.project.Manifest.OnRunEnd)
	}
	pending := make([]*event.Result, len(nodes))
	for i, node := range nodes {
		pending[i] = r.retried.carryOver(&event.Result{Node: node, Status: event.Skipped})
	}
	r.journal, err = artifact.StartJournal(r.targetFile(artifact.JournalFile), r.project.Metadata(), pending, r.recordedArgs())
	if err != nil {
		r.call.Close(false) // It stays, since nothing else tells retry of this run.
		return err
	}
	r.call.Discard()
	// A run that was killed just here has left its call too, and a later retry would repeat all of that.
	artifact.RemoveAbandoned(r.targetFile(artifact.CallFile))
	return nil
}

// awaitRun waits while the run that a folder records is under way, since what it has left to do is not yet known.
func (in *invocation) awaitRun(ctx context.Context, folder string) error {
	// A run starts its journal before it gives up its call, so in this order one of them is seen.
	underWay := func() bool {
		return artifact.IsUnderWay(filepath.Join(folder, artifact.CallFile)) || artifact.IsUnderWay(filepath.Join(folder, artifact.JournalFile))
	}
	if !underWay() {
		return nil
	}
	limit := in.options.LockTimeout
	in.sayf("The run to retry is still under way; waiting up to %s", limit)
	for deadline := time.After(limit); underWay(); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline:
			return diag.Problemf("the run to retry did not end within %s", limit).WithHint("end it, or wait longer with --lock-timeout")
		case <-time.After(journalPause):
		}
	}
	return nil
}
