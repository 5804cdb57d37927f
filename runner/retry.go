package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/runner/artifact"
	"purlin/runner/event"
)

// unfinished is what retry reads of an earlier run's results.
type unfinished struct {
	Metadata struct {
		StartedAt time.Time `json:"invocation_started_at"`
	}
	Args struct {
		Options
		Vars             json.RawMessage `json:"vars"`
		MacroArgs        json.RawMessage `json:"args"`
		WarnErrorOptions json.RawMessage `json:"warn_error_options"`
		Sample           json.RawMessage `json:"sample"`
	}
	Results []earlierResult
	byID    map[string]earlierResult
}

type earlierResult struct {
	ID       string `json:"unique_id"`
	Status   event.Status
	Batches  struct{ Successful, Failed [][2]time.Time } `json:"batch_results"`
	Response struct{ Append *event.Append }              `json:"adapter_response"`
}

// readUnfinished reads the journal of a run that was killed, or else run_results.json: whichever is of the later run.
func readUnfinished(folder string) (*unfinished, error) {
	finished, err := readResults(filepath.Join(folder, artifact.ResultsFile))
	killed, _ := readResults(filepath.Join(folder, artifact.JournalFile)) // Only a killed run leaves one.
	if killed != nil && (finished == nil || killed.Metadata.StartedAt.After(finished.Metadata.StartedAt)) {
		return killed, nil
	}
	return finished, err
}

func readResults(path string) (*unfinished, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	documents, u := json.NewDecoder(file), &unfinished{}
	if err := documents.Decode(u); err != nil {
		return nil, err
	}
	u.byID = make(map[string]earlierResult, len(u.Results))
	for _, result := range u.Results {
		u.byID[result.ID] = result
	}
	// A journal goes on with one result a line, of which a crash may have cut the last.
	for result := (earlierResult{}); documents.Decode(&result) == nil; result = (earlierResult{}) {
		u.byID[result.ID] = result
	}
	return u, nil
}

// resume replaces the options by those of the run to retry, but for what belongs to this call.
func (in *invocation) resume(ctx context.Context) error {
	if err := in.readArguments(); err != nil {
		return err
	}
	workspace, err := project.LoadRoot(ctx, in.projectOptions())
	if err != nil {
		return err
	}
	now := in.options
	if in.retried, err = readUnfinished(within(workspace.Dir, cmp.Or(now.State, workspace.TargetDir))); err != nil {
		return diag.Errorf(diag.Position{}, "there is no run to retry: %v", err).WithHint("run a command such as purlin build first, or name the folder that has its %s with --state", artifact.ResultsFile)
	}
	args := in.retried.Args
	o := args.Options
	if now.FullRefresh && !o.FullRefresh {
		in.retried.forgetProgress()
	}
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
	if o.Which == "run-operation" && len(in.retried.ids()) == 0 {
		// With no node selected, run does nothing and says so.
		o.Which = "run"
	}
	in.options = o
	return nil
}

func (u *unfinished) ids() []string {
	var ids []string
	for _, result := range u.byID {
		if result.Status.IsFailure() || result.Status == event.Skipped {
			ids = append(ids, result.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// nodes returns what failed or was skipped and is still in the project. The project's hooks run in any case.
func (u *unfinished) nodes(m *manifest.Manifest) []*manifest.Node {
	var nodes []*manifest.Node
	for _, id := range u.ids() {
		if node := m.Nodes[id]; node != nil && node.Kind != manifest.Operation {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (u *unfinished) result(id string) earlierResult {
	if u == nil {
		return earlierResult{}
	}
	return u.byID[id]
}

// forgetProgress has each node start afresh.
func (u *unfinished) forgetProgress() {
	for id, result := range u.byID {
		u.byID[id] = earlierResult{ID: id, Status: result.Status}
	}
}

// appended returns how far a load with no key came, or nil.
func (u *unfinished) appended(id string) *event.Append { return u.result(id).Response.Append }

// batches returns what a microbatch model has loaded and has yet to, or nil if it starts afresh.
func (u *unfinished) batches(id string) *event.Batches {
	earlier := u.result(id)
	// A run that was killed may have loaded the first batch without noting it, so the table says nothing about the rest.
	if len(earlier.Batches.Failed) == 0 || len(earlier.Batches.Successful) == 0 && earlier.Status != event.Skipped {
		return nil
	}
	return &event.Batches{Successful: periods(earlier.Batches.Successful), Failed: periods(earlier.Batches.Failed)}
}

func periods(bounds [][2]time.Time) []event.Period {
	var all []event.Period
	for _, each := range bounds {
		all = append(all, event.Period{Start: each[0], End: each[1]})
	}
	return all
}

// carryOver has a result that did not get as far keep the earlier run's progress, for the next retry.
func (u *unfinished) carryOver(result *event.Result) *event.Result {
	if result.Status == event.Skipped || result.Status.IsFailure() {
		result.Append = cmp.Or(result.Append, u.appended(result.Node.ID))
		result.Batches = cmp.Or(result.Batches, u.batches(result.Node.ID))
	}
	return result
}
