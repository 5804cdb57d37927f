package session

import (
	"purlin/compiler/dbt"
	"purlin/compiler/dialect"
)

// Send runs one statement.
type Send func(statement string) (*dialect.Result, error)

// Intercept hands each later statement to handle, which sends it or others in its place.
func (s *Session) Intercept(handle func(statement string, send Send) (*dialect.Result, error)) {
	s.intercept = handle
}

func (s *Session) sendIntercepted(statement string, how dbt.Execution) (*dialect.Result, error) {
	if s.intercept == nil {
		return s.send(statement, how)
	}
	return s.intercept(statement, func(replacement string) (*dialect.Result, error) { return s.send(replacement, how) })
}
