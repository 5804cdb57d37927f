package session

import (
	"context"
	"errors"
	"iter"
	"slices"

	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/event"
	"purlin/runner/warehouse"
)

// Session is used by one goroutine.
type Session struct {
	pool   *Pool
	ctx    context.Context
	worker int
	node   *manifest.Node
	conn   warehouse.Conn
	// comment may be nil.
	comment func() (string, error)

	// intercept may be nil.
	intercept    func(string, Send) (*dialect.Result, error)
	beforeCommit []func() error

	inTransaction bool
	uncommitted   []change
	// keptOpen is set during KeepOpen, and committed from Stake until the transaction ends.
	keptOpen  bool
	committed func() error
}

// StatementError is a warehouse's error with the text that was sent.
type StatementError struct {
	SQL string
	Err *warehouse.Error
}

func (e *StatementError) Error() string { return e.Err.Error() }

func (e *StatementError) Unwrap() error { return e.Err }

func withStatement(err error, sql string) error {
	if refused, ok := errors.AsType[*warehouse.Error](err); ok {
		return &StatementError{SQL: sql, Err: refused}
	}
	return err
}

// Conn returns the worker's connection, and makes it if need be.
func (s *Session) Conn() (warehouse.Conn, error) {
	if s.conn != nil {
		return s.conn, nil
	}
	var err error
	if s.conn, err = s.pool.connect(s.ctx, s.worker); err != nil {
		return nil, err
	}
	return s.conn, s.setComment()
}

// Tallier returns the worker's connection if it can tally keys, and else nil.
func (s *Session) Tallier() (warehouse.Tallier, error) {
	conn, err := s.Conn()
	tallier, _ := conn.(warehouse.Tallier)
	return tallier, err
}

// Discard gives up a connection whose state is unknown, and with it any open transaction. The next statement gets a new one.
func (s *Session) Discard() {
	if s.conn != nil {
		s.pool.discard(s.worker)
	}
	s.conn = nil
	s.forgetTransaction()
}

// Exec runs a script.
func (s *Session) Exec(script string) (*dialect.Result, error) {
	return s.Execute(script, dbt.Execution{})
}

// Query runs a script and returns all the rows of its last statement.
func (s *Session) Query(script string) (*dialect.Result, error) {
	return s.Execute(script, dbt.Execution{Fetch: true, Limit: -1})
}

// Execute runs a script, which may begin and end transactions itself.
func (s *Session) Execute(script string, how dbt.Execution) (*dialect.Result, error) {
	if how.Begin && s.pool.dialect.TransactionalDDL {
		if err := s.Begin(); err != nil {
			return nil, err
		}
	}
	statements := s.pool.dialect.Split(script)
	if !s.pool.dryRun && s.intercept == nil && !slices.ContainsFunc(statements, s.affectsTransaction) {
		return s.send(script, how)
	}
	result := &dialect.Result{RowsAffected: -1}
	for _, statement := range statements {
		err := s.commitAhead(statement.SQL)
		switch control := s.transactionControl(statement.SQL); {
		case err != nil:
		case control != nil:
			err = control()
		case !s.withholds(statement.SQL):
			result, err = s.sendIntercepted(statement.SQL, how)
		}
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (s *Session) send(script string, how dbt.Execution) (*dialect.Result, error) {
	conn, err := s.Conn()
	if err != nil {
		return nil, err
	}
	s.pool.emit(event.Statement{Node: s.node, SQL: script})
	s.noteState(script)
	result, err := s.retrying(func() (*dialect.Result, error) {
		if err := s.passGuard(conn); err != nil {
			return nil, err
		}
		if how.Fetch {
			return conn.Query(s.ctx, script, how.Limit)
		}
		return conn.Exec(s.ctx, script)
	})
	return result, withStatement(err, script)
}

// Columns returns the columns of a relation, and none if it does not exist.
func (s *Session) Columns(relation dialect.Relation) ([]dialect.Column, error) {
	conn, err := s.Conn()
	if err != nil {
		return nil, err
	}
	return conn.Columns(s.ctx, relation)
}

// Describe returns the columns of a query without running it.
func (s *Session) Describe(query string) ([]dialect.Column, error) {
	conn, err := s.Conn()
	if err != nil {
		return nil, err
	}
	columns, err := conn.Describe(s.ctx, s.describable(query))
	return columns, withStatement(err, query)
}

// Load appends rows of text to a table.
func (s *Session) Load(table dialect.Relation, columns []dialect.Column, rows iter.Seq2[[]*string, error]) (int64, error) {
	if s.pool.dryRun {
		s.printWithheld("-- load rows into " + s.pool.dialect.Render(table))
		return 0, nil
	}
	conn, err := s.Conn()
	if err == nil {
		err = s.passGuard(conn)
	}
	if err != nil {
		return 0, err
	}
	return conn.Load(s.ctx, table, columns, rows)
}

// CommentWith has the session's statements carry what comment returns. It is called only if they can, on connecting.
func (s *Session) CommentWith(comment func() (string, error)) { s.comment = comment }

func (s *Session) setComment() error {
	conn, ok := s.conn.(warehouse.Commenter)
	if !ok || s.comment == nil {
		return nil
	}
	text, err := s.comment()
	conn.SetComment(text)
	return err
}
