// Package deps installs the packages that a project lists: from the hub, git repositories, tarballs and local folders.
package deps

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/project"
	"purlin/compiler/yamldoc"
)

// Options are the flags of deps.
type Options struct {
	// Upgrade resolves versions afresh even if the lock file is current.
	Upgrade bool
	// LockOnly writes the lock file and installs nothing.
	LockOnly bool
	// Add is a package to list first, and Source where it comes from: hub, git or local.
	Add, Source string
	// Warn reports a warning, or returns it when warnings are errors.
	Warn func(*diag.Diagnostic) error
}

// Install replaces the installed packages by those of the lock file, which it first brings up to date.
// If anything fails to download, the packages and the lock file stay as they were. It needs no valid profile.
func Install(ctx context.Context, projectOptions project.Options, options Options, report func(string)) error {
	ws, err := project.LoadRoot(ctx, projectOptions)
	if err != nil {
		return err
	}
	in := &installer{
		ctx: ctx, options: projectOptions, ws: ws, report: report, warn: options.Warn,
		client: newClient(), listings: map[string]*listing{}, fetched: map[string]*pin{},
	}
	if options.Add == "" {
		return in.installListed(options)
	}
	undo, err := addPackage(ws.Root, options)
	if err != nil {
		return err
	}
	if err := in.installListed(options); err != nil {
		return errors.Join(err, undo())
	}
	return nil
}

func (in *installer) installListed(options Options) error {
	requests, err := in.declaredBy(in.ws.Root, in.ws.Root.Name)
	if err != nil {
		return err
	}
	lock, err := in.readLock(options.Upgrade)
	if err != nil {
		return err
	}
	if len(requests) == 0 && lock == nil {
		in.report("The project lists no packages")
		return nil
	}
	if in.scratch, err = in.makeScratch(options.LockOnly); err != nil {
		return err
	}
	defer os.RemoveAll(in.scratch)
	return in.run(requests, lock, options)
}

type installer struct {
	ctx     context.Context
	options project.Options
	ws      *project.Workspace
	report  func(string)
	warn    func(*diag.Diagnostic) error
	client  *http.Client
	// scratch holds downloads, and the old packages once the new ones are in.
	scratch string
	// listings and fetched keep each thing to one download, however often resolution starts over.
	listings map[string]*listing
	fetched  map[string]*pin
}

func (in *installer) run(requests []*request, lock *yamldoc.Node, options Options) error {
	hash, err := fingerprint(requests)
	if err != nil {
		return err
	}
	current := lock.Get(hashKey).Text() == hash
	var pins []*pin
	switch {
	case current && options.LockOnly:
		in.report(lockFile + " is up to date")
		return nil
	case current:
		pins, err = in.locked(lock)
	default:
		pins, err = in.resolve(requests)
	}
	if err != nil {
		return err
	}
	if err := in.checkNames(pins); err != nil {
		return err
	}
	if !options.LockOnly {
		if err := in.install(pins); err != nil {
			return err
		}
	}
	if current {
		return nil
	}
	return in.writeLock(pins, hash)
}

// makeScratch works inside the packages folder, so that moving a package into place is a rename
// even when that folder is a mounted volume. dbt and purlin both pass over names that start with __.
func (in *installer) makeScratch(lockOnly bool) (string, error) {
	if lockOnly {
		return os.MkdirTemp("", "purlin-deps-")
	}
	if err := in.checkReplaceable(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(in.ws.PackagesDir, 0o777); err != nil {
		return "", fmt.Errorf("cannot install packages: %w", err)
	}
	return os.MkdirTemp(in.ws.PackagesDir, "__deps-")
}

func (in *installer) declaredBy(p *project.Package, name string) ([]*request, error) {
	entries, err := p.Declared()
	if err != nil {
		return nil, err
	}
	return in.parseRequests(entries, name)
}

func (in *installer) parseRequests(entries []*yamldoc.Node, by string) ([]*request, error) {
	var errs diag.Collector
	requests := make([]*request, len(entries))
	for i, entry := range entries {
		rendered, err := project.RenderWithSecrets(jinja.Loading(in.ctx), in.options, entry)
		if err == nil {
			requests[i], err = parseRequest(entry, rendered, by)
		}
		errs.Add(err)
	}
	return requests, errs.Err()
}
