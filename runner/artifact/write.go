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
	err := replace(path, path, func(draft *os.File) error {
		buffered := bufio.NewWriterSize(draft, 1<<16)
		return cmp.Or(fill(buffered), buffered.Flush())
	})
	if err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

func cannotWrite(path string, cause error) error {
	return fmt.Errorf("cannot write %s: %w\n  hint: %s", path, cause, remedy)
}

// replace fills a temporary file, which is named after draft and lies beside it, and moves that to path.
func replace(path, draft string, fill func(*os.File) error) error {
	folder := filepath.Dir(draft)
	if err := cmp.Or(os.MkdirAll(folder, 0o777), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	defer lockFolder(folder, syscall.LOCK_SH).release()
	pending, err := renameio.NewPendingFile(draft, renameio.WithTempDir(folder), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	if err = cmp.Or(fill(pending.File), pending.Close()); err == nil {
		err = os.Rename(pending.Name(), path)
	}
	if err != nil {
		_ = pending.Cleanup() // Or else Sweep does.
	}
	return err
}

// WriteJSON writes a value as a JSON file.
func WriteJSON(path string, document py.Value) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(py.AppendJSON(nil, document))
		return err
	})
}
