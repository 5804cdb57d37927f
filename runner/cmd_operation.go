package runner

import (
	"context"
	"slices"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// runOperation calls one macro.
func (in *invocation) runOperation(ctx context.Context) error {
	macro, err := in.operationMacro()
	if err != nil {
		return err
	}
	var args py.Args
	for key, value := range in.shared.Args.Dict("args").Pairs() {
		args.Keywords = append(args.Keywords, py.Keyword{Name: py.Str(key), Value: py.DeepCopy(value)})
	}
	node := &manifest.Node{ID: macro.ID, Kind: manifest.Operation, Name: macro.Name, Package: macro.Package, At: macro.At}
	started := event.NodeStarted{Node: node, Thread: "main", At: time.Now()}
	result := in.attempt(ctx, 1, started, nil, func(a *attempt) error {
		job := in.mainJob(ctx)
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
	return r.finish(ctx, result.Elapsed)
}

func (in *invocation) operationMacro() (*manifest.Macro, error) {
	name, m := in.options.Macro, in.project.Manifest
	if macro := in.project.Env.FindMacro(m.Project, name); macro != nil {
		return macro, nil
	}
	var names []string
	for _, macro := range m.Macros {
		names = append(names, macro.Name)
	}
	return nil, diag.Problemf("there is no macro '%s'", name).
		WithHint("define it in a file under macros/, or install its package with purlin deps").Suggest(name, slices.Values(names))
}
