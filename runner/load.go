package runner

import (
	"context"
	"strings"

	"purlin/compiler"
	"purlin/compiler/dbt/base"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/runner/artifact"
	"purlin/runner/event"
)

func (in *invocation) load(ctx context.Context) error {
	workspace, err := project.Load(ctx, in.projectOptions())
	if workspace != nil && workspace.LogDir != "" {
		in.emit(event.Located{LogDir: workspace.LogDir, Flags: in.openFlags(workspace)})
	}
	if err != nil {
		return err
	}
	in.adoptFlags(workspace)
	artifact.Sweep(workspace.TargetDir)
	if err := in.noteCall(workspace.TargetDir); err != nil {
		return err
	}
	in.emit(event.Message{Level: event.Debug, Name: "MainReportVersion", Text: "Running purlin as dbt " + base.DbtVersion})
	if in.project, err = compiler.Load(ctx, workspace, in.shared); err != nil {
		return err
	}
	in.emit(event.Message{Level: event.Info, Name: "FoundStats", Text: found(in.project.Manifest)})
	in.setUpJobs()
	return nil
}

func found(m *manifest.Manifest) string {
	counts := map[manifest.Kind]int{}
	for _, node := range m.Nodes {
		counts[node.Kind]++
	}
	parts := []string{diag.Counted(counts[manifest.Model], "model")}
	for _, kind := range []manifest.Kind{manifest.Seed, manifest.Snapshot, manifest.Test, manifest.UnitTest, manifest.Source, manifest.Exposure} {
		if counts[kind] > 0 {
			parts = append(parts, diag.Counted(counts[kind], kind.Noun()))
		}
	}
	return "Found " + strings.Join(parts, ", ")
}
