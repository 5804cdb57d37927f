package nodetype

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"purlin/compiler/py"
)

var update = flag.Bool("update", false, "write the reference pages instead of comparing them")

const pagesFolder = "../../docs/nodes"

// TestReferencePagesAreCurrent compares docs/nodes with the definitions. Run it with -update after changing one.
func TestReferencePagesAreCurrent(t *testing.T) {
	pages := referencePages(t)
	for name, want := range pages {
		file := filepath.Join(pagesFolder, name)
		if *update {
			if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		got, err := os.ReadFile(file)
		if diff := cmp.Diff(want, string(got)); diff != "" || err != nil {
			t.Errorf("%s is out of date (%v); run go test ./compiler/nodetype -update\n%s", name, err, diff)
		}
	}
	files, _ := filepath.Glob(filepath.Join(pagesFolder, "*.md"))
	for _, file := range files {
		if pages[filepath.Base(file)] == "" {
			t.Errorf("%s is the page of no node type", file)
		}
	}
}

const generatedNotice = "<!-- Generated from macros/node_types by: go test ./compiler/nodetype -update -->\n\n"

func referencePages(t *testing.T) map[string]string {
	registry, _ := NewRegistry(nil)
	common, err := registry.load(registry.locate("", commonKeys, nil))
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	index := generatedNotice + "# Node types\n\n[Node files](../nodes.md) explains how nodes work, and how to write a type.\n\n| type | gives |\n|---|---|\n"
	for _, name := range registry.Names() {
		nodeType, err := registry.Find("", name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name+".md"] = typePage(nodeType)
		index += fmt.Sprintf("| [`%[1]s`](%[1]s.md) | %s |\n", name, cell(nodeType.Definition.Text("description")))
	}
	pages["README.md"] = index + "\n## Keys of every node\n\nA type may have other defaults, which its page gives.\n\n" + optionTable(common.Options)
	return pages
}

func typePage(t *Type) string {
	parts := []string{generatedNotice + "# " + t.Name, t.Definition.Text("description"), example(t.Definition.Dict("example"))}
	if guide := t.Definition.Text("guide"); guide != "" {
		parts = append(parts, "## How it works", guide)
	}
	parts = append(parts, "## Keys", "It takes the [keys of every node](README.md#keys-of-every-node). "+defaults(t))
	if own := slices.DeleteFunc(slices.Clone(t.Options), func(o *Option) bool { return o.Common }); len(own) > 0 {
		parts = append(parts, optionTable(own))
	}
	if len(t.sections) > 0 {
		parts = append(parts, "## Settings in purlin.yml", optionTable(t.sections))
	}
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// defaults says how a node of the type is stored unless it says otherwise.
func defaults(t *Type) string {
	value := func(key string) py.Value { return (&reader{}).readKey(t.Options[named(t.Options, key)], nil) }
	text := "By default it is a " + strings.ReplaceAll(py.Str(value("create_as")), "_", " ")
	switch {
	case t.Definition.Has("load"):
		text += ". It has its own way of loading, and so no `business_key`, and `truncate_before` can only be false"
	case value("create_as") == "view":
	case value("truncate_before") == true:
		text += " whose rows each run replaces"
	case value("business_key") == nil:
		text += " that each run appends to"
	default:
		text += ", merged on `" + strings.Join(py.DictOf("key", value("business_key")).Strings("key"), "`, `") + "`"
	}
	if !t.HasFrom() {
		text += ". It has no `from`"
	}
	return text + "."
}

func example(e *py.Dict) string {
	var page strings.Builder
	page.WriteString("## Example\n\n")
	for name, text := range e.Dict("files").Pairs() {
		language := strings.NewReplacer(".yml", "yaml", ".", "").Replace(path.Ext(py.Str(name)))
		fmt.Fprintf(&page, "`%s`:\n\n```%s\n%s\n```\n\n", name, language, strings.TrimSpace(py.Str(text)))
	}
	fmt.Fprintf(&page, "After `purlin build`, `%s` gives:\n\n", cell(e.Text("query")))
	for i, row := range strings.Split(strings.TrimSpace(e.Text("result")), "\n") {
		if fmt.Fprintf(&page, "| %s |\n", row); i == 0 {
			page.WriteString(strings.Repeat("|---", strings.Count(row, " | ")+1) + "|\n")
		}
	}
	return page.String()
}

func optionTable(options []*Option) string {
	return "| key | takes | default | meaning |\n|---|---|---|---|\n" + optionRows("", options)
}

func optionRows(prefix string, options []*Option) string {
	var rows strings.Builder
	for _, o := range options {
		fallback := ""
		if o.Default.IsScalar() {
			fallback = "`" + o.Default.Text() + "`"
		} else if o.Required {
			fallback = "required"
		}
		fmt.Fprintf(&rows, "| `%s%s` | %s | %s | %s |\n", prefix, o.Name, cell(o.Wanted()), cell(fallback), cell(o.Description))
		rows.WriteString(nestedRows(prefix+o.Name, o))
	}
	return rows.String()
}

func nestedRows(key string, o *Option) string {
	if o == nil {
		return ""
	}
	rows := optionRows(key+".", o.Options) + nestedRows(key+"[]", o.Items) + nestedRows(key+".NAME", o.Values)
	for _, alternative := range o.Alternatives {
		rows += nestedRows(key, alternative)
	}
	return rows
}

func cell(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "|", `\|`)
}
