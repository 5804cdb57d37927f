package duckdb

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"purlin/compiler/dialect"
	"purlin/runner/warehouse"
	"purlin/runner/warehouse/duckdb/recognize"
	"purlin/runner/warehouse/duckdb/tally"
)

type conn struct {
	handle        mapping.Connection
	inTransaction bool
	// stumbled is set once a statement of the open transaction has failed, which may have aborted it.
	stumbled bool
	// recognizer is nil until a statement has needed it.
	recognizer *recognize.Recognizer
	tally      *tally.Function
}

// AllDiffer implements warehouse.Tallier.
func (c *conn) AllDiffer(run func(tally int64) error) (bool, error) { return c.tally.AllDiffer(run) }

func (c *conn) Close() error {
	mapping.Disconnect(&c.handle)
	return nil
}

func (c *conn) Exec(ctx context.Context, script string) (*dialect.Result, error) {
	return c.run(ctx, script, nil)
}

func (c *conn) Query(ctx context.Context, script string, limit int) (*dialect.Result, error) {
	return c.run(ctx, script, func(from *mapping.Result, into *dialect.Result) error {
		return (&decoder{zone: func() *time.Location { return c.timeZone(ctx) }}).read(ctx, from, into, limit)
	})
}

// fetcher copies the rows of a statement out of DuckDB.
type fetcher func(from *mapping.Result, into *dialect.Result) error

// run sends a script's statements one at a time, to follow its transactions and to get the last one's result.
func (c *conn) run(ctx context.Context, script string, fetch fetcher) (*dialect.Result, error) {
	if err := c.ready(ctx); err != nil {
		return nil, err
	}
	statements := dialect.DuckDB.Split(script)
	if err := c.checkScript(script, len(statements)); err != nil {
		return nil, err
	}
	defer c.interruptWhenDone(ctx)()
	result := &dialect.Result{RowsAffected: -1}
	for i, statement := range statements {
		var fetchLast fetcher
		if i == len(statements)-1 {
			fetchLast = fetch
		}
		var failure *warehouse.Error
		if result, failure = c.runRecognizing(ctx, statement, fetchLast); failure != nil {
			failure.Transient = failure.Transient && i == 0
			return nil, failure
		}
	}
	return result, nil
}

func (c *conn) ready(ctx context.Context) error {
	if c.handle.Ptr == nil {
		return errors.New("the connection is closed")
	}
	return ctx.Err()
}

// checkScript refuses a script of which only a part would run.
func (c *conn) checkScript(script string, statements int) error {
	if at := strings.IndexByte(script, 0); at >= 0 {
		return &warehouse.Error{Message: "the SQL holds a NUL character; write it as chr(0)", Line: 1 + strings.Count(script[:at], "\n")}
	}
	if statements < 2 || recognize.Mentioned(script) {
		return nil
	}
	var extracted mapping.ExtractedStatements
	mapping.ExtractStatements(c.handle, script, &extracted)
	defer mapping.DestroyExtracted(&extracted)
	// Other errors can come from a statement that needs an earlier one to have run.
	if message := mapping.ExtractStatementsError(extracted); strings.HasPrefix(message, "Parser Error") {
		return newError(message, mapping.ErrorTypeParser, 1)
	}
	return nil
}

func (c *conn) runStatement(ctx context.Context, statement dialect.Statement, fetch fetcher) (*dialect.Result, *warehouse.Error) {
	if ctx.Err() != nil {
		return nil, warehouse.Cancelled(ctx)
	}
	keyword := dialect.DuckDB.Keyword(statement.SQL)
	commits := keyword == "commit" || keyword == "end"
	if commits && c.stumbled && c.aborted() {
		c.rollBack()
		return nil, &warehouse.Error{Message: "nothing was committed, because an earlier statement of the transaction failed", Line: statement.Line}
	}

	var raw mapping.Result
	defer mapping.DestroyResult(&raw)
	if mapping.Query(c.handle, statement.SQL, &raw) == mapping.StateError {
		kind := mapping.ResultErrorType(&raw)
		failure := newError(mapping.ResultError(&raw), kind, statement.Line)
		failure.Transient = failure.Transient && !c.inTransaction
		if commits && kind != mapping.ErrorTypeParser {
			c.rollBack()
		}
		c.stumbled = c.inTransaction
		if ctx.Err() != nil {
			failure = warehouse.Cancelled(ctx)
		}
		return nil, failure
	}
	if mapping.ResultStatementType(raw) == mapping.StatementTypeTransaction {
		c.inTransaction, c.stumbled = keyword == "begin" || keyword == "start", false
	}

	result := &dialect.Result{RowsAffected: -1}
	if mapping.ResultReturnType(raw) == mapping.ResultTypeChangedRows {
		result.RowsAffected = int64(mapping.RowsChanged(&raw))
	}
	if fetch != nil {
		if err := fetch(&raw, result); err != nil {
			return nil, &warehouse.Error{Message: err.Error(), Cause: err}
		}
	}
	return result, nil
}

// aborted reports whether DuckDB has given up the open transaction. It would answer COMMIT with success all the same.
func (c *conn) aborted() bool { return !c.try("select 1") }

// rollBack ends the open transaction, if there still is one.
func (c *conn) rollBack() {
	c.try("rollback")
	c.inTransaction, c.stumbled = false, false
}

func (c *conn) try(statement string) bool {
	var raw mapping.Result
	defer mapping.DestroyResult(&raw)
	return mapping.Query(c.handle, statement, &raw) == mapping.StateSuccess
}

// interruptAgainAfter is the pause between interrupts. DuckDB forgets one that comes before its statement starts.
const interruptAgainAfter = 20 * time.Millisecond

// interruptWhenDone aborts what runs on c once ctx is cancelled. No interrupt arrives after stop has returned.
func (c *conn) interruptWhenDone(ctx context.Context) (stop func()) {
	finished := make(chan struct{})
	disarm := context.AfterFunc(ctx, func() {
		for {
			mapping.Interrupt(c.handle)
			select {
			case <-finished:
				return
			case <-time.After(interruptAgainAfter):
			}
		}
	})
	return func() {
		if !disarm() {
			finished <- struct{}{}
		}
	}
}

// timeZone returns the session's zone, or UTC, which shows the same instants, if Go does not know it.
func (c *conn) timeZone(ctx context.Context) *time.Location {
	names, err := c.texts(ctx, "select current_setting('TimeZone')")
	if err != nil {
		return time.UTC
	}
	zone, err := time.LoadLocation(names[0][0])
	if err != nil {
		return time.UTC
	}
	return zone
}
