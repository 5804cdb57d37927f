package main

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"purlin/compiler/dialect"
	"purlin/runner/warehouse/snowflake/snowflaketest"
)

// The relation is called thing. It has the tag area, and each of its columns but id has the tag pii.
// The second version, which the variable v selects, has the column added.
const (
	taggedProject = `-- dbt_project.yml --
{name: demo, profile: demo, on-run-end: "{{ apply_meta_as_tags(results) }}"}
`
	taggedRows  = `select 1 as id, {{ var('v') }} as secret{{ ', 7 as added' if var('v') == 2 }}`
	tagArea     = `meta={'database_tags': {'area': 'x'}}`
	piiMeta     = `meta: {database_tags: {pii: "y"}}`
	piiColumns  = `[{name: secret, ` + piiMeta + `}, {name: added, ` + piiMeta + `}]`
	wideColumns = 120
)

func taggedModel(config string) string {
	return "-- models/thing.sql --\n{{ config(" + tagArea + ", " + config + ") }}" + taggedRows +
		"\n-- models/thing.yml --\nmodels: [{name: thing, columns: " + piiColumns + "}]\n"
}

func taggedNode(keys string) string {
	// A node may list only columns that it has, so its second version adds one with no tag.
	return "-- nodes/thing.yml --\n{type: select, from: \"" + strings.Replace(taggedRows, "added", "plain", 1) + "\", config: {meta: {database_tags: {area: x}}}, " + keys +
		`, columns: [{name: secret, description: hush, ` + piiMeta + `}]}` + "\n"
}

// wideModel gains more tagged columns in its second version than one statement can tag.
func wideModel(config string) string {
	var columns []string
	for i := range wideColumns {
		columns = append(columns, fmt.Sprintf("{name: c%d, %s}", i, piiMeta))
	}
	return fmt.Sprintf("-- models/thing.sql --\n{{ config(%s, %s) }}select 1 as id{%% for i in range([1, %d][var('v') - 1]) %%}, 1 as c{{ i }}{%% endfor %%}\n", tagArea, config, wideColumns) +
		"-- models/thing.yml --\nmodels: [{name: thing, columns: [" + strings.Join(columns, ", ") + "]}]\n"
}

const (
	taggedSeeds = `-- seeds/first.csv --
id,secret
1,1
-- seeds/second.csv --
id,secret,added
1,2,7
-- seeds/thing.yml --
seeds:
  - {name: first, config: {alias: thing, enabled: "{{ var('v') == 1 }}", meta: {database_tags: {area: x}}}, columns: ` + piiColumns + `}
  - {name: second, config: {alias: thing, enabled: "{{ var('v') == 2 }}", meta: {database_tags: {area: x}}}, columns: ` + piiColumns + `}
`
	taggedSnapshot = `-- snapshots/thing.sql --
{% snapshot thing %}{{ config(unique_key='id', strategy='check', check_cols=['secret'], ` + tagArea + `) }}` + taggedRows + `{% endsnapshot %}
-- snapshots/thing.yml --
snapshots: [{name: thing, columns: ` + piiColumns + `}]
`
	swappingMaterialization = `-- macros/mine.sql --
{% materialization mine, default %}
  {% do run_query('create or replace table ' ~ this ~ '_next as ' ~ sql) %}
  {% call statement('main') %}alter table {{ this }}_next {{ 'swap with' if load_relation(this) else 'rename to' }} {{ this }}{% endcall %}
  {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}
`
)

// No reader finds a tagged relation or column without its tags, whichever statement fails.
func TestSnowflakeNeverShowsARelationWithoutItsTags(t *testing.T) {
	t.Parallel()
	for name, project := range map[string]string{
		"view":                  taggedModel("materialized='view', secure=true, persist_docs={'columns': true}"),
		"table":                 taggedModel("materialized='table', cluster_by='id', copy_grants=true"),
		"audited table":         taggedModel("materialized='table', audit=true, copy_grants=true") + "-- tests/passes.sql --\nselect * from {{ ref('thing') }} where id is null\n",
		"view to table":         taggedModel("materialized=['view', 'table'][var('v') - 1]"),
		"dynamic table":         taggedModel("materialized='dynamic_table', full_refresh=true, target_lag='1 hour', snowflake_warehouse='SMALL_WH'"),
		"incremental":           taggedModel("materialized='incremental', on_schema_change='append_new_columns'"),
		"own materialization":   taggedModel("materialized='mine'") + swappingMaterialization,
		"seed":                  taggedSeeds,
		"snapshot":              taggedSnapshot,
		"node table":            taggedNode("create_as: table, truncate_before: false"),
		"node view":             taggedNode("create_as: view"),
		"wide table":            wideModel("materialized='table'"),
		"wide table and grants": wideModel("materialized='table', copy_grants=true"),
		"wide dynamic table":    wideModel("materialized='dynamic_table', full_refresh=true, target_lag='1 hour', snowflake_warehouse='SMALL_WH'"),
		"wide incremental":      wideModel("materialized='incremental', on_schema_change='append_new_columns'"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			failEachStatementOfTaggedBuilds(t, project)
		})
	}
}

