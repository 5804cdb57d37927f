package selection

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/dag"
)

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// literalBraces takes away the meanings that doublestar has and dbt's patterns lack.
func literalBraces(pattern string) string {
	return strings.NewReplacer(`\`, `\\`, "{", `\{`, "}", `\}`).Replace(pattern)
}

// wildcard returns the test for a pattern with *, ? and [...], in which a slash is like any other character.
func wildcard(pattern string) func(string) bool {
	hideSlashes := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	glob := hideSlashes(literalBraces(pattern))
	if !hasWildcard(pattern) || !doublestar.ValidatePattern(glob) {
		return func(text string) bool { return text == pattern }
	}
	return func(text string) bool { return doublestar.MatchUnvalidated(glob, hideSlashes(text)) }
}

// byFQN matches a node's name, or the start of its dotted path with or without the package.
func byFQN(value string) matcher {
	matchesPath := func(fqn []string) bool { return startsWith(fqn, value) }
	if hasWildcard(value) {
		like := wildcard(value)
		matchesPath = func(fqn []string) bool { return like(strings.Join(fqn, ".")) }
	}
	parts := strings.Split(value, ".")
	versioned := strings.Join(parts[max(len(parts)-2, 0):], "_")
	return func(n *manifest.Node) bool {
		last := len(n.FQN) - 1
		switch {
		case n.Kind == manifest.Source || last < 1:
			return false
		case matchesPath(n.FQN) || matchesPath(n.FQN[1:]):
			return true
		case n.Kind == manifest.Model && n.Version != nil:
			return n.FQN[last-1] == value || n.FQN[last-1]+"_"+n.FQN[last] == versioned
		}
		return n.FQN[last] == value
	}
}

// startsWith reports whether dotted is the first parts of fqn. A dot inside a part separates too.
func startsWith(fqn []string, dotted string) bool {
	for _, part := range fqn {
		if rest, ok := strings.CutPrefix(part, dotted); ok {
			return rest == "" || rest[0] == '.'
		}
		rest, ok := strings.CutPrefix(dotted, part)
		if !ok || rest[0] != '.' {
			return false
		}
		dotted = rest[1:]
	}
	return false
}

// bySource takes SOURCE, SOURCE.TABLE or PACKAGE.SOURCE.TABLE.
func bySource(value string) (matcher, error) {
	parts := strings.Split(value, ".")
	switch len(parts) {
	case 1:
		parts = []string{"*", value, "*"}
	case 2:
		parts = slices.Insert(parts, 0, "*")
	case 3:
	default:
		return nil, diag.Problemf("'source:%s' has too many parts", value).WithHint("write SOURCE, SOURCE.TABLE or PACKAGE.SOURCE.TABLE")
	}
	pkg, source, table := wildcard(parts[0]), wildcard(parts[1]), wildcard(parts[2])
	return func(n *manifest.Node) bool {
		return n.Source != nil && pkg(n.Package) && source(n.Source.SourceName) && table(n.Name)
	}, nil
}

// byName takes NAME or PACKAGE.NAME.
func byName(kind manifest.Kind, value string) (matcher, error) {
	parts := strings.Split("*."+value, ".")
	if len(parts) > 3 {
		return nil, diag.Problemf("'%s:%s' has too many parts", kind, value).WithHint("write NAME or PACKAGE.NAME")
	}
	pkg, name := wildcard(parts[len(parts)-2]), wildcard(parts[len(parts)-1])
	return func(n *manifest.Node) bool {
		return n.Kind == kind && pkg(n.Package) && (name(n.Name) || name(versionedName(n)))
	}, nil
}

// byPath matches the nodes defined in or under the files that a pattern finds, or described by one of them.
func (s *selector) byPath(value string) (matcher, error) {
	found, err := s.glob(value)
	return func(n *manifest.Node) bool {
		if _, patch, ok := strings.Cut(n.PatchPath, "://"); ok && found.Has(patch) {
			return true
		}
		for name := n.OriginalPath; ; name = path.Dir(name) {
			if found.Has(name) {
				return true
			}
			if name == path.Dir(name) {
				return false
			}
		}
	}, err
}

// glob returns the project's files and folders that a pattern names, relative to the project.
func (s *selector) glob(value string) (dag.Set, error) {
	pattern := value
	if relative, err := filepath.Rel(s.ProjectDir, value); err == nil && filepath.IsAbs(value) {
		pattern = relative
	}
	pattern = path.Clean(filepath.ToSlash(pattern))
	if value == "" || !fs.ValidPath(pattern) {
		return nil, diag.Problemf("the path '%s' is not inside the project", value).WithHint("paths start at the folder of dbt_project.yml")
	}
	names, err := doublestar.Glob(os.DirFS(s.ProjectDir), literalBraces(pattern))
	if err != nil {
		return nil, diag.Problemf("the path '%s' is not a valid pattern", value)
	}
	return dag.SetOf(names...), nil
}
