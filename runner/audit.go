package runner

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/runner/event"
	"purlin/runner/materialize"
	"purlin/runner/schedule"
)

// audits says which tests must pass before a node's rows are published, and keeps what they found.
type audits struct {
	tests map[*manifest.Node][]*manifest.Node
	// results has an *event.Result by test, for those that need not run again.
	results sync.Map
}

// planAudits finds the audited nodes' own tests, and has each node wait for whatever else they read.
func (r *run) planAudits(plan *schedule.Plan) {
	r.audits.tests = map[*manifest.Node][]*manifest.Node{}
	for _, node := range r.nodes {
		if !r.isAudited(node) {
			continue
		}
		for _, id := range r.project.Graph.Children(node.ID) {
			test := r.project.Manifest.Nodes[id]
			if !isOwnTest(test, node) {
				continue
			}
			if plan.Precede(test.Parents, node.ID) {
				r.audits.tests[node] = append(r.audits.tests[node], test)
			} else {
				r.sayf("The test %s reads what is built after %s, so it is no part of that node's audit", test.Name, node.Name)
			}
		}
	}
}

func (in *invocation) isAudited(node *manifest.Node) bool {
	audited, configured := node.Config.Value("audit").(bool)
	if !configured {
		audited = in.options.Audit || node.Config.Bool("audit")
	}
	return audited && node.HasObject() && in.options.Which != "clone"
}

func isOwnTest(test, node *manifest.Node) bool {
	if test.Kind != manifest.Test {
		return false
	}
	if test.Generic != nil {
		return test.Generic.AttachedNode == node.ID
	}
	return len(test.Parents) == 1
}

func (a *attempt) audit(judge func(*manifest.Node) (materialize.Verdict, error)) error {
	var failed []string
	for _, test := range a.audits.tests[a.node] {
		start := time.Now()
		verdict, err := judge(test)
		if err != nil {
			return diag.Problemf("the new rows were not published, since the test %s could not run:\n%v", test.Name, locate(err, test))
		}
		result := &event.Result{Node: test, Thread: a.result.Thread, Started: start, Elapsed: time.Since(start), Timing: []event.Phase{{Name: "execute", Start: start, End: time.Now()}}}
		a.judge(result, verdict)
		if result.Status.IsFailure() {
			failed = append(failed, fmt.Sprintf("  %s: %s", test.Name, result.Message))
		}
		// A test runs again if it keeps its failing rows, or if the node may yet change.
		if result.Status.IsFailure() || !a.hasRelation(test) && !a.node.Config.Bool("post-hook") {
			a.audits.results.Store(test, result)
		}
	}
	if len(failed) > 0 {
		return diag.Problemf("the new rows failed their audit and were not published:\n%s", strings.Join(failed, "\n"))
	}
	return nil
}

// result returns what a test found in an audit, or nil.
func (a *audits) result(test *manifest.Node) *event.Result {
	stored, _ := a.results.Load(test)
	result, _ := stored.(*event.Result)
	return result
}
