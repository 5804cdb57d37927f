//go:build browser

package main

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"purlin/cmd/purlin/internal/benchproject"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the site")

// tab is headless Chromium with a project's site open. It fails its test if the page throws or asks for anything.
type tab struct {
	t       testing.TB
	ctx     context.Context
	address string
}

func openSite(t testing.TB, box *sandbox) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1360, 860), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(browser)
	var mu sync.Mutex
	var faults []string
	listening := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, event.ExceptionDetails.Exception.Description)
		case *network.EventResponseReceived:
			if url := event.Response.URL; !strings.HasPrefix(url, "file:") && !strings.HasPrefix(url, "data:") {
				faults = append(faults, "the page fetched "+url)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	box.check(listening)
	page := &tab{t, ctx, "file://" + filepath.Join(box.dir, "target", "index.html")}
	page.do(chromedp.Navigate(page.address))
	return page
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *tab) press(keys string) { p.t.Helper(); p.do(chromedp.KeyEvent(keys)) }

func (p *tab) text(expression string) string {
	p.t.Helper()
	// Two frames on, whatever the last action set off has been drawn.
	later := "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(String(" + expression + ")))))"
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](later, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return text
}

func (p *tab) visit(hash string) { p.t.Helper(); p.text("location.hash = '" + hash + "'"); p.text("0") }

// shows waits for an element's text to have each of some parts.
func (p *tab) shows(selector string, parts ...string) {
	p.t.Helper()
	read := func() string { return p.text("document.querySelector('" + selector + "')?.innerText") }
	for _, part := range parts {
		for deadline := time.Now().Add(30 * time.Second); !strings.Contains(read(), part); {
			if time.Now().After(deadline) {
				p.t.Fatalf("%s lacks %q:\n%s", selector, part, read())
			}
		}
	}
}

func (p *tab) drawing() string { return p.text("document.querySelector('canvas').toDataURL()") }

func (p *tab) picture(name string) {
	p.t.Helper()
	if *screenshots == "" {
		return
	}
	p.text("0")
	png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o666)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

func TestSiteOfTheSampleByKeyboard(t *testing.T) {
	box := sampleSandbox(t)
	box.purlin("build")
	box.purlin("docs", "generate")
	page := openSite(t, box)
	page.shows("main", "models", "purlin build", "success")
	page.picture("overview")

	page.press("/stg_ord" + kb.ArrowDown + kb.Enter)
	page.shows("h1", "stg_orders")
	page.press("/orders" + kb.Enter)
	page.shows("main", "order_id", "INTEGER", "✓ unique", "ref('stg_orders')")
	page.picture("model")
	page.do(chromedp.Click(`//button[text()="Compiled"]`))
	page.shows("pre", `"main"."stg_orders"`)

	page.press("/from_cents" + kb.Enter)
	page.shows("main", "Is called by", "stg_products")

	page.visit("#/lineage/model.shop.stg_orders")
	page.shows(".caption", "stg_orders")
	page.press(kb.ArrowLeft)
	page.shows(".caption", "raw_orders")
	page.press("n")
	page.shows(".tools b", "raw_orders")
	page.press(kb.Enter)
	page.shows("h1", "raw_orders")

	page.visit("#/lineage")
	whole := page.drawing()
	page.picture("lineage")
	for name, move := range map[string]chromedp.Action[chromedp.Void]{
		"zooming": chromedp.KeyEvent("+"),
		"panning": chromedp.KeyEvent(kb.ArrowLeft, chromedp.KeyModifiers(kb.ModifierShift)),
	} {
		if page.do(move); page.drawing() == whole {
			t.Errorf("%s changed nothing", name)
		}
		if page.press("0"); page.drawing() != whole {
			t.Errorf("0 did not undo %s", name)
		}
	}
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	_, err := chromedp.Call(page.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark})
	box.check(err)
	if page.drawing() == whole {
		t.Error("the graph is the same in the dark")
	}
	page.picture("lineage-dark")
}

func TestSiteNarrowsLineageAndMarksFailures(t *testing.T) {
	box := newSandbox(t, `
-- models/a.sql --
{{ config(materialized='table') }} select max(md5(i::text)) as id from range(1000000) t(i)
-- models/b.sql --
select * from {{ ref('a') }}
-- models/broken.sql --
select nothing from {{ ref('b') }}
-- models/last.sql --
select * from {{ ref('broken') }}
-- models/cousin.sql --
select 1 as id
`)
	box.start("purlin", "build").exits(1)
	box.purlin("docs", "generate")
	box.purlin("docs", "generate")
	page := openSite(t, box)
	page.visit("#/lineage")
	page.shows(".caption", "5 nodes")
	page.visit("#/lineage/model.demo.b")
	page.shows(".caption", "4 nodes")
	page.do(chromedp.SetValue(chromedp.CSS(`select[aria-label="descendants"]`), "1"))
	page.shows(".caption", "3 nodes")

	page.visit("#/run")
	page.shows("main", "1 error", "1 skipped", "models/broken.sql:1", "Critical path")
	if path := page.text("[...document.querySelectorAll('td a')].map(a => a.text)"); path != "a,b,broken" {
		t.Errorf("the critical path is %s", path)
	}
	page.press(kb.ArrowRight)
	page.shows(".caption", "success")
	page.picture("run")

	page.visit("#/page/model.demo.broken")
	page.shows(".trouble", "models/broken.sql:1")
	page.shows("#matches [aria-current]", "broken")
}

