package duckdb

import (
	"context"
	"errors"

	"purlin/compiler/dialect"
	"purlin/runner/warehouse"
	"purlin/runner/warehouse/duckdb/recognize"
)

// runRecognizing runs a statement, after finding the matches of any MATCH_RECOGNIZE in it.
func (c *conn) runRecognizing(ctx context.Context, statement dialect.Statement, fetch fetcher) (*dialect.Result, *warehouse.Error) {
	if !recognize.Mentioned(statement.SQL) {
		return c.runStatement(ctx, statement, fetch)
	}
	if c.recognizer == nil {
		c.recognizer = recognize.New(c)
	}
	rewritten, tables, err := c.recognizer.Rewrite(ctx, statement.SQL)
	// What cannot be dropped goes with the aborted transaction, or with the connection.
	defer func() {
		for _, table := range tables {
			c.try("drop table if exists temp.main." + quoteName(table))
		}
	}()
	if err == nil {
		statement.SQL = rewritten
		return c.runStatement(ctx, statement, fetch)
	}
	failure, refused := errors.AsType[*warehouse.Error](err)
	switch {
	case ctx.Err() != nil:
		failure = warehouse.Cancelled(ctx)
	case !refused:
		failure = &warehouse.Error{Message: err.Error(), Cause: err}
	case failure.Line > 0:
		failure.Line += statement.Line - 1
	}
	return nil, failure
}
