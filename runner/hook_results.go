package runner

import (
	"slices"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/artifact"
	"purlin/runner/event"
)

// endValues are the names that only on-run-end sees.
func (r *run) endValues() map[string]py.Value {
	results, schemas, pairs := py.NewList(), py.NewList(), py.NewList()
	seen := map[[2]string]bool{}
	for _, result := range r.results {
		node := result.Node
		if node.Kind != manifest.Operation || result.Status == event.Errored {
			results.Items = append(results.Items, &resultValue{result, r.project.Env.NodeValue(node)})
		}
		pair := [2]string{node.Relation.Database, node.Relation.Schema}
		if !r.hasRelation(node) || result.Status.IsFailure() || result.Status == event.Skipped || seen[pair] {
			continue
		}
		seen[pair] = true
		pairs.Items = append(pairs.Items, py.Tuple{pair[0], pair[1]})
		if !slices.Contains(schemas.Items, py.Value(pair[1])) {
			schemas.Items = append(schemas.Items, pair[1])
		}
	}
	return map[string]py.Value{"results": results, "schemas": schemas, "database_schemas": pairs}
}

// resultValue is an entry of `results`.
type resultValue struct {
	result *event.Result
	node   py.Value
}

func (*resultValue) TypeName() string { return "RunResult" }

func (*resultValue) IsEnum(attribute string) bool { return attribute == "status" }

func (v *resultValue) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "node":
		return v.node, true, nil
	case "agate_table":
		return nil, true, nil
	case "skipped":
		return v.result.Status == event.Skipped, true, nil
	case "timing":
		phases := py.NewList()
		for i, plain := range artifact.Outcome(v.result).List("timing") {
			phase := v.result.Timing[i]
			phases.Items = append(phases.Items, py.DictOf(
				"name", phase.Name, "started_at", py.NewDateTime(phase.Start.UTC(), false), "completed_at", py.NewDateTime(phase.End.UTC(), false),
				"to_dict", py.Func(func(py.Args) (py.Value, error) { return plain, nil }),
			))
		}
		return phases, true, nil
	case "to_dict":
		return py.Func(func(py.Args) (py.Value, error) {
			fields := artifact.Outcome(v.result)
			fields.Set("node", v.result.Node.Dict())
			return fields, nil
		}), true, nil
	}
	value, found := artifact.Outcome(v.result).Get(name)
	return value, found, nil
}
