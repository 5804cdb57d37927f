package yamldoc

import (
	"errors"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// shortMapping is the most keys that are compared one by one rather than indexed.
const shortMapping = 16

// Parse reads a file's one document. An empty file gives nil. Errors are diagnostics placed in file.
func Parse(file, text string) (*Node, error) {
	documents, err := parseStream(text)
	if err != nil {
		return nil, syntaxError(file, text, err)
	}
	if len(documents) == 0 {
		return nil, nil
	}
	b := builder{file: file, doc: newDocument(text)}
	if len(documents) > 1 {
		return nil, b.place(documents[1]).Errorf("a second YAML document starts here").
			WithHint("remove the '---' line before it, or move the rest to a file of its own")
	}
	return b.build(documents[0], 1)
}

// parseStream returns the top node of each document that has content.
func parseStream(text string) ([]*yaml.Node, error) {
	masked := needsMask(text)
	if masked {
		text = mask(text)
	}
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if masked {
			unmask(&document)
		}
		if top := document.Content[0]; top.Tag != "!!null" {
			documents = append(documents, top)
		}
	}
}

// builder turns the library's nodes into ours. An alias shares its anchor's node, so building takes linear time;
// the limits protect whoever walks the result.
type builder struct {
	file    string
	doc     *document
	anchors map[*yaml.Node]anchor
	// size counts the values so far as if aliases were written out; aliased is the part that aliases added.
	size, aliased int
	deepest       int
}

type anchor struct {
	node         *Node
	size, height int
}

func (b *builder) place(raw *yaml.Node) *Node {
	return &Node{At: diag.Position{File: b.file, Line: raw.Line, Column: raw.Column}, doc: b.doc}
}

func (b *builder) build(raw *yaml.Node, depth int) (*Node, error) {
	if raw.Kind == yaml.AliasNode {
		return b.alias(raw, depth)
	}
	if raw.Anchor == "" {
		return b.content(raw, depth)
	}
	size, deepest := b.size, b.deepest
	b.deepest = depth
	node, err := b.content(raw, depth)
	if b.anchors == nil {
		b.anchors = map[*yaml.Node]anchor{}
	}
	b.anchors[raw] = anchor{node: node, size: b.size - size, height: b.deepest - depth}
	b.deepest = max(b.deepest, deepest)
	return node, err
}

func (b *builder) alias(raw *yaml.Node, depth int) (*Node, error) {
	target, finished := b.anchors[raw.Alias]
	if !finished {
		return nil, b.place(raw).Errorf("the alias *%s is inside the value that it stands for", raw.Value)
	}
	b.size += target.size
	if b.aliased += target.size; b.aliased > maxValues {
		return nil, b.place(raw).Errorf("the aliases in this file expand past the limit of %d values", maxValues).
			WithHint("look for anchors that repeat other aliases many times, or split the file")
	}
	return target.node, b.reach(raw, depth+target.height)
}

func (b *builder) reach(raw *yaml.Node, depth int) error {
	if b.deepest = max(b.deepest, depth); depth > maxDepth {
		return b.place(raw).Errorf("values are nested past the limit of %d levels", maxDepth)
	}
	return nil
}

func (b *builder) content(raw *yaml.Node, depth int) (*Node, error) {
	if err := b.reach(raw, depth); err != nil {
		return nil, err
	}
	b.size += 1 + len(raw.Value)/bytesPerValue
	node := b.place(raw)
	if raw.Kind == yaml.ScalarNode {
		return node, node.setScalar(raw)
	}
	if raw.Tag != "!!map" && raw.Tag != "!!seq" {
		return nil, unknownTag(node, raw.Tag)
	}
	node.kind, node.children = sequenceKind, make([]*Node, len(raw.Content))
	for i, child := range raw.Content {
		var err error
		if node.children[i], err = b.build(child, depth+1); err != nil {
			return nil, err
		}
	}
	if raw.Kind == yaml.MappingNode {
		node.kind = mappingKind
		return node, b.settleKeys(node, raw)
	}
	return node, nil
}

// settleKeys applies a mapping's merge keys and leaves each key once.
func (b *builder) settleKeys(mapping *Node, raw *yaml.Node) error {
	var merged []*Node
	own := mapping.children[:0]
	for i := 0; i < len(raw.Content); i += 2 {
		key, value := mapping.children[i], mapping.children[i+1]
		switch {
		case key.kind != scalarKind:
			return key.Errorf("a key must be a single value, not %s", key.describe()).
				WithHint(`put quotes around a value that starts with a brace, as in "{{ ... }}"`)
		case raw.Content[i].Style == 0 && strings.HasPrefix(strings.TrimPrefix(key.written, "-"), noBreakSpace):
			return key.Errorf("this line is indented with no-break spaces, which YAML takes for part of a key").WithHint(noBreakSpaceHint)
		case raw.Content[i].Tag == "!!merge":
			pairs, err := mergedPairs(key, value)
			if err != nil {
				return err
			}
			merged = append(merged, pairs...)
		default:
			own = append(own, key, value)
		}
	}
	mapping.children = distinct(own, b.warnRepeated)
	if len(merged) > 0 {
		mapping.children = distinct(append(merged, mapping.children...), func(_, _ *Node) {})
	}
	return nil
}

// mergedPairs returns what a << key brings, the pairs that give way first.
func mergedPairs(key, value *Node) ([]*Node, error) {
	if value.IsMapping() {
		return value.children, nil
	}
	if !value.IsSequence() || slices.ContainsFunc(value.children, func(n *Node) bool { return !n.IsMapping() }) {
		return nil, key.Errorf("'<<' merges a mapping or a list of mappings")
	}
	var pairs []*Node
	for _, item := range slices.Backward(value.children) {
		pairs = append(pairs, item.children...)
	}
	return pairs, nil
}

// distinct keeps, in place, each key's first turn and last value, as a Python dict does.
func distinct(pairs []*Node, repeated func(earlier, later *Node)) []*Node {
	var index *py.Dict
	if len(pairs) > 2*shortMapping {
		index = py.NewDict()
	}
	kept := pairs[:0]
	for i := 0; i < len(pairs); i += 2 {
		key, value := pairs[i], pairs[i+1]
		if at := keyIndex(kept, index, key); at >= 0 {
			repeated(kept[at], key)
			kept[at], kept[at+1] = key, value
			continue
		}
		if index != nil {
			index.Set(key.scalar, int64(len(kept)))
		}
		kept = append(kept, key, value)
	}
	return kept
}

func keyIndex(pairs []*Node, index *py.Dict, key *Node) int {
	if index != nil {
		if at, found := index.Get(key.scalar); found {
			return int(at.(int64))
		}
		return -1
	}
	for i := 0; i < len(pairs); i += 2 {
		if py.Equal(pairs[i].scalar, key.scalar) {
			return i
		}
	}
	return -1
}

func (b *builder) warnRepeated(earlier, later *Node) {
	warning := diag.Errorf(later.At, "the key '%s' is repeated, so its value on line %d is ignored", later.written, earlier.At.Line)
	b.doc.warnings = append(b.doc.warnings, warning.WithHint("remove one of the two").Named("DuplicateYAMLKeysDeprecation"))
}
