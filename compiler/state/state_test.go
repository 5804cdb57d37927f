package state

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
	"purlin/dag"
)

const ordersID = "model.shop.orders"

func shop() *manifest.Manifest {
	orders := &manifest.Node{
		ID: ordersID, Kind: manifest.Model, Name: "orders", FQN: []string{"shop", "orders"}, RawCode: "select\n1",
		Relation: dialect.Relation{Database: "a.b", Schema: "main", Identifier: "orders"}, RelationName: `"a.b".main."orders"`,
		Config: manifest.Config{Dict: py.DictOf("materialized", "table", "access", "protected",
			"persist_docs", py.DictOf("columns", true), "contract", py.DictOf("enforced", true))},
		UnrenderedConfig: py.DictOf("materialized", "table"), ContractChecksum: "1",
		Columns: []*manifest.Column{{Name: "id", DataType: "varchar(5)", Constraints: []manifest.Constraint{{Type: "not_null"}}}},
		Macros:  []string{"macro.shop.outer", "macro.dbt.concat"},
		Inputs:  map[string]string{"var:rate": "1", "env_var:RUN_DATE": "1"},
	}
	return &manifest.Manifest{Project: "shop", Nodes: map[string]*manifest.Node{ordersID: orders}, Macros: map[string]*manifest.Macro{
		"macro.shop.outer": {ID: "macro.shop.outer", Package: "shop", Macros: []string{"macro.shop.inner"}},
		"macro.shop.inner": {ID: "macro.shop.inner", Package: "shop", Macros: []string{"macro.shop.outer"}},
		"macro.dbt.concat": {ID: "macro.dbt.concat", Package: "dbt"},
	}}
}

func folder(t *testing.T, files map[string]string) *State {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(dir)
}

// save writes m as the invocation "first" would, with the digests of the invocation digestsOf.
func save(t *testing.T, m *manifest.Manifest, digestsOf string) *State {
	t.Helper()
	var saved, sums bytes.Buffer
	if err := m.WriteJSON(&saved, manifest.Metadata{InvocationID: "first", Adapter: "duckdb"}); err != nil {
		t.Fatal(err)
	}
	if err := WriteDigests(&sums, m, digestsOf); err != nil {
		t.Fatal(err)
	}
	return folder(t, map[string]string{"manifest.json": saved.String(), DigestsFile: sums.String()})
}

