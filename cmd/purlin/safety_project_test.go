//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"purlin/runner/warehouse/snowflake/snowflaketest"
)

var safetySeed = flag.Uint64("safety-seed", 1, "the seed of the moments at which builds are killed or overlap")

// Batch n gives each of the ids the value n, and moves the keys of `merged` on by ten.
const (
	batchedIDs     = 1000
	batchedProject = `
-- dbt_project.yml --
name: demo
profile: demo
models: {demo: {audited: {+audit: true}}}
-- models/whole.sql --
{{ config(materialized='table') }}
select id, cast({{ var('batch') }} as integer) as v, cast('2024-01-{{ '%02d' % var('batch') }}' as timestamp) as changed from raw.ids
-- models/audited.sql --
{{ config(materialized='table') }} select * from {{ ref('whole') }}
-- models/audited.yml --
models: [{name: audited, columns: [{name: id, data_tests: [unique]}]}]
-- models/shifting.sql --
{{ config(materialized=['view', 'table'][var('batch') % 2]) }} select id, {{ var('batch') }} as v from raw.ids
-- models/merged.sql --
{{ config(materialized='incremental', unique_key='id', incremental_strategy='merge') }}
select id + 10 * v as id, v from {{ ref('whole') }}
-- models/filtered.sql --
{{ config(materialized='incremental') }}
select id, v from {{ ref('whole') }} {% if is_incremental() %} where v > (select max(v) from {{ this }}) {% endif %}
-- models/appended.sql --
{{ config(materialized='incremental') }} select id, v from {{ ref('whole') }}
-- snapshots/history.yml --
snapshots: [{name: history, relation: ref('whole'), config: {strategy: timestamp, unique_key: id, updated_at: changed}}]
-- nodes/staged.yml --
{type: stage, from: ref('whole'), ldts: changed, hashkeys: {hk: id}, hashdiffs: {hd: [v]}}
-- nodes/satellite.yml --
{type: satellite, from: ref('staged'), hashkey: hk, hashdiff: hd, payload: [v]}
`
)

// batchedSite is that project on one of the warehouses.
type batchedSite struct {
	*sandbox
	// server is nil on DuckDB.
	server *snowflaketest.Server
}

// onBothWarehouses has test called for each, with a way to make fresh sites there.
func onBothWarehouses(t *testing.T, test func(t *testing.T, open func(*testing.T) *batchedSite)) {
	ids := make([]string, batchedIDs)
	for i := range ids {
		ids[i] = fmt.Sprintf("(%d)", i)
	}
	setUp := []string{"create schema raw", "create table raw.ids (id integer)", "insert into raw.ids values " + strings.Join(ids, ", ")}
	t.Run("DuckDB", func(t *testing.T) {
		t.Parallel()
		test(t, func(t *testing.T) *batchedSite {
			box := newSandbox(t, batchedProject)
			box.start(sqlClient, "exec", strings.Join(setUp, ";")).exits(0)
			return &batchedSite{sandbox: box}
		})
	})
	t.Run("Snowflake", func(t *testing.T) {
		t.Parallel()
		test(t, func(t *testing.T) *batchedSite {
			box, server := snowflakeSandbox(t, batchedProject)
			server.Exec(setUp...)
			return &batchedSite{box, server}
		})
	})
}

func buildOf(batch int) []string {
	return []string{"build", "--vars", fmt.Sprintf("{batch: %d}", batch)}
}

func (s *batchedSite) rows(query string) []string {
	s.t.Helper()
	if s.server != nil {
		return s.server.Rows(query)
	}
	return trimmedLines(s.start(sqlClient, "query", query).exits(0))
}

func (s *batchedSite) relations() []string {
	return s.rows("select lower(table_name) from information_schema.tables where lower(table_schema) = 'main' order by 1")
}

// wantedSums returns the count and the sum of each relation's values after some batches, each built so many times.
func wantedSums(batches, times int) map[string]string {
	if batches == 0 {
		return nil
	}
	sums := func(count, sum int) string { return fmt.Sprintf("%d | %d", count, sum) }
	total := batches * (batches + 1) / 2
	last, all := sums(batchedIDs, batchedIDs*batches), sums(batchedIDs*batches, batchedIDs*total)
	return map[string]string{
		"whole": last, "audited": last, "shifting": last, "filtered": all, "history": all, "satellite": all, "current": last,
		"merged":   sums(batchedIDs+10*(batches-1), batchedIDs*batches+10*(total-batches)),
		"appended": sums(times*batchedIDs*batches, times*batchedIDs*total),
	}
}

// sums is what wantedSums says, as it is. It leaves out a relation that is missing or empty.
func (s *batchedSite) sums() map[string]string {
	present, selects := s.relations(), []string{"select 'none', 0, 0"}
	for name := range wantedSums(1, 1) {
		relation, rows := name, "v is not null"
		switch name {
		case "current":
			relation, rows = "history", "dbt_valid_to is null"
		case "satellite":
			rows = "rsrc = 'whole'"
		}
		if slices.Contains(present, relation) {
			selects = append(selects, fmt.Sprintf("select '%s', count(*), cast(sum(v) as bigint) from %s where %s", name, relation, rows))
		}
	}
	sums := map[string]string{}
	for _, row := range s.rows(strings.Join(selects, " union all ")) {
		if name, sum, _ := strings.Cut(row, " | "); !strings.HasPrefix(sum, "0 ") {
			sums[name] = sum
		}
	}
	return sums
}

// wantSettled requires every row of some batches, once, and nothing that a run makes only for a while.
func (s *batchedSite) wantSettled(batches, times int) {
	s.t.Helper()
	if got, want := s.sums(), wantedSums(batches, times); !maps.Equal(got, want) {
		s.t.Fatalf("after batch %d the counts and sums are\n%v, want\n%v", batches, got, want)
	}
	want := []string{"appended", "audited", "filtered", "history", "merged", "satellite", "shifting", "staged", "whole"}
	if got := s.relations(); !slices.Equal(got, want) {
		s.t.Fatalf("after batch %d the schema has %v", batches, got)
	}
	for _, pattern := range []string{".*", "*.jsonl"} {
		if left, _ := fs.Glob(os.DirFS(filepath.Join(s.dir, "target")), pattern); len(left) > 0 {
			s.t.Fatalf("after batch %d the target folder has %v", batches, left)
		}
	}
}

func (s *sandbox) wantWholeArtifacts() {
	s.t.Helper()
	paths, err := filepath.Glob(filepath.Join(s.dir, "target", "*.json"))
	s.check(err)
	for _, path := range paths {
		if text, err := os.ReadFile(path); err != nil || !json.Valid(text) {
			s.t.Fatalf("%s is not whole: %v", path, err)
		}
	}
}
