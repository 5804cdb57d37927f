package compiler

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"purlin/compiler/config"
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/nodetype"
	"purlin/compiler/parallel"
	"purlin/compiler/project"
	"purlin/compiler/properties"
	"purlin/compiler/py"
)

// draft is a node on its way into the manifest.
type draft struct {
	node *manifest.Node
	// template is the node's code, if it has any that parses.
	template *jinja.Template
	// calls are the config() calls in that code.
	calls []config.Layer
	// entry is what YAML says about the node, if anything.
	entry *properties.Entry
	// declaration is set for a node file, and reads are those of its options that name one relation.
	declaration *nodetype.File
	reads       []read
	// tests are the enabled generic tests that entry lists.
	tests []*manifest.Node
	// foreignKeys are the constraints whose targets are still to be resolved.
	foreignKeys []foreignKey
	// broken is set once the node has an error, from which others would only follow.
	broken bool
}

// newDraft starts a node that is defined in a file.
func newDraft(kind manifest.Kind, name string, file packageFile) *draft {
	return &draft{node: &manifest.Node{
		ID: string(kind) + "." + file.pkg.Name + "." + name, Kind: kind, Name: name, Package: file.pkg.Name,
		FQN:  properties.FQN(file.pkg.Name, file.Path, name),
		Path: file.Path, OriginalPath: file.OriginalPath, At: diag.Position{File: file.Shown, Line: 1},
		Language: "sql",
	}}
}

func (d *draft) setCode(code jinja.Source) { d.node.RawCode, d.node.At = code.Text, startOf(code) }

// readCode makes a whole file the node's code, and returns its text.
func (d *draft) readCode(file project.File) (string, error) {
	text, err := file.Read()
	d.setCode(trimmed(file, text))
	d.node.Checksum = checksum(text)
	return text, err
}

func (d *draft) enabled() bool { return d.node.Config.Bool("enabled") }

func enabledNodes(drafts []*draft) []*manifest.Node {
	var nodes []*manifest.Node
	for _, d := range drafts {
		if d.enabled() {
			nodes = append(nodes, d.node)
		}
	}
	return nodes
}

// absorb adds what a render read to the node's dependencies. captured is nil after an error.
func (d *draft) absorb(captured *dbt.Captured) {
	if captured == nil {
		return
	}
	node := d.node
	node.Refs = append(node.Refs, captured.Refs...)
	node.Sources = append(node.Sources, captured.Sources...)
	node.Metrics = append(node.Metrics, captured.Metrics...)
	node.Functions = append(node.Functions, captured.Functions...)
	node.Macros = distinct(append(node.Macros, captured.Macros...))
	d.noteInputs(captured, true)
}

// noteInputs keeps a digest of each variable that was read. It replaces one that is there only if asked to.
func (d *draft) noteInputs(captured *dbt.Captured, replace bool) {
	for prefix, read := range map[string]*py.Dict{"var:": captured.Vars, "env_var:": captured.EnvVars} {
		for name, value := range read.Pairs() {
			if d.node.Inputs == nil {
				d.node.Inputs = map[string]string{}
			}
			if key := prefix + py.Str(name); replace || d.node.Inputs[key] == "" {
				d.node.Inputs[key] = digest(value)
			}
		}
	}
}

// noteNamedVars adds the variables that the nodes may read only when they run.
func (l *loader) noteNamedVars(drafts []*draft) {
	named := l.Env.NamedVars()
	parallel.Each(l.ctx, drafts, func(d *draft) {
		if found := named.Of(d.node, d.template); found != nil {
			d.noteInputs(found, false)
		}
	})
}

// take is absorb that also keeps the render's config() calls.
func (d *draft) take(captured *dbt.Captured) {
	if captured == nil {
		return
	}
	d.absorb(captured)
	for _, values := range captured.Configs {
		d.calls = append(d.calls, config.Layer{Values: values, At: d.node.At})
	}
}

func digest(value py.Value) string {
	if unset, isUnset := value.(dbt.Unset); isUnset {
		switch unset.Default.(type) {
		case string, bool, int64, float64:
			return manifest.UnsetInput + digest(unset.Default)
		}
		return manifest.UnsetInput
	}
	sum := sha256.Sum256(py.AppendJSON(nil, value))
	return hex.EncodeToString(sum[:])
}

// distinct drops repeats, in place, and keeps the order.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
