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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Once the first signal has cancelled the run, a second has its usual effect.
	context.AfterFunc(ctx, func() { time.AfterFunc(signalEcho, stop) })

	program := cmdline.Program{Release: strings.TrimSpace(release), Invoke: runner.Invoke, Stdout: os.Stdout, Stderr: os.Stderr}
	code := program.Run(ctx, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
