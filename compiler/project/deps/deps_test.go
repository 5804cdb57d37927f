package deps

import (
	"archive/tar"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"purlin/compiler/diag"
	"purlin/compiler/project/internal/projecttest"
	"purlin/compiler/yamldoc"
)

func TestResolution(t *testing.T) {
	for _, tc := range []struct{ name, packages, want, failure string }{
		{name: "exact", packages: "[{package: acme/kit, version: 1.0.0}]", want: "kit@1.0.0"},
		{name: "newest for this dbt", packages: "[{package: acme/kit, version: '>=1.0.0'}]", want: "extra@1.0.0 kit@1.10.0"},
		{name: "prerelease", packages: "[{package: acme/kit, version: '>=1.0.0', install_prerelease: true}]", want: "kit@2.0.0-b1"},
		{name: "named prerelease", packages: "[{package: acme/kit, version: 2.0.0-b1}]", want: "kit@2.0.0-b1"},
		{name: "narrowed by another", packages: "[{package: acme/kit, version: '>=1.0.0'}, {package: acme/app, version: 1.0.0}]", want: "app@1.0.0 kit@1.2.0"},
		{name: "conflict", packages: "[{package: acme/kit, version: 1.10.0}, {package: acme/app, version: 1.0.0}]",
			failure: "shop asks for 1.10.0; acme/app 1.0.0 asks for >=1.0.0, <1.5.0"},
		{name: "no such version", packages: "[{package: acme/kit, version: 3.0.0}]", failure: "1.10.0, 1.2.0, 1.0.0"},
		{name: "no such package", packages: "[{package: acme/none, version: 1.0.0}]", failure: "packages.yml:1: the package hub has no package"},
		{name: "no version", packages: "[{package: acme/kit}]", failure: "needs 'version'"},
		{name: "no owner", packages: "[{package: kit, version: 1.0.0}]", failure: "the owner and the name"},
		{name: "name that is a path", packages: "[{package: acme/odd, version: 1.0.0}]", failure: "cannot be installed under"},
		{name: "the project itself", packages: "[{local: .}]", failure: "both named 'shop'"},
		{name: "absent folder", packages: "[{local: absent}]", failure: "there is no dbt_project.yml in absent"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			h := newHub(t)
			for _, version := range []string{"1.0.0", "1.2.0", "2.0.0-b1"} {
				h.publish("kit", version)
			}
			h.publish("kit", "1.10.0", `"packages": [{"package": "acme/extra", "version": "1.0.0"}]`)
			h.publish("kit", "1.11.0", `"require_dbt_version": [">=2.0.0"]`)
			h.publish("extra", "1.0.0", `"packages": [{"package": "acme/kit", "version": ">=1.0.0"}]`)
			h.publish("app", "1.0.0", `"packages": [{"package": "acme/kit", "version": [">=1.0.0", "<1.5.0"]}]`)
			h.publish("odd", "1.0.0", `"name": "../odd"`)
			if err := h.install(tc.packages, Options{}); tc.failure == "" {
				projecttest.Must(t, err)
			} else {
				projecttest.Fails(t, err, tc.failure)
			}
			h.expect(tc.want)
		})
	}
}

func TestLockFile(t *testing.T) {
	const packages = "[{package: acme/kit, version: '>=1.0.0'}]"
	h := newHub(t)
	h.publish("kit", "1.0.0")
	projecttest.Must(t, h.install(packages, Options{LockOnly: true}))
	if want := "packages:\n  - name: kit\n    package: acme/kit\n    version: 1.0.0\nsha1_hash: "; !strings.HasPrefix(read(lockFile), want) {
		t.Errorf("the lock file is:\n%s", read(lockFile))
	}
	h.expect("")

	h.publish("kit", "1.1.0")
	projecttest.Must(t, h.install(packages, Options{}))
	h.expect("kit@1.0.0")
	projecttest.Must(t, h.install(packages, Options{Upgrade: true}))
	h.expect("kit@1.1.0")
	projecttest.Must(t, h.install("[]", Options{}))
	h.expect("")
}

