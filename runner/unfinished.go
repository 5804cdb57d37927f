package runner

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"purlin/compiler/manifest"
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
		Masked           []string        `json:"masked"`
	}
	Results []earlierResult
	byID    map[string]earlierResult
	// callOnly is set if the run left only its arguments, so that all of it is to do.
	callOnly bool
}

type earlierResult struct {
	ID       string `json:"unique_id"`
	Status   event.Status
	Batches  struct{ Successful, Failed [][2]time.Time } `json:"batch_results"`
	Response struct{ Append *event.Append }              `json:"adapter_response"`
}

// readUnfinished reads what the last run left: its run_results.json or, if it was killed, its journal or its call.
func readUnfinished(folder string) (*unfinished, error) {
	last, err := readResults(filepath.Join(folder, artifact.ResultsFile))
	// A look at the project or an operation that went well does not make up for a killed run.
	yields := last == nil || !buildsNodes(last.Args.Which) && last.isDone()
	for _, name := range []string{artifact.JournalFile, artifact.CallFile} {
		killed, _ := readResults(filepath.Join(folder, name)) // Only a killed run leaves one.
		if killed != nil && (yields || killed.Metadata.StartedAt.After(last.Metadata.StartedAt)) {
			killed.callOnly = name == artifact.CallFile
			last, err, yields = killed, nil, false
		}
	}
	return last, err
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

// hasSelected reports whether there is an earlier run, and it says which nodes are to run.
func (u *unfinished) hasSelected() bool { return u != nil && !u.callOnly }

func (u *unfinished) isDone() bool { return !u.callOnly && len(u.ids()) == 0 }

func (u *unfinished) hasHookLeft(m *manifest.Manifest) bool {
	return u != nil && slices.ContainsFunc(u.ids(), func(id string) bool { return m.Nodes[id] != nil && m.Nodes[id].Kind == manifest.Operation })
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
