package runner

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"purlin/compiler"
	"purlin/compiler/dbt/base"
	"purlin/compiler/defect"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/compiler/state"
	"purlin/runner/artifact"
	"purlin/runner/event"
	"purlin/runner/materialize"
	"purlin/runner/session"
)

const tokenLength = 12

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
	in.emit(event.Message{Level: event.Debug, Name: "MainReportVersion", Text: "Running purlin as dbt " + base.DbtVersion})
	if in.project, err = compiler.Load(ctx, workspace, in.shared); err != nil {
		return err
	}
	in.emit(event.Message{Level: event.Info, Name: "FoundStats", Text: found(in.project.Manifest)})

	in.pool = session.NewPool(session.Config{
		Open: in.openWarehouse, Dialect: in.project.Dialect, Emit: in.emit, DryRun: in.options.DryRun, Home: in.home(),
	})
	token := strings.ReplaceAll(in.options.InvocationID, "-", "")
	in.jobs = &materialize.Run{Project: in.project, Token: token[:min(len(token), tokenLength)], Emit: in.emit}
	in.leases = in.leaseOptions()
	return nil
}

func found(m *manifest.Manifest) string {
	counts := map[manifest.Kind]int{}
	for _, node := range m.Nodes {
		counts[node.Kind]++
	}
	parts := []string{counted(counts[manifest.Model], "model")}
	for _, kind := range []manifest.Kind{manifest.Seed, manifest.Snapshot, manifest.Test, manifest.UnitTest, manifest.Source, manifest.Exposure} {
		if counts[kind] > 0 {
			parts = append(parts, counted(counts[kind], kindName(kind)))
		}
	}
	return "Found " + strings.Join(parts, ", ")
}

func kindName(kind manifest.Kind) string { return strings.ReplaceAll(string(kind), "_", " ") }

func (in *invocation) targetFile(name string) string {
	return filepath.Join(in.project.Workspace.TargetDir, name)
}

func (in *invocation) shownPath(path string) string {
	return artifact.Shown(in.project.Workspace, path)
}

func (in *invocation) writeManifest() error {
	if !in.options.WriteJSON {
		return nil
	}
	m := in.project.Manifest
	var writing defect.Group
	writing.Try(func() error {
		return artifact.Write(in.targetFile(artifact.ManifestFile), func(w io.Writer) error { return m.WriteJSON(w, in.project.Metadata()) })
	})
	writing.Try(func() error {
		return artifact.Write(in.targetFile(state.DigestsFile), func(w io.Writer) error { return state.WriteDigests(w, m, in.shared.ID) })
	})
	writing.Try(func() error { return artifact.WriteJSON(in.targetFile(artifact.SemanticFile), m.Semantic()) })
	return writing.Wait()
}
