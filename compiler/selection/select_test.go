package selection

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
	"purlin/dag"
)

func newNode(kind manifest.Kind, fqn, file string, change func(*manifest.Node)) *manifest.Node {
	parts := strings.Split(fqn, "/")
	n := &manifest.Node{Kind: kind, Package: parts[0], Name: parts[len(parts)-1], FQN: parts, OriginalPath: file, Path: path.Base(file), RawCode: "select 1"}
	if change != nil {
		change(n)
	}
	n.ID = string(kind) + "." + n.Package + "." + n.Label()
	return n
}

func shop() *manifest.Manifest {
	version := func(v int64) *manifest.Node {
		return newNode(manifest.Model, fmt.Sprint("shop/people/v", v), "models/people.sql", func(n *manifest.Node) {
			n.Name, n.Version, n.LatestVersion = "people", v, int64(9)
		})
	}
	onOrders := func(n *manifest.Node) { n.Parents = []string{"model.shop.orders"} }
	m := &manifest.Manifest{
		Project: "shop", Nodes: map[string]*manifest.Node{},
		Disabled: map[string][]*manifest.Node{"model.shop.retired": {newNode(manifest.Model, "shop/retired", "models/retired.sql", nil)}},
		Macros:   map[string]*manifest.Macro{"macro.utils.star": {Package: "utils", Path: "macros/star.sql"}},
	}
	for _, n := range []*manifest.Node{
		newNode(manifest.Source, "shop/app/raw", "models/sources.yml", func(n *manifest.Node) { n.Source = &manifest.SourceTable{SourceName: "app"} }),
		newNode(manifest.Model, "shop/staging/stg.a", "models/staging/stg.a.sql", func(n *manifest.Node) {
			n.Parents, n.Tags = []string{"source.shop.app.raw"}, []string{"team/core"}
		}),
		newNode(manifest.Model, "shop/marts/orders", "models/marts/orders.sql", func(n *manifest.Node) {
			n.Parents, n.Tags, n.PatchPath = []string{"model.shop.stg.a"}, []string{"daily"}, "shop://models/marts.yml"
			n.Config.Dict = py.DictOf("materialized", "table", "access", "public", "group", "sales",
				"unique_key", py.NewList("id", "day"), "meta", py.DictOf("pii", true))
		}),
		newNode(manifest.Model, "shop/blank", "models/blank.sql", func(n *manifest.Node) { n.RawCode = " " }),
		newNode(manifest.Seed, "geo/codes", "seeds/codes.csv", nil),
		version(8), version(9), version(10),
		newNode(manifest.Test, "shop/unique_id", "models/marts.yml", func(n *manifest.Node) {
			onOrders(n)
			n.Generic, n.Config.Dict = &manifest.GenericTest{Name: "unique"}, py.DictOf("severity", "WARN")
		}),
		newNode(manifest.Test, "shop/balanced", "tests/balanced.sql", onOrders),
		newNode(manifest.UnitTest, "shop/orders/sums", "models/units.yml", onOrders),
		newNode(manifest.Exposure, "shop/board", "models/exposures.yml", onOrders),
	} {
		m.Nodes[n.ID] = n
	}
	return m
}

// outcome returns the selected names, then any warnings and the error.
func outcome(t *testing.T, request Request) string {
	t.Helper()
	m, parents, files := shop(), map[string][]string{}, fstest.MapFS{"README.md": {}}
	for id, n := range m.Nodes {
		parents[id], files[n.OriginalPath] = n.Parents, &fstest.MapFile{}
	}
	g, err := dag.New(parents)
	if err != nil {
		t.Fatal(err)
	}
	request.Kinds, request.ProjectDir = ListedKinds(), t.TempDir()
	if err := os.CopyFS(request.ProjectDir, files); err != nil {
		t.Fatal(err)
	}
	var notes []string
	request.Warn = func(d *diag.Diagnostic) error {
		notes = append(notes, "warning: "+d.Message)
		return nil
	}
	nodes, err := Select(m, g, request)
	if err != nil {
		return "error: " + err.Error()
	}
	names, _ := Listing(t.Context(), nodes, "name", nil)
	return strings.Join(append(names, notes...), " ")
}

