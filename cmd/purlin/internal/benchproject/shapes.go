package benchproject

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// Each shape in this file grows in one direction only, to show work that grows faster than its input.

// OneFile is Generate with every model's properties in one YAML file.
func OneFile(models int) fstest.MapFS {
	g := generator{files: Generate(models)}
	g.appendTo(propertiesFile, "models:\n")
	for _, name := range slices.Sorted(maps.Keys(g.files)) {
		if path.Base(name) == "_models.yml" {
			g.appendTo(propertiesFile, strings.TrimPrefix(string(g.files[name].Data), "models:\n"))
			delete(g.files, name)
		}
	}
	return g.files
}

// Chain is tables of which each reads the one before, and has a test.
func Chain(models int) fstest.MapFS {
	return repeated(models, "models", func(g generator, i int) {
		g.model(i, "materialized='table'", selectFrom(i-1))
		g.properties("- {name: m%d, columns: [{name: id, data_tests: [not_null]}]}", i)
	})
}

// Relationships is a tree of views, each with a test that also reads the root.
func Relationships(models int) fstest.MapFS {
	return repeated(models, "models", func(g generator, i int) {
		g.model(i, "materialized='view'", selectFrom((i+9)/10-1))
		g.properties(`- {name: m%d, columns: [{name: id, data_tests: [{relationships: {arguments: {to: "ref('m0')", field: id}}}]}]}`, i)
	})
}

// Ephemerals is a tree of ephemeral models, each with a test.
func Ephemerals(models int) fstest.MapFS {
	return repeated(models, "models", func(g generator, i int) {
		g.model(i, "materialized='ephemeral'", selectFrom((i+9)/10-1))
		g.properties("- {name: m%d, columns: [{name: id, data_tests: [not_null]}]}", i)
	})
}

// Schemas is views with a schema each.
func Schemas(models int) fstest.MapFS {
	return repeated(models, "", func(g generator, i int) { g.model(i, fmt.Sprintf("schema='s%d'", i), firstRow) })
}

// Incrementals is incremental models that have a key and follow changes of columns.
func Incrementals(models int) fstest.MapFS {
	return repeated(models, "", func(g generator, i int) {
		g.model(i, "materialized='incremental', unique_key='id', on_schema_change='sync_all_columns'", firstRow)
	})
}

// Snapshots is snapshots of one view.
func Snapshots(snapshots int) fstest.MapFS {
	return repeated(snapshots, "snapshots", func(g generator, i int) {
		if i == 0 {
			g.model(0, "materialized='view'", firstRow)
		}
		g.properties(`- {name: s%d, relation: "ref('m0')", config: {unique_key: id, strategy: check, check_cols: all}}`, i)
	})
}

// UnitTests is views with a unit test each.
func UnitTests(tests int) fstest.MapFS {
	return repeated(tests+1, "unit_tests", func(g generator, i int) {
		g.model(i, "materialized='view'", selectFrom(min(i-1, 0)))
		if i > 0 {
			g.properties(`- {name: u%[1]d, model: m%[1]d, given: [{input: "ref('m0')", rows: [{id: 2}]}], expect: {rows: [{id: 2}]}}`, i)
		}
	})
}

// Macros is models that each call a macro of their own, which dispatches and calls shared ones.
func Macros(macros int) fstest.MapFS {
	return repeated(macros, "", func(g generator, i int) {
		g.appendTo(fmt.Sprintf("macros/part_%d.sql", i/modelsPerFolder), g.fill("macro.sql", "<number>", fmt.Sprint(i)))
		g.model(i, "materialized='view'", fmt.Sprintf("select {{ measures_%d(['a', 'b', 'c']) }}", i))
	})
}

// Parents is one model that reads all the others.
func Parents(parents int) fstest.MapFS {
	return repeated(parents+1, "", func(g generator, i int) {
		g.model(i, "materialized='view'", firstRow)
		if i > 0 {
			g.appendTo("models/m0.sql", fmt.Sprintf("union all select * from {{ ref('m%d') }}\n", i))
		}
	})
}

// Columns is one incremental model under a contract, with every column described.
func Columns(columns int) fstest.MapFS {
	return repeated(columns, "models", func(g generator, i int) {
		if i == 0 {
			g.model(0, "materialized='incremental', unique_key='id', on_schema_change='append_new_columns', contract={'enforced': true}", "select 1 as id")
			g.properties("- name: m0\n  columns:\n  - {name: id, data_type: integer}")
		}
		g.appendTo("models/m0.sql", fmt.Sprintf("  , %[1]d as c%[1]d\n", i))
		g.properties("  - {name: c%[1]d, data_type: integer, description: The column %[1]d.}", i)
	})
}

// Seed is one seed file.
func Seed(rows int) fstest.MapFS {
	g := newGenerator()
	g.seed("raw", rows)
	return g.files
}

const (
	projectFile    = "dbt_project.yml"
	propertiesFile = "models/properties.yml"
	firstRow       = "select 1 as id, 'a' as name"
)

// repeated makes a project of count parts. section is the key of the list that their properties go in, if they have any.
func repeated(count int, section string, part func(g generator, i int)) fstest.MapFS {
	g := newGenerator()
	if section != "" {
		g.properties("%s:", section)
	}
	for i := range count {
		part(g, i)
	}
	return g.files
}

func (g generator) model(number int, config, sql string) {
	g.appendTo(fmt.Sprintf("models/m%d.sql", number), fmt.Sprintf("{{ config(%s) }}\n%s\n", config, sql))
}

func (g generator) properties(format string, values ...any) {
	g.appendTo(propertiesFile, fmt.Sprintf(format, values...)+"\n")
}

// selectFrom reads a model, or nothing if its number is negative.
func selectFrom(number int) string {
	if number < 0 {
		return firstRow
	}
	return fmt.Sprintf("select * from {{ ref('m%d') }}", number)
}
