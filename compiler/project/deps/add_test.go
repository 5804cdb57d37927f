package deps

import (
	"testing"

	"purlin/compiler/project/internal/projecttest"
)

func TestAddPackage(t *testing.T) {
	const listed = "# ours\npackages:\n  # pinned\n  - package: acme/kit\n    version: 1.0.0\n"
	for _, tc := range []struct{ name, before, add, source, after string }{
		{"first", "", "acme/kit@1.0", "hub", "packages:\n  - package: acme/kit\n    version: \"1.0\"\n"},
		{"only comments", "# none yet\n", "../kit", "local", "# none yet\n\npackages:\n  - local: ../kit\n"},
		{"empty list", "packages:\n", "acme/kit@>=1.0.0,<2.0.0", "hub", "packages:\n  - package: acme/kit\n    version: ['>=1.0.0', <2.0.0]\n"},
		{"another", listed, "../tools", "local", listed + "  - local: ../tools\n"},
		{"the same", listed, "git@example.com:acme/kit.git@v2", "git", "# ours\npackages:\n  # pinned\n  - git: git@example.com:acme/kit.git\n    revision: v2\n"},
	} {
		entry, err := newEntry(tc.add, tc.source)
		projecttest.Must(t, err)
		if got, err := withEntry([]byte(tc.before), entry); err != nil || string(got) != tc.after {
			t.Errorf("%s: got %q, %v, want %q", tc.name, got, err, tc.after)
		}
	}
}

func TestAddedPackageIsInstalledOrNotListed(t *testing.T) {
	h := newHub(t)
	h.publish("kit", "1.0.0")
	projecttest.Must(t, h.install("[]", Options{Add: "acme/kit@1.0.0"}))
	h.expect("kit@1.0.0")
	projecttest.Fails(t, h.install("[]", Options{Add: "acme/kit"}), "needs a version")
	before := read("packages.yml")
	projecttest.Fails(t, h.install("[]", Options{Add: "acme/none@1.0.0"}), "has no package")
	if after := read("packages.yml"); after != before {
		t.Errorf("packages.yml is now:\n%s", after)
	}
}