func TestSiteOnANarrowScreen(t *testing.T) {
	box := sampleSandbox(t)
	box.purlin("docs", "generate", "--no-compile")
	page := openSite(t, box)
	_, err := chromedp.Call(page.ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 375, Height: 700})
	box.check(err)
	isListed := func() bool { return page.text("document.querySelector('#scroller').clientHeight") != "0" }
	if isListed() {
		t.Error("the list takes room before any search")
	}
	if page.press("/revenue"); !isListed() {
		t.Error("a search lists nothing")
	}
	page.picture("narrow-search")
	page.do(chromedp.Click(`//a[@title="customer_revenue"]`))
	page.shows("h1", "customer_revenue")
	if width := page.text("document.documentElement.scrollWidth"); width != "375" || isListed() {
		t.Errorf("the page is %s wide, or the list is still there", width)
	}

	page.visit("#/lineage")
	whole := page.drawing()
	if page.do(chromedp.Click(`//button[@aria-label="Zoom in"]`)); page.drawing() == whole {
		t.Error("the button did not zoom")
	}
}

func TestSiteDescribesSourcesAndExposures(t *testing.T) {
	box := newSandbox(t, `
-- models/m.sql --
{{ config(meta={'steward': 'Finance'}) }} select 1 as id
-- models/m.yml --
sources:
  - {name: erp, description: The ledger's system., loader: nightly copy, tables: [{name: invoices}]}
exposures:
  - {name: weekly, type: dashboard, owner: {name: Sales}, url: "https://example.com/weekly", depends_on: ["ref('m')"]}
`)
	box.purlin("docs", "generate")
	page := openSite(t, box)
	page.visit("#/page/source.demo.erp.invoices")
	page.shows("main", "The ledger's system.", "nightly copy")
	page.visit("#/page/exposure.demo.weekly")
	page.shows("dl", "dashboard", "Sales")
	page.shows("dl a", "https://example.com/weekly")
	page.visit("#/page/model.demo.m")
	page.shows("dl", "meta.steward", "Finance")
}

func TestSiteRunsNoScriptOfTheProject(t *testing.T) {
	box := newSandbox(t, `
-- models/m.sql --
select '</script><script>window.ran = 1</script><!--' as "<img src=x onerror=window.ran=1>"
-- models/m.yml --
models:
  - name: m
    config: {tags: ["<img src=x onerror=window.ran=1>"]}
    description: |
      **bold** <script>window.ran = 1</script> <img src=x onerror="window.ran = 1">
      [link](javascript:window.ran=1) ![picture](http://127.0.0.1:9/picture.png)
`)
	box.purlin("run")
	box.purlin("docs", "generate")
	page := openSite(t, box)
	page.visit("#/page/model.demo.m")
	page.shows("strong", "bold")
	page.shows(".prose", "<script>window.ran = 1</script>")
	page.shows(`.prose a[href$="picture.png"]`, "picture")
	page.shows("main", "</script><script>window.ran = 1</script><!--", "tag: <img src=x")
	page.shows("table", "<img src=x onerror=window.ran=1>")
	if found := page.text(`[window.ran, document.querySelectorAll('main script, [onerror], [href^="javascript"]').length]`); found != ",0" {
		t.Errorf("script and ways to run it: %s", found)
	}
}

// BenchmarkSite opens the site of a generated project, and moves through its whole graph and its list.
func BenchmarkSite(b *testing.B) {
	box := copySandbox(b, benchproject.Generate(*benchModels))
	box.purlin("docs", "generate", "--empty-catalog")
	page := openSite(b, box)
	measure := func(unit string, times int, action func()) {
		start := time.Now()
		for range times {
			action()
			page.text("0")
		}
		b.ReportMetric(float64(time.Since(start).Milliseconds())/float64(times), unit)
	}
	measure("ms/open", 3, func() { page.do(chromedp.Reload()) })
	measure("ms/graph", 1, func() { page.visit("#/lineage") })
	page.picture("large")
	measure("ms/pan", 20, func() { page.do(chromedp.KeyEvent(kb.ArrowLeft, chromedp.KeyModifiers(kb.ModifierShift))) })
	measure("ms/search", 5, func() { page.press("/7") })
}
