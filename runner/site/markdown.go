package site

import (
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// newMarkdown returns a renderer of GitHub's Markdown that makes no link that runs script, and shows raw HTML as text.
func newMarkdown() goldmark.Markdown {
	const beforeTheDefault = 1
	return goldmark.New(goldmark.WithExtensions(extension.GFM),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(htmlAsText{}, beforeTheDefault))))
}

// htmlAsText keeps what goldmark would drop: the <string> of array<string> is HTML to Markdown.
type htmlAsText struct{}

// RegisterFuncs implements renderer.NodeRenderer.
func (htmlAsText) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	register.Register(ast.KindRawHTML, whenEntering(func(node ast.Node, source []byte) string {
		return shownHTML(string(node.(*ast.RawHTML).Segments.Value(source)))
	}))
	register.Register(ast.KindHTMLBlock, whenEntering(func(node ast.Node, source []byte) string {
		block := node.(*ast.HTMLBlock)
		text := string(block.Lines().Value(source))
		if block.HasClosure() {
			text += string(block.ClosureLine.Value(source))
		}
		return "<p>" + shownHTML(strings.TrimSpace(text)) + "</p>"
	}))
}

func whenEntering(render func(node ast.Node, source []byte) string) renderer.NodeRendererFunc {
	return func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		_, err := w.WriteString(render(node, source))
		return ast.WalkSkipChildren, err
	}
}

// shownHTML escapes raw HTML, but for comments and for line breaks, which a cell of a table can have no other way.
func shownHTML(raw string) string {
	switch {
	case strings.HasPrefix(raw, "<!--") && strings.HasSuffix(raw, "-->"):
		return ""
	case slices.Contains([]string{"<br>", "<br/>", "<br />"}, strings.ToLower(raw)):
		return "<br>"
	}
	return html.EscapeString(raw)
}
