// Package snowflake is the Snowflake warehouse, set up from a dbt-snowflake profile.
//
// It holds the driver's connections itself. The pool of database/sql would neither reset a session
// nor notice that one has expired.
package snowflake

import (
	"context"
	"database/sql/driver"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/snowflakedb/gosnowflake/v2"
	"golang.org/x/sync/semaphore"

	"purlin/compiler/defect"
	"purlin/compiler/diag"
	"purlin/compiler/project"
	"purlin/runner/warehouse"
)

// logoutTime bounds the wait for sessions to end. One that is left behind expires by itself.
const logoutTime = 5 * time.Second

// Options are what the warehouse needs besides the profile.
type Options struct {
	// Secrets is told of the tokens that a login obtains.
	Secrets *diag.Secrets
	// CommentFirst puts a statement's comment before it, where Snowflake's query history leaves it out.
	CommentFirst bool
}

type account struct {
	profile *profile
	options Options
	logouts sync.WaitGroup

	// turn guards the fields below. Waiting for it can be cancelled.
	turn     *semaphore.Weighted
	accepted bool
	// refusal is why the first login failed. It is not tried again, since a few wrong passwords lock a user out.
	refusal error
}

// Open checks a target. Nothing is sent before the first Connect.
func Open(target *project.Target, options Options) (warehouse.Warehouse, error) {
	profile, err := readProfile(target, options.Secrets)
	if err != nil {
		return nil, err
	}
	return &account{profile: profile, options: options, turn: semaphore.NewWeighted(1)}, quietenDriver()
}

// quietenDriver keeps the driver from probing cloud metadata addresses, unpacking a native library and logging.
func quietenDriver() error {
	return errors.Join(
		os.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true"),
		os.Setenv("SF_DISABLE_MINICORE", "true"),
		gosnowflake.GetLogger().SetLogLevel("off"),
	)
}

func (a *account) Connect(ctx context.Context) (warehouse.Conn, error) {
	session, err := a.openSession(ctx)
	if err != nil {
		return nil, err
	}
	return &conn{account: a, session: session}, nil
}

// openSession lets the first login go alone, so that a browser or a second factor is asked for once.
func (a *account) openSession(ctx context.Context) (driver.Conn, error) {
	if err := a.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if a.accepted {
		a.turn.Release(1)
		return a.logIn(ctx)
	}
	defer a.turn.Release(1)
	if a.refusal != nil {
		return nil, a.refusal
	}
	session, err := a.logIn(ctx)
	if a.accepted = err == nil; ctx.Err() == nil {
		a.refusal = err
	}
	return session, err
}

func (a *account) logIn(ctx context.Context) (driver.Conn, error) {
	p := a.profile
	session, err := backoff.Retry(ctx, func() (driver.Conn, error) {
		session, err := a.tryLogin(ctx)
		if isRefusal(err) && !p.retriesRefusals {
			err = backoff.Permanent(err)
		}
		return session, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(p.retryAfter)), backoff.WithMaxTries(uint(p.retries)+1), backoff.WithMaxElapsedTime(0))
	if err != nil && ctx.Err() == nil {
		err = p.loginError(err)
	}
	return session, err
}

func (a *account) tryLogin(ctx context.Context) (driver.Conn, error) {
	config := a.profile.config
	if refresher := a.profile.refresher; refresher != nil {
		var err error
		if config.Token, err = refresher.accessToken(ctx); err != nil {
			return nil, err
		}
	}
	type outcome struct {
		session driver.Conn
		err     error
	}
	// The driver waits for a browser without looking at the context.
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		o.err = defect.Survive(func() (err error) {
			o.session, err = gosnowflake.NewConnector(gosnowflake.SnowflakeDriver{}, config).Connect(ctx)
			return err
		})
		done <- o
	}()
	select {
	case o := <-done:
		return o.session, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// logOut ends a session without waiting, so that all of a run's end at once.
func (a *account) logOut(session driver.Conn) {
	a.logouts.Go(func() { _ = defect.Survive(session.Close) }) // The driver never reports a failure here.
}

// Close waits for the sessions of the closed connections to end.
func (a *account) Close() error {
	done := make(chan struct{})
	go func() {
		a.logouts.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(logoutTime):
	}
	return nil
}
