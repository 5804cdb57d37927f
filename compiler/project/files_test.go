package project_test

import (
	"os"
	"testing"

	"purlin/compiler/project"
	"purlin/compiler/project/internal/projecttest"
)

func TestFiles(t *testing.T) {
	files := "-- dbt_project.yml --\nname: shop\n-- .dbtignore --\n# drafts\r\n*_draft.sql\nscratch/\n!keep_draft.sql\n/a/top.sql\na/**/old\n{x}.sql\n"
	for _, name := range []string{
		"a/z.sql", "a/sub/B.SQL", "a/note.md", "a/.hidden.sql", "a/#z.sql", "a/x_draft.sql", "a/scratch/idea.sql", "a/scratch/keep_draft.sql",
		"a/top.sql", "a/sub/old/gone.sql", "b/top.sql", "b/x.sql", "b/{x}.sql",
	} {
		files += "-- " + name + " --\n"
	}
	projecttest.Enter(t, files)
	projecttest.Must(t, os.Symlink(".", "a/loop.sql"))
	projecttest.Must(t, os.Symlink("x.sql", "b/link.sql"))
	found, err := load(t, project.Options{}).Root.Files([]string{"b", "a", "a/sub", "absent"}, ".sql")
	projecttest.Must(t, err)
	var got []string
	for _, file := range found {
		got = append(got, file.OriginalPath+" "+file.Path)
	}
	expect(t, got, []string{
		"b/link.sql link.sql", "b/top.sql top.sql", "b/x.sql x.sql",
		"a/scratch/keep_draft.sql scratch/keep_draft.sql", "a/sub/B.SQL sub/B.SQL", "a/z.sql z.sql",
	})
}

func TestRead(t *testing.T) {
	p := &project.Package{Prefix: "dbt_packages/kit", Dir: projecttest.Enter(t, "-- marked.sql --\n\ufeffselect 'é'\n-- latin.sql --\nselect\n'\xe9'\n")}
	text, err := p.File("marked.sql").Read()
	projecttest.Must(t, err)
	expect(t, text, "select 'é'\n")
	_, err = p.File("latin.sql").Read()
	projecttest.Fails(t, err, "dbt_packages/kit/latin.sql:2: this line is not UTF-8")
}

func TestClean(t *testing.T) {
	for target, refusal := range map[string]string{
		"absent":        "",
		"link":          "",
		"../outside":    "outside the project",
		"link/kept":     "outside the project",
		".":             "project's source",
		"''":            "project's source",
		"src/models/":   "project's source",
		"src":           "project's source",
		"target/../src": "project's source",
	} {
		t.Run(target, func(t *testing.T) {
			projecttest.Enter(t, "-- shop/dbt_project.yml --\nname: shop\nprofile: absent\nmodel-paths: [src/models]\nclean-targets: [target, "+target+"]\n"+
				"-- shop/target/old --\n-- shop/src/models/a.sql --\n-- outside/kept --\n")
			projecttest.Must(t, os.Symlink("../outside", "shop/link"))
			err := project.Clean(t.Context(), project.Options{Dir: "shop"}, func(string) {})
			if refusal == "" {
				projecttest.Must(t, err)
			} else {
				projecttest.Fails(t, err, refusal)
			}
			expect(t, []bool{projecttest.Exists("shop/target"), projecttest.Exists("shop/src/models/a.sql"), projecttest.Exists("outside/kept")},
				[]bool{refusal != "", true, true})
		})
	}
}

func TestYAMLInUTF16(t *testing.T) {
	for name, data := range map[string]string{"little.yml": "\xff\xfea\x00:\x00 \x00\xe9\x00\n\x00", "big.yml": "\xfe\xff\x00a\x00:\x00 \x00\xe9\x00\n"} {
		p := &project.Package{Dir: t.TempDir()}
		projecttest.Must(t, os.WriteFile(p.File(name).Abs, []byte(data), 0o666))
		if doc, err := p.File(name).YAML(); err != nil || doc.Get("a").Text() != "é" {
			t.Errorf("%s: got %q, %v", name, doc.Get("a").Text(), err)
		}
	}
}
