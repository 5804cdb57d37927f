package deps

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync"
	"testing"

	"purlin/compiler/diag"
	"purlin/compiler/project"
	"purlin/compiler/project/internal/projecttest"
)

// hub is a package hub on the loopback interface, with a project in the working directory that uses it.
type hub struct {
	t        *testing.T
	url      string
	files    sync.Map
	versions map[string]map[string]any
	reported []string
}

func newHub(t *testing.T) *hub {
	projecttest.Enter(t, "-- dbt_project.yml --\nname: shop\nprofile: absent\nmodels: {+x: \"{{ env_var('UNSET_NAME') }}\"}\n")
	h := &hub{t: t, versions: map[string]map[string]any{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if content, found := h.files.Load(r.URL.Path); found {
			_, _ = w.Write(content.([]byte))
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	h.url = server.URL
	t.Setenv("DBT_PACKAGE_HUB_URL", server.URL)
	return h
}

// publish adds a release of acme/NAME. fields are more of its JSON.
func (h *hub) publish(name, version string, fields ...string) {
	archive := "/" + name + "-" + version + ".tgz"
	h.files.Store(archive, pack(h.t, file("top/dbt_project.yml", "name: "+name), file("top/version", version)))
	if h.versions[name] == nil {
		h.versions[name] = map[string]any{}
	}
	fields = append([]string{`"name": "` + name + `"`, `"downloads": {"tarball": "` + h.url + archive + `"}`}, fields...)
	h.versions[name][version] = json.RawMessage("{" + strings.Join(fields, ",") + "}")
	h.list(name, map[string]any{"versions": h.versions[name]})
}

func (h *hub) list(name string, listing map[string]any) {
	content, err := json.Marshal(listing)
	projecttest.Must(h.t, err)
	h.files.Store("/api/v1/acme/"+name+".json", content)
}

func (h *hub) install(packages string, options Options) error {
	projecttest.Write(h.t, "-- packages.yml --\npackages: "+packages)
	if options.Warn == nil {
		options.Warn = func(*diag.Diagnostic) error { return nil }
	}
	return Install(h.t.Context(), project.Options{VersionCheck: true}, options, func(line string) { h.reported = append(h.reported, line) })
}

// expect checks everything in dbt_packages, each with the content of its file named version.
func (h *hub) expect(want string) {
	h.t.Helper()
	entries, _ := os.ReadDir("dbt_packages")
	var found []string
	for _, entry := range entries {
		found = append(found, entry.Name()+"@"+read(path.Join("dbt_packages", entry.Name(), "version")))
	}
	if got := strings.Join(found, " "); got != want {
		h.t.Errorf("installed %q, want %q", got, want)
	}
}

func read(name string) string {
	content, _ := os.ReadFile(name)
	return strings.TrimSpace(string(content))
}

type entry struct {
	tar.Header
	content string
}

func file(name, content string) entry {
	return entry{tar.Header{Name: name, Size: int64(len(content))}, content}
}

func link(kind byte, name, target string) entry {
	return entry{Header: tar.Header{Typeflag: kind, Name: name, Linkname: target}}
}

func pack(t *testing.T, entries ...entry) []byte {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, e := range entries {
		projecttest.Must(t, archive.WriteHeader(&e.Header))
		_, err := archive.Write([]byte(e.content))
		projecttest.Must(t, err)
	}
	// Closing fails for a header that only claims its size, which one test wants.
	_ = archive.Close()
	projecttest.Must(t, compressor.Close())
	return packed.Bytes()
}

// git runs a command in the folder named repo.
func git(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-C", "repo", "-c", "user.name=test", "-c", "user.email=test@localhost"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func commit(t *testing.T, files string) string {
	projecttest.Write(t, files)
	git(t, "init", "--quiet")
	git(t, "add", ".")
	git(t, "commit", "--quiet", "--message", "change")
	return git(t, "rev-parse", "HEAD")
}
