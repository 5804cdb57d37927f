package artifact

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"purlin/compiler"
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
)

// WriteSQL keeps a node's SQL in the folder "compiled" or "run", and returns the file's path as the manifest shows it.
// Each batch of a microbatch model has a file of its own; for other nodes batch is nil.
func WriteSQL(workspace *project.Workspace, folder string, node *manifest.Node, batch *dbt.Batch, sql string) (string, error) {
	path := filepath.Join(workspace.TargetDir, folder, compiler.OutputPath(node))
	if batch != nil {
		stem := strings.TrimSuffix(path, ".sql")
		path = filepath.Join(stem, filepath.Base(stem)+"_"+batch.Name+".sql")
	}
	err := overwrite(path, sql)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = overwrite(path, sql)
		}
	}
	if err != nil {
		return "", diag.Errorf(diag.Position{File: node.At.File}, "cannot keep its SQL: %v", err).WithHint(remedy)
	}
	return Shown(workspace, path), nil
}

// overwrite is os.WriteFile, except that it does not empty the file first. Doing so frees its
// blocks and, on ext4, sends each file to the disk by itself, which costs several times the write.
func overwrite(path, text string) error {
	// O_NONBLOCK means nothing to a file, but spares the four system calls in which Go would set and unset it.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|syscall.O_NONBLOCK, 0o666)
	if err != nil {
		return err
	}
	before, err := file.Stat()
	if err == nil {
		_, err = file.WriteString(text)
	}
	if size := int64(len(text)); err == nil && before.Size() > size {
		err = file.Truncate(size)
	}
	return cmp.Or(err, file.Close())
}

// Shown returns a path from the project's folder, if it lies in that.
func Shown(workspace *project.Workspace, path string) string {
	if inside, err := filepath.Rel(workspace.Dir, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}
