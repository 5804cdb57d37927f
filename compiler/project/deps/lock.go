package deps

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"gopkg.in/yaml.v3"

	"purlin/compiler/diag"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

const (
	lockFile = "package-lock.yml"
	hashKey  = "sha1_hash"
)

// readLock returns the lock file, or nil if there is none or it is to be written afresh.
func (in *installer) readLock(upgrade bool) (*yamldoc.Node, error) {
	if upgrade {
		return nil, nil
	}
	return in.ws.Root.File(lockFile).OptionalYAML()
}

// locked pins what the lock file lists. That is every package, so their own needs are not followed.
func (in *installer) locked(lock *yamldoc.Node) ([]*pin, error) {
	var errs diag.Collector
	requests, err := in.parseRequests(yamldoc.Read(lock, lockFile, &errs).List("packages"), lockFile)
	if errs.Add(err); errs.Err() != nil {
		return nil, errs.Err()
	}
	pins := make([]*pin, len(requests))
	for i, r := range requests {
		if pins[i], err = in.choose([]*request{r}); err != nil {
			return nil, err
		}
	}
	return pins, nil
}

func (in *installer) writeLock(pins []*pin, hash string) error {
	entries := []map[string]string{}
	for _, p := range pins {
		entry := map[string]string{p.kind: in.options.Secrets.Mask(p.shown()), "name": p.folder}
		switch p.kind {
		case hubKind:
			entry["version"] = p.exact
		case gitKind:
			if entry["revision"] = p.exact; p.subdirectory != "" {
				entry["subdirectory"] = p.subdirectory
			}
		}
		entries = append(entries, entry)
	}
	text, err := encodeYAML(map[string]any{"packages": entries, hashKey: hash})
	if err != nil {
		return err
	}
	if err := maybe.WriteFile(in.ws.Root.File(lockFile).Abs, text, 0o666); err != nil {
		return fmt.Errorf("cannot write %s: %w", lockFile, err)
	}
	in.report("Wrote " + lockFile)
	return nil
}

func encodeYAML(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// fingerprint digests a project's requests exactly as dbt does, so that each accepts the other's lock file.
func fingerprint(requests []*request) (string, error) {
	lines := make([]string, len(requests))
	for i, r := range requests {
		entry := py.NewDict()
		switch r.kind {
		case hubKind:
			entry.Set("install_prerelease", false)
		case gitKind:
			entry = py.DictOf("revision", nil, "subdirectory", nil, "warn-unpinned", nil)
		}
		if path.Base(r.written.At.File) == "dependencies.yml" {
			entry.Update(r.written.Dict())
		} else {
			entry.Update(r.rendered.Dict())
		}
		entry.Set("unrendered", r.written.Dict())
		var err error
		if lines[i], err = py.ToJSON(entry, py.JSONOptions{SortKeys: true}); err != nil {
			return "", r.errorf("%v", err).WithHint("put quotes around the value")
		}
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha1.Sum([]byte(strings.Join(lines, "\n")))), nil
}
