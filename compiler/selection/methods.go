package selection

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/dag"
)

// matcher reports whether a criterion names a node.
type matcher = func(*manifest.Node) bool

// everything is a method that cannot be typed.
const everything = "*"

func methodNames() []string {
	return []string{
		"access", "config", "exposure", "file", "fqn", "group", "metric", "package", "path", "resource_type", "result",
		"saved_query", "semantic_model", "source", "source_status", "state", "tag", "test_name", "test_type", "unit_test", "version",
	}
}

// methodOf guesses the method of a bare value from its shape.
func methodOf(c *dag.Criterion) string {
	switch {
	case c.Method != "":
		return c.Method
	case strings.Contains(filepath.ToSlash(c.Value), "/"):
		return "path"
	case slices.Contains([]string{".sql", ".py", ".csv"}, strings.ToLower(path.Ext(c.Value))):
		return "file"
	}
	return "fqn"
}

func (s *selector) matcher(method, value string) (matcher, error) {
	method, keys, _ := strings.Cut(method, ".")
	like := wildcard(value)
	switch method {
	case everything:
		return func(*manifest.Node) bool { return true }, nil
	case "fqn":
		return byFQN(value), nil
	case "path":
		return s.byPath(value)
	case "file":
		return func(n *manifest.Node) bool {
			name := path.Base(n.OriginalPath)
			return like(name) || like(strings.TrimSuffix(name, path.Ext(name)))
		}, nil
	case "source":
		return bySource(value)
	case "exposure", "metric", "semantic_model", "saved_query", "unit_test":
		return byName(manifest.Kind(method), value)
	case "package":
		return func(n *manifest.Node) bool {
			return like(n.Package) || value == "this" && n.Package == s.manifest.Project
		}, nil
	case "tag":
		return func(n *manifest.Node) bool { return slices.ContainsFunc(n.Tags, like) }, nil
	case "group":
		return func(n *manifest.Node) bool {
			group := n.Config.Text("group")
			return group != "" && (n.Kind.Section() == "nodes" || n.Kind == manifest.Metric) && like(group)
		}, nil
	case "test_name":
		return func(n *manifest.Node) bool {
			return n.Generic != nil && like(n.Generic.Name) || n.Kind == manifest.UnitTest && like(n.Name)
		}, nil
	case "config":
		return byConfig(strings.Split(keys, "."), value), nil
	case "state", "result", "source_status":
		return s.byState(method, value)
	}
	return byChoice(method, value)
}

// byChoice has the methods whose value is one of a few words.
func byChoice(method, value string) (matcher, error) {
	switch method {
	case "access":
		return func(n *manifest.Node) bool { return n.Kind == manifest.Model && n.Config.Text("access") == value },
			among(method, value, "private", "protected", "public")
	case "resource_type":
		return func(n *manifest.Node) bool { return string(n.Kind) == value },
			among(method, value, append(namesOf(allKinds()), "operation", "sql_operation", "macro", "doc", "group", "fixture")...)
	case "test_type":
		return byTestType(value), among(method, value, "data", "generic", "schema", "singular", "unit")
	case "version":
		return func(n *manifest.Node) bool { return n.Kind == manifest.Model && versionClass(n) == value },
			among(method, value, "latest", "prerelease", "old", "none")
	}
	return nil, diag.Problemf("'%s' is not a selector method", method).
		WithHint("the methods are %s", strings.Join(methodNames(), ", ")).Suggest(method, slices.Values(methodNames()))
}

func among(method, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return diag.Problemf("'%s:%s' is not a selector", method, value).
		WithHint("%s takes %s", method, strings.Join(allowed, ", ")).Suggest(value, slices.Values(allowed))
}

func byConfig(keys []string, want string) matcher {
	equals := func(value py.Value) bool {
		switch value := value.(type) {
		case nil:
			return false
		case bool:
			return strings.EqualFold(want, strconv.FormatBool(value))
		case string:
			return want == value || keys[0] == "severity" && strings.EqualFold(want, value)
		}
		return want == py.Str(value)
	}
	parents, key := keys[:len(keys)-1], keys[len(keys)-1]
	return func(n *manifest.Node) bool {
		config := n.Config.Dict
		for _, parent := range parents {
			config = config.Dict(parent)
		}
		return (n.Kind.Section() == "nodes" || n.Kind == manifest.Source) && slices.ContainsFunc(config.List(key), equals)
	}
}

func byTestType(testType string) matcher {
	return func(n *manifest.Node) bool {
		switch testType {
		case "unit":
			return n.Kind == manifest.UnitTest
		case "data":
			return n.Kind == manifest.Test
		case "singular":
			return n.Kind == manifest.Test && n.Generic == nil
		}
		return n.Generic != nil
	}
}

// versionClass places a model's version against its latest.
func versionClass(n *manifest.Node) string {
	if n.Version == nil {
		return "none"
	}
	return []string{"old", "latest", "prerelease"}[manifest.CompareVersions(n.Version, n.LatestVersion)+1]
}

func (s *selector) byState(method, value string) (matcher, error) {
	if s.State == nil {
		return nil, diag.Problemf("'%s:%s' needs an earlier run to compare with", method, value).
			WithHint("pass --state DIR, where DIR is a copy of that run's target folder")
	}
	switch method {
	case "result":
		if err := among(method, value, "error", "fail", "warn", "skipped", "success", "pass", "partial success", "runtime error", "no-op"); err != nil {
			return nil, err
		}
		return byID(s.State.WithStatus(value))
	case "source_status":
		if err := among(method, value, "fresher"); err != nil {
			return nil, err
		}
		return byID(s.Current.FresherThan(s.State))
	}
	comparison, err := s.comparison()
	if err != nil {
		return nil, err
	}
	return comparison.Test(value)
}

func byID(ids dag.Set, err error) (matcher, error) {
	return func(n *manifest.Node) bool { return ids.Has(n.ID) }, err
}
