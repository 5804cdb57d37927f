package main

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"purlin/compiler/nodetype"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// nodeExamples returns the example of each built-in type, which is also that of its reference page.
func nodeExamples(t *testing.T) map[string]*py.Dict {
	registry, _ := nodetype.NewRegistry(nil)
	examples := map[string]*py.Dict{}
	for _, name := range registry.Names() {
		nodeType, err := registry.Find("", name)
		if err != nil {
			t.Fatal(err)
		}
		examples[name] = nodeType.Definition.Dict("example")
	}
	return examples
}

func exampleArchive(example *py.Dict) string {
	var archive strings.Builder
	for name, text := range example.Dict("files").Pairs() {
		fmt.Fprintf(&archive, "-- %s --\n%s\n", name, strings.TrimSpace(py.Str(text)))
	}
	return archive.String()
}

func TestNodeTypeExamplesGiveTheirResults(t *testing.T) {
	t.Parallel()
	for name, example := range nodeExamples(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive := exampleArchive(example)
			if !strings.Contains(archive, "type: "+name+"\n") {
				t.Fatal("the example has no node of the type")
			}
			box := newSandbox(t, archive)
			box.purlin("build")
			result := trimmedLines(example.Text("result"))
			box.wantRows("select column_name from (describe "+example.Text("query")+")", strings.Split(result[0], " | ")...)
			box.wantRows(example.Text("query"), result[1:]...)
		})
	}
}

func nodeSchema(t *testing.T) func(text []byte) error {
	text, err := nodetype.Schema(nil)
	if err != nil {
		t.Fatal(err)
	}
	decode := func(text []byte) any {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("node.json", decode(text)); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("node.json")
	return func(text []byte) error {
		doc, err := yamldoc.Parse("node.yml", string(text))
		if err != nil {
			return err
		}
		return schema.Validate(decode(py.AppendJSON(nil, doc.Value())))
	}
}

func TestSchemaAcceptsTheNodesOfTheScripts(t *testing.T) {
	t.Parallel()
	validate, checked := nodeSchema(t), 0
	scripts, _ := filepath.Glob(scriptRoot + "/*/*.txtar")
	for _, script := range scripts {
		archive, err := txtar.ParseFile(script)
		if err != nil {
			t.Fatal(err)
		}
		text := txtar.Format(archive)
		if bytes.Contains(archive.Comment, []byte("exits 2")) || bytes.Contains(text, []byte("node_types/")) || bytes.Contains(text, []byte("model-paths")) {
			continue
		}
		for _, file := range archive.Files {
			if strings.HasPrefix(file.Name, "nodes/") && path.Ext(file.Name) == ".yml" {
				checked++
				if err := validate(file.Data); err != nil {
					t.Errorf("%s: %s: %v", script, file.Name, err)
				}
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d node files were found", checked)
	}
}

func TestSchemaRefusesMistakes(t *testing.T) {
	t.Parallel()
	validate := nodeSchema(t)
	for _, node := range []string{
		"{from: select 1}",
		"{type: selct, from: select 1}",
		"{type: select}",
		"{type: SELECT, from: select 1, colums: []}",
		"{type: select, from: select 1, create_as: index}",
		"{type: date_dimension, from: select 1}",
		"{type: date_dimension, days: 0}",
		"{type: date_dimension, zero_key: {number: 1}}",
		"{type: pivot, from: select 1, pivot_column: k, values: [{column: n, aggregate: median}]}",
		"{type: unpivot, from: select 1, unpivot: a, include_nulls: sometimes}",
	} {
		if validate([]byte(node)) == nil {
			t.Errorf("the schema accepts %s", node)
		}
	}
}
