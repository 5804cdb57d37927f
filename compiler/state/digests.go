package state

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/yamldoc"
)

// DigestsFile is the file beside manifest.json that records the variables each node read.
const DigestsFile = "purlin_digests.json"

type digests struct {
	// InvocationID ties the file to its manifest, which dbt may since have written over.
	InvocationID string `json:"invocation_id"`
	// Nodes has each node's manifest.Node.Inputs.
	Nodes map[string]map[string]string `json:"nodes"`
}

// WriteDigests writes the DigestsFile for the manifest that an invocation wrote.
func WriteDigests(w io.Writer, m *manifest.Manifest, invocationID string) error {
	d := digests{InvocationID: invocationID, Nodes: map[string]map[string]string{}}
	for id, node := range m.Nodes {
		if len(node.Inputs) > 0 {
			d.Nodes[id] = node.Inputs
		}
	}
	return json.MarshalWrite(w, d, json.Deterministic(true))
}

// readDigests returns none if the saved manifest came without its own.
func (s *State) readDigests(saved *savedManifest) (map[string]map[string]string, error) {
	var d digests
	if err := s.read(DigestsFile, "parse", &d); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if d.InvocationID != saved.Metadata.InvocationID {
		return nil, nil
	}
	return d.Nodes, nil
}

// ignoredVars reads state.ignore_vars of purlin.yml.
func ignoredVars(settings *yamldoc.Node) ([]string, error) {
	var errs diag.Collector
	section := yamldoc.Read(settings.Get("state"), "state", &errs)
	section.Only("ignore_vars")
	return section.Texts("ignore_vars"), errs.Err()
}

// varsChanged looks only at variables read both times: which are read may depend on the target.
func (c *Comparison) varsChanged(n *manifest.Node) bool {
	for key, digest := range n.Inputs {
		_, name, _ := strings.Cut(key, ":")
		if before, ok := c.digests[n.ID][key]; ok && !sameInput(before, digest) && !slices.Contains(c.ignored, name) {
			return true
		}
	}
	return false
}

// sameInput takes a variable that is set to its default for one that is not set. Two defaults may differ, as a run's date does.
func sameInput(before, now string) bool {
	before, wasUnset := strings.CutPrefix(before, manifest.UnsetInput)
	now, isUnset := strings.CutPrefix(now, manifest.UnsetInput)
	return wasUnset && isUnset || before == now
}
