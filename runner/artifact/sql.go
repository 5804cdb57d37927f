package artifact

import (
	"os"
	"path/filepath"
	"strings"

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
	if err := replaceSQL(workspace.TargetDir, path, sql); err != nil {
		return "", diag.Errorf(diag.Position{File: node.At.File}, "cannot keep its SQL: %v", err).WithHint(remedy)
	}
	return Shown(workspace, path), nil
}

// replaceSQL leaves a file alone that has the text, since ext4 sends each replaced file to the disk by itself.
func replaceSQL(targetDir, path, sql string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == sql {
		return nil
	}
	// The draft lies in the target folder itself, so that Sweep need not search the others.
	return replace(path, filepath.Join(targetDir, "node.sql"), func(draft *os.File) error {
		_, err := draft.WriteString(sql)
		return err
	})
}

// Shown returns a path from the project's folder, if it lies in that.
func Shown(workspace *project.Workspace, path string) string {
	if inside, err := filepath.Rel(workspace.Dir, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}
