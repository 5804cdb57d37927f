package runner

import (
	"io"
	"path/filepath"

	"purlin/compiler/defect"
	"purlin/compiler/state"
	"purlin/runner/artifact"
)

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
