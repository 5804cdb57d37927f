package session

import (
	"slices"
	"strings"
)

// noteState marks the worker's connection if a script may leave temporary objects or settings on it.
// A wrong guess costs only a new connection.
func (s *Session) noteState(script string) {
	if !s.pool.dialect.Adapter.IsolatesNodes {
		return
	}
	lower := strings.ToLower(script)
	if slices.ContainsFunc([]string{"temp", "set", "use", "pragma", "prepare"}, func(word string) bool { return strings.Contains(lower, word) }) {
		s.pool.mu.Lock()
		defer s.pool.mu.Unlock()
		s.pool.stateful[s.worker] = true
	}
}

// Refresh keeps what a worker's sessions left on its connection from the next one. They must all have ended.
func (p *Pool) Refresh(worker int) {
	p.mu.Lock()
	stale := p.stateful[worker] && p.conns[worker] != nil
	delete(p.stateful, worker)
	p.mu.Unlock()
	if stale {
		p.discard(worker)
	}
}
