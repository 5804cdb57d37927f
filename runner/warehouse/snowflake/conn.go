package snowflake

import (
	"context"
	"database/sql/driver"
	"slices"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"

	"purlin/compiler/dialect"
	"purlin/runner/warehouse"
)

type conn struct {
	account *account
	// session is nil once Snowflake has ended it. The next statement then logs in again.
	session       driver.Conn
	inTransaction bool
	// customised is set once a statement may have changed the session, so that a new one would not run the next alike.
	customised bool
	comment    string
	// sessionID is 0 until it is asked for.
	sessionID int64
}

func (c *conn) Close() error {
	if c.session != nil {
		c.account.logOut(c.session)
	}
	c.session, c.sessionID, c.inTransaction, c.customised = nil, 0, false, false
	return nil
}

// SetComment has text sent with each statement from now on.
func (c *conn) SetComment(text string) {
	c.comment = strings.ReplaceAll(strings.TrimSpace(text), "*/", "* /")
}

func (c *conn) Exec(ctx context.Context, script string) (*dialect.Result, error) {
	return c.run(ctx, script, c.exec)
}

func (c *conn) Query(ctx context.Context, script string, limit int) (*dialect.Result, error) {
	return c.run(ctx, script, func(ctx context.Context, sql string) (*dialect.Result, error) { return c.query(ctx, sql, limit) })
}

func (c *conn) Describe(ctx context.Context, query string) ([]dialect.Column, error) {
	result, err := c.run(ctx, query, func(ctx context.Context, sql string) (*dialect.Result, error) {
		return c.query(gosnowflake.WithDescribeOnly(ctx), sql, 0)
	})
	if err != nil {
		return nil, err
	}
	return result.Columns, nil
}

// sender is a way to give the driver one statement.
type sender func(ctx context.Context, sql string) (*dialect.Result, error)

// run sends a script's statements one at a time, the last of them through sendLast.
func (c *conn) run(ctx context.Context, script string, sendLast sender) (*dialect.Result, error) {
	result := &dialect.Result{RowsAffected: -1}
	statements := dialect.Snowflake.Split(script)
	for i, statement := range statements {
		send := c.exec
		if i == len(statements)-1 {
			send = sendLast
		}
		var err error
		if result, err = c.runStatement(ctx, statement, i == 0, send); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// runStatement never repeats a statement: the driver does so where Snowflake can tell that it is a repeat.
func (c *conn) runStatement(ctx context.Context, statement dialect.Statement, first bool, send sender) (*dialect.Result, error) {
	if ctx.Err() != nil {
		return nil, warehouse.Cancelled(ctx)
	}
	if c.session == nil {
		var err error
		if c.session, err = c.account.openSession(ctx); err != nil {
			return nil, err
		}
	}
	sql, linesBefore := c.commented(statement.SQL)
	result, err := send(ctx, sql)
	if err == nil {
		c.followSession(statement.SQL)
		return result, nil
	}
	if ctx.Err() != nil {
		return nil, warehouse.Cancelled(ctx)
	}
	failure := newError(err, statement.Line-linesBefore)
	failure.Transient = failure.Transient && first && !c.inTransaction && (sessionEnded(err) || !runsOthers(statement.SQL))
	if sessionEnded(err) {
		failure.Transient = failure.Transient && !c.customised
		_ = c.Close() // It cannot fail.
	}
	return nil, failure
}

// runsOthers reports whether a statement may be a procedure or a block, which keeps what it wrote before it failed.
func runsOthers(statement string) bool {
	return slices.Contains([]string{"call", "with", "execute", "begin", "declare"}, dialect.Snowflake.Keyword(statement))
}

func (c *conn) commented(statement string) (sql string, linesBefore int) {
	switch {
	case c.comment == "":
		return statement, 0
	case c.account.options.CommentFirst:
		return "/* " + c.comment + " */\n" + statement, 1 + strings.Count(c.comment, "\n")
	}
	return statement + "\n/* " + c.comment + " */", 0
}

// followSession errs on the safe side: it does not see that DDL commits, or that a setting was put back.
func (c *conn) followSession(statement string) {
	switch dialect.Snowflake.Keyword(statement) {
	case "begin", "start":
		c.inTransaction = true
	case "commit", "rollback":
		c.inTransaction = false
	case "use", "set", "call", "execute":
		c.customised = true
	case "alter":
		c.customised = c.customised || strings.Contains(strings.ToLower(statement), "session")
	}
}

// exec goes through a prepared statement, which costs no request, because only that tells the query id of DDL.
func (c *conn) exec(ctx context.Context, sql string) (*dialect.Result, error) {
	prepared, err := c.session.Prepare(sql)
	if err != nil {
		return nil, err
	}
	defer prepared.Close()
	answer, err := prepared.(driver.StmtExecContext).ExecContext(ctx, nil)
	if err != nil {
		return nil, err
	}
	result := &dialect.Result{QueryID: prepared.(gosnowflake.SnowflakeStmt).GetQueryID()}
	if result.RowsAffected, err = answer.RowsAffected(); err != nil {
		result.RowsAffected = -1
	}
	return result, nil
}

func (c *conn) query(ctx context.Context, sql string, limit int) (*dialect.Result, error) {
	// Ending the context stops the download of rows beyond the limit.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rows, err := c.session.(driver.QueryerContext).QueryContext(ctx, sql, nil)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	return readRows(rows.(typedRows), limit)
}
