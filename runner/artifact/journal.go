package artifact

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// JournalFile is there while a run is under way, and after one that was killed. Its first line is a
// run_results.json in which every node is skipped, and each later line is a result that overrides one of those.
const JournalFile = "run_journal.jsonl"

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
	return &Journal{file}, file.Sync()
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

func (j *Journal) syncResults() error {
	results, err := os.Open(filepath.Join(filepath.Dir(j.file.Name()), ResultsFile))
	if err != nil {
		return err
	}
	return cmp.Or(results.Sync(), results.Close())
}
