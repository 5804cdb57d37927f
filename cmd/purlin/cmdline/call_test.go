package cmdline

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"purlin/runner"
	"purlin/runner/event"
)

// withOnlyVariables hides the DBT_* variables of whoever runs the tests, and sets NAME=value pairs.
func withOnlyVariables(t *testing.T, pairs ...string) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "DBT_") || strings.HasPrefix(name, "PURLIN_") {
			t.Setenv(name, "")
		}
	}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

// splitLine cuts a command line at spaces, and then reads ~ as a space.
func splitLine(line string) []string {
	args := strings.Fields(line)
	for i, arg := range args {
		args[i] = strings.ReplaceAll(arg, "~", " ")
	}
	return args
}

func TestCommandLinesBecomeOptions(t *testing.T) {
	type options = runner.Options
	for _, test := range []struct {
		line, variables string
		want            func(*options)
	}{
		{"run -s a b~c --exclude d -m e --models=f g", "", func(o *options) {
			o.Which, o.Select, o.Exclude = "run", []string{"a", "b", "c", "e", "f", "g"}, []string{"d"}
		}},
		{"--select a b -t prod build -qxf", "", func(o *options) {
			o.Which, o.Select, o.Target = "build", []string{"a", "b"}, "prod"
			o.Quiet, o.FailFast, o.FullRefresh = true, true, true
		}},
		{"run --select run test -tprod", "", func(o *options) { o.Which, o.Select, o.Target = "run", []string{"run", "test"}, "prod" }},
		{"run --select ~", "", func(o *options) { o.Which, o.Select = "run", []string{""} }},
		{"run-operation make --args {a:~1} --target dev", "", func(o *options) {
			o.Which, o.Macro, o.MacroArgs, o.Target = "run-operation", "make", "{a: 1}", "dev"
		}},
		{"source --debug freshness -o out.json", "", func(o *options) { o.Which, o.Debug, o.Output = "freshness", true, "out.json" }},
		{"docs generate --no-compile", "", func(o *options) { o.Which, o.NoCompile = "generate", true }},
		{"docs generate --no-compile --compile", "", func(o *options) { o.Which = "generate" }},
		{"show --inline x", "", func(o *options) { o.Which, o.Inline, o.Limit = "show", "x", 5 }},
		{"show --limit -1 --output JSON", "", func(o *options) { o.Which, o.Limit, o.Output = "show", -1, "json" }},
		{"ls -m a", "", func(o *options) { o.Which, o.Select, o.ResourceTypes = "list", []string{"a"}, []string{"model"} }},
		{"--no-partial-parse parse --no-static-parser --no-write-json --no-version-check --cache-selected-only", "", func(o *options) {
			o.Which, o.WriteJSON, o.VersionCheck = "parse", false, false
		}},
		{"parse --lock-timeout 1.5 --single-threaded", "", func(o *options) {
			o.Which, o.LockTimeout, o.Threads = "parse", 1500*time.Millisecond, 1
		}},
		{"build", "DBT_FULL_REFRESH=Yes DBT_TARGET=a DBT_ENGINE_TARGET=b DBT_WRITE_JSON=off DBT_RESOURCE_TYPES=seed~model DBT_DEFER=", func(o *options) {
			o.Which, o.FullRefresh, o.Target, o.WriteJSON, o.ResourceTypes = "build", true, "b", false, []string{"seed", "model"}
		}},
		{"test --no-defer --resource-type test", "DBT_DEFER=1 DBT_RESOURCE_TYPES=seed DBT_FULL_REFRESH=1", func(o *options) {
			o.Which, o.ResourceTypes = "test", []string{"test"}
		}},
	} {
		t.Run(test.line, func(t *testing.T) {
			withOnlyVariables(t, splitLine(test.variables)...)
			want := options{WriteJSON: true, VersionCheck: true, Print: true, LockTimeout: 10 * time.Minute, LeaseTerm: time.Minute}
			test.want(&want)
			got, err := Program{Stdout: io.Discard}.parse(splitLine(test.line))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got.options, cmpopts.IgnoreFields(want, "Given")); diff != "" || got.warnings != nil {
				t.Error(diff, got.warnings)
			}
		})
	}
}

