package runner

import (
	"context"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// runOperation calls one macro.
func (in *invocation) runOperation(ctx context.Context) error {
	name, m := in.options.Macro, in.project.Manifest
	macro := in.project.Env.FindMacro(m.Project, name)
	if macro == nil {
		macro = onlyMacroNamed(m, name)
	}
	if macro == nil {
		return diag.Errorf(diag.Position{}, "there is no macro '%s'", name).WithHint("define it in a file under macros/, or install its package with purlin deps").Suggest(name, func(yield func(string) bool) {
			for _, macro := range m.Macros {
				if !yield(macro.Name) {
					return
				}
			}
		})
	}
	var args py.Args
	for key, value := range in.shared.Args.Dict("args").Pairs() {
		args.Keywords = append(args.Keywords, py.Keyword{Name: py.Str(key), Value: py.DeepCopy(value)})
	}
	node := &manifest.Node{ID: macro.ID, Kind: manifest.Operation, Name: macro.Name, Package: macro.Package, At: macro.At}
	started := event.NodeStarted{Node: node, Thread: "main", At: time.Now()}
	result := in.attempt(ctx, 1, started, nil, func(a *attempt) error {
		job := in.jobs.Job(ctx, in.pool.Session(ctx, a.worker, nil), nil, a.context)
		return a.timed("execute", func() error {
			_, err := job.Templates().Call(macro.Package+"."+macro.Name, args)
			return job.Finish(err)
		})
	})
	result.Message, result.Failures = in.secrets.Mask(result.Message), new(int64)
	if result.Status.IsFailure() {
		*result.Failures = 1
	}
	r := &run{invocation: in, results: []*event.Result{result}}
	err := r.writeArtifacts(result.Elapsed)
	in.emit(event.RunFinished{Command: in.options.Which, Results: r.results, Elapsed: result.Elapsed, Interrupted: ctx.Err() != nil})
	if err == nil && result.Status.IsFailure() {
		return ErrFailed
	}
	return err
}

// onlyMacroNamed finds a package's macro by its bare name, unless several have it.
func onlyMacroNamed(m *manifest.Manifest, name string) *manifest.Macro {
	var found *manifest.Macro
	for _, macro := range m.Macros {
		if macro.Name == name {
			if found != nil {
				return nil
			}
			found = macro
		}
	}
	return found
}
