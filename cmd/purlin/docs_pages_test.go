package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const (
	repositoryRoot = "../.."
	pageScripts    = "testdata/docs"
)

// TestDocs runs a script for each page, which takes its files and commands from the page's blocks of code.
// testdata/README.md describes the commands.
func TestDocs(t *testing.T) {
	t.Parallel()
	runScripts(t, pageParams(pageScripts))
	t.Run("snowflake", func(t *testing.T) {
		t.Parallel()
		runOnSnowflake(t, pageParams(filepath.Join(pageScripts, "snowflake")), loopbackAccount)
	})
}

func TestDocsWithExamplesHaveAScript(t *testing.T) {
	// These show only how to test and time purlin itself. The pages of node types come from examples that are tested.
	forMaintainers := []string{"architecture", "guarantees", "speed", "testing-snowflake"}
	pages, _ := filepath.Glob(filepath.Join(repositoryRoot, "docs", "*.md"))
	for _, file := range pages {
		name := strings.TrimSuffix(filepath.Base(file), ".md")
		onDuckDB, _ := filepath.Glob(filepath.Join(pageScripts, name+".txtar"))
		onSnowflake, _ := filepath.Glob(filepath.Join(pageScripts, "snowflake", name+".txtar"))
		if len(readPage(t, name).blocks) > 0 && len(onDuckDB)+len(onSnowflake) == 0 && !slices.Contains(forMaintainers, name) {
			t.Errorf("docs/%s.md has examples, and %s has no script for them", name, pageScripts)
		}
	}
}

// docsPage is the blocks of code of a page, each with whether a script has used it.
type docsPage struct{ blocks map[string]bool }

func readPage(t testing.TB, name string) *docsPage {
	file := "docs/" + name + ".md"
	if name == "readme" {
		file = "README.md"
	}
	source, err := os.ReadFile(filepath.Join(repositoryRoot, file))
	if err != nil {
		t.Fatal(err)
	}
	page := &docsPage{blocks: map[string]bool{}}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock {
			page.blocks[string(node.Lines().Value(source))] = false
		}
		return ast.WalkContinue, nil
	})
	return page
}

type pageKey struct{}

func pageParams(dir string) testscript.Params {
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			page := readPage(t, strings.TrimPrefix(filepath.Base(env.WorkDir), "script-"))
			env.Values[pageKey{}] = page
			env.Defer(func() { page.requireAllUsed(t) })
			root, err := filepath.Abs(repositoryRoot)
			env.Setenv("REPOSITORY", root)
			return err
		},
		Cmds: map[string]scriptCommand{
			"save":     plainCommand("save WORDS [FILE]", 1, scriptSave),
			"type":     plainCommand("type WORDS", 1, scriptType),
			"printed":  plainCommand("printed WORDS", 1, func(ts *testscript.TestScript, args []string) { wantPrinted(ts, blockWith(ts, args[0])) }),
			"untested": plainCommand("untested WORDS", 1, func(ts *testscript.TestScript, args []string) { blockWith(ts, args[0]) }),
		},
	}
}

func (p *docsPage) requireAllUsed(t testing.TB) {
	if t.Failed() || t.Skipped() {
		return
	}
	for block, used := range p.blocks {
		if !used {
			t.Errorf("the script does not use this example:\n%s", block)
		}
	}
}

// blockWith returns the one block of the script's page that has some words.
func blockWith(ts *testscript.TestScript, words string) string {
	page := ts.Value(pageKey{}).(*docsPage)
	found := slices.DeleteFunc(slices.Collect(maps.Keys(page.blocks)), func(block string) bool { return !strings.Contains(block, words) })
	if len(found) != 1 {
		ts.Fatalf("%d blocks of the page have %q", len(found), words)
	}
	page.blocks[found[0]] = true
	return found[0]
}

// scriptSave writes a block to a file, or else to the files that its comments name.
func scriptSave(ts *testscript.TestScript, args []string) {
	block, files := blockWith(ts, args[0]), map[string]string{}
	if len(args) > 1 {
		files[args[1]] = block
	} else {
		naming, name := regexp.MustCompile(`^(?:#|--) ([\w/]+\.(?:yml|sql))\b`), ""
		for line := range strings.Lines(block) {
			if match := naming.FindStringSubmatch(line); match != nil {
				name = match[1]
			}
			files[name] += line
		}
	}
	for name, content := range files {
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o666))
	}
}

// scriptType gives a block to the shell. Where the block has prompts, each command must print the lines under it.
func scriptType(ts *testscript.TestScript, args []string) {
	block := blockWith(ts, args[0])
	if !strings.HasPrefix(block, "$ ") {
		ts.Check(ts.Exec("sh", "-ec", block))
		return
	}
	for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, output, _ := strings.Cut(step, "\n")
		// A command whose output is shown may be there to show an error.
		if err := ts.Exec("sh", "-c", command); output == "" {
			ts.Check(err)
		}
		wantPrinted(ts, output)
	}
}

// wantPrinted requires that the last command printed some lines in a row, whatever their margins and the time of day.
func wantPrinted(ts *testscript.TestScript, lines string) {
	margin := regexp.MustCompile(`(?m)^(\d\d:\d\d:\d\d)? *`)
	if !strings.Contains(margin.ReplaceAllString(ts.ReadFile("stdout")+ts.ReadFile("stderr"), ""), margin.ReplaceAllString(lines, "")) {
		ts.Fatalf("the page shows what was not printed:\n%s", lines)
	}
}
