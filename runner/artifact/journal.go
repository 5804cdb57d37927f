package artifact

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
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
type Journal struct {
	file *os.File
	// path may come to name the journal of a later run in the same folder.
	path string

	mu sync.Mutex
	// broken is why a note failed. Its line may be cut, and retry reads no further.
	broken error
}

// StartJournal replaces any earlier journal.
func StartJournal(path string, metadata manifest.Metadata, pending []*event.Result, args py.Value) (*Journal, error) {
	entries := make([]py.Value, len(pending))
	for i, result := range pending {
		entries[i] = journalEntry(result)
	}
	head := py.DictOf("metadata", metadata.Dict(schemas+"run-results/v6.json"), "args", args, "results", py.NewList(entries...))
	j := &Journal{path: path}
	// The file is held before it has its name, since another run may replace or remove it at once.
	err := replace(path, path, func(draft *os.File) (err error) {
		if j.file, err = os.OpenFile(draft.Name(), os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
		_ = syscall.Flock(int(j.file.Fd()), syscall.LOCK_EX) // Where files cannot be locked, the run only goes unseen by IsUnderWay.
		return writeLine(j.file, head)
	})
	if err == nil && len(pending) > 0 {
		err = j.file.Sync()
	}
	if err != nil {
		_ = j.file.Close() // The first error says more.
		return nil, cannotWrite(path, err)
	}
	return j, nil
}

// IsUnderWay reports whether there is a journal whose run is still alive.
func IsUnderWay(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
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

// Note appends a result, and may be called from any goroutine.
// If that fails, a retry after a crash runs the node again, which is no reason to stop this run.
func (j *Journal) Note(result *event.Result) {
	if j != nil {
		_ = j.append(result)
	}
}

// NoteProgress appends how far a node has come, and waits for the disk. It is for a node that retry must not start afresh.
func (j *Journal) NoteProgress(result *event.Result) error {
	if j == nil {
		return nil
	}
	if err := cmp.Or(j.append(result), j.file.Sync()); err != nil {
		return cannotWrite(j.path, err)
	}
	return nil
}

func (j *Journal) append(result *event.Result) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.broken == nil {
		j.broken = writeLine(j.file, journalEntry(result))
	}
	return j.broken
}

// Close discards the journal once run_results.json says the same on the disk.
func (j *Journal) Close(superseded bool) {
	if j == nil {
		return
	}
	if superseded && j.syncResults() == nil {
		j.Discard()
	} else {
		_ = j.file.Close() // As with Note.
	}
}

// Discard removes the journal, unless another run has replaced it. A second call does nothing.
func (j *Journal) Discard() {
	if j == nil {
		return
	}
	own, _ := j.file.Stat()
	if named, err := os.Stat(j.path); err == nil && os.SameFile(own, named) {
		_ = os.Remove(j.path) // Whatever is recorded later counts before it.
	}
	_ = j.file.Close()
}

func (j *Journal) syncResults() error {
	results, err := os.Open(filepath.Join(filepath.Dir(j.path), ResultsFile))
	if err != nil {
		return err
	}
	return cmp.Or(results.Sync(), results.Close())
}
