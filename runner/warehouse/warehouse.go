// Package warehouse is the small interface that DuckDB and Snowflake stand behind.
package warehouse

import (
	"context"
	"iter"

	"purlin/compiler/dialect"
)

// Warehouse hands out connections.
type Warehouse interface {
	Connect(ctx context.Context) (Conn, error)
	Close() error
}

// Conn is one pinned connection, used by one goroutine at a time. Transactions are plain
// statements, and DDL takes part in them only where the dialect says so.
// Cancelling ctx aborts the running statement.
type Conn interface {
	// Exec runs one statement or a script. One that holds only comments is not an error.
	Exec(ctx context.Context, script string) (*dialect.Result, error)
	// Query is Exec that also returns the last statement's rows, at most limit of them unless that is negative.
	Query(ctx context.Context, script string, limit int) (*dialect.Result, error)
	// Describe returns the columns of a SELECT without running it.
	Describe(ctx context.Context, query string) ([]dialect.Column, error)
	// Columns returns the columns of a relation, and none if it does not exist.
	Columns(ctx context.Context, relation dialect.Relation) ([]dialect.Column, error)
	// Schemas returns the stored names of the schemas in the database of a relation.
	Schemas(ctx context.Context, database dialect.Relation) ([]string, error)
	// Relations lists a schema under stored, quoted names. A missing schema is empty.
	Relations(ctx context.Context, schema dialect.Relation) ([]dialect.Relation, error)
	// Load appends rows to a table, in bounded memory and within any open transaction. Each cell is nil
	// or text that the warehouse casts to its column's type. A row may be reused after it was yielded.
	Load(ctx context.Context, table dialect.Relation, columns []dialect.Column, rows iter.Seq2[[]*string, error]) (int64, error)
	Close() error
}

// Checked is a Conn that can be open and yet unfit to build anything.
type Checked interface {
	// Check says what to change in the profile, if anything.
	Check(ctx context.Context) error
}

// Commenter is a Conn that can send a comment with each statement.
type Commenter interface{ SetComment(text string) }

// Surveyor is a Conn to a warehouse that reads a whole database to list any one schema.
type Surveyor interface {
	// AllRelations is Relations for every schema in the database of a relation.
	AllRelations(ctx context.Context, database dialect.Relation) ([]dialect.Relation, error)
}

// Tallier is a Conn whose SQL can note the hashes of keys as it reads them, with the macro tally_key.
type Tallier interface {
	// AllDiffer gives run the number of a new tally, and reports whether its statements met no key twice. In doubt it says no.
	AllDiffer(run func(tally int64) error) (bool, error)
}

// Shared is a Conn to a warehouse in which other processes may write at the same time.
type Shared interface {
	// SessionID names the session in which the next statement will run.
	SessionID(ctx context.Context) (int64, error)
	// EndSession cancels the statements of another session and undoes its transaction. One that has ended is no error.
	EndSession(ctx context.Context, id int64) error
	// RelationsLike is Relations for the names that start with a relation's. It may give others too.
	RelationsLike(ctx context.Context, prefix dialect.Relation) ([]dialect.Relation, error)
}
