package benchproject

import (
	"fmt"
	"strings"
	"testing/fstest"
)

// Each shape in this file has many of something other than models, or one very large part.

// Sources is the tables of one source, each with a test and a model that reads it.
func Sources(tables int) fstest.MapFS {
	return repeated(tables, "sources", func(g generator, i int) {
		if i == 0 {
			g.properties("- name: raw\n  loaded_at_field: at\n  freshness: {warn_after: {count: 1, period: day}}\n  tables:")
		}
		g.properties("  - {name: t%d, columns: [{name: id, data_tests: [not_null]}]}", i)
		g.model(i, "materialized='view'", fmt.Sprintf("select * from {{ source('raw', 't%d') }}", i))
	})
}

// Packages is installed packages, each with macros and with ten models that read the package before.
func Packages(packages int) fstest.MapFS {
	return repeated(packages, "", func(g generator, i int) {
		folder := fmt.Sprintf("dbt_packages/p%d/", i)
		g.appendTo(folder+"dbt_project.yml", fmt.Sprintf("name: p%d\nversion: '1.0'\n", i))
		g.appendTo(folder+"macros/measures.sql", g.fill("macro.sql", "<number>", fmt.Sprint(i)))
		for number := 10 * i; number < 10*(i+1); number++ {
			g.appendTo(fmt.Sprintf("%smodels/m%d.sql", folder, number), fmt.Sprintf("select {{ measures_%d(['a']) }} from (%s)", i, selectFrom(number-10)))
		}
	})
}

// HugeModel is one model with a few tags on each line, which builds a list and a text as it goes.
func HugeModel(lines int) fstest.MapFS {
	return repeated(lines, "", func(g generator, i int) {
		if i == 0 {
			g.model(0, "materialized='view'", "{% set seen = namespace(text='', names=[]) %} select 1 as id")
		}
		g.appendTo("models/m0.sql", fmt.Sprintf(
			"{%% set c%[1]d = 'c%[1]d' %%}{%% do seen.names.append(c%[1]d) %%}{%% set seen.text = seen.text ~ c%[1]d %%}, {{ from_cents(%[1]d) }} as {{ c%[1]d }}\n", i))
	})
}

// DocBlocks is docs blocks of a kilobyte in one file, each of which describes a column.
func DocBlocks(blocks int) fstest.MapFS {
	return repeated(blocks, "models", func(g generator, i int) {
		if i%10 == 0 {
			g.model(i, "materialized='view'", firstRow)
			g.properties("- name: m%d\n  columns:", i)
		}
		g.appendTo("models/docs.md", fmt.Sprintf("{%% docs d%d %%}\n%s{%% enddocs %%}\n", i, strings.Repeat("What the column **means**, and why.\n", 28)))
		g.properties(`  - {name: c%[1]d, description: "{{ doc('d%[1]d') }}"}`, i)
	})
}

// Settings is models that each have a variable and an entry of their own in dbt_project.yml.
func Settings(models int) fstest.MapFS {
	var vars strings.Builder
	files := repeated(models, "", func(g generator, i int) {
		fmt.Fprintf(&vars, "  v%d: [%[1]d]\n", i)
		g.appendTo(projectFile, fmt.Sprintf("    m%d: {+tags: [t%[1]d]}\n", i))
		g.model(i, "materialized='view'", fmt.Sprintf("select {{ var('v%d') }} as id", i))
	})
	files[projectFile].Data = []byte(strings.Replace(string(files[projectFile].Data), "vars:\n", "vars:\n"+vars.String(), 1))
	return files
}

// Folders is models that each have a folder and a property file to themselves, ten levels down.
func Folders(models int) fstest.MapFS {
	return repeated(models, "", func(g generator, i int) {
		folder := "models/" + strings.Join(strings.Split(fmt.Sprintf("%010d", i), ""), "/")
		g.appendTo(fmt.Sprintf("%s/m%d.sql", folder, i), firstRow)
		g.appendTo(folder+"/properties.yml", fmt.Sprintf("models: [{name: m%d, description: One of many.}]\n", i))
	})
}

// Selectors is a selector for each of a tree of models, and one called all that joins them.
func Selectors(selectors int) fstest.MapFS {
	const file = "selectors.yml"
	var all []string
	files := repeated(selectors, "", func(g generator, i int) {
		if i == 0 {
			g.appendTo(file, "selectors:\n")
		}
		g.model(i, fmt.Sprintf("tags=['t%d']", i), selectFrom((i+9)/10-1))
		g.appendTo(file, fmt.Sprintf("- {name: s%d, definition: {union: ['+tag:t%[1]d', m%[1]d, 'path:models/m%[1]d.sql']}}\n", i))
		all = append(all, fmt.Sprintf("{method: selector, value: s%d}", i))
	})
	files[file].Data = fmt.Appendf(files[file].Data, "- {name: all, definition: {union: [%s]}}\n", strings.Join(all, ", "))
	return files
}

// Versions is the versions of one model, each with a test and a reader.
func Versions(versions int) fstest.MapFS {
	return repeated(versions, "models", func(g generator, i int) {
		if i == 0 {
			g.properties("- name: orders\n  columns: [{name: id, data_tests: [not_null]}]\n  versions:")
		}
		g.properties("  - {v: %d}", i+1)
		g.appendTo(fmt.Sprintf("models/orders_v%d.sql", i+1), firstRow)
		g.model(i, "materialized='view'", fmt.Sprintf("select * from {{ ref('orders', v=%d) }}", i+1))
	})
}

// Consumers is models that each have a group and an exposure, and look themselves up in the graph.
func Consumers(models int) fstest.MapFS {
	return repeated(models, "exposures", func(g generator, i int) {
		if i == 0 {
			g.appendTo("models/groups.yml", "groups:\n")
		}
		g.appendTo("models/groups.yml", fmt.Sprintf("- {name: g%d, owner: {name: Sales}}\n", i))
		g.properties(`- {name: e%[1]d, type: dashboard, owner: {name: Sales}, depends_on: ["ref('m%[1]d')"]}`, i)
		g.model(i, fmt.Sprintf("group='g%d'", i), "select '{{ graph.nodes[model.unique_id].group if execute }}' as id")
	})
}

// TestedColumns is one model with three tests on each column.
func TestedColumns(columns int) fstest.MapFS {
	return repeated(columns, "models", func(g generator, i int) {
		if i == 0 {
			g.model(0, "materialized='table'", firstRow)
			g.properties("- name: m0\n  columns:")
		}
		g.appendTo("models/m0.sql", fmt.Sprintf("  , %[1]d as c%[1]d\n", i))
		g.properties("  - {name: c%[1]d, data_tests: [unique, not_null, {accepted_values: {arguments: {values: [%[1]d]}}}]}", i)
	})
}

// WideSeed is one seed of a hundred rows.
func WideSeed(columns int) fstest.MapFS {
	g := newGenerator()
	for row := range 101 {
		cells := make([]string, columns)
		for i := range cells {
			if cells[i] = fmt.Sprint(row * i); row == 0 {
				cells[i] = fmt.Sprint("c", i)
			}
		}
		g.appendTo("seeds/wide.csv", strings.Join(cells, ",")+"\n")
	}
	return g.files
}

// Seeds is many small seeds.
func Seeds(seeds int) fstest.MapFS {
	return repeated(seeds, "", func(g generator, i int) { g.seed(fmt.Sprint("raw_", i), 10) })
}