// The hashes are those that dbt-core 1.11.7 computes.
func TestFingerprintIsDbts(t *testing.T) {
	for text, want := range map[string]string{
		`[{package: a/b, version: 1.2.0}]`: "0080dc19822597695c0e69dab73c0574d2777c34",
		`[{package: a/b, version: [">=1.0.0", "<2.0.0"], install_prerelease: true}, {local: ../x}]`: "f1d430be38e217c4005c86f5779c9c835ee5fe0b",
		`[{git: "https://h/r.git"}]`: "072a792ba9be107295331c946a38f7670b3b658a",
		`[{git: "https://h/r.git", revision: 1.0, warn-unpinned: false, subdirectory: s}]`: "2fe7226afbb70b3ab356f667d5d54b4105977cc8",
		`[{tarball: "http://h/t.tgz", name: t}]`:                                           "147c73e3d796031d87d8a770ba51dfee4a9236c5",
	} {
		list, err := yamldoc.Parse("packages.yml", text)
		projecttest.Must(t, err)
		requests, err := (&installer{ctx: t.Context()}).parseRequests(list.Items(), "shop")
		projecttest.Must(t, err)
		if got, _ := fingerprint(requests); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestMovedPackage(t *testing.T) {
	h := newHub(t)
	h.publish("kit", "1.0.0")
	h.list("kit", map[string]any{"versions": h.versions["kit"], "redirectnamespace": "other"})
	projecttest.Must(t, h.install("[{package: acme/kit, version: 1.0.0}]", Options{}))
	h.expect("kit@1.0.0")
	if !strings.Contains(h.reported[0], "has moved to other/kit") {
		t.Errorf("reported %q", h.reported)
	}
}

func TestFailureKeepsWhatWasInstalled(t *testing.T) {
	h := newHub(t)
	h.publish("kit", "1.0.0")
	h.publish("kit", "2.0.0")
	h.publish("app", "1.0.0")
	projecttest.Must(t, h.install("[{package: acme/kit, version: 1.0.0}]", Options{}))
	lock := read(lockFile)
	whole := pack(t, file("top/dbt_project.yml", "name: app"))
	h.files.Store("/app-1.0.0.tgz", whole[:len(whole)-4])
	projecttest.Fails(t, h.install("[{package: acme/kit, version: 2.0.0}, {package: acme/app, version: 1.0.0}]", Options{}), "cannot download acme/app")
	h.expect("kit@1.0.0")
	if read(lockFile) != lock {
		t.Errorf("the lock file became:\n%s", read(lockFile))
	}
}

func TestMovesAreUndone(t *testing.T) {
	projecttest.Enter(t, "-- a --\n")
	projecttest.Fails(t, moveAll([]move{{"a", "b"}, {"absent", "c"}}), "absent")
	if !projecttest.Exists("a") || projecttest.Exists("b") {
		t.Error("the first move was not undone")
	}
}

func TestLocalPackages(t *testing.T) {
	h := newHub(t)
	h.publish("kit", "1.0.0")
	projecttest.Write(t, "-- lib/dbt_project.yml --\nname: mine\n-- lib/dependencies.yml --\npackages: [{package: acme/kit, version: 1.0.0}]\n")
	for _, version := range []string{"first", "edited"} {
		projecttest.Must(t, h.install("[{local: lib}]", Options{}))
		projecttest.Write(t, "-- lib/version --\n"+version)
		h.expect("kit@1.0.0 mine@" + version)
	}
	projecttest.Fails(t, h.install("[{local: dbt_packages/kit}]", Options{}), "will not replace")
	projecttest.Write(t, "-- dbt_project.yml --\nname: shop\npackages-install-path: .")
	projecttest.Fails(t, h.install("[{local: lib}]", Options{}), "will not replace")
}

func TestGit(t *testing.T) {
	h := newHub(t)
	first := commit(t, "-- repo/dbt_project.yml --\nname: kit\n-- repo/version --\none\n-- repo/sub/dbt_project.yml --\nname: sub\n")
	git(t, "tag", "--annotate", "--message", "release", "1.10")
	projecttest.Must(t, os.Symlink("..", "repo/up"))
	commit(t, "-- repo/version --\ntwo\n")
	for _, tc := range []struct{ fields, want, failure string }{
		{fields: "revision: 1.10", want: "kit@one"},
		{fields: "revision: '" + first[:8] + "'", want: "kit@one"},
		{fields: "subdirectory: sub", want: "sub@"},
		{fields: "warn-unpinned: false}, {git: repo, revision: 1.10", want: "kit@one"},
		{fields: "revision: HEAD}, {git: repo, revision: 1.10", failure: "different revisions"},
		{fields: "revision: absent", failure: "absent"},
		{fields: "revision: --help", failure: "not a branch, a tag or a commit"},
		{fields: "subdirectory: ../x", failure: "outside the repository"},
		{fields: "subdirectory: up/files", failure: "has no folder"},
		{fields: "", want: "kit@two"},
	} {
		if err := h.install("[{git: repo, "+tc.fields+"}]", Options{}); tc.failure != "" {
			projecttest.Fails(t, err, tc.failure)
		} else {
			projecttest.Must(t, err)
			h.expect(tc.want)
		}
	}
	commit(t, "-- repo/version --\nthree\n")
	projecttest.Must(t, h.install("[{git: repo}]", Options{}))
	h.expect("kit@two")
	projecttest.Fails(t, h.install("[{git: --help}]", Options{}), "not the URL")

	strict := Options{Upgrade: true, Warn: func(warning *diag.Diagnostic) error { return warning }}
	projecttest.Fails(t, h.install("[{git: repo}]", strict), "follows HEAD")
	h.expect("kit@two")
	projecttest.Must(t, h.install("[{git: repo, warn-unpinned: false}]", strict))
}

func TestTarballKeepsItsSecretOutOfTheLockFile(t *testing.T) {
	h := newHub(t)
	t.Setenv("DBT_ENV_SECRET_TOKEN", "hunter2")
	h.files.Store("/hunter2.tgz", pack(t, file("top/dbt_project.yml", "name: kit"), file("top/real", "1"),
		link(tar.TypeSymlink, "top/version", "real"), link(tar.TypeSymlink, "top/away", "/absent")))
	for range 2 {
		projecttest.Must(t, h.install(`[{tarball: "`+h.url+`/{{ env_var('DBT_ENV_SECRET_TOKEN') }}.tgz", name: packed}]`, Options{}))
		h.expect("packed@1")
	}
	if shown := read(lockFile) + strings.Join(h.reported, "\n"); strings.Contains(shown, "hunter2") {
		t.Errorf("the secret shows in:\n%s", shown)
	}
}

func TestArchiveStaysInItsFolder(t *testing.T) {
	dir := projecttest.Enter(t, "-- kept --\nmine")
	kept := filepath.Join(dir, "kept")
	for name, entries := range map[string][]entry{
		"parent":        {file("../kept", "theirs")},
		"absolute":      {file(kept, "theirs")},
		"symbolic link": {link(tar.TypeSymlink, "a", kept), file("a", "theirs")},
		"chained links": {link(tar.TypeSymlink, "a", "."), link(tar.TypeSymlink, "a/b", ".."), file("a/b/kept", "theirs")},
		"hard link":     {link(tar.TypeLink, "a", "../kept"), file("a", "theirs")},
	} {
		projecttest.Must(t, os.Mkdir(name, 0o777))
		err := unpack(strings.NewReader(string(pack(t, entries...))), name)
		if read(kept) != "mine" {
			t.Fatalf("%s: the archive wrote outside its folder (error: %v)", name, err)
		}
	}
	huge := entry{Header: tar.Header{Name: "huge", Size: maxUnpackedBytes + 1}}
	projecttest.Fails(t, unpack(strings.NewReader(string(pack(t, huge))), "parent"), "limit of 2 GiB")
}
