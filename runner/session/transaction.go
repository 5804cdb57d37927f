package session

import (
	"context"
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

// Commit commits the open transaction, if there is one and it is not kept open.
func (s *Session) Commit() error {
	if !s.inTransaction || s.keptOpen {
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
	committed := s.committed
	if s.forgetTransaction(); committed != nil {
		return committed()
	}
	return nil
}

func (s *Session) forgetTransaction() { s.inTransaction, s.uncommitted, s.committed = false, nil, nil }

// rollBack undoes the open transaction, if there is one, also after an interrupt.
func (s *Session) rollBack() {
	if !s.inTransaction {
		return
	}
	s.forgetTransaction()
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

// BeforeCommit has each later transaction end with steps, or be undone if they fail.
func (s *Session) BeforeCommit(steps func() error) { s.beforeCommit = append(s.beforeCommit, steps) }

// KeepOpen runs steps that cannot end the open transaction. A commit among them is left out, and anything else that would end it fails.
func (s *Session) KeepOpen(steps func() error) error {
	defer func(before bool) { s.keptOpen = before }(s.keptOpen)
	s.keptOpen = s.inTransaction
	return steps()
}

// Stake says that a node's rows are written, so that no script may roll them back unnoticed.
// It calls committed once they are committed, which is now if no transaction is open.
func (s *Session) Stake(committed func() error) error {
	if !s.inTransaction {
		return committed()
	}
	s.committed = committed
	return nil
}
