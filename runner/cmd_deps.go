package runner

import (
	"context"

	"purlin/compiler/project"
	"purlin/compiler/project/deps"
)

func (in *invocation) installPackages(ctx context.Context) error {
	o := in.options
	return deps.Install(ctx, in.projectOptions(), deps.Options{Upgrade: o.Upgrade, LockOnly: o.LockOnly, Add: o.AddPackage, Source: o.Source, Warn: in.warn}, in.say)
}

func (in *invocation) clean(ctx context.Context) error {
	return project.Clean(ctx, in.projectOptions(), in.say)
}
