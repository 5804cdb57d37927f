package main

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"purlin/runner/warehouse/snowflake/snowflaketest"
)

// eitherWarehouseList names the scripts of testdata/script that also run on Snowflake.
const eitherWarehouseList = "testdata/either-warehouse.txt"

func needOutsideParsers(t *testing.T) {
	if !snowflaketest.HasOutsideParsers() {
		t.Skip("needs sqlglot: run make test-snowflake-sql")
	}
}

// listedScripts returns the list's scripts by topic: those that may run on a real account, and those that may not.
func listedScripts(t *testing.T) (anywhere, loopbackOnly map[string][]string) {
	list, err := os.ReadFile(eitherWarehouseList)
	if err != nil {
		t.Fatal(err)
	}
	anywhere, loopbackOnly = map[string][]string{}, map[string][]string{}
	for line := range strings.Lines(string(list)) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		pattern, mark, _ := strings.Cut(line, " ")
		files, _ := filepath.Glob(filepath.Join(scriptRoot, pattern+".txtar"))
		if mark = strings.TrimSpace(mark); len(files) == 0 || !slices.Contains([]string{"", "loopback", "never"}, mark) {
			t.Fatalf("%s: %q must name scripts, and may then say loopback or never", eitherWarehouseList, line)
		}
		for _, file := range files {
			topic := filepath.Base(filepath.Dir(file))
			for wanted, scripts := range map[string]map[string][]string{"": anywhere, "loopback": loopbackOnly} {
				scripts[topic] = slices.DeleteFunc(scripts[topic], func(listed string) bool { return listed == file })
				if mark == wanted {
					scripts[topic] = append(scripts[topic], file)
				}
			}
		}
	}
	return anywhere, loopbackOnly
}

func TestTheListOfScriptsForEitherWarehouseIsCurrent(t *testing.T) {
	t.Parallel()
	if anywhere, _ := listedScripts(t); len(anywhere) == 0 {
		t.Errorf("%s lists nothing", eitherWarehouseList)
	}
}

func runListed(t *testing.T, scripts map[string][]string, open func(testing.TB) *snowflakeAccount) {
	for topic, files := range scripts {
		if len(files) == 0 {
			continue
		}
		t.Run(topic, func(t *testing.T) {
			t.Parallel()
			runOnSnowflake(t, testscript.Params{Files: files}, func(t testing.TB) *snowflakeAccount {
				account := open(t)
				account.speaksDuckDB = true
				return account
			})
		})
	}
}

// TestEitherWarehouseOnSnowflake runs DuckDB's scripts on the loopback server. Those that may run on a real account
// get a scratch database, as they would there.
func TestEitherWarehouseOnSnowflake(t *testing.T) {
	t.Parallel()
	needOutsideParsers(t)
	anywhere, loopbackOnly := listedScripts(t)
	runListed(t, loopbackOnly, loopbackAccount)
	runListed(t, anywhere, func(t testing.TB) *snowflakeAccount {
		account := loopbackAccount(t).inScratchDatabase(t)
		otherDatabase := regexp.MustCompile(`(?i)\b(create|replace|transient|drop|alter) database\b`)
		account.server.Observe(func(statement snowflaketest.Statement) {
			if otherDatabase.MatchString(statement.SQL) {
				t.Errorf("mark this script loopback in %s, since it would change a real account: %s", eitherWarehouseList, statement.SQL)
			}
		})
		return account
	})
}

// inScratchDatabase moves the target to a database of its own until the test ends.
// A schema would not do, since scripts create schemas of fixed names.
func (a *snowflakeAccount) inScratchDatabase(t testing.TB) *snowflakeAccount {
	t.Helper()
	database := "PURLIN_TEST_" + rand.Text()
	if _, err := a.rows("create database " + database); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := a.rows("drop database " + database); err != nil {
			t.Errorf("%s is left behind: %v", database, err)
		}
	})
	if _, err := a.rows("create schema " + database + ".main"); err != nil {
		t.Fatal(err)
	}
	scratch := *a
	scratch.target["database"], scratch.target["schema"] = database, "MAIN"
	scratch.rows = func(statements ...string) ([]string, error) {
		return a.rows(append([]string{"use schema " + database + ".main"}, statements...)...)
	}
	return &scratch
}

func TestSampleProjectHasTheSameRowsOnSnowflake(t *testing.T) {
	t.Parallel()
	needOutsideParsers(t)
	compareSampleProject(t, loopbackAccount(t).inScratchDatabase(t), withoutRowPatterns)
}

// withoutRowPatterns leaves out what the loopback server cannot run: it has no MATCH_RECOGNIZE.
const withoutRowPatterns = "--exclude=rising_orders"

// compareSampleProject builds the sample twice on each warehouse, so that incremental models and snapshots also load,
// and compares every relation.
func compareSampleProject(t *testing.T, account *snowflakeAccount, flags ...string) {
	local, remote := sampleSandbox(t), sampleSandbox(t)
	account.speaksDuckDB = true
	profiles := t.TempDir()
	remote.check(account.prepare(profiles))
	build := append([]string{"build"}, flags...)
	for range 2 {
		local.purlin(build...)
		remote.purlin(append(build, "--profiles-dir", profiles, "--profile", "demo")...)
	}
	same := func(query string) []string {
		want := trimmedLines(local.start(sqlClient, "query", query).exits(0))
		got, err := account.run(query)
		remote.check(err)
		slices.Sort(want)
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-DuckDB +Snowflake):\n%s", query, diff)
		}
		return want
	}
	relations := same("select table_schema || '.' || table_name, string_agg(lower(column_name), ',' order by ordinal_position)" +
		" from information_schema.columns group by 1")
	if len(relations) == 0 {
		t.Fatal("the sample built nothing")
	}
	for _, relation := range relations {
		name, columns, _ := strings.Cut(relation, " | ")
		same("select " + strings.Join(slices.DeleteFunc(strings.Split(columns, ","), differsByRun), ", ") + " from " + name)
	}
}

// differsByRun reports whether a column of the sample holds the time or the id of a run.
func differsByRun(column string) bool {
	return column == "invocation_id" || column == "finished_at"
}
