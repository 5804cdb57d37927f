// Purlin compiles and runs dbt projects. This package sets up the process, and holds the end-to-end tests.
package main

import (
	"context"
	_ "embed"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"purlin/cmd/purlin/cmdline"
	"purlin/runner"
)

//go:embed VERSION
var release string

// signalEcho is how long further signals count as the first: timeout(1) and other wrappers send each twice.
const signalEcho = 200 * time.Millisecond

func main() {
	ballast := prepareHeap()
	// A reader of the output that goes away must not kill a run. Ignoring the signal would pass that on to git.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), interrupts()...)
	// Once the first signal has cancelled the run, a second has its usual effect.
	context.AfterFunc(ctx, func() { time.AfterFunc(signalEcho, stop) })

	program := cmdline.Program{Release: strings.TrimSpace(release), Invoke: runner.Invoke, Stdout: os.Stdout, Stderr: os.Stderr}
	code := program.Run(ctx, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

// interrupts returns the signals that cancel a run. Under nohup, SIGHUP stays ignored.
func interrupts() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
