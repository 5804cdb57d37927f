// Package lease keeps two runs from writing one relation at once, on a warehouse that many processes share.
//
// A lease is an empty table beside the relation, so it needs no privilege, ledger or compute that building does not.
// Creating it is atomic. The name of its one column is the holder's claim, and renaming that column fails unless
// the claim is still the same: that is how a holder renews it, and how exactly one waiter takes over.
package lease

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"purlin/compiler/defect"
	"purlin/compiler/dialect"
	"purlin/runner/session"
	"purlin/runner/warehouse"
)

// renewalsPerTerm lets a few renewals fail before anybody takes the holder for dead.
const renewalsPerTerm = 4

// lease is one that this run holds, or is about to.
type lease struct {
	dialect *dialect.Dialect
	subject string
	table   dialect.Relation
	// stop ends the work that the lease covers.
	stop context.CancelCauseFunc

	// mu guards the fields below. Renewals have a session of their own, since the worker's is busy or in a transaction.
	mu        sync.Mutex
	renewals  *session.Session
	claim     claim
	renewedAt time.Time
	lost      error
}

// keepAlive renews the lease until done is closed.
func (l *lease) keepAlive(done <-chan struct{}, term time.Duration) {
	ticks := time.NewTicker(term / renewalsPerTerm)
	defer ticks.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticks.C:
			if crash := defect.Survive(l.renewOnTick); crash != nil {
				l.stop(crash)
				return
			}
		}
	}
}

// renewOnTick never fails: a loss stops the work, and after any other failure the next tick or statement tries again.
func (l *lease) renewOnTick() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.renew(l.claim.session)
	return nil
}

// vouch lets a statement go out only under a fresh claim that names its session, so that whoever takes over can cancel it.
func (l *lease) vouch(ctx context.Context, conn warehouse.Shared) error {
	id, err := conn.SessionID(ctx)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lost == nil && id == l.claim.session && time.Since(l.renewedAt) < l.claim.term/2 {
		return nil
	}
	return l.renew(id)
}

// renew needs mu.
func (l *lease) renew(sessionID int64) (err error) {
	if l.lost != nil {
		return l.lost
	}
	next, sentAt := l.claim, time.Now()
	next.session = sessionID
	next.renewals++
	l.renewals.CleanUp(func() {
		if err = l.replace(l.renewals, l.claim, next); err != nil {
			err = l.checkFailedRenewal(err)
		} else {
			l.claim, l.renewedAt = next, sentAt
		}
	})
	return err
}

// checkFailedRenewal tells a lost lease from a renewal that did not go through, or whose answer did not arrive.
func (l *lease) checkFailedRenewal(failure error) error {
	current, held, err := l.read(l.renewals)
	switch {
	case err != nil:
	case !held:
		l.lost = fmt.Errorf("its lease on %s was dropped", l.subject)
	case current.id != l.claim.id:
		l.lost = fmt.Errorf("its lease on %s was taken over by %s", l.subject, current.holder)
	default:
		l.claim = current
	}
	if l.lost != nil {
		l.stop(l.lost)
		return l.lost
	}
	// Not wrapped: the failure is not that of the statement which waits to be sent.
	return errors.New("cannot renew the lease on " + l.subject + ": " + failure.Error())
}

func (l *lease) create(s *session.Session) error {
	_, err := s.Exec(fmt.Sprintf("create table %s (%s boolean)", l.dialect.Render(l.table), l.dialect.QuoteName(l.claim.String())))
	return err
}

// replace fails unless the lease still has the old claim.
func (l *lease) replace(s *session.Session, old, next claim) error {
	_, err := s.Exec(fmt.Sprintf("alter table %s rename column %s to %s",
		l.dialect.Render(l.table), l.dialect.QuoteName(old.String()), l.dialect.QuoteName(next.String())))
	return err
}

func (l *lease) drop(s *session.Session) error {
	_, err := s.Exec("drop table if exists " + l.dialect.Render(l.table))
	return err
}

// read returns the claim that the lease has now, unless it is free or this role may not see it.
func (l *lease) read(s *session.Session) (current claim, held bool, err error) {
	columns, err := s.Columns(l.table)
	if err != nil || len(columns) == 0 {
		return current, false, err
	}
	if current, held = parseClaim(columns[0].Name); !held {
		err = fmt.Errorf("the table %s has the name of the lease on %s, but is none: rename or drop it", l.dialect.Render(l.table), l.subject)
	}
	return current, held, err
}
