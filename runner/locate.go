package runner

import (
	"errors"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/runner/session"
)

// locate points a node's error at what the user wrote, not at generated SQL or a built-in macro.
func locate(err error, node *manifest.Node) error {
	problems := diag.From(err, diag.Position{File: node.At.File})
	if len(problems) != 1 {
		return err
	}
	problem := *problems[0]
	for strings.HasPrefix(problem.File, diag.BuiltIn) {
		problem.Position, problem.Source = diag.Position{File: node.At.File}, ""
		if len(problem.Chain) == 0 {
			break
		}
		if caller := problem.Chain[0].CalledAt; caller.File != "" {
			problem.Position = caller
		}
		problem.Chain = problem.Chain[1:]
	}
	if problem.File == node.At.File && !slices.ContainsFunc(problem.Chain, isUsersCall) {
		problem.Chain = nil
	}
	if refused, ok := errors.AsType[*session.StatementError](err); ok {
		if at := writtenAt(refused, node); at.Line > 0 {
			problem.Position, problem.Chain = at, nil
		} else if problem.Line == 0 && refused.Err.Line > 0 {
			if node.Generic != nil {
				problem.Position = node.At
			}
			problem.Message += "\n  in the statement's line: " + strings.TrimSpace(diag.Line(refused.SQL, refused.Err.Line))
		}
	}
	if problem.Source == "" && problem.File == node.At.File && problem.Line > 0 && (strings.HasSuffix(problem.File, ".sql") || node.Declared != nil) {
		problem.Source = diag.Line(node.RawCode, problem.Line-max(node.At.Line, 1)+1)
	}
	return &problem
}

// blameUnbuilt gives the remedy for a located error that says that one of the node's parents is not in the warehouse.
func (a *attempt) blameUnbuilt(err error) error {
	problem, isOne := errors.AsType[*diag.Diagnostic](err)
	if !isOne || problem.Hint != "" {
		return err
	}
	subject, _, isMissing := strings.Cut(problem.Message, " does not exist")
	if !isMissing {
		return err
	}
	subject = strings.TrimRight(subject, `"'`)
	missing := subject[strings.LastIndexAny(subject, ` ."'`)+1:]
	for _, id := range a.node.Parents {
		if parent := a.project.Manifest.Nodes[id]; parent != nil && strings.EqualFold(parent.Relation.Identifier, missing) {
			// DuckDB goes on to suggest any table with a like name.
			problem.Message, _, _ = strings.Cut(problem.Message, "\nDid you mean")
			problem.Hint = parent.HowToGet()
		}
	}
	return problem
}

func isUsersCall(frame diag.Frame) bool {
	return frame.CalledAt.File != "" && !strings.HasPrefix(frame.CalledAt.File, diag.BuiltIn)
}

// writtenAt returns the place that a warehouse's error points at, in the file of the node or of an ephemeral model that it reads.
// It has no line if there is none.
func writtenAt(refused *session.StatementError, node *manifest.Node) diag.Position {
	if node.Compiled == nil || refused.Err.Line == 0 {
		return diag.Position{}
	}
	at := diag.Position{File: node.At.File, Line: writtenLine(refused, node.Compiled.Code, node.Compiled.Lines)}
	for _, cte := range node.Compiled.CTEs {
		if at.Line == 0 {
			at = diag.Position{File: cte.File, Line: writtenLine(refused, cte.SQL, cte.Lines)}
		}
	}
	return at
}

// writtenLine returns the number that lines has for the line of code that a warehouse's error points at, or 0.
func writtenLine(refused *session.StatementError, code string, lines []int32) int {
	core := strings.Trim(code, " \t\r\n;")
	at := strings.Index(refused.SQL, core)
	if at < 0 || core == "" {
		return 0
	}
	before, _, _ := strings.Cut(code, core)
	first := strings.Count(before, "\n")
	offset := refused.Err.Line - 1 - strings.Count(refused.SQL[:at], "\n")
	if offset < 0 {
		return 0
	}
	// An unfinished query is noticed at the bracket that closes its wrapper.
	index := first + min(offset, strings.Count(core, "\n"))
	if index >= len(lines) || offset > strings.Count(core, "\n")+1 {
		return 0
	}
	return int(lines[index])
}
