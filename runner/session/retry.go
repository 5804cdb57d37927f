package session

import (
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"purlin/compiler/dialect"
	"purlin/runner/event"
	"purlin/runner/warehouse"
)

const mostTries = 5

// retrying sends a statement again, after ever longer pauses, while it fails in a way that is known to pass and to change nothing.
func (s *Session) retrying(send func() (*dialect.Result, error)) (*dialect.Result, error) {
	try := func() (*dialect.Result, error) {
		result, err := send()
		if refused, ok := errors.AsType[*warehouse.Error](err); !ok || !refused.Transient {
			err = backoff.Permanent(err)
		}
		return result, err
	}
	announce := func(err error, _ time.Duration) {
		s.pool.emit(event.Message{Level: event.Debug, Name: "RetryExternalCall", Node: s.node, Text: fmt.Sprintf("Trying again after: %v", err)})
	}
	pauses := &backoff.ExponentialBackOff{InitialInterval: 150 * time.Millisecond, Multiplier: 4, RandomizationFactor: 0.3, MaxInterval: time.Minute}
	return backoff.Retry(s.ctx, try, backoff.WithBackOff(pauses), backoff.WithMaxTries(mostTries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(announce))
}
