package compiler_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"purlin/compiler"
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
)

// outcome is what loading a project gave.
type outcome struct {
	*compiler.Project
	warnings diag.List
	err      error
}

// load loads a project that is written as a text archive. It is named demo unless it has its own project file.
func load(t *testing.T, archive string) outcome {
	t.Helper()
	return loadFiles(t, txtar.Parse([]byte("-- dbt_project.yml --\nname: demo\n"+archive)).Files)
}

func loadFiles(t *testing.T, files []txtar.File) outcome {
	t.Helper()
	dir := t.TempDir()
	last := map[string]txtar.File{}
	for _, file := range files {
		last[file.Name] = file
	}
	for _, file := range last {
		if err := txtar.Write(&txtar.Archive{Files: []txtar.File{file}}, dir); err != nil {
			t.Fatal(err)
		}
	}
	var o outcome
	inv := &dbt.Invocation{ID: "test", StartedAt: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Warn: func(d *diag.Diagnostic) error {
		o.warnings = append(o.warnings, d)
		return nil
	}}
	inv.Log = func(*manifest.Node, string, string) {}
	ws, err := project.Load(t.Context(), project.Options{Dir: dir, ProfilesDir: dir, Context: inv.Globals()})
	if err != nil {
		return outcome{err: err}
	}
	o.Project, o.err = compiler.Load(t.Context(), ws, inv)
	return o
}

func mustLoad(t *testing.T, archive string) outcome {
	t.Helper()
	o := load(t, archive)
	if o.err != nil {
		t.Fatal(o.err)
	}
	return o
}

func everything(t *testing.T) outcome {
	t.Helper()
	archive, err := os.ReadFile("testdata/everything.txtar")
	if err != nil {
		t.Fatal(err)
	}
	_, files, _ := strings.Cut(string(archive), "\n")
	return mustLoad(t, files)
}
