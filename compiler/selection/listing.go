package selection

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/compiler/py"
)

// Listing returns the lines of list. format is selector (the default), name, path or json;
// keys are the fields of json, where a dot reaches inside one.
func Listing(ctx context.Context, nodes []*manifest.Node, format string, keys []string) ([]string, error) {
	var errs diag.Collector
	lines := parallel.Gather(ctx, nodes, func(n *manifest.Node) []string {
		line, err := listed(n, format, keys)
		errs.Add(err)
		return []string{line}
	})
	return lines, cmp.Or(ctx.Err(), errs.Err())
}

func listed(n *manifest.Node, format string, keys []string) (string, error) {
	switch format {
	case "", "selector":
		return selectorOf(n), nil
	case "name":
		return n.Label(), nil
	case "path":
		return n.OriginalPath, nil
	case "json":
		// A config may hold dates.
		return py.ToJSON(pick(n, keys), py.JSONOptions{Lenient: true})
	}
	return "", diag.Problemf("list has no format '%s'", format)
}

// selectorOf returns a selector that picks the node.
func selectorOf(n *manifest.Node) string {
	switch {
	case n.Kind.Section() == "nodes" || n.Kind == manifest.Function:
		return strings.Join(n.FQN, ".")
	case n.Kind == manifest.UnitTest:
		return "unit_test:" + n.Package + "." + versionedName(n)
	}
	return string(n.Kind) + ":" + n.Package + "." + n.Label()
}

// versionedName tells apart the copies of a unit test, one for each version of its model.
func versionedName(n *manifest.Node) string {
	if n.Version == nil {
		return n.Name
	}
	return n.Name + "_v" + py.Str(n.Version)
}

func pick(n *manifest.Node, keys []string) *py.Dict {
	if len(keys) == 0 {
		keys = []string{
			"name", "resource_type", "package_name", "original_file_path", "unique_id", "alias", "source_name", "config", "tags", "depends_on",
		}
	}
	fields := n.ParsedFields(func(field string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, field) })
	})
	picked := py.NewDictSize(len(keys))
	for _, key := range keys {
		path := strings.Split(key, ".")
		parent, last := fields, path[len(path)-1]
		for _, name := range path[:len(path)-1] {
			parent = parent.Dict(name)
		}
		// As in dbt, a null is shown only at the top level.
		if value, ok := parent.Get(last); ok && (value != nil || len(path) == 1) {
			picked.Set(key, value)
		}
	}
	return picked
}
