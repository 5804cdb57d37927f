package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

// sandbox is a project in a temporary folder, for the tests that a script cannot express.
// It has the same environment and default files as a script.
type sandbox struct {
	t   testing.TB
	dir string
	env []string
}

// newSandbox unpacks a txtar archive.
func newSandbox(t testing.TB, archive string) *sandbox {
	t.Helper()
	box := emptySandbox(t)
	box.check(txtar.Write(txtar.Parse([]byte(archive)), box.dir))
	box.check(writeDefaultFiles(box.dir))
	return box
}

// copySandbox copies a complete project, and adds nothing to it.
func copySandbox(t testing.TB, files fs.FS) *sandbox {
	t.Helper()
	box := emptySandbox(t)
	box.check(os.CopyFS(box.dir, files))
	return box
}

func emptySandbox(t testing.TB) *sandbox {
	dir := t.TempDir()
	return &sandbox{t: t, dir: dir, env: isolatedEnvironment(dir)}
}

func (s *sandbox) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// sandboxProcess is a program that has been started. It is killed if it outlives its test.
type sandboxProcess struct {
	*os.Process
	t              testing.TB
	stdout, stderr bytes.Buffer
	ended          chan struct{}
	outcome        error
}

func (s *sandbox) start(program string, args ...string) *sandboxProcess {
	s.t.Helper()
	process := &sandboxProcess{t: s.t, ended: make(chan struct{})}
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = s.dir, s.env, &process.stdout, &process.stderr
	s.check(command.Start())
	process.Process = command.Process
	go func() {
		process.outcome = command.Wait()
		close(process.ended)
	}()
	s.t.Cleanup(func() { <-process.ended })
	return process
}

// exits waits for the process, requires its exit code (-1 when a signal killed it) and returns its standard output.
func (p *sandboxProcess) exits(code int) string {
	p.t.Helper()
	<-p.ended
	if err := checkExit(p.outcome, p.stderr.String(), strconv.Itoa(code)); err != nil {
		p.t.Fatalf("%v\n%s%s", err, &p.stdout, &p.stderr)
	}
	return p.stdout.String()
}

// purlin runs a command that must succeed, and returns its standard output.
func (s *sandbox) purlin(args ...string) string {
	s.t.Helper()
	return s.start("purlin", args...).exits(0)
}

// awaitFile returns once the running process has made the file.
func (s *sandbox) awaitFile(process *sandboxProcess, name string) {
	s.t.Helper()
	for {
		if _, err := os.Stat(filepath.Join(s.dir, name)); err == nil {
			return
		}
		select {
		case <-process.ended:
			s.t.Fatalf("the process ended without making %s\n%s%s", name, &process.stdout, &process.stderr)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// wantRows is a script's query command.
func (s *sandbox) wantRows(query string, want ...string) {
	s.t.Helper()
	if diff := cmp.Diff(want, trimmedLines(s.start(sqlClient, "query", query).exits(0))); diff != "" {
		s.t.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

// wantResults is a script's json command on the last run's results.
func (s *sandbox) wantResults(expression, want string) {
	const name = "target/run_results.json"
	s.t.Helper()
	document, err := os.ReadFile(filepath.Join(s.dir, name))
	s.check(err)
	if err := checkJSON(string(document), expression, want); err != nil {
		s.t.Errorf("%s: %v", name, err)
	}
}
