package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"purlin/compiler/diag"
)

const (
	firstLockPause   = 20 * time.Millisecond
	longestLockPause = 250 * time.Millisecond
)

// openWhenFree opens the database, trying again while another process holds it or a file that it attaches.
func (db *database) openWhenFree(ctx context.Context) error {
	deadline := time.Now().Add(db.options.LockTimeout)
	notify := db.options.Notify
	for pause := firstLockPause; ; pause = min(2*pause, longestLockPause) {
		err := db.open(ctx)
		held, locked := lockIn(err)
		if !locked {
			return err
		}
		left := time.Until(deadline)
		if left <= 0 {
			return diag.Problemf("%s, and was not free within %s", held, db.options.LockTimeout).
				WithHint("DuckDB lets one process at a time write a file: end the other one, or wait longer with --lock-timeout")
		}
		if notify != nil {
			notify(fmt.Sprintf("%s; waiting up to %s", held, db.options.LockTimeout))
			notify = nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(pause, left)):
		}
	}
}

// lockIn says who holds which file, if err is DuckDB's refusal of a locked one.
func lockIn(err error) (held string, locked bool) {
	if err == nil {
		return "", false
	}
	message := err.Error()
	if !strings.Contains(message, "Could not set lock on file") || strings.Contains(message, "not supported") {
		return "", false
	}
	file, holder := "the database", "another process"
	if found := regexp.MustCompile(`file "(.+?)":`).FindStringSubmatch(message); found != nil {
		file = found[1]
	}
	if found := regexp.MustCompile(`held in\s+(?:(.+?) \()?PID ([1-9]\d*)`).FindStringSubmatch(message); found != nil {
		holder = fmt.Sprintf("%s (pid %s)", cmp.Or(found[1], holder), found[2])
	}
	return file + " is in use by " + holder, true
}
