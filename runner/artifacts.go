package runner

import (
	"io"
	"path/filepath"
	"slices"
	"time"

	"purlin/compiler/defect"
	"purlin/compiler/state"
	"purlin/runner/artifact"
	"purlin/runner/event"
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

func (r *run) writeArtifacts(elapsed time.Duration) error {
	if !r.options.WriteJSON {
		return nil
	}
	var writing defect.Group
	writing.Try(r.writeManifest)
	if r.builds && len(r.results) > 0 {
		writing.Try(func() error {
			return artifact.WriteTimeline(r.targetFile(artifact.TimelineFile), r.options.Which, r.started, r.results)
		})
	}
	writing.Try(func() error {
		if r.record != nil {
			return r.record(r.results, elapsed)
		}
		return artifact.WriteResults(r.targetFile(artifact.ResultsFile), r.project.Metadata(), r.recordedResults(), elapsed, r.recordedArgs())
	})
	return writing.Wait()
}

// recordedResults leaves out the ephemeral models of a build, as dbt does. What reads one that failed is recorded as skipped.
func (r *run) recordedResults() []*event.Result {
	return slices.DeleteFunc(slices.Clone(r.results), func(result *event.Result) bool { return r.builds && result.Node.Ephemeral() })
}
