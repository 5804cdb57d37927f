package compiler

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
)

// packageFile is a file and the package that it belongs to.
type packageFile struct {
	pkg *project.Package
	project.File
}

// files lists the files that have one of the extensions in the chosen folders of every package.
func (l *loader) files(folders func(*project.Package) []string, extensions ...string) []packageFile {
	var all []packageFile
	for _, pkg := range l.Workspace.Packages {
		files, err := pkg.Files(folders(pkg), extensions...)
		l.errs.Add(err)
		for _, file := range files {
			all = append(all, packageFile{pkg, file})
		}
	}
	return all
}

// nodeFolders leaves out nodes/ where a project already uses it for one of dbt's resources.
func nodeFolders(pkg *project.Package) []string {
	taken := slices.ContainsFunc(pkg.ResourcePaths(), func(folder string) bool {
		top, _, _ := strings.Cut(path.Clean(folder), "/")
		return top == project.NodesFolder || top == "."
	})
	if taken {
		return nil
	}
	return []string{project.NodesFolder}
}

func subfolders(folders []string, name string) []string {
	joined := make([]string, len(folders))
	for i, folder := range folders {
		joined[i] = path.Join(folder, name)
	}
	return joined
}

// blocks reads a file's top-level blocks of one kind.
func (l *loader) blocks(file packageFile, tag string) []*jinja.Block {
	text, err := file.Read()
	if err != nil {
		l.failFile(file.File, err)
		return nil
	}
	blocks, err := jinja.Blocks(trimmed(file.File, text), tag)
	if err != nil {
		l.failFile(file.File, err)
	}
	return blocks
}

// fileChecksum digests a file's bytes, whatever their encoding.
func (l *loader) fileChecksum(file project.File) manifest.Checksum {
	if known, ok := l.checksums.Load(file.Abs); ok {
		return known.(manifest.Checksum)
	}
	data, err := os.ReadFile(file.Abs)
	if err != nil {
		_, err = file.Read() // words the error for users
		l.errs.Add(err)
	}
	sum := checksum(string(data))
	l.checksums.Store(file.Abs, sum)
	return sum
}

func checksum(text string) manifest.Checksum {
	sum := sha256.Sum256([]byte(strings.TrimSpace(text)))
	return manifest.Checksum{Name: "sha256", Sum: hex.EncodeToString(sum[:])}
}

// trimmed returns a file's text without the white space around it, as dbt reads files.
func trimmed(file project.File, text string) jinja.Source {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	return jinja.Source{File: file.Shown, Text: strings.TrimSpace(rest), Line: 1 + strings.Count(text[:len(text)-len(rest)], "\n")}
}

func startOf(source jinja.Source) diag.Position {
	return diag.Position{File: source.File, Line: max(source.Line, 1)}
}

func sourceAt(at diag.Position, text string) jinja.Source {
	return jinja.Source{File: at.File, Line: at.Line, Text: text}
}
