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

	"purlin/compiler/py"
)

const remedy = "check that the folder is writable and the disk not full, or choose another with --target-path"

// Write makes a file that is never seen half written. It does not wait for the disk: what a loss of power takes,
// the next command writes again. The Journal sees to the rest.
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
	buffered := bufio.NewWriterSize(pending, 1<<16)
	if err := cmp.Or(fill(buffered), buffered.Flush(), pending.Close()); err != nil {
		return err
	}
	return os.Rename(pending.Name(), path)
}

// WriteJSON writes a value as a JSON file.
func WriteJSON(path string, document py.Value) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(py.AppendJSON(nil, document))
		return err
	})
}
