// Package scaffold writes the first files of a project or a node. It never replaces a file.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/nodetype"
	"purlin/compiler/project"
)

//go:embed all:starter
var starter embed.FS

// schemaFile is where a project keeps the JSON Schema that editors complete node files from.
const schemaFile = "node.schema.json"

// schemaComment points the YAML language server, in any editor, at the schema from a file directly under nodes/.
const schemaComment = "# yaml-language-server: $schema=../" + schemaFile + "\n"

func checkName(name, what string) error {
	if !regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(name) {
		return diag.Problemf("'%s' cannot be the name of a %s", name, what).
			WithHint("use the letters a to z, digits and underscores, and start with a letter")
	}
	return nil
}

// Kept is a file of the user's that stands where Project would have written a convenience.
type Kept struct{ Name, Advice string }

// conveniences are the files that a project builds without, and that a repository often has already.
func conveniences() map[string]string {
	return map[string]string{
		".gitignore":              "add target/, logs/, dbt_packages/ and *.duckdb* to it",
		".vscode/settings.json":   "a node file that purlin writes names its schema itself",
		".vscode/extensions.json": "node files are completed by the extension redhat.vscode-yaml",
	}
}

// Project makes a small project in a folder, which gives it its name. It writes nothing if a file of the project's is there already.
func Project(dir string) ([]Kept, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	name := strings.NewReplacer("-", "_", " ", "_", ".", "_").Replace(filepath.Base(absolute))
	if err := checkName(name, "project"); err != nil {
		return nil, err
	}
	files, err := starterFiles(name)
	if err != nil {
		return nil, err
	}
	var kept []Kept
	for _, file := range slices.Sorted(maps.Keys(files)) {
		_, err := os.Lstat(filepath.Join(dir, file))
		switch advice := conveniences()[file]; {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, diag.Problemf("cannot make a project in %s: %v", dir, errors.Unwrap(err)).WithHint("choose another name")
		case advice == "":
			return nil, diag.Problemf("%s is in the way of a new project", filepath.Join(dir, file)).WithHint("choose another name")
		default:
			kept = append(kept, Kept{file, advice})
			delete(files, file)
		}
	}
	for file, content := range files {
		if err := create(filepath.Join(dir, file), content); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

func starterFiles(name string) (map[string][]byte, error) {
	schema, err := nodetype.Schema(nil)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{schemaFile: schema}
	err = fs.WalkDir(starter, "starter", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := starter.ReadFile(file)
		if file = strings.TrimPrefix(file, "starter/"); path.Dir(file) == project.NodesFolder {
			content = append([]byte(schemaComment), content...)
		}
		content = bytes.ReplaceAll(content, []byte("PROJECT_NAME.duckdb"), []byte(name+".duckdb"))
		files[file] = bytes.ReplaceAll(content, []byte("PROJECT_NAME"), []byte(scalar(name)))
		return err
	})
	return files, err
}

// create writes a file that must not exist yet.
func create(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	created, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = created.Write(content)
	return errors.Join(err, created.Close())
}
