package compiler

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"purlin/compiler/config"
	"purlin/compiler/jinja"
	"purlin/compiler/manifest"
	"purlin/compiler/parallel"
	"purlin/compiler/project"
	"purlin/compiler/properties"
	"purlin/compiler/py"
)

// reader turns one sort of file into drafts.
type reader struct {
	folders    func(*project.Package) []string
	extensions []string
	read       func(packageFile) []*draft
}

// readers are in dbt's order, in which a later node takes a name from an earlier one of another kind.
func (l *loader) readers() []reader {
	sql, anyLanguage := []string{".sql"}, []string{".sql", ".py"}
	as := func(kind manifest.Kind) func(packageFile) []*draft {
		return func(file packageFile) []*draft { return l.readCodeFile(kind, file) }
	}
	return []reader{
		{func(p *project.Package) []string { return p.ModelPaths }, anyLanguage, as(manifest.Model)},
		{func(p *project.Package) []string { return p.SnapshotPaths }, sql, l.readSnapshots},
		{func(p *project.Package) []string { return p.AnalysisPaths }, sql, l.readAnalysis},
		{func(p *project.Package) []string { return p.TestPaths }, sql, l.readSingularTest},
		{func(p *project.Package) []string { return p.SeedPaths }, []string{".csv"}, l.readSeed},
		{func(p *project.Package) []string { return p.FunctionPaths }, anyLanguage, as(manifest.Function)},
	}
}

// readCode drafts every node that has a file, and the hooks of the run, and renders each to see what it reads.
func (l *loader) readCode() []*draft {
	var drafts []*draft
	for _, r := range l.readers() {
		drafts = append(drafts, parallel.Gather(l.ctx, l.files(r.folders, r.extensions...), func(file packageFile) []*draft {
			found := r.read(file)
			for _, d := range found {
				l.start(d)
			}
			return found
		})...)
	}
	return append(drafts, l.readOperations()...)
}

func (l *loader) readCodeFile(kind manifest.Kind, file packageFile) []*draft {
	d := newDraft(kind, file.Stem(), file)
	_, err := d.readCode(file.File)
	l.fail(d, err)
	if strings.EqualFold(path.Ext(file.Path), ".py") {
		d.node.Language = "python"
	}
	return []*draft{d}
}

func (l *loader) readAnalysis(file packageFile) []*draft {
	file.Path = "analysis/" + file.Path
	return l.readCodeFile(manifest.Analysis, file)
}

func (l *loader) readSingularTest(file packageFile) []*draft {
	if strings.HasPrefix(file.Path, "generic/") || strings.HasPrefix(file.Path, "fixtures/") {
		return nil
	}
	return l.readCodeFile(manifest.Test, file)
}

func (l *loader) readSnapshots(file packageFile) []*draft {
	var drafts []*draft
	sum := l.fileChecksum(file.File)
	for _, block := range l.blocks(file, "snapshot") {
		d := newDraft(manifest.Snapshot, block.Name, file)
		d.node.FQN = properties.FQN(file.pkg.Name, file.Path, file.Stem(), block.Name)
		d.node.Checksum = sum
		d.setCode(block.Body)
		drafts = append(drafts, d)
	}
	return drafts
}

// largestHashedSeed is the size past which dbt knows a seed only by its path.
const largestHashedSeed = 1 << 20

func (l *loader) readSeed(file packageFile) []*draft {
	d := newDraft(manifest.Seed, file.Stem(), file)
	d.node.Details = py.DictOf("root_path", file.pkg.Dir)
	if info, err := os.Stat(file.Abs); err == nil && info.Size() > largestHashedSeed {
		d.node.Checksum = manifest.Checksum{Name: "path", Sum: file.OriginalPath}
	} else {
		d.node.Checksum = l.fileChecksum(file.File)
	}
	return []*draft{d}
}

// readOperations drafts the on-run-start and on-run-end hooks, in running order: the root project's come last.
func (l *loader) readOperations() []*draft {
	var drafts []*draft
	for _, pkg := range slices.Concat(l.Workspace.Packages[1:], l.Workspace.Packages[:1]) {
		starts, ends := l.operations(pkg, "on-run-start", pkg.OnRunStart), l.operations(pkg, "on-run-end", pkg.OnRunEnd)
		l.Manifest.OnRunStart = append(l.Manifest.OnRunStart, enabledNodes(starts)...)
		l.Manifest.OnRunEnd = append(l.Manifest.OnRunEnd, enabledNodes(ends)...)
		drafts = slices.Concat(drafts, starts, ends)
	}
	return drafts
}

func (l *loader) operations(pkg *project.Package, when string, hooks []jinja.Source) []*draft {
	drafts := make([]*draft, len(hooks))
	for i, hook := range hooks {
		name := fmt.Sprintf("%s-%s-%d", pkg.Name, when, i)
		d := newDraft(manifest.Operation, name, packageFile{pkg, project.File{Path: "hooks/" + name + ".sql", OriginalPath: "./" + project.FileName}})
		d.setCode(hook)
		d.node.Tags, d.node.Details = []string{when}, py.DictOf("index", int64(i))
		d.node.Checksum = l.fileChecksum(pkg.File(project.FileName))
		l.start(d)
		l.fail(d, l.configs.Apply(d.node, config.Layer{}, d.calls))
		drafts[i] = d
	}
	return drafts
}
