package session

import (
	"context"

	"purlin/runner/warehouse"
)

// Shared returns the worker's connection if other processes may write to its warehouse meanwhile, and else nil.
func (s *Session) Shared() (warehouse.Shared, error) {
	conn, err := s.Conn()
	if err != nil {
		return nil, err
	}
	shared, _ := conn.(warehouse.Shared)
	return shared, nil
}

// Spare returns a session that shares its connection with no worker. It connects when it must, and Discard ends it.
func (p *Pool) Spare(ctx context.Context) *Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spares++
	return p.Session(ctx, -p.spares, nil)
}

// Guard may keep a statement from being sent on a connection.
type Guard func(context.Context, warehouse.Shared) error

// Guard has guard asked before each statement of the worker, in its later sessions too, until it is set to nil.
func (s *Session) Guard(guard Guard) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	s.pool.guards[s.worker] = guard
}

func (s *Session) passGuard(conn warehouse.Conn) error {
	shared, ok := conn.(warehouse.Shared)
	if !ok {
		return nil
	}
	s.pool.mu.Lock()
	guard := s.pool.guards[s.worker]
	s.pool.mu.Unlock()
	if guard == nil {
		return nil
	}
	return guard(s.ctx, shared)
}
