package selection

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/dag"
)

// origin is where a criterion was written, which decides how bad a name that is nowhere in the project is.
type origin int

const (
	fromFile origin = iota
	fromSelect
	fromExclude
)

// checkName looks into a criterion that matched nothing, and records it if it is a plain name that the project lacks.
func (s *selector) checkName(c *dag.Criterion, matches matcher) {
	method := methodOf(c)
	noun, names := s.namesFor(method)
	if names == nil || hasWildcard(c.Value) || s.exists(method, c.Value, matches) {
		return
	}
	unknown := diag.Problemf("the project has no %s '%s'", noun, c.Value)
	// Whether an exclusion is an error depends on the suggestion.
	if s.origins[c] == fromExclude || s.suggestions.Take() {
		unknown = unknown.Suggest(c.Value, names)
	}
	if method == "fqn" {
		if isSource, err := bySource(c.Value); err == nil && some(maps.Values(s.manifest.Nodes), isSource) {
			unknown.Hint = "did you mean 'source:" + c.Value + "'?"
		}
	}
	switch from := s.origins[c]; {
	case from == fromFile:
		unknown.Position = s.places[c]
		s.stale = append(s.stale, unknown.Named(noNodesEvent))
	case from == fromSelect || unknown.Hint != "":
		// Excluding what is gone is harmless, but a slip of the finger would run what was to be spared.
		s.mistyped = append(s.mistyped, unknown)
	}
}

// exists reports whether a name that matches no enabled node still means something in the project.
func (s *selector) exists(method, value string, matches matcher) bool {
	for _, disabled := range s.manifest.Disabled {
		if slices.ContainsFunc(disabled, matches) {
			return true
		}
	}
	switch method {
	case "path":
		found, _ := s.glob(value) // Its error has already ended the selection.
		return len(found) > 0
	case "fqn", "file":
		// A package or a file may hold nothing but macros.
		if some(maps.Values(s.manifest.Macros), func(m *manifest.Macro) bool { return m.Package == value || path.Base(m.Path) == value }) {
			return true
		}
	}
	return value == s.manifest.Project || some(maps.Values(s.manifest.Stranded), matches)
}

func some[T any](items iter.Seq[T], test func(T) bool) bool {
	for item := range items {
		if test(item) {
			return true
		}
	}
	return false
}

// namesFor returns what a method's values are called, and those that there are; nil if they are not names.
func (s *selector) namesFor(method string) (string, iter.Seq[string]) {
	noun := strings.ReplaceAll(method, "_", " ")
	switch method {
	case "fqn":
		noun = "node, folder or package"
	case "path", "file", "source", "exposure", "metric", "semantic_model", "saved_query", "unit_test":
	default:
		return "", nil
	}
	return noun, func(yield func(string) bool) {
		for _, n := range s.manifest.Nodes {
			for _, name := range namesOfNode(method, n) {
				if !yield(name) {
					return
				}
			}
		}
	}
}

// namesOfNode returns the values with which a method finds a node.
func namesOfNode(method string, n *manifest.Node) []string {
	var names []string
	switch {
	case method == "fqn" && n.Kind != manifest.Source:
		names = append(names, n.Name, n.Label())
		for end := 1; end <= len(n.FQN); end++ {
			names = append(names, strings.Join(n.FQN[:end], "."), strings.Join(n.FQN[1:end], "."))
		}
	case method == "path":
		for name := n.OriginalPath; name != path.Dir(name); name = path.Dir(name) {
			names = append(names, name)
		}
	case method == "file":
		names = append(names, path.Base(n.OriginalPath))
	case method == string(n.Kind):
		names = append(names, n.Label(), n.Package+"."+n.Label())
		if n.Source != nil {
			names = append(names, n.Source.SourceName)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// reportUnknown fails for mistyped names. Those of selectors.yml, which dbt lets go stale, only warn while something else is selected.
func (s *selector) reportUnknown(nothingSelected bool) error {
	var errs diag.Collector
	for _, unknown := range s.mistyped {
		errs.Add(unknown)
	}
	for _, unknown := range s.stale {
		if nothingSelected {
			errs.Add(unknown)
		} else {
			errs.Add(s.Warn(unknown))
		}
	}
	return errs.Err()
}
