package lease

import (
	"context"
	"errors"
	"fmt"
	"time"

	"purlin/compiler/diag"
	"purlin/runner/session"
	"purlin/runner/warehouse"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = time.Second
)

// waiter is one try at a lease, from the first statement until it is held or the time is up.
type waiter struct {
	*lease
	session *session.Session
	conn    warehouse.Shared

	// seen is the claim last read, and seenAt when it was first read, or zero if there was none.
	// Only this process's clock is ever used.
	seen   claim
	seenAt time.Time
}

func (w *waiter) acquire(ctx context.Context, options Options) error {
	deadline, told := time.Now().Add(options.Timeout), ""
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		acquired, err := w.try(ctx, options.Notify)
		if acquired || err != nil {
			return err
		}
		left := time.Until(deadline)
		if left <= 0 {
			return w.timedOut(options.Timeout)
		}
		// A lease that was given up just before it was read looks like one that cannot be read, but not for long.
		if holder := w.holder(); holder != told && (!w.seenAt.IsZero() || told == "" && pause == longestPause) {
			options.Notify(fmt.Sprintf("%s is in use by %s; waiting up to %s", w.subject, holder, left.Round(time.Second)))
			told = holder
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(pause, left)):
		}
	}
}

func (w *waiter) try(ctx context.Context, notify func(string)) (acquired bool, err error) {
	if !w.seenAt.IsZero() {
		if acquired, held, err := w.watch(ctx, notify); held || err != nil {
			return acquired, err
		}
	}
	if w.claim.session, err = w.conn.SessionID(ctx); err != nil {
		return false, err
	}
	w.renewedAt = time.Now()
	// An interrupt waits, or the lease might be made and never given up.
	w.session.CleanUp(func() { err = w.create(w.session) })
	if refused, ok := errors.AsType[*warehouse.Error](err); !ok || !refused.NameTaken {
		return err == nil, err
	}
	acquired, _, err = w.watch(ctx, notify)
	return acquired, err
}

// watch reads the lease, and takes it over if it is a copy or has not been renewed for its whole term.
func (w *waiter) watch(ctx context.Context, notify func(string)) (acquired, held bool, err error) {
	askedAt := time.Now()
	current, held, err := w.read(w.session)
	if err != nil || !held {
		w.seen, w.seenAt = claim{}, time.Time{}
		return false, false, err
	}
	if current != w.seen {
		w.seen, w.seenAt = current, time.Now()
	}
	if isCopy := current.place != w.claim.place; !isCopy {
		if askedAt.Sub(w.seenAt) < current.term {
			return false, true, nil
		}
		notify(fmt.Sprintf("Taking over %s from %s, which has been silent for %s", w.subject, current.holder, current.term))
		// This comes first, since the claim is the only record of the session.
		if err := w.conn.EndSession(ctx, current.session); err != nil {
			return false, true, diag.Problemf("cannot cancel the statements of %s: %v", current.holder, err).
				WithHint("once its session %d has ended, drop the table %s", current.session, w.dialect.Render(w.table))
		}
	}
	acquired, err = w.takeOver(ctx)
	return acquired, true, err
}

func (w *waiter) takeOver(ctx context.Context) (acquired bool, err error) {
	if w.claim.session, err = w.conn.SessionID(ctx); err != nil {
		return false, err
	}
	w.renewedAt = time.Now()
	refusal := w.replace(w.session, w.seen, w.claim)
	if refusal == nil {
		return true, nil
	}
	// Usually another waiter was quicker.
	current, held, err := w.read(w.session)
	if err == nil && held && current == w.seen {
		err = refusal
	}
	return held && current.id == w.claim.id, err
}

func (w *waiter) holder() string {
	if w.seenAt.IsZero() {
		return "a run whose lease this role cannot read"
	}
	return w.seen.holder
}

func (w *waiter) timedOut(timeout time.Duration) error {
	problem := diag.Problemf("%s is in use by %s, and was not free within %s", w.subject, w.holder(), timeout)
	if w.seenAt.IsZero() {
		return problem.WithHint("wait longer with --lock-timeout; if that run has died, its role must drop the table %s", w.dialect.Render(w.table))
	}
	return problem.WithHint("wait longer with --lock-timeout; a run that has died is taken over after %s", w.seen.term)
}
