package session

import (
	"context"
	"regexp"
	"strings"
	"sync"
	"time"

	"purlin/compiler/dbt"
)

// cleanUpTime bounds the statements that tidy up after a failure or an interrupt.
const cleanUpTime = 30 * time.Second

// Begin opens a transaction unless one is open.
func (s *Session) Begin() error {
	if s.inTransaction {
		return nil
	}
	_, err := s.send("begin transaction", dbt.Execution{})
	s.inTransaction = err == nil
	return err
}

// Commit commits the open transaction, if there is one.
func (s *Session) Commit() error {
	if !s.inTransaction {
		return nil
	}
	for _, steps := range s.beforeCommit {
		if err := steps(); err != nil {
			return err
		}
	}
	if _, err := s.send("commit", dbt.Execution{}); err != nil {
		return err
	}
	for _, ch := range s.uncommitted {
		s.pool.catalog.apply(ch)
	}
	s.inTransaction, s.uncommitted = false, nil
	return nil
}

// rollBack undoes the open transaction, if there is one, also after an interrupt.
func (s *Session) rollBack() {
	if !s.inTransaction {
		return
	}
	s.inTransaction, s.uncommitted = false, nil
	s.CleanUp(func() {
		if _, err := s.send("rollback", dbt.Execution{}); err != nil {
			s.Discard()
		}
	})
}

// Atomically runs steps in the open transaction, or else in one of their own.
// They must hold no DDL where that commits itself.
func (s *Session) Atomically(steps func() error) error {
	if s.inTransaction {
		return steps()
	}
	if err := s.Begin(); err != nil {
		return err
	}
	return s.End(steps())
}

// End closes any open transaction: it commits if err is nil, and else rolls back. It returns the first error.
func (s *Session) End(err error) error {
	if err == nil {
		err = s.Commit()
	}
	s.rollBack()
	return err
}

// CleanUp runs steps whose statements an interrupt must not stop.
func (s *Session) CleanUp(steps func()) {
	running := s.ctx
	ctx, cancel := context.WithTimeout(context.WithoutCancel(running), cleanUpTime)
	defer cancel()
	s.ctx = ctx
	defer func() { s.ctx = running }()
	steps()
}

// mayControlTransaction spares most scripts from being split into statements.
func mayControlTransaction(script string) bool {
	lower := strings.ToLower(script)
	for _, word := range []string{"begin", "commit", "rollback", "abort", "transaction"} {
		if strings.Contains(lower, word) {
			return true
		}
	}
	return false
}

var plainBegin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(begin|start)(\s+(transaction|work))?(\s+name\s+\w+)?[\s;]*$`)
})

// transactionControl returns what a user's BEGIN, COMMIT or ROLLBACK stands for, and nil for any other statement.
func (s *Session) transactionControl(statement string) func() error {
	switch s.pool.dialect.Keyword(statement) {
	case "begin", "start":
		// BEGIN also starts a block of Snowflake's scripting language.
		if plainBegin().MatchString(statement) {
			return s.Begin
		}
	case "commit", "end":
		return s.Commit
	case "rollback", "abort":
		return func() error { s.rollBack(); return nil }
	}
	return nil
}

// BeforeCommit has each later transaction end with steps, or be undone if they fail.
func (s *Session) BeforeCommit(steps func() error) { s.beforeCommit = append(s.beforeCommit, steps) }
