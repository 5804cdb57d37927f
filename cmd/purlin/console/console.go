// Package console reads the runner's events, and writes the terminal, the JSON log and logs/dbt.log.
package console

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"purlin/compiler/defect"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// Settings say what is written, and how.
type Settings struct {
	InvocationID string
	// A format is one of Formats, and a level one of Levels.
	Format, Level         string
	FileFormat, FileLevel string
	// FileMaxBytes is the size at which the log file is rotated, or 0 for never.
	FileMaxBytes         int
	Colors, Debug, Quiet bool
}

// Formats returns the names of the log formats.
func Formats() []string { return []string{"text", "debug", "json", "default"} }

// Levels returns the names of the log levels.
func Levels() []string { return []string{"debug", "info", "warn", "error", "none"} }

// Defaults returns the settings of a call without flags.
func Defaults() Settings {
	return Settings{Level: "info", FileLevel: "debug", FileMaxBytes: 10 << 20, Colors: true}
}

const (
	// Output waits at most flushInterval, so that a large run does not make a system call for each line.
	flushInterval = 80 * time.Millisecond
	flushSize     = 64 << 10
)

// Console writes events. It is safe for concurrent use.
type Console struct {
	mu             sync.Mutex
	settings       Settings
	narrator       narrator
	screen, file   stream
	stdout, stderr io.Writer
	log            logFile
	// progress is nil unless a person is watching.
	progress *progress
	json     bool
	failure  error
	ticker   *time.Timer
	closed   bool
}

// New returns a console, which must be closed.
func New(s Settings, stdout, stderr io.Writer) *Console {
	c := &Console{stdout: stdout, stderr: stderr, log: logFile{maxBytes: s.FileMaxBytes}, screen: stream{output: true}}
	c.narrator.started = map[string]time.Time{}
	c.configure(s)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ticker = time.AfterFunc(flushInterval, c.tick)
	return c
}

func (c *Console) configure(s Settings) {
	c.settings, c.json, c.progress = s, s.Format == "json", nil
	c.screen.threshold, c.screen.format = s.screenThreshold(), formatNamed(s.Format, appendText, s.InvocationID)
	c.file.threshold, c.file.format = rank(s.FileLevel), formatNamed(s.FileFormat, appendDebug, s.InvocationID)
	if rows := terminalRows(c.stdout); rows > 0 && !c.json && s.Format != "debug" {
		look := newLook(s.Colors && os.Getenv("NO_COLOR") == "")
		c.screen.format = look.appendEntry
		if c.screen.threshold <= rank(event.Info) {
			c.progress = &progress{look: look, rows: rows}
		}
	}
}

// with returns the settings as the flags of dbt_project.yml change them. A word that means nothing here changes nothing.
func (s Settings) with(flags *py.Dict) Settings {
	adopt := func(setting *string, name string, allowed []string) {
		if word := strings.ToLower(flags.Text(name)); slices.Contains(allowed, word) {
			*setting = word
		}
	}
	adopt(&s.Format, "log_format", Formats())
	adopt(&s.FileFormat, "log_format_file", Formats())
	adopt(&s.Level, "log_level", Levels())
	adopt(&s.FileLevel, "log_level_file", Levels())
	s.Debug = s.Debug || flags.Bool("debug")
	s.Colors = s.Colors && flags.Value("use_colors") != py.Value(false)
	return s
}

func (s Settings) screenThreshold() int {
	switch {
	case s.Quiet:
		return max(rank(event.Error), rank(s.Level))
	case s.Debug:
		return rank(event.Debug)
	}
	return rank(s.Level)
}

// terminalRows returns the height of w, or 0 unless it is a terminal whose cursor can be moved.
func terminalRows(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	_, rows, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return rows
}

// Handle is an event.Sink.
func (c *Console) Handle(e event.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if located, ok := e.(event.Located); ok {
		if c.configure(c.settings.with(located.Flags)); c.file.wants(event.Error) {
			c.checkLog(c.log.open(located.LogDir))
		}
	}
	if c.progress != nil {
		c.progress.track(e)
	}
	c.narrator.describe(e, c.add)
	if len(c.screen.pending) > flushSize || len(c.file.pending) > flushSize {
		c.flush()
	}
}

// Fatal reports the error that ended the command. Unless the output is JSON, it goes to standard error.
func (c *Console) Fatal(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := entry{level: event.Error, name: "MainEncounteredError", text: "Error: " + err.Error(), at: time.Now()}
	e.data = func() *py.Dict { return py.DictOf("exc", err.Error()) }
	if c.json && c.screen.wants(event.Error) {
		c.add(e)
		return
	}
	c.file.add(&e)
	c.finishScreen()
	fmt.Fprintln(c.stderr, e.text)
}

// Close writes what is pending. It returns an error if standard output could not be written, unless its reader had left.
func (c *Console) Close(success bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.ticker.Stop()
	c.add(completion(success))
	c.finishScreen()
	c.checkLog(c.log.close())
	if errors.Is(c.failure, syscall.EPIPE) {
		return nil
	}
	return c.failure
}

func (c *Console) add(e entry) {
	if e.at.IsZero() {
		e.at = time.Now()
	}
	c.screen.add(&e)
	c.file.add(&e)
}

func (c *Console) tick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return
	}
	crash := defect.Survive(func() error {
		c.flush()
		c.ticker.Reset(flushInterval)
		return nil
	})
	c.failure = cmp.Or(c.failure, crash)
}

func (c *Console) finishScreen() {
	if c.progress != nil {
		c.progress.stop()
	}
	c.flush()
}

func (c *Console) flush() {
	text := c.screen.take()
	if c.progress != nil {
		text = c.progress.frame(text, time.Now())
	}
	if len(text) > 0 && c.failure == nil {
		_, c.failure = c.stdout.Write(text)
	}
	if c.log.isOpen() {
		c.checkLog(c.log.write(c.file.take()))
	}
}

// checkLog gives up on the log file after an error, which is no reason to stop a run.
func (c *Console) checkLog(err error) {
	if err != nil && c.file.wants(event.Error) {
		c.file = stream{threshold: rank("none")}
		fmt.Fprintln(c.stderr, "Warning: going on without the log file:", err)
	}
}
