package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/project"
	"purlin/compiler/py"
	"purlin/runner/event"
	"purlin/runner/warehouse"
)

// debug checks each thing that a run needs, as far as the checks before it allow. Like dbt, it exits with 1 if any fails.
func (in *invocation) debug(ctx context.Context) error {
	root, rootErr := project.LoadRoot(ctx, in.projectOptions())
	if root != nil {
		in.emit(event.Located{LogDir: root.LogDir})
		in.sayf("Project folder: %s", root.Dir)
	}
	passed := in.verdict(project.FileName, rootErr)
	if root != nil && (root.Target != nil || rootErr == nil) {
		_, err := project.Load(ctx, in.projectOptions())
		passed = in.debugTarget(ctx, root, besides(err, rootErr)) && passed
	}
	if !passed {
		in.emit(event.Message{Level: event.Error, Text: "Some checks failed: mend what is named above, and run `purlin debug` again"})
		return ErrFailed
	}
	in.say("Every check passed")
	return nil
}

// debugTarget goes on from a project that could be read. The problems are those of its profile, settings and packages.
func (in *invocation) debugTarget(ctx context.Context, root *project.Workspace, problems error) bool {
	target := root.Target
	if target == nil {
		return in.verdict("Profile", problems)
	}
	passed := in.verdict("Profile", target.LoginError)
	in.describeTarget(target)
	passed = in.debugPackages(root, problems) && passed
	if target.LoginError != nil {
		return false
	}
	return in.verdict("Connection test", in.tryConnection(ctx, root)) && passed
}

// debugPackages only warns of packages that are not installed, since pipelines run debug before deps, as dbt allows.
func (in *invocation) debugPackages(root *project.Workspace, problems error) bool {
	var failures, uninstalled diag.Collector
	declared, unreadable := root.Root.Declared()
	for _, problem := range diag.From(problems, diag.Position{}) {
		if unreadable == nil && len(declared) > 0 && problem.File == declared[0].At.File {
			uninstalled.Add(problem)
		} else {
			failures.Add(problem)
		}
	}
	if err := uninstalled.Err(); err != nil {
		in.emit(event.Message{Level: event.Warn, Text: err.Error()})
		return failures.Err() == nil || in.verdict("Configs", failures.Err())
	}
	return in.verdict("Configs and packages", failures.Err())
}

// besides returns the problems in err that are not in shown.
func besides(err, shown error) error {
	var rest diag.Collector
	for _, problem := range diag.From(err, diag.Position{}) {
		if shown == nil || !strings.Contains(shown.Error(), problem.Error()) {
			rest.Add(problem)
		}
	}
	return rest.Err()
}

func (in *invocation) verdict(check string, err error) bool {
	if err != nil {
		in.emit(event.Message{Level: event.Error, Text: fmt.Sprintf("%s: ERROR\n%v", check, err)})
		return false
	}
	in.sayf("%s: OK", check)
	return true
}

// describeTarget shows the settings that say where a target is. It picks them by name, so a new kind of secret stays out.
func (in *invocation) describeTarget(target *project.Target) {
	if target.Implicit {
		in.say("  The project names no profile, so it runs on a DuckDB file beside it")
	} else {
		in.sayf("  profile: %s, target: %s, from %s", target.Profile, target.Name, target.At.File)
	}
	for _, key := range []string{"type", "path", "account", "host", "user", "authenticator", "role", "warehouse", "database", "schema", "threads"} {
		if value := target.Public.Value(key); py.Truth(value) {
			in.sayf("  %s: %s", key, py.Str(value))
		}
	}
}

// tryConnection also asks for what a login lets pass: a database that is not there, or a warehouse that cannot be used.
func (in *invocation) tryConnection(ctx context.Context, root *project.Workspace) (err error) {
	opened, err := in.openWarehouse(root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	conn, err := opened.Connect(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	quoting := dbt.WithQuoting(dialect.For(root.Target.Type).DefaultQuoting, root.Root.Quoting)
	if _, err := conn.Schemas(ctx, dialect.Relation{Database: root.Target.Database, Quoted: quoting}); err != nil {
		return err
	}
	if checked, ok := conn.(warehouse.Checked); ok {
		return checked.Check(ctx)
	}
	return nil
}
