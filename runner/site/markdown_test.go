package site

import (
	"strings"
	"testing"
)

func TestDescriptionsKeepTheirTextAndNoMarkupOfTheirOwn(t *testing.T) {
	d := &describer{markdown: newMarkdown()}
	for written, want := range map[string]string{
		"**an** array<string>":          "<p><strong>an</strong> array&lt;string&gt;</p>",
		"one<BR/>two<!-- to do -->":     "<p>one<br>two</p>",
		"<div>\nall of this\n</div>":    "<p>&lt;div&gt;\nall of this\n&lt;/div&gt;</p>",
		"<script>\nrun()\n</script>":    "<p>&lt;script&gt;\nrun()\n&lt;/script&gt;</p>",
		"a <br onclick=run()>":          "<p>a &lt;br onclick=run()&gt;</p>",
		"[a link](javascript:location)": `<p><a href="">a link</a></p>`,
	} {
		if got := strings.TrimSpace(d.html(written)); got != want {
			t.Errorf("%q gives %q, want %q", written, got, want)
		}
	}
}