func TestCallsEndWithAMessageAndACode(t *testing.T) {
	for _, test := range []struct {
		line, variables string
		outcome         error
		code            int
		says            string
	}{
		{line: "biuld", code: 2, says: "did you mean 'build'?"},
		{line: "source freshnes", code: 2, says: "did you mean 'freshness'?"},
		{line: "docs", code: 2, says: "'purlin docs' needs a command"},
		{line: "run --selct a", code: 2, says: "did you mean '--select'?"},
		{line: "run -select a", code: 2, says: "did you mean '--select'?"},
		{line: "--taget prod run", code: 2, says: "did you mean '--target'?"},
		{line: "test --full-refresh", code: 2, says: "'purlin test' has no flag --full-refresh"},
		{line: "run orders", code: 2, says: "does not expect 'orders'"},
		{line: "run --select --full-refresh", code: 2, says: "--select needs a value"},
		{line: "run --select --ful-refresh", code: 2, says: "--select needs a value"},
		{line: "run --threads 0", code: 2, says: "--threads: must be at least 1"},
		{line: "run --threads many", code: 2, says: "'many' is not a whole number"},
		{line: "run --lock-timeout soon", code: 2, says: "not a length of time"},
		{line: "ls --resource-type modell", code: 2, says: "did you mean 'model'?"},
		{line: "run-operation", code: 2, says: "needs a MACRO"},
		{line: "run", variables: "DBT_FAIL_FAST=maybe", code: 2, says: "DBT_FAIL_FAST: 'maybe' is neither"},
		{line: "compile --no-inject-ephemeral-ctes", code: 2, says: "purlin does not have"},
		{line: "run --threads hunter2", variables: "DBT_ENV_SECRET_KEY=hunter2", code: 2, says: "'*****' is not"},
		{line: "compile --no-introspect", says: "Warning: --no-introspect has no effect"},
		{line: "", says: "run-operation"},
		{line: "help source freshness", says: "purlin source freshness --select source:shop"},
		{line: "run -V", says: "Compatible with dbt 1.11"},
		{line: "run", outcome: runner.ErrFailed, code: 1},
		{line: "run", outcome: errors.New("no profile"), code: 2, says: "Error: no profile"},
	} {
		t.Run(test.line, func(t *testing.T) {
			withOnlyVariables(t, splitLine(test.variables)...)
			var out strings.Builder
			invoke := func(context.Context, runner.Options, event.Sink) error { return test.outcome }
			code := Program{Invoke: invoke, Stdout: &out, Stderr: &out}.Run(t.Context(), splitLine(test.line))
			if code != test.code || !strings.Contains(out.String(), test.says) {
				t.Errorf("exit %d with %q, want exit %d with %q", code, out.String(), test.code, test.says)
			}
		})
	}
}

func TestEachExampleInHelpCallsItsCommand(t *testing.T) {
	withOnlyVariables(t)
	commands := new(call).commands()
	for i := 0; i < len(commands); i++ {
		cmd := commands[i]
		if commands = append(commands, cmd.subcommands...); cmd.subcommands != nil {
			continue
		}
		var args []string
		for i, part := range strings.FieldsFunc(cmd.example, func(r rune) bool { return r == '"' || r == '\'' && cmd.name != "show" }) {
			if i%2 == 1 {
				part = strings.ReplaceAll(part, " ", "~")
			}
			args = append(args, splitLine(part)...)
		}
		if end := slices.IndexFunc(args, func(word string) bool { return word == "|" || word == ">" }); end >= 0 {
			args = args[:end]
		}
		// A command that only prints text of its own leaves no call to make.
		if got, err := (Program{Stdout: io.Discard}).parse(args[1:]); err != nil || (got == nil) != (cmd.which == "completion") || got != nil && got.options.Which != cmd.which {
			t.Errorf("%s: gives %+v, %v", cmd.example, got, err)
		}
	}
}
