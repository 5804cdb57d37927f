package duckdb

import (
	"bufio"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"strings"
	"testing"
	"time"
)

func TestSQLMeansWhatItDidInDuckDB1(t *testing.T) {
	c := inMemory(t)
	expect(t, c, "select 'abc' ~ 'b', 'abc' ~ 'a.c', 1 // 0, 1 % 0", "[[False, True, None, None]]")
	exec(t, c, "create table t as select null as n, [] as l; insert into t values (5, [6])")
	expect(t, c, "from t order by n", "[[5, [6]], [None, []]]")
}

func TestProfile(t *testing.T) {
	t.Chdir(t.TempDir())
	other := open(t, `{"path": "it's?.duckdb"}`, Options{})
	c := connect(t, other)
	exec(t, c, "create table t as select 7")
	c.Close()
	other.Close()

	db := open(t, `{
		"path": "shop.duckdb",
		"config_options": {"threads": 3},
		"settings": {"TimeZone": "Asia/Tokyo", "search_path": "main", "integer_division": true, "memory_limit": "1GiB"},
		"extensions": ["json", {"name": "parquet", "repo": "core"}],
		"secrets": [{"type": "http", "name": "my-api", "bearer_token": "a'b", "scope": ["http://127.0.0.1/a", "http://127.0.0.1/b"],
			"extra_http_headers": {"x": "y"}}, {"type": "http"}],
		"attach": [{"path": "it's?.duckdb", "alias": "raw-data", "read_only": true, "type": "duckdb"},
			{"path": "new.duckdb", "options": {"block_size": 16384, "read_only": false, "storage_version": "'v1.2.0'"}}]
	}`, Options{})
	connect(t, db)
	c = connect(t, db)
	expect(t, c, "select current_setting('threads'), current_setting('TimeZone'), current_setting('search_path'), 3 / 2",
		"[[3, 'Asia/Tokyo', 'main', 1]]")
	expect(t, c, "select name, len(scope) from duckdb_secrets() order by 1", "[['_dbt_secret_2', 0], ['my-api', 2]]")
	expect(t, c, "select database_name, readonly, tags['storage_version'] from duckdb_databases() where not internal order by 1",
		"[['new', False, 'v1.2.0+'], ['raw-data', True, 'v1.5.0+'], ['shop', False, 'v1.5.0+']]")
	expect(t, c, `from "raw-data".t`, "[[7]]")
}

func TestProfileErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	tests := []struct{ settings, says string }{
		{`{"path": "no/such/x.duckdb"}`, "cannot open no/such/x.duckdb"},
		{`{"path": "x.duckdb", "config_options": {"access_mode": "read_only"}}`, "read-only"},
		{`{"config_options": {"threads": "many"}}`, "'threads' under config_options"},
		{`{"config_options": {"no_such": 1}}`, "no_such"},
		{`{"settings": {"no_such": "hunter2"}}`, "cannot apply the setting 'no_such'"},
		{`{"settings": ["a"]}`, "'settings' must be a mapping"},
		{`{"extensions": ["no_such"]}`, "cannot load the extension 'no_such'"},
		{`{"extensions": [{"repo": "core"}]}`, "must be a name"},
		{`{"secrets": [{"type": "http", "no_such": "hunter2"}]}`, "cannot create the secret '_dbt_secret_1'"},
		{`{"secrets": ["hunter2"]}`, "secret number 1 has no 'type'"},
		{`{"attach": ["x.duckdb"]}`, "with a 'path'"},
		{`{"attach": [{"path": "x", "type": "a", "options": {"type": "b"}}]}`, "'type' both"},
		{`{"attach": [{"path": "x.duckdb", "alias": "x", "read_only": true}]}`, "cannot attach 'x'"},
		{`{"use_credential_provider": "gcp"}`, "can only be 'aws'"},
		{`{"plugins": [{"module": "excel"}]}`, "uses 'plugins'"},
		{`{"filesystems": [{"fs": "s3"}]}`, "uses 'filesystems'"},
		{`{"remote": {"host": "127.0.0.1"}}`, "uses 'remote'"},
	}
	for _, tt := range tests {
		db, err := Open(target(t, tt.settings), Options{})
		if err == nil {
			_, err = db.Connect(t.Context())
			db.Close()
		}
		if err == nil || !strings.Contains(err.Error(), tt.says) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", tt.settings, err)
		}
	}
}

// holdVariable makes the test binary the other process of TestWaitsForTheLock.
const holdVariable = "PURLIN_TEST_HOLD_DATABASE"

func TestWaitsForTheLock(t *testing.T) {
	const settings = `{"path": "shop.duckdb"}`
	if os.Getenv(holdVariable) != "" {
		exec(t, connect(t, open(t, settings, Options{})), "create table t as select 7")
		fmt.Println("holding")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	t.Chdir(t.TempDir())
	pid, release := startHolder(t)
	holder := fmt.Sprintf("(pid %d)", pid)

	for _, settings := range []string{settings, `{"attach": [{"path": "shop.duckdb"}]}`} {
		_, err := open(t, settings, Options{LockTimeout: time.Millisecond}).Connect(t.Context())
		if err == nil || !strings.Contains(err.Error(), holder) || !strings.Contains(err.Error(), "--lock-timeout") {
			t.Errorf("%s: got %v", settings, err)
		}
	}

	var notices []string
	c := connect(t, open(t, settings, Options{LockTimeout: time.Minute, Notify: func(notice string) {
		notices = append(notices, notice)
		time.AfterFunc(3*firstLockPause, release)
	}}))
	expect(t, c, "from t", "[[7]]")
	if len(notices) != 1 || !strings.Contains(notices[0], "shop.duckdb is in use by") || !strings.Contains(notices[0], "duckdb.test "+holder) {
		t.Errorf("got %q", notices)
	}
}

func startHolder(t *testing.T) (pid int, release func()) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	self, err := os.Executable()
	must(err)
	holder := osexec.CommandContext(t.Context(), self, "-test.run=^TestWaitsForTheLock$")
	holder.Env = append(os.Environ(), holdVariable+"=1")
	input, err := holder.StdinPipe()
	must(err)
	output, err := holder.StdoutPipe()
	must(err)
	must(holder.Start())
	t.Cleanup(func() { _ = holder.Wait() })
	_, err = bufio.NewReader(output).ReadString('\n')
	must(err)
	return holder.Process.Pid, func() { input.Close() }
}
