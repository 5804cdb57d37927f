package dbt

import (
	"fmt"
	"os"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
)

// NodeRelation returns a node's relation. That of a source with an external_location prints as its files.
func (e *Env) NodeRelation(node *manifest.Node) (*Relation, error) {
	relation := e.Relation(node.Relation)
	if node.Kind != manifest.Source || !e.dialect.Adapter.ReadsFiles {
		return relation, nil
	}
	fields := sourceFields(node)
	if fields.Has("plugin") {
		return nil, diag.Errorf(node.At, "the source '%s' needs the Python plugin '%s', which purlin cannot run", node.Name, fields.Text("plugin"))
	}
	if !fields.Has("external_location") {
		return relation, nil
	}
	location, err := fillLocation(fields)
	if err != nil {
		return nil, diag.Errorf(node.At, "the external_location of '%s' cannot be filled in: %v", node.Name, err)
	}
	if isSQL := strings.Contains(location, "(") || strings.HasPrefix(location, "'"); !isSQL {
		location = e.dialect.QuoteText(location)
	}
	relation.external = location
	return relation, nil
}

// sourceFields are what an external_location may mention, itself among them.
func sourceFields(node *manifest.Node) *py.Dict {
	fields := py.DictOf(
		"name", node.Name, "identifier", node.Relation.Identifier, "schema", node.Relation.Schema,
		"database", py.OrNone(node.Relation.Database), "tags", py.ListOf(node.Tags),
	)
	if node.Source != nil {
		fields.Update(node.Source.SourceMeta)
	}
	fields.Update(node.Config.Dict.Dict("meta"))
	fields.Update(node.Meta)
	fields.Update(node.Config.Dict)
	return fields
}

func fillLocation(fields *py.Dict) (string, error) {
	location := fields.Text("external_location")
	switch formatter := fields.Text("formatter"); formatter {
	case "", "newstyle":
		var args py.Args
		for key, value := range fields.Pairs() {
			args.Keywords = append(args.Keywords, py.Keyword{Name: py.Str(key), Value: value})
		}
		filled, err := py.CallMethod(location, "format", args)
		return py.Str(filled), err
	case "oldstyle":
		filled, err := py.Binary(py.Mod, location, fields)
		return py.Str(filled), err
	case "template":
		return substitute(location, fields)
	default:
		return "", fmt.Errorf("formatter must be newstyle, oldstyle or template, not '%s'", formatter)
	}
}

// substitute is Python's string.Template.
func substitute(text string, fields *py.Dict) (filled string, err error) {
	filled = os.Expand(text, func(name string) string {
		if name == "$" {
			return name
		}
		if !fields.Has(name) {
			err = fmt.Errorf("nothing is named '%s'", name)
		}
		return py.Str(fields.Value(name))
	})
	return filled, err
}
