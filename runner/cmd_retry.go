package runner

import (
	"cmp"
	"context"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/project"
	"purlin/runner/artifact"
)

// resume replaces the options by those of the run to retry.
func (in *invocation) resume(ctx context.Context) error {
	if err := in.readArguments(); err != nil {
		return err
	}
	workspace, err := project.LoadRoot(ctx, in.projectOptions())
	if err != nil {
		return err
	}
	now := in.options
	folder := within(workspace.Dir, cmp.Or(now.State, workspace.TargetDir))
	if err := in.awaitRun(ctx, folder); err != nil {
		return err
	}
	if in.retried, err = readUnfinished(folder); err != nil {
		return diag.Problemf("there is no run to retry: %v", err).WithHint("run a command such as purlin build first, or name the folder that has its %s with --state", artifact.ResultsFile)
	}
	if err := in.retried.checkComplete(now); err != nil {
		return err
	}
	if now.FullRefresh && !in.retried.Args.FullRefresh {
		in.retried.forgetProgress()
	}
	in.options = in.retried.options(now)
	return nil
}

// checkComplete refuses to run with asterisks in the place of a secret.
func (u *unfinished) checkComplete(now Options) error {
	switch masked := u.Args.Masked; {
	case u.isDone():
	case slices.Contains(masked, "args"):
		return diag.Problemf("the --args of the run to retry held a secret, which was not recorded").WithHint("run the operation again")
	case slices.Contains(masked, "vars") && now.Vars == "":
		return diag.Problemf("the --vars of the run to retry held a secret, which was not recorded").WithHint("give --vars again")
	}
	return nil
}

// options returns those of the earlier run, but for what belongs to the call that retries it.
func (u *unfinished) options(now Options) Options {
	args := u.Args
	o := args.Options
	o.InvocationID, o.CommandLine, o.LockTimeout, o.LeaseTerm = now.InvocationID, now.CommandLine, now.LockTimeout, now.LeaseTerm
	o.ProjectDir, o.TargetPath, o.LogPath = now.ProjectDir, now.TargetPath, now.LogPath
	o.Debug, o.Quiet, o.WarnError, o.WriteJSON = now.Debug, now.Quiet, now.WarnError, now.WriteJSON
	o.ProfilesDir, o.Profile, o.Target = cmp.Or(now.ProfilesDir, o.ProfilesDir), cmp.Or(now.Profile, o.Profile), cmp.Or(now.Target, o.Target)
	o.Threads, o.FullRefresh = cmp.Or(now.Threads, o.Threads), now.FullRefresh || o.FullRefresh
	// Consent is for one call, and is never carried over.
	o.AllowDataLoss = now.AllowDataLoss
	o.Vars, o.MacroArgs = cmp.Or(now.Vars, string(args.Vars)), string(args.MacroArgs)
	o.WarnErrorOptions = cmp.Or(now.WarnErrorOptions, string(args.WarnErrorOptions))
	// The earlier arguments hold what that run took from the project's flags.
	o.Sample, o.Given = string(args.Sample), slices.Concat(now.Given, []string{"fail_fast", "indirect_selection", "warn_error_options"})
	if o.Which == "run-operation" && u.isDone() {
		// With no node selected, run does nothing and says so.
		o.Which = "run"
	}
	return o
}
