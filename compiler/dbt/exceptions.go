package dbt

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// exceptions is the `exceptions` of templates.
type exceptions struct{ c *Context }

func (exceptions) TypeName() string { return "dict" }

// raising describes a function that only raises: its parameters, and a message with a %[n]s for those it shows.
func raising(name string) (parameters, message string) {
	switch name {
	case "raise_compiler_error", "raise_database_error", "raise_fail_fast_error", "raise_dependency_error", "raise_not_implemented":
		return "msg node?", "%[1]s"
	case "raise_cache_inconsistent":
		return "message", "the cache of relations is inconsistent: %[1]s"
	case "missing_config":
		return "model name", "%[1]s needs '%[2]s' in its config"
	case "missing_materialization":
		return "model adapter_type", "the materialization of %[1]s does not exist for %[2]s"
	case "missing_relation":
		return "relation model?", "the relation %[1]s does not exist"
	case "relation_wrong_type":
		return "relation expected_type model?", "%[1]s exists but is not a %[2]s: drop it, or run with --full-refresh"
	case "raise_ambiguous_alias":
		return "node_1 node_2 duped_name?", "%[1]s and %[2]s would be stored under the same name"
	case "raise_ambiguous_catalog_match":
		return "unique_id match_1 match_2", "%[1]s matches two relations: %[2]s and %[3]s"
	case "raise_dataclass_not_dict":
		return "obj", "%[1]s cannot be used as a dictionary"
	case "raise_dep_not_found":
		return "node node_description required_pkg", "%[2]s needs the package '%[3]s', which is not installed"
	case "raise_duplicate_patch_name":
		return "patch_1 existing_patch_path", "%[1]s is already described in %[2]s"
	case "raise_duplicate_resource_name":
		return "node_1 node_2", "%[1]s and %[2]s have the same name"
	case "raise_invalid_property_yml_version":
		return "path issue", "the property file %[1]s is invalid: %[2]s"
	case "column_type_missing":
		return "column_names", "under a contract every column needs a data_type, and these have none: %[1]s"
	}
	return "", ""
}

func (e exceptions) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "warn":
		return e.warning(name, "msg node?", "%[1]s", "JinjaLogWarning"), true, nil
	case "warn_snapshot_timestamp_data_types":
		return e.warning(name, "snapshot_time_data_type updated_at_data_type",
			"the snapshot's times are %[1]s but its updated_at is %[2]s", "SnapshotTimestampWarning"), true, nil
	case "raise_contract_error":
		return py.Func(contractError), true, nil
	}
	parameters, message := raising(name)
	return py.Func(func(args py.Args) (py.Value, error) {
		text, err := formatArguments(name, parameters, message, args)
		if err != nil {
			return nil, err
		}
		return nil, diag.Problemf("%s", text)
	}), message != "", nil
}

func (e exceptions) warning(name, parameters, message, event string) py.Func {
	return func(args py.Args) (py.Value, error) {
		text, err := formatArguments(name, parameters, message, args)
		if err != nil {
			return nil, err
		}
		return "", e.c.env.invocation.Warn(diag.Errorf(e.c.position(), "%s", text).Named(event))
	}
}

func formatArguments(function, parameters, message string, args py.Args) (string, error) {
	names := strings.Fields(parameters)
	values, err := valueArguments(function, args, names...)
	if err != nil {
		return "", err
	}
	for i, value := range values {
		// A node is shown by its id.
		if node, ok := value.(*py.Dict); ok && node.Has("unique_id") && names[i] != "msg" {
			value = node.Value("unique_id")
		}
		values[i] = strings.TrimSpace(py.Str(value))
	}
	return fmt.Sprintf(message, values...), nil
}

// contractError lists how a query's columns differ from those of its contract.
func contractError(args py.Args) (py.Value, error) {
	var declared, selected []py.Value
	if err := args.Unpack("raise_contract_error", "yaml_columns", &declared, "sql_columns", &selected); err != nil {
		return nil, err
	}
	if len(declared) == 0 {
		return nil, diag.Problemf("the contract is enforced but lists no columns").WithHint("list each column with its data_type")
	}
	want, got := typesByName(declared), typesByName(selected)
	var differences []string
	for name, dataType := range want.Pairs() {
		if actual, ok := got.Get(name); !ok {
			differences = append(differences, fmt.Sprintf("%s is not selected", name))
		} else if actual != dataType {
			differences = append(differences, fmt.Sprintf("%s is %s, not %s", name, actual, dataType))
		}
	}
	for name := range got.Pairs() {
		if _, ok := want.Get(name); !ok {
			differences = append(differences, fmt.Sprintf("%s is not in the contract", name))
		}
	}
	return nil, diag.Problemf("the query breaks its contract: %s", strings.Join(differences, "; "))
}

func typesByName(columns []py.Value) *py.Dict {
	types := py.NewDict()
	for _, entry := range columns {
		column, _ := entry.(*py.Dict)
		types.Set(column.Text("name"), column.Text("data_type"))
	}
	return types
}

func (*Context) tryOrCompilerError(args py.Args) (py.Value, error) {
	if len(args.Positional) < 2 {
		return nil, diag.Problemf("try_or_compiler_error() takes a message, a function and that function's arguments")
	}
	value, err := py.Call(args.Positional[1], py.Args{Positional: args.Positional[2:], Keywords: args.Keywords})
	if err != nil && !errors.Is(err, context.Canceled) {
		return nil, diag.Problemf("%s", py.Str(args.Positional[0]))
	}
	return value, err
}
