package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/yamldoc"
)

// The folders of a package that hold node files and node types.
const (
	NodesFolder     = "nodes"
	NodeTypesFolder = "node_types"
)

// File is a file of a package. All but Abs have forward slashes.
type File struct {
	Abs string
	// Path is relative to the resource folder, such as models.
	Path string
	// OriginalPath is relative to the package.
	OriginalPath string
	// Shown is relative to the root project: the name for messages.
	Shown string
}

// Stem returns the file's name without its folder and its extension.
func (f File) Stem() string { return strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)) }

// Read returns the file's text, without a byte order mark.
func (f File) Read() (string, error) {
	data, err := os.ReadFile(f.Abs)
	if err != nil {
		return "", unreadable(f.Shown, err)
	}
	return decodeText(f.Shown, data)
}

// YAML parses the file.
func (f File) YAML() (*yamldoc.Node, error) {
	text, err := f.Read()
	if err != nil {
		return nil, err
	}
	// As in dbt, a block of text at the very end keeps no line break.
	return yamldoc.Parse(f.Shown, strings.TrimRight(text, " \t\r\n"))
}

// OptionalYAML parses a file that need not exist, and gives nil if it does not.
func (f File) OptionalYAML() (*yamldoc.Node, error) {
	node, err := f.YAML()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return node, err
}

func unreadable(shown string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	d := diag.Errorf(diag.Position{File: shown}, "cannot be read: %v", err)
	d.Cause = err
	return d
}

// File names a file by its path from the package's folder.
func (p *Package) File(name string) File {
	return File{Abs: filepath.Join(p.Dir, name), Path: name, OriginalPath: name, Shown: path.Join(p.Prefix, name)}
}

// Files lists the files under some of a package's folders that end in one of extensions, such as ".sql", in any case.
// They come folder by folder, sorted by path, each once. Left out, as in dbt, are what .dbtignore matches,
// editors' temporary files, and links to folders. A folder that does not exist is empty.
// Each folder is as it was when the package first listed it.
func (p *Package) Files(paths []string, extensions ...string) ([]File, error) {
	w := walker{pkg: p, extensions: extensions}
	for _, folder := range paths {
		start := len(w.files)
		w.walk(folder, "")
		slices.SortFunc(w.files[start:], func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	}
	if len(paths) > 1 {
		seen := make(map[string]bool, len(w.files))
		w.files = slices.DeleteFunc(w.files, func(f File) bool {
			repeated := seen[f.Abs]
			seen[f.Abs] = true
			return repeated
		})
	}
	return w.files, w.errs.Err()
}

type walker struct {
	pkg        *Package
	extensions []string
	files      []File
	errs       diag.Collector
}

func (w *walker) walk(folder, within string) {
	dir := w.pkg.File(path.Join(folder, within))
	entries, err := w.pkg.list(dir.Abs)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !w.pkg.ignored.match(dir.OriginalPath, true) {
		w.errs.Add(unreadable(dir.Shown, err))
	}
	for _, entry := range entries {
		if entry.IsDir() {
			w.walk(folder, path.Join(within, entry.Name()))
			continue
		}
		if !w.wants(entry.Name()) {
			continue
		}
		file := w.pkg.File(path.Join(dir.OriginalPath, entry.Name()))
		file.Path = path.Join(within, entry.Name())
		if !w.pkg.ignored.match(file.OriginalPath, false) && (entry.Type().IsRegular() || !isSpecial(file.Abs)) {
			w.files = append(w.files, file)
		}
	}
}

// list reads a folder once, though code, properties, docs and node files are each sought in it.
func (p *Package) list(dir string) ([]fs.DirEntry, error) {
	listing, _ := p.listings.LoadOrStore(dir, sync.OnceValues(func() ([]fs.DirEntry, error) { return os.ReadDir(dir) }))
	return listing.(func() ([]fs.DirEntry, error))()
}

func (w *walker) wants(name string) bool {
	return !strings.ContainsAny(name[:1], ".#~") && slices.ContainsFunc(w.extensions, func(extension string) bool {
		return len(name) > len(extension) && strings.EqualFold(name[len(name)-len(extension):], extension)
	})
}

// isSpecial reports whether name leads to a folder, a pipe or a device. A broken link is left for Read to report.
func isSpecial(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.Mode().IsRegular()
}
