package properties

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/seed"
	"purlin/compiler/yamldoc"
)

// UnitTest is a unit test as written.
type UnitTest struct {
	Model  string
	Given  []Fixture
	Expect Fixture
	// Overrides is nil, or has macros, vars and env_vars. Versions is nil, or has include and exclude.
	Overrides, Versions *py.Dict
}

// Fixture is rows for a unit test. Those of a fixture file are not read yet.
type Fixture struct {
	manifest.Fixture
	// Format is dict, csv or sql.
	Format string
	// File names a fixture file, without its extension.
	File string
	// FromSeed is set on an input that lists no rows, and so takes those of the seed that it names.
	FromSeed bool
}

func (r *Reader) unitTest(f yamldoc.Fields) *Entry {
	f.Only("name", "model", "given", "expect", "description", "overrides", "config", "versions")
	f.Require("model", "given", "expect")
	e := r.entry(manifest.UnitTest, f.Text("name", ""), f)
	e.Unit = &UnitTest{Model: f.Text("model", ""), Expect: r.fixture(f.Fields("expect"))}
	for _, item := range f.List("given") {
		if given := yamldoc.Read(item, "an input", r.Errors); given.Require("input") {
			e.Unit.Given = append(e.Unit.Given, r.fixture(given))
		}
	}
	if overrides := f.Fields("overrides"); overrides.Node != nil {
		overrides.Only("macros", "vars", "env_vars")
		e.Unit.Overrides = py.DictOf("macros", overrides.Mapping("macros").Dict(), "vars", overrides.Mapping("vars").Dict(), "env_vars", overrides.Mapping("env_vars").Dict())
	}
	if versions := f.Fields("versions"); versions.Node != nil {
		versions.Only("include", "exclude")
		e.Unit.Versions = py.DictOf("include", versions.Node.Get("include").Value(), "exclude", versions.Node.Get("exclude").Value())
	}
	e.Node = r.node(e, e.Unit.Model)
	e.Node.FQN = FQN(r.Package, withoutTopFolder(r.File.OriginalPath), e.Unit.Model, e.Name)
	return e
}

func (r *Reader) fixture(f yamldoc.Fields) Fixture {
	f.Only("input", "rows", "format", "fixture")
	fixture := Fixture{Format: f.OneOf("format", "dict", "dict", "csv", "sql"), File: f.Text("fixture", "")}
	fixture.Input, fixture.At = f.Text("input", ""), f.Node.Position()
	switch {
	case fixture.File != "" && fixture.Format == "dict":
		r.Errors.Add(f.Node.Errorf("a fixture file needs a format").WithHint("add 'format: csv' or 'format: sql'"))
	case fixture.File != "":
	case fixture.Format == "dict" && fixture.Input != "" && f.Node.Get("rows").IsNull():
		fixture.FromSeed = true
	case !f.Require("rows"):
	case fixture.Format == "dict":
		var rows []*py.Dict
		for _, row := range f.List("rows") {
			rows = append(rows, yamldoc.Read(row, "a row", r.Errors).Node.Dict())
		}
		fixture.SetRows(rows)
	default:
		start := f.Node.Get("rows").Source()
		r.Errors.Add(fixture.Fill(f.Text("rows", ""), diag.Position{File: start.File, Line: start.Line}, r.Dialect))
	}
	return fixture
}

// Fill takes the fixture's rows from SQL or CSV text that starts at a place.
func (f *Fixture) Fill(text string, at diag.Position, d *dialect.Dialect) error {
	if f.Format == "sql" {
		f.SQL = text
		return nil
	}
	rows, err := seed.Fixture(text, at, d)
	f.SetRows(rows)
	return err
}

// SetRows orders rows as dbt does, a complete one first, because a UNION can take its types from its first row.
func (f *Fixture) SetRows(rows []*py.Dict) {
	i := slices.IndexFunc(rows, func(row *py.Dict) bool { return !slices.Contains(parts(row), nil) })
	if f.Rows = rows; i > 0 {
		rows[0], rows[i] = rows[i], rows[0]
	}
}

func (f Fixture) rows() py.Value {
	if f.Format == "sql" {
		return f.SQL
	}
	return py.ListOf(f.Rows)
}

func (f Fixture) dict() *py.Dict {
	dict := py.NewDict()
	if f.Input != "" {
		dict.Set("input", f.Input)
	}
	dict.Update(py.DictOf("rows", f.rows(), "format", f.Format, "fixture", nil))
	if f.File != "" {
		dict.Set("fixture", f.File)
	}
	return dict
}

// Complete gives a node its spec, its manifest fields and its checksum, once every fixture is filled.
func (u *UnitTest) Complete(node *manifest.Node) {
	node.Unit = &manifest.UnitTestSpec{
		Expect: u.Expect.Fixture,
		Macros: u.Overrides.Dict("macros"), Vars: u.Overrides.Dict("vars"), EnvVars: u.Overrides.Dict("env_vars"),
	}
	given := py.NewList()
	for _, input := range u.Given {
		node.Unit.Given = append(node.Unit.Given, input.Fixture)
		given.Items = append(given.Items, input.dict())
	}
	node.Details = py.DictOf("model", u.Model, "given", given, "expect", u.Expect.dict(), "overrides", nil, "versions", nil)
	for key, value := range map[string]*py.Dict{"overrides": u.Overrides, "versions": u.Versions} {
		if value != nil {
			node.Details.Set(key, value)
		}
	}
	node.Checksum = manifest.Checksum{Name: "sha256", Sum: u.checksum()}
}

// checksum equals dbt's, so that its manifests work as state. dbt digests the way Python prints its own objects.
func (u *UnitTest) checksum() string {
	var given []string
	files := ""
	for _, input := range u.Given {
		given = append(given, input.repr("UnitTestInputFixture"))
		if input.File != "" {
			files += "-" + py.Str(input.rows())
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s-%s-[%s]-%s-%s%s", u.Model, objectRepr("UnitTestNodeVersions", u.Versions, nil),
		strings.Join(given, ", "), u.Expect.repr("UnitTestOutputFixture"), objectRepr("UnitTestOverrides", u.Overrides, nil), files))
	return hex.EncodeToString(sum[:])
}

func (f Fixture) repr(class string) string {
	member := map[string]string{"dict": "Dict", "csv": "CSV", "sql": "SQL"}[f.Format]
	return objectRepr(class, f.dict(), map[string]string{"format": enumRepr("UnitTestFormat", member, f.Format)})
}
