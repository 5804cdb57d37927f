//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"purlin/runner/warehouse/snowflake/snowflaketest"
)

var kills = flag.Int("kills", 4, "how many builds are killed on each warehouse")

// A site takes a few batches, so that first builds are killed too.
const batchesPerSite = 4

func TestKilledBuildsLoseNothing(t *testing.T) {
	t.Parallel()
	onBothWarehouses(t, func(t *testing.T, open func(*testing.T) *batchedSite) {
		k := &killer{random: rand.New(rand.NewPCG(*safetySeed, 0))}
		k.measure(open(t))
		for site, ran := 1, true; k.killed < *kills && ran && !t.Failed(); site++ {
			ran = false // and stays so if -run leaves the site out
			t.Run(fmt.Sprint(site), func(t *testing.T) {
				ran = true
				k.buildBatches(open(t))
			})
		}
		t.Logf("%d processes were killed, %d of them retries", k.killed, k.retries)
	})
}

// killer ends processes at a random share of a build: of its time on DuckDB, and of its statements on Snowflake.
type killer struct {
	random          *rand.Rand
	duration        time.Duration
	statements      int
	killed, retries int
}

func (k *killer) measure(site *batchedSite) {
	site.purlin(buildOf(1)...)
	if site.server != nil {
		site.server.ClearLog()
	}
	start := time.Now()
	site.purlin(buildOf(2)...)
	if k.duration = time.Since(start); site.server != nil {
		k.statements = len(site.server.Statements())
	}
	site.wantSettled(2, 1)
}

func (k *killer) buildBatches(site *batchedSite) {
	site.env = append(site.env, "PURLIN_LEASE_TERM=400ms")
	for batch := 1; batch <= batchesPerSite; batch++ {
		for command := buildOf(batch); k.runOrKill(site, command); command = site.nextCommand(batch) {
			site.wantWholeArtifacts()
			site.wantOldOrNew(batch)
		}
		site.wantSettled(batch, 1)
	}
}

// runOrKill reports whether the process was killed. Otherwise it must succeed.
func (k *killer) runOrKill(site *batchedSite, command []string) bool {
	share := k.random.Float64()
	spared := k.killed >= *kills || command[0] == "retry" && k.random.IntN(2) == 0
	var moment <-chan time.Time
	var process *sandboxProcess
	start := time.Now()
	switch {
	case spared:
		process = site.start("purlin", command...)
	case site.server == nil:
		process, moment = site.start("purlin", command...), time.After(time.Duration(share*float64(k.duration)))
	default:
		var left atomic.Int64
		left.Store(1 + int64(share*float64(k.statements)))
		process = startKilledAfter(site.sandbox, site.server, func(string) bool { return left.Add(-1) == 0 }, command...)
	}
	select {
	case <-moment:
		_ = process.Kill() // It may just have ended.
	case <-process.ended:
	}
	if <-process.ended; process.outcome == nil {
		if command[0] == "build" {
			// The machine may be less busy than when the first was timed.
			k.duration = time.Since(start)
		}
		return false
	}
	process.exits(-1)
	if k.killed++; command[0] == "retry" {
		k.retries++
	}
	return true
}

// startKilledAfter starts purlin, and kills it once a certain statement has run and before it hears so.
func startKilledAfter(box *sandbox, server *snowflaketest.Server, isLast func(sql string) bool, args ...string) *sandboxProcess {
	return startSignalledAfter(box, server, os.Kill, isLast, args...)
}

func startSignalledAfter(box *sandbox, server *snowflaketest.Server, signal os.Signal, isLast func(sql string) bool, args ...string) *sandboxProcess {
	var process *sandboxProcess
	var signalled atomic.Bool
	started := make(chan struct{})
	defer close(started)
	server.Observe(func(statement snowflaketest.Statement) {
		if <-started; process != nil && isLast(statement.SQL) && !signalled.Swap(true) {
			_ = process.Signal(signal) // It may have ended.
			if signal == syscall.SIGSTOP {
				// Its other threads run on until one of them has taken the signal.
				_, _ = syscall.Wait4(process.Pid, nil, syscall.WUNTRACED, nil)
			}
		}
	})
	process = box.start("purlin", args...)
	return process
}

// nextCommand is retry, unless the build was killed before it had noted that it began.
func (s *batchedSite) nextCommand(batch int) []string {
	for _, name := range []string{"run_call.jsonl", "run_journal.jsonl", "run_results.json"} {
		text, _ := os.ReadFile(filepath.Join(s.dir, "target", name))
		if head, _, _ := strings.Cut(string(text), "\n"); checkJSON(head, ".args.vars.batch", fmt.Sprint(batch)) == nil {
			return []string{"retry"}
		}
	}
	return buildOf(batch)
}

func (s *batchedSite) wantOldOrNew(batch int) {
	s.t.Helper()
	got, before := s.sums(), wantedSums(batch-1, 1)
	for name, after := range wantedSums(batch, 1) {
		betweenRenames := s.server != nil && name == "shifting" && got[name] == ""
		if got[name] != before[name] && got[name] != after && !betweenRenames {
			s.t.Fatalf("killed in batch %d, %s has %q, which is neither %q nor %q", batch, name, got[name], before[name], after)
		}
	}
}
