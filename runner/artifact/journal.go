package artifact

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// JournalFile is there while a run is under way, and after one that was killed. Its first line is a
// run_results.json in which every node is skipped, and each later line is a result that overrides one of those.
const JournalFile = "run_journal.jsonl"

// CallFile is the journal of a run that has yet to select its nodes, and of an operation. It has no results.
const CallFile = "run_call.jsonl"

// Journal notes results as they come, so that retry can carry on after a crash. A nil *Journal notes nothing.
type Journal struct{ file *os.File }

// StartJournal replaces any earlier journal.
func StartJournal(path string, metadata manifest.Metadata, pending []*event.Result, args py.Value) (*Journal, error) {
	entries := make([]py.Value, len(pending))
	for i, result := range pending {
		entries[i] = journalEntry(result)
	}
	head := py.DictOf("metadata", metadata.Dict(schemas+"run-results/v6.json"), "args", args, "results", py.NewList(entries...))
	if err := Write(path, func(w io.Writer) error { return writeLine(w, head) }); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_SH) // Where files cannot be locked, the run only goes unseen by IsUnderWay.
	if len(pending) == 0 {
		return &Journal{file}, nil
	}
	return &Journal{file}, file.Sync()
}

// IsUnderWay reports whether there is a journal whose run is still alive.
func IsUnderWay(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// RemoveAbandoned removes a journal unless its run is still alive.
func RemoveAbandoned(path string) {
	if !IsUnderWay(path) {
		_ = os.Remove(path) // There is seldom one.
	}
}

func journalEntry(result *event.Result) py.Value {
	return py.DictOf("unique_id", result.Node.ID, "status", string(result.Status), "batch_results", batches(result), "adapter_response", response(result))
}

func writeLine(w io.Writer, value py.Value) error {
	_, err := w.Write(append(py.AppendJSON(nil, value), '\n'))
	return err
}

// Note appends a result, or how far a node has come, and may be called from any goroutine.
// If that fails, a retry after a crash runs the node again, which is no reason to stop this run.
func (j *Journal) Note(result *event.Result) {
	if j != nil {
		_ = writeLine(j.file, journalEntry(result))
	}
}

// Close removes the journal, unless another run has replaced it, once run_results.json says the same on the disk.
func (j *Journal) Close(superseded bool) {
	if j == nil {
		return
	}
	own, _ := j.file.Stat()
	if named, err := os.Stat(j.file.Name()); err == nil && superseded && os.SameFile(own, named) && j.syncResults() == nil {
		_ = os.Remove(j.file.Name())
	}
	_ = j.file.Close()
}

// Discard removes a journal that no results need to replace. It does so only once.
func (j *Journal) Discard() {
	if j != nil && j.file.Close() == nil {
		_ = os.Remove(j.file.Name()) // Whatever is recorded later counts before it.
	}
}

func (j *Journal) syncResults() error {
	results, err := os.Open(filepath.Join(filepath.Dir(j.file.Name()), ResultsFile))
	if err != nil {
		return err
	}
	return cmp.Or(results.Sync(), results.Close())
}
