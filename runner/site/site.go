// Package site writes a project's documentation as one HTML file that needs no server and no network.
package site

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"strings"

	"purlin/compiler"
	"purlin/runner/artifact"
)

//go:embed assets
var assets embed.FS

// File is the site's name in the target folder.
const File = "index.html"

// scripts share one scope, and run in this order.
func scripts() []string {
	return []string{"dom.js", "project.js", "search.js", "sql.js", "pages.js", "viewport.js", "layout.js", "lineage.js", "timeline.js", "main.js"}
}

func asset(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, _ := assets.ReadFile("assets/" + name)
		text.Write(content)
	}
	return text.String()
}

// Render returns the text of the site. The last run may be nil.
func Render(project *compiler.Project, tables []*artifact.CatalogTable, lastRun *artifact.Timeline) (string, error) {
	index, pages := describe(project, tables, lastRun)
	// The encoder escapes "<", so no text can end its element. Pages are one a line, and parsed only when opened.
	var indexJSON, pagesJSON bytes.Buffer
	if err := json.NewEncoder(&indexJSON).Encode(index); err != nil {
		return "", err
	}
	lines := json.NewEncoder(&pagesJSON)
	for _, page := range pages {
		if err := lines.Encode(page); err != nil {
			return "", err
		}
	}
	script, style := "'use strict';\n"+asset(scripts()...), asset("style.css")
	return strings.NewReplacer(
		"{{title}}", html.EscapeString(project.Manifest.Project),
		"{{script-hash}}", hash(script), "{{style-hash}}", hash(style),
		"{{script}}", script, "{{style}}", style,
		"{{index}}", indexJSON.String(), "{{pages}}", pagesJSON.String(),
	).Replace(asset("index.html")), nil
}

// hash names our own script or style in the page's content security policy, which allows no other.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
