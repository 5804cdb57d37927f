package deps

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"gopkg.in/yaml.v3"

	"purlin/compiler/diag"
	"purlin/compiler/project"
)

// addPackage lists a package, in place of any entry for the same one. Undo puts the file back as it was.
func addPackage(root *project.Package, options Options) (undo func() error, err error) {
	entry, err := newEntry(options.Add, cmp.Or(options.Source, "hub"))
	if err != nil {
		return nil, err
	}
	declared, err := root.Declared()
	if err != nil {
		return nil, err
	}
	file := root.File("packages.yml").Abs
	if len(declared) > 0 {
		file = root.File(path.Base(declared[0].At.File)).Abs
	}
	before, err := os.ReadFile(file)
	undo = func() error { return maybe.WriteFile(file, before, 0o666) }
	if errors.Is(err, fs.ErrNotExist) {
		undo, err = func() error { return os.Remove(file) }, nil
	}
	if err != nil {
		return nil, err
	}
	after, err := withEntry(before, entry)
	if err != nil {
		return nil, fmt.Errorf("cannot add to %s: %w", file, err)
	}
	return undo, maybe.WriteFile(file, after, 0o666)
}

// newEntry reads NAME@VERSION, URL@REVISION or a folder.
func newEntry(given, source string) (*yaml.Node, error) {
	if source == localKind {
		return mapping(localKind, given), nil
	}
	// A git address may have an @ of its own, before its host.
	at := strings.LastIndex(given, "@")
	name, version := given[:max(at, 0)], given[at+1:]
	if !strings.Contains(name, "/") || version == "" {
		return nil, diag.Problemf("--add-package needs a version").WithHint("write OWNER/NAME@VERSION, or URL@REVISION with --source git")
	}
	if source == gitKind {
		return mapping(gitKind, name, "revision", version), nil
	}
	entry := mapping(hubKind, name, "version", version)
	if bounds := strings.Split(version, ","); len(bounds) > 1 {
		entry.Content[3] = &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: mapping(bounds...).Content}
	}
	return entry, nil
}

func mapping(keysAndValues ...string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, text := range keysAndValues {
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.TrimSpace(text)})
	}
	return node
}

// withEntry edits the file's syntax tree, so that its comments are kept.
func withEntry(text []byte, entry *yaml.Node) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		document = yaml.Node{Kind: yaml.DocumentNode, HeadComment: strings.TrimSpace(strings.TrimPrefix(string(text), "---")), Content: []*yaml.Node{mapping()}}
	}
	top := document.Content[0]
	if field(top, "packages") == nil {
		top.Content = append(top.Content, mapping("packages", "").Content...)
	}
	list := field(top, "packages")
	list.Kind, list.Tag, list.Value, list.Style = yaml.SequenceNode, "", "", 0
	if i := slices.IndexFunc(list.Content, func(old *yaml.Node) bool { return shortName(old) == shortName(entry) }); i >= 0 {
		entry.HeadComment, list.Content[i] = list.Content[i].HeadComment, entry
	} else {
		list.Content = append(list.Content, entry)
	}
	return encodeYAML(&document)
}

func field(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if len(pair) == 2 && pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

// shortName is the same for acme/dbt_kit on the hub and for a repository dbt-kit.git.
func shortName(entry *yaml.Node) string {
	location := cmp.Or(field(entry, "subdirectory"), field(entry, hubKind), field(entry, gitKind), field(entry, localKind), field(entry, "name"), entry)
	return strings.ReplaceAll(strings.TrimSuffix(path.Base(location.Value), ".git"), "-", "_")
}
