package state

import (
	"slices"
	"strings"
	"time"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

func sameNode(old *savedNode, n *manifest.Node) bool {
	if !slices.Equal(old.FQN, n.FQN) || !sameConfig(old.UnrenderedConfig.dict(), n) {
		return false
	}
	// A generic test's arguments are part of its id.
	return n.Generic != nil ||
		sameBody(old, n) && sameRelation(old, n) && samePersistedDescriptions(old, n) && sameContract(old, n) && sameInterface(old, n)
}

func sameBody(old *savedNode, n *manifest.Node) bool {
	if n.Kind == manifest.Seed {
		return manifest.Checksum(old.Checksum) == n.Checksum
	}
	return sameText(old.RawCode, n.RawCode)
}

// sameText overlooks line endings, which depend on the checkout.
func sameText(a, b string) bool {
	return a == b || strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}

// sameConfig compares what the project wrote, so that another target alone changes nothing.
func sameConfig(old *py.Dict, n *manifest.Node) bool {
	if n.Kind == manifest.Test {
		return sameFields(old, n.UnrenderedConfig, []string{
			"severity", "where", "limit", "fail_calc", "warn_if", "error_if", "store_failures", "store_failures_as",
		})
	}
	// Names belong to sameRelation, and labels change nothing that is built.
	overlooked := []string{"database", "schema", "alias", "tags", "group"}
	if !hasCode(n.Kind) {
		// dbt counts the tags of a source, an exposure and the like.
		overlooked = []string{"group"}
	}
	for _, key := range slices.Concat(old.Keys(), n.UnrenderedConfig.Keys()) {
		name := py.Str(key)
		if !slices.Contains(overlooked, name) && !sameValue(old.Value(name), n.UnrenderedConfig.Value(name)) {
			return false
		}
	}
	return true
}

// sameValue compares a saved value with a live one, which may be of a type that JSON lacks.
func sameValue(saved, live py.Value) bool {
	if py.Equal(saved, live) {
		return true
	}
	asSaved, err := py.FromJSON(py.AppendJSON(nil, live))
	return err == nil && py.Equal(saved, asSaved)
}

func sameRelation(old *savedNode, n *manifest.Node) bool {
	return sameFields(old.UnrenderedConfig.dict(), n.UnrenderedConfig, []string{"database", "schema", "alias"})
}

func samePersistedDescriptions(old *savedNode, n *manifest.Node) bool {
	persist := n.Config.Dict.Dict("persist_docs")
	if persist.Bool("relation") && old.Description != n.Description {
		return false
	}
	return !persist.Bool("columns") || len(old.Columns) == len(n.Columns) && !slices.ContainsFunc(n.Columns, func(column *manifest.Column) bool {
		before, ok := old.Columns[column.Name]
		return !ok || before.Description != column.Description
	})
}

// sameInterface compares what others go by when they refer to a model or call a function.
func sameInterface(old *savedNode, n *manifest.Node) bool {
	switch n.Kind {
	case manifest.Model:
		return sameValue(old.LatestVersion.Value, n.LatestVersion) && old.Access == n.Config.Text("access") &&
			old.deprecation().Equal(n.DeprecationDate)
	case manifest.Function:
		return sameValue(old.Arguments.Value, n.Details.Value("arguments")) && sameValue(old.Returns.Value, n.Details.Value("returns"))
	}
	return true
}

// deprecation is zero for a model without a deprecation date.
func (n *savedNode) deprecation() time.Time {
	date, _ := time.Parse(time.RFC3339, n.DeprecationDate)
	return date
}
