package console

import (
	"os"
	"time"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/artifact"
	"purlin/runner/event"
)

// jsonFormat writes dbt's structured log: one object a line, with "data" and "info".
func jsonFormat(invocationID string) format {
	pid, codes := int64(os.Getpid()), eventCodes()
	return func(b []byte, e *entry) []byte {
		data := py.DictOf("msg", e.text)
		if e.data != nil {
			data = e.data()
		}
		if e.node != nil {
			data.Set("node_info", nodeInfo(e))
		}
		info := py.DictOf(
			"category", "", "code", codes[e.name], "extra", py.NewDict(), "invocation_id", invocationID,
			"level", string(e.level), "msg", e.text, "name", e.name, "pid", pid,
			"thread", e.threadName(), "ts", manifest.Timestamp(e.at))
		return append(py.AppendJSON(b, py.DictOf("data", data, "info", info)), '\n')
	}
}

func eventCodes() map[string]string {
	return map[string]string{
		"MainReportVersion": "A001", "SQLQuery": "E016", "FinishedRunningStats": "E047",
		"JinjaLogWarning": "I061", "JinjaLogInfo": "I062", "JinjaLogDebug": "I063", "NoNodesForSelectionCriteria": "M030",
		"LogTestResult": "Q007", "LogNodeResult": "Q008", "LogStartLine": "Q011", "LogModelResult": "Q012",
		"LogSnapshotResult": "Q015", "LogSeedResult": "Q016", "LogFreshnessResult": "Q018", "LogNodeNoOpResult": "Q019",
		"NodeStart": "Q024", "NodeFinished": "Q025", "ConcurrencyLine": "Q027", "LogHookStartLine": "Q032",
		"LogHookEndLine": "Q033", "SkippingDetails": "Q034", "NothingToDo": "Q035", "NoNodesSelected": "Q038",
		"CommandCompleted": "Q039", "ShowNode": "Q041", "CompiledNode": "Q042", "FoundStats": "W006",
		"MainEncounteredError": "Z002", "RunResultWarning": "Z021", "RunResultFailure": "Z022", "StatsLine": "Z023",
		"RunResultError": "Z024", "SQLCompiledPath": "Z026", "EndOfRunSummary": "Z030", "RunResultWarningMessage": "Z046",
		"Note": "Z050", "PrintEvent": "Z052",
	}
}

func nodeInfo(e *entry) *py.Dict {
	node, status := e.node, "started"
	started, finished := e.started, time.Time{}
	if r := e.result; r != nil {
		status, finished = string(r.Status), e.at
		if started.IsZero() {
			started = finished.Add(-r.Elapsed)
		}
	}
	meta := node.Meta
	if meta == nil {
		meta = py.NewDict()
	}
	return py.DictOf(
		"materialized", node.Config.Materialized(), "meta", meta, "node_checksum", node.Checksum.Sum,
		"node_finished_at", nodeTime(finished), "node_name", node.Name, "node_path", node.Path,
		"node_relation", py.DictOf("alias", node.Relation.Identifier, "database", node.Relation.Database,
			"relation_name", node.RelationName, "schema", node.Relation.Schema),
		"node_started_at", nodeTime(started), "node_status", status,
		"resource_type", string(node.Kind), "unique_id", node.ID)
}

// nodeTime is UTC without a zone, as node_info has it.
func nodeTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02T15:04:05.000000")
}

// resultEvent returns dbt's name for the line that gives a result.
func resultEvent(r *event.Result) string {
	switch kind := r.Node.Kind; {
	case kind == manifest.Operation:
		return "LogHookEndLine"
	case r.Status == event.Skipped:
		return "SkippingDetails"
	case r.Status == event.NoOp:
		return "LogNodeNoOpResult"
	case kind == manifest.Model:
		return "LogModelResult"
	case kind == manifest.Seed:
		return "LogSeedResult"
	case kind == manifest.Snapshot:
		return "LogSnapshotResult"
	case kind == manifest.Test || kind == manifest.UnitTest:
		return "LogTestResult"
	case kind == manifest.Source:
		return "LogFreshnessResult"
	}
	return "LogNodeResult"
}

// resultData returns the fields of the event that resultEvent names.
func resultData(f event.NodeFinished) *py.Dict {
	r, node := f.Result, f.Result.Node
	data := py.DictOf("description", f.Label, "status", string(r.Status),
		"index", int64(f.Index), "total", int64(f.Total), "execution_time", r.Elapsed.Seconds())
	switch resultEvent(r) {
	case "SkippingDetails":
		data.Update(py.DictOf("resource_type", string(node.Kind), "schema", node.Relation.Schema, "node_name", node.Name))
	case "LogModelResult":
		if r.Status == event.Success {
			data.Set("status", r.Message)
		}
	case "LogSeedResult", "LogSnapshotResult":
		data.Update(py.DictOf("result_message", r.Message, "schema", node.Relation.Schema, "relation", node.Relation.Identifier))
	case "LogTestResult":
		data.Update(py.DictOf("name", node.Name, "num_models", int64(f.Total), "num_failures", failures(r)))
		if node.Generic != nil {
			data.Set("attached_node", node.Generic.AttachedNode)
		}
	case "LogFreshnessResult":
		data.Update(py.DictOf("source_name", node.Source.SourceName, "table_name", node.Name))
	}
	return data
}

func failures(r *event.Result) int64 {
	if r.Failures == nil {
		return 0
	}
	return *r.Failures
}

func runResult(r *event.Result) *py.Dict {
	response := py.DictOf("_message", r.Response.Message, "code", r.Response.Code, "query_id", r.Response.QueryID)
	if rows := r.Response.RowsAffected; rows != nil {
		response.Set("rows_affected", *rows)
	}
	return py.DictOf("status", string(r.Status), "message", r.Message, "timing_info", artifact.Timing(r), "thread", r.Thread,
		"execution_time", r.Elapsed.Seconds(), "adapter_response", response, "num_failures", failures(r))
}