// differences returns the kinds of modification that orders has in m, then the warnings or the error.
func differences(t *testing.T, s *State, m *manifest.Manifest) string {
	t.Helper()
	settings, _ := yamldoc.Parse("purlin.yml", "state: {ignore_vars: [RUN_DATE]}")
	var found, warnings []string
	c, err := s.Compare(m, settings, func(d *diag.Diagnostic) error {
		warnings = append(warnings, d.Message)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range strings.Fields("modified .body .configs .relation .persisted_descriptions .contract .macros .vars") {
		test, err := c.Test(strings.Replace(name, ".", "modified.", 1))
		if err != nil {
			return "error " + err.Error()
		}
		if n := m.Nodes[ordersID]; n != nil && test(n) {
			found = append(found, name)
		}
	}
	return strings.Join(append(found, warnings...), " ")
}

func TestModifications(t *testing.T) {
	type (
		node    = *manifest.Node
		project = *manifest.Manifest
	)
	const broken = "model 'orders' breaks its saved contract: "
	s := save(t, shop(), "first")
	for name, test := range map[string]struct {
		change func(node, project)
		want   string
	}{
		"line endings":       {func(n node, _ project) { n.RawCode = "select\r\n1" }, ""},
		"tags":               {func(n node, _ project) { n.UnrenderedConfig.Set("tags", "new") }, ""},
		"another target":     {func(n node, _ project) { n.Relation.Schema = "dev" }, ""},
		"description":        {func(n node, _ project) { n.Description = "not persisted" }, ""},
		"built-in macro":     {func(_ node, m project) { m.Macros["macro.dbt.concat"].SQL = "other" }, ""},
		"exempt variable":    {func(n node, _ project) { n.Inputs["env_var:RUN_DATE"] = "2" }, ""},
		"variable":           {func(n node, _ project) { n.Inputs["var:rate"] = "2" }, "modified .vars"},
		"body":               {func(n node, _ project) { n.RawCode = "select 2" }, "modified .body"},
		"config":             {func(n node, _ project) { n.UnrenderedConfig.Delete("materialized") }, "modified .configs"},
		"alias":              {func(n node, _ project) { n.UnrenderedConfig.Set("alias", "o") }, "modified .relation"},
		"access":             {func(n node, _ project) { n.Config.Set("access", "public") }, "modified"},
		"folder":             {func(n node, _ project) { n.FQN = []string{"shop", "marts", "orders"} }, "modified"},
		"column description": {func(n node, _ project) { n.Columns[0].Description = "key" }, "modified .persisted_descriptions"},
		"inner macro":        {func(_ node, m project) { m.Macros["macro.shop.inner"].SQL = "other" }, "modified .macros"},
		"longer type":        {func(n node, _ project) { n.ContractChecksum, n.Columns[0].DataType = "2", "VARCHAR(9)" }, "modified .contract"},
		"other type": {func(n node, _ project) { n.ContractChecksum, n.Columns[0].DataType = "2", "int" },
			"modified .contract " + broken + "column 'id' went from varchar(5) to int"},
		"lost constraint": {func(n node, _ project) { n.ContractChecksum, n.Columns[0].Constraints = "2", nil },
			"modified .contract " + broken + "column 'id' lost a not_null constraint"},
		"deleted": {func(_ node, m project) { clear(m.Nodes) }, broken + "it was deleted, renamed or disabled"},
	} {
		m := shop()
		test.change(m.Nodes[ordersID], m)
		if got := differences(t, s, m); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestVersionedModelMayNotBreakItsContract(t *testing.T) {
	m := shop()
	orders := m.Nodes[ordersID]
	orders.Version = int64(1)
	s := save(t, m, "first")
	orders.Columns, orders.ContractChecksum = nil, "2"
	if got := differences(t, s, m); !strings.HasPrefix(got, "error ") || !strings.Contains(got, "column 'id' was removed") {
		t.Errorf("got %q", got)
	}
}

func TestDigestsOfAnotherManifestAreNotUsed(t *testing.T) {
	m := shop()
	s := save(t, m, "earlier")
	m.Nodes[ordersID].Inputs["var:rate"] = "2"
	if got := differences(t, s, m); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestRelationKeepsItsQuoting(t *testing.T) {
	got, found, err := save(t, shop(), "first").Relation(ordersID)
	want := dialect.Relation{Database: "a.b", Schema: "main", Identifier: "orders", Quoted: dialect.Parts{Database: true, Identifier: true}}
	if got != want || !found || err != nil {
		t.Errorf("got %+v, %v, %v", got, found, err)
	}
}

func TestBadManifestIsExplained(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"there is no such file":   nil,
		"cannot be read as state": {"manifest.json": `{"nodes": {"a": `},
		"this is not a manifest":  {"manifest.json": `{}`},
	} {
		if _, _, err := folder(t, files).Relation(ordersID); err == nil || !strings.Contains(err.Error(), "manifest.json: "+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestResultsAndFreshness(t *testing.T) {
	expect := func(want ...string) func(dag.Set, error) {
		return func(got dag.Set, err error) {
			if ids := slices.Sorted(maps.Keys(got)); err != nil || !slices.Equal(ids, want) {
				t.Errorf("got %v, %v, want %v", ids, err, want)
			}
		}
	}
	before := folder(t, map[string]string{
		"run_results.json": `{"results": [{"unique_id": "a", "status": "error"}, {"unique_id": "b", "status": "success"}]}`,
		"sources.json": `{"results": [{"unique_id": "same", "max_loaded_at": "2024-01-01T02:00:00+02:00"},
			{"unique_id": "newer", "max_loaded_at": "2024-01-01T00:00:00+00:00"}]}`,
	})
	now := folder(t, map[string]string{"sources.json": `{"results": [{"unique_id": "same", "max_loaded_at": "2024-01-01T00:00:00Z"},
		{"unique_id": "newer", "max_loaded_at": "2024-01-01T00:00:00.5Z"}, {"unique_id": "added", "max_loaded_at": "2020-01-01T00:00:00Z"},
		{"unique_id": "broken", "status": "runtime error"}]}`})
	expect("a")(before.WithStatus("error"))
	expect("added", "newer")(now.FresherThan(before))
}
