package runner

import (
	"io"
	"path/filepath"
	"slices"
	"time"

	"purlin/compiler/defect"
	"purlin/compiler/py"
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

// startJournal also shows, before anything is built, that the results can be written.
func (r *run) startJournal() (err error) {
	if !r.builds || !r.options.WriteJSON {
		return nil
	}
	pending := make([]*event.Result, len(r.nodes))
	for i, node := range r.nodes {
		pending[i] = r.retried.carryOver(&event.Result{Node: node, Status: event.Skipped})
	}
	r.journal, err = artifact.StartJournal(r.targetFile(artifact.JournalFile), r.project.Metadata(), pending, r.recordedArgs())
	return err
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

// recordedArgs returns the arguments without their secrets. It lists those that had any, which a retry cannot take over.
func (in *invocation) recordedArgs() *py.Dict {
	args := in.masked(in.shared.Args).(*py.Dict)
	incomplete := slices.DeleteFunc([]string{"vars", "args"}, func(name string) bool {
		return py.Repr(args.Value(name)) == py.Repr(in.shared.Args.Value(name))
	})
	if len(incomplete) > 0 {
		args.Set("masked", py.ListOf(incomplete))
	}
	return args
}

// recordedResults leaves out the ephemeral models of a build, as dbt does. What reads one that failed is recorded as skipped.
func (r *run) recordedResults() []*event.Result {
	return slices.DeleteFunc(slices.Clone(r.results), func(result *event.Result) bool { return r.builds && result.Node.Ephemeral() })
}

// masked returns a value as an artifact may have it.
func (in *invocation) masked(value py.Value) py.Value {
	switch value := value.(type) {
	case string:
		return in.secrets.Mask(value)
	case *py.Dict:
		copied := py.NewDict()
		for key, item := range value.Pairs() {
			copied.Set(key, in.masked(item))
		}
		return copied
	case *py.List:
		copied := py.NewList()
		for _, item := range value.Items {
			copied.Items = append(copied.Items, in.masked(item))
		}
		return copied
	}
	return value
}
