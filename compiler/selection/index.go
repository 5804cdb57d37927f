package selection

import (
	"iter"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"purlin/compiler/manifest"
)

// scansBeforeIndexing is about how many scans of all the nodes cost what indexing them does.
const scansBeforeIndexing = 16

// wordIndex narrows down the nodes that a criterion might match, so that a list of thousands of
// names does not scan the project for each. Whether one does match is still for the method to say.
type wordIndex struct {
	nodes  map[string]*manifest.Node
	scans  int
	byWord map[string][]*manifest.Node
}

// candidates yields at least the nodes that a method and its value match.
func (x *wordIndex) candidates(method, value string) iter.Seq[*manifest.Node] {
	needed := slices.Collect(words(literalPart(method, value)))
	if x.scans++; len(needed) == 0 || x.scans <= scansBeforeIndexing {
		return maps.Values(x.nodes)
	}
	if x.byWord == nil {
		x.build()
	}
	rarest := slices.MinFunc(needed, func(a, b string) int { return len(x.byWord[a]) - len(x.byWord[b]) })
	return slices.Values(x.byWord[rarest])
}

func (x *wordIndex) build() {
	x.byWord = make(map[string][]*manifest.Node, len(x.nodes))
	for _, n := range x.nodes {
		texts := slices.Concat([]string{n.Package, n.Label(), versionedName(n), n.OriginalPath, n.PatchPath, n.Config.Text("group")}, n.FQN, n.Tags)
		for _, text := range texts {
			for word := range words(text) {
				if known := x.byWord[word]; len(known) == 0 || known[len(known)-1] != n {
					x.byWord[word] = append(known, n)
				}
			}
		}
	}
}

// literalPart returns text whose words every matching node has, or "" if there is none.
func literalPart(method, value string) string {
	if hasWildcard(value) {
		return ""
	}
	switch method {
	case "fqn":
		// A version is found by the last two parts alone.
		parts := strings.Split(value, ".")
		return strings.Join(parts[max(len(parts)-2, 0):], ".")
	case "path":
		if !filepath.IsAbs(value) {
			return path.Clean(value)
		}
	case "file", "tag", "group", "source", "exposure", "metric", "semantic_model", "saved_query", "unit_test":
		return value
	}
	return ""
}

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(c rune) bool { return c == '.' || c == '_' || c == '/' })
}