// watchTags fails the test if thing lacks a tag after any statement.
func watchTags(t *testing.T, server *snowflaketest.Server) {
	var failed atomic.Bool
	server.Observe(func(statement snowflaketest.Statement) {
		thing, exists := server.Object("thing")
		var bare []string
		if exists && thing.Tags["DEMO.MAIN.AREA"] != "x" {
			bare = append(bare, "the relation")
		}
		for _, column := range thing.Columns {
			if column.Tags["DEMO.MAIN.PII"] != "y" && !slices.Contains([]string{"ID", "PLAIN"}, column.Name) && !strings.HasPrefix(column.Name, "DBT_") {
				bare = append(bare, column.Name)
			}
		}
		if len(bare) > 0 && !failed.Swap(true) {
			t.Errorf("%v can be seen without tags after:\n%s", bare, statement.SQL)
		}
	})
}

func failEachStatementOfTaggedBuilds(t *testing.T, project string) {
	box, server := snowflakeSandbox(t, taggedProject+project)
	watchTags(t, server)
	build := func(version int) *sandboxProcess {
		return box.start("purlin", "build", "--threads", "1", "--vars", fmt.Sprintf("{v: %d}", version))
	}
	restart := func() {
		server.Exec("drop schema if exists _purlin", "drop schema main", "create schema main")
		build(1).exits(0)
		server.ClearLog()
	}
	restart()
	build(2).exits(0)
	if thing, _ := server.Object("thing"); len(thing.Columns) < 3 {
		t.Fatalf("the second version has the columns %v", thing.Columns)
	}
	writes := func(s snowflaketest.Statement) bool { return !dialect.Snowflake.OnlyReads(s.SQL) }
	for i, statement := range server.Statements() {
		if server.ClearFaults(); slices.ContainsFunc(server.Statements(), writes) {
			restart()
		}
		server.Inject(snowflaketest.Fault{Nth: i + 1})
		<-build(2).ended
		if _, exists := server.Object("thing"); !exists {
			t.Fatalf("thing is gone when this fails:\n%s", statement.SQL)
		}
	}
}

func TestSnowflakeTagStatementsGrowWithTheChanges(t *testing.T) {
	t.Parallel()
	box, server := snowflakeSandbox(t, taggedProject+wideModel("materialized=var('as'), copy_grants=true"))
	watchTags(t, server)
	alterations := func(materialized string) (count int) {
		server.ClearLog()
		box.purlin("run", "--vars", "{v: 2, as: "+materialized+"}")
		for _, statement := range server.Statements() {
			count += min(1, strings.Count(statement.SQL, " set tag "))
		}
		return count
	}
	if first, second := alterations("incremental"), alterations("incremental"); first != 3 || second != 0 {
		t.Errorf("%d columns took %d statements to tag, and %d once they were tagged", wideColumns, first, second)
	}
	server.Exec("grant select on thing to role reader")
	alterations("table")
	if thing, _ := server.Object("thing"); len(thing.Grants["SELECT"]) != 1 {
		t.Errorf("copy_grants kept %v", thing.Grants)
	}
	if count := alterations("view"); count > wideColumns+1 {
		t.Errorf("a view took %d statements to tag", count)
	}
}

func TestSampleProjectHasItsTagsOnDuckDB(t *testing.T) {
	t.Parallel()
	box := sampleSandbox(t)
	box.purlin("build")
	box.wantRows("select relation_name, column_name, tag_value from _purlin.tags order by 1, 2",
		"customer_revenue | customer_name | confidential", "customer_revenue | NULL | finance", "stg_customers | customer_name | confidential")
}

func TestSampleProjectUsesItsSnowflakeTarget(t *testing.T) {
	t.Parallel()
	box, account := sampleSandbox(t), loopbackAccount(t)
	box.env = append(append(box.env, account.variables()...), "SNOWFLAKE_LARGE_WAREHOUSE=big_wh")
	box.purlin("debug", "--target", "snowflake")
	if said := box.purlin("build", "--target", "snowflake", "--select", "+customer_revenue", "--indirect-selection", "empty"); !strings.Contains(said, "Initial Run - Using warehouse big_wh") {
		t.Errorf("orders did not use the large warehouse:\n%s", said)
	}
	if revenue, _ := account.server.Object("customer_revenue"); revenue.Tags["DEMO.MAIN.DEPARTMENT"] != "finance" {
		t.Errorf("customer_revenue has the tags %v", revenue.Tags)
	}
}
