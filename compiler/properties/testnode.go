package properties

import (
	"crypto/md5"
	"encoding/hex"
	"strings"

	"purlin/compiler/config"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// dbt's rules for the names of generic tests. Ids and stored failures depend on them.
const (
	longestAlias = 63
	keptOfAlias  = 30
	idHashLength = 10
)

// TestNode returns the node for one of the entry's tests, and the config that the test asks for.
// The node refers to the resource under test, and to nothing else yet.
func (e *Entry) TestNode(t Test) (*manifest.Node, config.Layer) {
	node := &manifest.Node{
		Kind: manifest.Test, Name: t.name, Package: e.Package, At: t.At, OriginalPath: e.File.OriginalPath,
		Description: t.description, Language: "sql", Checksum: manifest.Checksum{Name: "none"},
		Tags:    SortedSet(t.tags, t.Config.Values.Strings("tags")),
		Generic: &manifest.GenericTest{Name: t.macro, Namespace: t.namespace, Kwargs: t.arguments, ColumnName: t.columnName},
	}
	subject, call := e.attach(node)
	settings, fileName := t.Config, t.name
	if t.name == "" {
		node.Name, fileName = t.generatedNames(subject, e.Kind == manifest.Source)
		if fileName != node.Name && !settings.Values.Has("alias") {
			settings.Values = overlay(settings.Values, py.DictOf("alias", fileName))
		}
	}
	t.arguments.Set("model", "{{ get_where_subquery("+call+") }}")
	node.ID = "test." + e.Package + "." + node.Name + "." + t.hash(node.Name)
	node.Path = fileName + ".sql"
	node.FQN = FQN(e.Package, withoutTopFolder(e.File.OriginalPath), node.Name)
	node.RawCode = "{{ " + node.Generic.Macro() + "(**_dbt_generic_test_kwargs) }}" + configCall(settings.Values)
	return node, settings
}

// attach points a test at the entry's resource, and returns how test names and templates refer to that.
func (e *Entry) attach(test *manifest.Node) (subject, call string) {
	if e.Kind == manifest.Source {
		source := e.Node.Source.SourceName
		test.Generic.FileKey = "sources." + source
		test.Sources = []manifest.SourceRef{{Source: source, Table: e.Name, At: test.At}}
		return source + "_" + e.Name, "source(" + py.Repr(source) + ", " + py.Repr(e.Name) + ")"
	}
	test.Generic.FileKey = string(e.Kind) + "s." + e.Name
	test.Refs = []manifest.Ref{{Name: e.Name, Version: e.Version, At: test.At}}
	if e.Version == nil {
		return e.Name, "ref(" + py.Repr(e.Name) + ")"
	}
	version := py.Str(e.Version)
	return e.Name + "_v" + version, "ref(" + py.Repr(e.Name) + ", version=" + py.Repr(version) + ")"
}

// generatedNames returns the name of a test that was given none, and a form of it that fits an identifier.
func (t Test) generatedNames(subject string, ofSource bool) (full, short string) {
	prefix := t.macro + "_" + subject
	if ofSource {
		prefix = "source_" + prefix
	}
	if t.namespace != "" {
		prefix = t.namespace + "_" + prefix
	}
	var words []string
	for _, key := range t.arguments.SortedKeys() {
		value, _ := t.arguments.Get(key)
		for _, part := range parts(value) {
			words = append(words, underscored(py.Str(part)))
		}
	}
	full = prefix + "_" + strings.Join(words, "__")
	if len([]rune(full)) <= longestAlias {
		return full, full
	}
	kept := []rune(prefix)
	return full, string(kept[:min(len(kept), keptOfAlias)]) + "_" + md5Hex(full)
}

func parts(argument py.Value) []py.Value {
	switch argument := argument.(type) {
	case *py.List:
		return argument.Items
	case *py.Dict:
		var values []py.Value
		for _, value := range argument.Pairs() {
			values = append(values, value)
		}
		return values
	}
	return []py.Value{argument}
}

func notInIdentifier(c rune) bool {
	return c != '_' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
}

// underscored replaces each run of characters that cannot be in an identifier by one underscore.
func underscored(text string) string {
	var b strings.Builder
	inRun := false
	for _, c := range text {
		if !notInIdentifier(c) {
			b.WriteRune(c)
		} else if !inRun {
			b.WriteByte('_')
		}
		inRun = notInIdentifier(c)
	}
	return b.String()
}

// hash tells apart tests that have the same name.
func (t Test) hash(name string) string {
	namespace := "None"
	if t.namespace != "" {
		namespace = t.namespace
	}
	sum := md5Hex(name + "{'kwargs': " + canonicalRepr(t.arguments) + ", 'name': " + py.Repr(t.macro) + ", 'namespace': " + py.Repr(namespace) + "}")
	return sum[len(sum)-idHashLength:]
}

// canonicalRepr is Python's repr of a value whose keys are sorted and whose scalars are all text.
func canonicalRepr(value py.Value) string {
	var members []string
	switch value := value.(type) {
	case *py.Dict:
		for _, key := range value.SortedKeys() {
			item, _ := value.Get(key)
			members = append(members, py.Repr(key)+": "+canonicalRepr(item))
		}
		return "{" + strings.Join(members, ", ") + "}"
	case *py.List:
		for _, item := range value.Items {
			members = append(members, canonicalRepr(item))
		}
		return "[" + strings.Join(members, ", ") + "]"
	}
	return py.Repr(py.Str(value))
}

func md5Hex(text string) string {
	sum := md5.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}

// configCall spells a test's config as dbt does in raw_code. It is shown, never rendered.
func configCall(values *py.Dict) string {
	if values.Len() == 0 {
		return ""
	}
	var arguments []string
	for key, value := range values.Pairs() {
		spelled := py.Str(value)
		if _, isText := value.(string); isText {
			spelled = `"` + strings.ReplaceAll(spelled, `"`, `\"`) + `"`
		}
		arguments = append(arguments, py.Str(key)+"="+spelled)
	}
	return "{{ config(" + strings.Join(arguments, ",") + ") }}"
}
