// Package artifact writes what a run leaves in the target folder, in dbt's formats.
package artifact

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"purlin/compiler/py"
)

const remedy = "check that the folder is writable and the disk not full, or choose another with --target-path"

// Write makes a file that is never seen half written.
func Write(path string, fill func(io.Writer) error) error {
	if err := write(path, fill); err != nil {
		return fmt.Errorf("cannot write %s: %w\n  hint: %s", path, err, remedy)
	}
	return nil
}

func write(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	defer lockFolder(filepath.Dir(path), syscall.LOCK_SH).release()
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	file := &earlySync{file: pending.File}
	file.syncing.SetLimit(1)
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err := cmp.Or(fill(buffered), buffered.Flush(), file.syncing.Wait()); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

// syncEvery is how many bytes are written between two starts of a sync.
const syncEvery = 2 << 20

// earlySync sends a large file to the disk while it is still being encoded, which leaves little for the last sync to wait for.
type earlySync struct {
	file     *os.File
	unsynced int
	syncing  errgroup.Group
}

func (w *earlySync) Write(data []byte) (int, error) {
	if w.unsynced >= syncEvery && w.syncing.TryGo(w.file.Sync) {
		w.unsynced = 0
	}
	w.unsynced += len(data)
	return w.file.Write(data)
}

// WriteJSON writes a value as a JSON file.
func WriteJSON(path string, document py.Value) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(py.AppendJSON(nil, document))
		return err
	})
}