func check(t *testing.T, name, got, want string) {
	t.Helper()
	part, isError := strings.CutPrefix(want, "error: ")
	if got != want && (!isError || !strings.HasPrefix(got, "error: ") || !strings.Contains(got, part)) {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}

func TestMethods(t *testing.T) {
	for typed, want := range map[string]string{
		"marts":                      "orders",
		"shop.marts.orders":          "orders",
		"stg.a":                      "stg.a",
		"staging.stg":                "stg.a",
		"*.or?er[!x]":                "orders",
		"geo":                        "codes",
		"people":                     "people.v10 people.v8 people.v9",
		"people.v8 people_v9":        "people.v8 people.v9",
		"version:prerelease":         "people.v10",
		"version:old version:latest": "people.v8 people.v9",
		"tag:t*":                     "stg.a",
		"./models/staging/":          "stg.a",
		"path:models/*/o*.sql":       "orders",
		"path:models/marts.yml":      "orders unique_id",
		"codes.csv file:balanced":    "codes balanced",
		"package:this,+orders":       "orders stg.a app.raw sums",
		"source:app+1":               "stg.a app.raw",
		"source:shop.*.raw":          "app.raw",
		"1+exposure:shop.board":      "board orders",
		"unit_test:sums":             "sums",
		"config.unique_key:day":      "orders",
		"config.meta.pii:True":       "orders",
		"config.severity:warn":       "unique_id",
		"group:s*,access:public":     "orders",
		"resource_type:seed":         "codes",
		"test_type:data":             "balanced unique_id",
		"test_type:singular":         "balanced",
		"test_name:unique":           "unique_id",
		"blank":                      "",
		"":                           "",

		"retired":     "warning: 'retired' selects no enabled node",
		"utils":       "warning: 'utils' selects no enabled node",
		"tag:none":    "warning: 'tag:none' selects no enabled node",
		"zz*":         "warning: 'zz*' selects no enabled node",
		"./README.md": "warning: './README.md' selects no enabled node",

		"marts +ordres":   "error: did you mean 'orders'?",
		"app.raw":         "error: did you mean 'source:app.raw'?",
		"source:ap":       "error: did you mean 'app'?",
		"models/stagin":   "error: did you mean 'models/staging'?",
		"order.sql":       "error: did you mean 'orders.sql'?",
		"../elsewhere":    "error: not inside the project",
		"tags:daily":      "error: did you mean 'tag'?",
		"test_type:uniit": "error: did you mean 'unit'?",
		"source:a.b.c.d":  "error: too many parts",
		"state:modified":  "error: pass --state",
	} {
		check(t, typed, outcome(t, Request{Select: []string{typed}, Indirect: "empty"}), want)
	}
}

func TestExclude(t *testing.T) {
	for typed, want := range map[string]string{
		"shop source:*":      "codes",
		"shop gone_long_ago": "codes app.raw warning: 'gone_long_ago' selects no enabled node",
		"ordres":             "error: did you mean 'orders'?",
	} {
		check(t, typed, outcome(t, Request{Exclude: []string{typed}}), want)
	}
}

func TestNamedSelectors(t *testing.T) {
	for definition, want := range map[string]string{
		"tag:daily": "orders balanced unique_id sums",
		"{method: tag, value: daily, parents: true, parents_depth: 1, indirect_selection: empty}": "orders stg.a",
		"{method: tag, value: daily, exclude: [{test_type: data}]}":                               "orders sums",
		"{union: [codes, {method: selector, value: other}, {exclude: [people.v8, people.v9]}]}":   "people.v10 codes",
		"{intersection: [people, {version: latest}]}":                                             "people.v9",
		"{union: [codes, vanished]}":                                                              "codes warning: the project has no node, folder or package 'vanished'",
		"vanished":                                                                                "error: selectors.yml:5: the project has no",
		"{method: selector, value: mine}":                                                         "error: in terms of itself",
		"{method: selector, value: othre}":                                                        "error: did you mean 'other'?",
		"{union: [codes], exclude: [people]}":                                                     "error: make it an item",
		"{method: tag, value: a, children: true, children_depth: far}":                            "error: whole number",
		"[a, b]": "error: is not a definition",
		"\n    union:\n      - codes\n      - {method: tga, value: a}": "error: selectors.yml:8: 'tga' is not a selector method",
	} {
		file, err := yamldoc.Parse("selectors.yml", "selectors:\n- {name: other, definition: people}\n- name: mine\n  default: true\n  definition: "+definition)
		if err != nil {
			t.Fatal(err)
		}
		check(t, definition, outcome(t, Request{Definitions: file}), want)
		check(t, "another by name", outcome(t, Request{Definitions: file, Selector: "other"}), "people.v10 people.v8 people.v9")
		check(t, "no default once typed", outcome(t, Request{Definitions: file, Select: []string{"codes"}}), "codes")
	}
}

func TestKinds(t *testing.T) {
	tests := []manifest.Kind{manifest.Test, manifest.UnitTest}
	for _, test := range []struct {
		defaults         []manifest.Kind
		include, exclude string
		want             []manifest.Kind
	}{
		{tests, "", "unit_test", tests[:1]},
		{tests, "all", "", tests},
		{tests, "model test", "", tests[:1]},
		{ListedKinds(), "", "", ListedKinds()},
		{ListedKinds(), "all", "default", []manifest.Kind{manifest.Analysis}},
	} {
		if got := Kinds(test.defaults, strings.Fields(test.include), strings.Fields(test.exclude)); !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestListing(t *testing.T) {
	m := shop()
	nodes := []*manifest.Node{m.Nodes["model.shop.orders"], m.Nodes["source.shop.app.raw"], m.Nodes["unit_test.shop.sums"]}
	for format, want := range map[string]string{
		"selector": "shop.marts.orders source:shop.app.raw unit_test:shop.sums",
		"path":     "models/marts/orders.sql models/sources.yml models/units.yml",
		"json":     `{"name": "orders", "config.meta.pii": true} {"name": "raw", "source_name": "app"} {"name": "sums"}`,
	} {
		lines, err := Listing(t.Context(), nodes, format, []string{"name", "source_name", "config.meta.pii"})
		if got := strings.Join(lines, " "); got != want || err != nil {
			t.Errorf("%s: got %s, %v", format, got, err)
		}
	}
}

func TestIndexedNamesSelectWhatScannedOnesDo(t *testing.T) {
	typed := []string{
		"other.people.v8", "people_v9", "staging.stg", "tag:team/core", "group:sales", "path:.", "models/staging/../marts", "path:models/marts.yml",
		"file:stg.a", "source:shop.app.raw", "exposure:shop.board",
	}
	for _, n := range shop().Nodes {
		for _, method := range []string{"fqn", "path", "file", "source", "unit_test"} {
			for _, name := range namesOfNode(method, n) {
				typed = append(typed, method+":"+name)
			}
		}
	}
	scans := slices.Repeat([]string{"blank"}, scansBeforeIndexing)
	for _, word := range typed {
		scanned := outcome(t, Request{Select: []string{word, "blank"}})
		check(t, word, outcome(t, Request{Select: append(scans, word)}), scanned)
	}
}
