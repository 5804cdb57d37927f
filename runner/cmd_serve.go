package runner

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pkg/browser"

	"purlin/compiler/defect"
	"purlin/compiler/diag"
	"purlin/compiler/project"
	"purlin/runner/artifact"
	"purlin/runner/event"
	"purlin/runner/site"
)

// staticSiteFile is what dbt's --static writes, and what jobs that publish the site copy.
const staticSiteFile = "static_index.html"

func (in *invocation) writeSite(tables []*artifact.CatalogTable) error {
	lastRun, err := artifact.ReadTimeline(in.targetFile(artifact.TimelineFile))
	if err != nil {
		return diag.Errorf(diag.Position{File: in.shownPath(in.targetFile(artifact.TimelineFile))}, "cannot read the last run: %v", err).WithHint("delete the file")
	}
	page, err := site.Render(in.project, tables, lastRun)
	if err != nil {
		return err
	}
	names := []string{site.File}
	if in.options.Static {
		names = append(names, staticSiteFile)
	}
	for _, name := range names {
		if err := artifact.Write(in.targetFile(name), func(w io.Writer) error {
			_, err := io.WriteString(w, page)
			return err
		}); err != nil {
			return err
		}
	}
	in.sayf("Wrote the site to %s: open that file, or run purlin docs serve", in.shownPath(in.targetFile(site.File)))
	return nil
}

func (in *invocation) serveSite(ctx context.Context) error {
	workspace, err := project.LoadRoot(ctx, in.projectOptions())
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(workspace.TargetDir, site.File)); err != nil {
		return diag.Errorf(diag.Position{}, "there is no site to serve").WithHint("run purlin docs generate first")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(in.options.Port)))
	if err != nil {
		return diag.Errorf(diag.Position{}, "cannot serve the site: %v", err).WithHint("choose another --port, or 0 for any that is free")
	}
	address := "http://" + listener.Addr().String()
	in.emit(event.Output{Name: "ServingDocs", Text: "Serving the site at " + address + " until Ctrl-C"})
	if in.options.Browser {
		go func() {
			if err := defect.Survive(func() error { return browser.OpenURL(address) }); err != nil {
				in.sayf("Could not open a browser: %v", err)
			}
		}()
	}
	return site.Serve(ctx, listener, workspace.TargetDir)
}
