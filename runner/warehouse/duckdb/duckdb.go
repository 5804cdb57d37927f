// Package duckdb is the embedded warehouse, set up from a dbt-duckdb profile.
//
// It calls DuckDB's C API through the driver's mapping package rather than database/sql. The driver plans
// each statement twice, which doubles the cost of a small one, and loses the order of JSON keys and struct fields.
package duckdb

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/duckdb/duckdb-go/v2/mapping"
	"golang.org/x/sync/semaphore"

	"purlin/compiler/project"
	"purlin/runner/warehouse"
	"purlin/runner/warehouse/duckdb/tally"
)

// Options say what to do when another process has the database file open.
type Options struct {
	// LockTimeout is how long to wait for the file. With zero, a locked file is an error at once.
	LockTimeout time.Duration
	// Notify, if set, is told once for whom we wait.
	Notify func(string)
}

type database struct {
	profile *profile
	options Options
	tally   tally.Function

	// turn guards the fields below. Waiting for it can be cancelled.
	turn   *semaphore.Weighted
	handle mapping.Database
	// failure is why the file could not be opened, kept so that each worker does not wait for it in turn.
	failure error
	// session holds the profile's settings that DuckDB keeps for each connection.
	session []step
}

// Open checks a target. The file is opened by the first Connect, and stays locked until Close.
func Open(target *project.Target, options Options) (warehouse.Warehouse, error) {
	profile, err := readProfile(target)
	if err != nil {
		return nil, err
	}
	return &database{profile: profile, options: options, turn: semaphore.NewWeighted(1), failure: profile.unusable}, nil
}

func (db *database) Connect(ctx context.Context) (warehouse.Conn, error) {
	if err := db.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer db.turn.Release(1)
	if db.failure != nil {
		return nil, db.failure
	}
	if db.handle.Ptr == nil {
		if err := db.openWhenFree(ctx); err != nil {
			if ctx.Err() == nil {
				db.failure = err
			}
			return nil, err
		}
	}
	c, err := db.connect(ctx, db.session)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Close writes the log into the file and gives up the lock, once every connection is closed too.
func (db *database) Close() error {
	if err := db.turn.Acquire(context.Background(), 1); err != nil {
		return err
	}
	defer db.turn.Release(1)
	mapping.Close(&db.handle)
	db.failure = errors.New("the database is closed")
	return nil
}

// open makes one attempt. After a failure it holds no file, so two processes that attach each other's cannot deadlock.
func (db *database) open(ctx context.Context) error {
	if err := db.openFile(); err != nil {
		return err
	}
	err := db.setUp(ctx)
	if err != nil {
		mapping.Close(&db.handle)
	}
	return err
}

func (db *database) openFile() error {
	var config mapping.Config
	if mapping.CreateConfig(&config) == mapping.StateError {
		return errors.New("DuckDB could not start")
	}
	defer mapping.DestroyConfig(&config)
	for _, option := range db.profile.config {
		if mapping.SetConfig(config, option.name, option.value) == mapping.StateError {
			return db.profile.errorf("DuckDB does not take the value of '%s' under config_options", option.name)
		}
	}
	var message string
	if mapping.OpenExt(db.profile.path, &db.handle, config, &message) == mapping.StateError {
		return db.profile.errorf("cannot open %s: %s", db.profile.path, message).
			WithHint("'path' must name a DuckDB file, or a new file in a folder that exists")
	}
	return nil
}

// setUp loads extensions, creates secrets, attaches databases and applies settings, in dbt-duckdb's order.
func (db *database) setUp(ctx context.Context) error {
	c, err := db.connect(ctx, db.profile.setUp)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := db.tally.Register(c.handle); err != nil {
		return err
	}
	// Some settings cannot be set twice, so only those with no global form are repeated for each connection.
	db.session = nil
	for _, setting := range db.profile.settings {
		assignment := quoteName(setting.name) + " = " + quoteText(setting.value)
		if _, err := c.Exec(ctx, "set global "+assignment); err != nil {
			db.session = append(db.session, step{what: fmt.Sprintf("apply the setting '%s'", setting.name), sql: "set " + assignment})
		}
	}
	return ctx.Err()
}

func (db *database) connect(ctx context.Context, steps []step) (*conn, error) {
	c := &conn{tally: &db.tally}
	if mapping.Connect(db.handle, &c.handle) == mapping.StateError {
		return nil, db.profile.errorf("cannot connect to %s", db.profile.path)
	}
	for _, step := range steps {
		_, err := c.Exec(ctx, step.sql)
		if err != nil && step.otherwise != "" {
			_, err = c.Exec(ctx, step.otherwise)
		}
		if err != nil {
			c.Close()
			failure := db.profile.errorf("cannot %s: %v", step.what, err)
			failure.Cause = err
			return nil, failure
		}
	}
	return c, nil
}
