package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestDocsLinkToFilesAndHeadingsThatExist(t *testing.T) {
	repository := os.DirFS(repositoryRoot)
	link := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "sample_project/*.md", "sample_project/*/README.md"} {
		pages, _ := fs.Glob(repository, pattern)
		for _, page := range pages {
			text, err := fs.ReadFile(repository, page)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range link.FindAllStringSubmatch(string(text), -1) {
				target, anchor := page, match[2]
				if match[1] != "" {
					target = path.Join(path.Dir(page), match[1])
				}
				if _, err := fs.Stat(repository, target); err != nil {
					t.Errorf("%s links to %s, which is not there", page, target)
				} else if anchor != "" && !slices.Contains(anchorsOf(repository, target), anchor) {
					t.Errorf("%s links to #%s, which %s has no heading for", page, anchor, target)
				}
			}
		}
	}
}

// anchorsOf returns the names that GitHub gives to a page's headings.
func anchorsOf(repository fs.FS, page string) []string {
	text, _ := fs.ReadFile(repository, page)
	punctuation := regexp.MustCompile(`[^\w -]`)
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(string(text), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}
