package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestExamples runs the files of docs/examples, which each script finds under examples/. $PURLIN is the program's path.
func TestExamples(t *testing.T) {
	t.Parallel()
	purlin, err := exec.LookPath("purlin")
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, testscript.Params{
		Dir: "testdata/examples",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PURLIN", purlin)
			return os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS("../../docs/examples"))
		},
	})
}
