// Package adapters opens the warehouse that a target names.
package adapters

import (
	"time"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/project"
	"purlin/runner/warehouse"
	"purlin/runner/warehouse/duckdb"
	"purlin/runner/warehouse/snowflake"
)

// Options are what a warehouse may need besides the project's settings.
type Options struct {
	// LockTimeout is how long to wait for another process that has the warehouse, and Notify is told for whom.
	LockTimeout time.Duration
	Notify      func(string)
	// Secrets is told of the tokens that a login obtains.
	Secrets *diag.Secrets
}

// Open checks the workspace's target. It does not connect yet.
func Open(workspace *project.Workspace, options Options) (warehouse.Warehouse, error) {
	target := workspace.Target
	if target.LoginError != nil {
		return nil, target.LoginError
	}
	switch target.Type {
	case dialect.DuckDB.Name:
		return duckdb.Open(target, duckdb.Options{LockTimeout: options.LockTimeout, Notify: options.Notify})
	case dialect.Snowflake.Name:
		last := workspace.Root.QueryComment.Append
		return snowflake.Open(target, snowflake.Options{Secrets: options.Secrets, CommentFirst: last != nil && !*last})
	}
	return nil, diag.Errorf(target.At, "purlin cannot connect to a warehouse of type '%s'", target.Type).
		WithHint("choose a target of type duckdb or snowflake with --target")
}
