package runner

import (
	"fmt"
	"strings"

	"purlin/compiler/diag"
	"purlin/runner/event"
	"purlin/runner/materialize"
)

func (a *attempt) dataTest(job *materialize.Job) error {
	if err := a.materialize(job); err != nil {
		return err
	}
	verdict, err := job.Verdict()
	if err == nil {
		a.judge(a.result, verdict)
	}
	return err
}

// judge gives a test its status, by its severity and thresholds.
func (in *invocation) judge(result *event.Result, verdict materialize.Verdict) {
	config := result.Node.Config
	threshold := config.Text("warn_if")
	switch {
	case verdict.ShouldError && strings.EqualFold(config.Text("severity"), "error"):
		result.Status, threshold = event.Failed, config.Text("error_if")
	case verdict.ShouldWarn && in.isError("LogTestResult"):
		result.Status = event.Failed
	case verdict.ShouldWarn:
		result.Status = event.Warned
	default:
		result.Status, result.Message, result.Failures = event.Pass, "", new(int64)
		return
	}
	result.Failures = &verdict.Failures
	result.Message = fmt.Sprintf("Got %s, configured to %s if %s", diag.Counted(verdict.Failures, "result"), result.Status, threshold)
}

func (a *attempt) unitTest() error {
	return a.compileAnd(func(job *materialize.Job) error {
		difference, err := job.UnitTest()
		if err != nil {
			return err
		}
		a.respond(job)
		a.result.Status, a.result.Message, a.result.Failures = event.Pass, difference, new(int64)
		if difference != "" {
			a.result.Status, *a.result.Failures = event.Failed, 1
		}
		return nil
	})
}
