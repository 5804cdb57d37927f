package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func fenced(t *testing.T, page, language string) string {
	t.Helper()
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(page)
	if block == nil {
		t.Fatalf("the page has no %s block", language)
	}
	return block[1]
}

func TestReadmeShowsWhatInitMakes(t *testing.T) {
	t.Parallel()
	box := emptySandbox(t)
	readme, err := os.ReadFile("../../README.md")
	box.check(err)
	box.purlin("init", "shop")
	box.dir = filepath.Join(box.dir, "shop")

	name, shown, _ := strings.Cut(strings.TrimPrefix(fenced(t, string(readme), "yaml"), "# "), "\n")
	node, err := os.ReadFile(filepath.Join(box.dir, name))
	box.check(err)
	if !strings.HasSuffix(string(node), shown) {
		t.Errorf("%s is not as the README shows it:\n%s", name, node)
	}
	for _, step := range strings.Split(fenced(t, string(readme), "console"), "$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		if got := box.start("sh", "-c", command).exits(0); !strings.HasSuffix(got, want) {
			t.Errorf("%s printed:\n%s", command, got)
		}
	}
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	repository := os.DirFS("../..")
	link := regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]*)?\)`)
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "sample_project/*.md", "sample_project/*/README.md"} {
		pages, _ := fs.Glob(repository, pattern)
		for _, page := range pages {
			text, err := fs.ReadFile(repository, page)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range link.FindAllStringSubmatch(string(text), -1) {
				if _, err := fs.Stat(repository, path.Join(path.Dir(page), match[1])); err != nil {
					t.Errorf("%s links to %s, which is not there", page, match[1])
				}
			}
		}
	}
}
