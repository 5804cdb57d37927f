package runner

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pkg/browser"

	"purlin/compiler/defect"
	"purlin/compiler/diag"
	"purlin/compiler/project"
	"purlin/runner/event"
	"purlin/runner/site"
)

func (in *invocation) serveSite(ctx context.Context) error {
	workspace, err := project.LoadRoot(ctx, in.projectOptions())
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(workspace.TargetDir, site.File)); err != nil {
		return diag.Problemf("there is no site to serve").WithHint("run purlin docs generate first")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(in.options.Port)))
	if err != nil {
		return diag.Problemf("cannot serve the site: %v", err).WithHint("choose another --port, or 0 for any that is free")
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
