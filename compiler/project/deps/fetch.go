package deps

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"purlin/compiler/project"
)

// fetch gets the files of a package that is not from the hub, and reads its name and its needs from them.
func (in *installer) fetch(r *request) (*pin, error) {
	key := r.key() + " " + r.revision
	if p := in.fetched[key]; p != nil {
		return p, nil
	}
	if err := in.warnIfUnpinned(r); err != nil {
		return nil, err
	}
	p := &pin{request: r}
	var err error
	switch r.kind {
	case gitKind:
		p.dir, p.exact, err = in.checkOut(r)
	case tarballKind:
		p.dir, err = in.download(r.location)
	default:
		if p.dir = r.location; !filepath.IsAbs(p.dir) {
			p.dir = filepath.Join(in.ws.Dir, p.dir)
		}
	}
	if err != nil {
		return nil, r.errorf("cannot get %s: %v", r.shown(), err)
	}
	in.fetched[key] = p
	return p, in.describe(p)
}

func (in *installer) describe(p *pin) error {
	files := &project.Package{Dir: p.dir, Prefix: cmp.Or(p.name, p.shown())}
	document, err := files.File(project.FileName).YAML()
	if errors.Is(err, fs.ErrNotExist) {
		missing := p.errorf("there is no %s in %s", project.FileName, p.shown())
		if p.kind == localKind {
			missing.Hint = "a local path starts from the root project's folder, even in a package's own list"
		}
		return missing
	} else if err != nil {
		return err
	}
	p.folder = cmp.Or(p.name, document.Get("name").Text())
	p.needs, err = in.declaredBy(files, p.folder)
	return err
}

// newDir makes an empty folder in the scratch folder, with the permissions that an installed package should have.
func (in *installer) newDir() (string, error) {
	parent, err := os.MkdirTemp(in.scratch, "")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(parent, "files")
	return dir, os.Mkdir(dir, 0o777)
}
