package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"purlin/compiler/dialect"
	"purlin/runner/warehouse/snowflake/snowflaketest"
)

// TestSnowflakeScripts runs the scripts that are written for Snowflake alone, each on a loopback server of its own.
func TestSnowflakeScripts(t *testing.T) {
	t.Parallel()
	runOnSnowflake(t, testscript.Params{Dir: "testdata/snowflake"}, loopbackAccount)
}

// snowflakeAccount is where a test's project is built.
type snowflakeAccount struct {
	// target has the keys of profiles.yml.
	target map[string]any
	// rows runs statements in one session, which starts in the target's schema, and gives the last one's rows.
	rows func(statements ...string) ([]string, error)
	// server is nil on a real account.
	server *snowflaketest.Server
	// speaksDuckDB says that the SQL of the script's own commands must be translated.
	speaksDuckDB bool
}

func loopbackAccount(t testing.TB) *snowflakeAccount {
	server := snowflaketest.Start(t)
	return &snowflakeAccount{target: server.Target(), rows: server.Query, server: server}
}

// snowflakeSandbox is newSandbox with a loopback server as the target. Read rows with the server's methods.
func snowflakeSandbox(t testing.TB, archive string) (*sandbox, *snowflaketest.Server) {
	t.Helper()
	box, account := emptySandbox(t), loopbackAccount(t)
	box.check(txtar.Write(txtar.Parse([]byte(archive)), box.dir))
	box.check(account.prepare(box.dir))
	box.check(writeDefaultFiles(box.dir))
	box.env = append(box.env, account.variables()...)
	return box, account.server
}

// variables let a project's own profile reach the account: SNOWFLAKE_HOST, SNOWFLAKE_USER and so on.
func (a *snowflakeAccount) variables() []string {
	var variables []string
	if a.server != nil { // a script's environment may be printed, so a real account's secrets stay out of it
		for key, value := range a.target {
			variables = append(variables, fmt.Sprintf("SNOWFLAKE_%s=%v", strings.ToUpper(key), value))
		}
	}
	return variables
}

// prepare points a project's profile at the account. A profile that was written for Snowflake is left alone.
func (a *snowflakeAccount) prepare(dir string) error {
	path := filepath.Join(dir, "profiles.yml")
	text, err := os.ReadFile(path)
	if err == nil && !a.speaksDuckDB {
		return nil
	}
	if err != nil {
		text = []byte(defaultProfilesFile)
	}
	var profiles map[string]struct {
		Target  string
		Outputs map[string]map[string]any
	}
	if err := yaml.Unmarshal(text, &profiles); err != nil {
		return err
	}
	for _, profile := range profiles {
		for _, output := range profile.Outputs {
			maps.DeleteFunc(output, func(key string, _ any) bool { return key != "schema" && key != "threads" })
			own := maps.Clone(output)
			maps.Copy(output, a.target)
			maps.Copy(output, own)
		}
	}
	if text, err = yaml.Marshal(profiles); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

type accountKey struct{}

func scriptAccount(ts *testscript.TestScript) *snowflakeAccount {
	return ts.Value(accountKey{}).(*snowflakeAccount)
}

// runOnSnowflake is runScripts with an account opened for each script.
func runOnSnowflake(t *testing.T, params testscript.Params, open func(testing.TB) *snowflakeAccount) {
	t.Helper()
	ownSetup, ownCommands := params.Setup, params.Cmds
	params.Setup = func(env *testscript.Env) error {
		if ownSetup != nil {
			if err := ownSetup(env); err != nil {
				return err
			}
		}
		account := open(env.T().(testing.TB))
		env.Values[accountKey{}], env.Vars = account, append(env.Vars, account.variables()...)
		return account.prepare(env.WorkDir)
	}
	params.Condition = warehouseCondition("snowflake")
	params.Cmds = map[string]scriptCommand{
		"sql":    plainCommand("sql STATEMENT...", 1, snowflakeSQL),
		"query":  plainCommand("query SELECT [ROW...]", 1, snowflakeQuery),
		"refuse": plainCommand("refuse [PATTERN]", 0, scriptRefuse),
		"forget": plainCommand("forget", 0, func(ts *testscript.TestScript, _ []string) { scriptAccount(ts).server.ClearLog() }),
		"sent":   scriptSent,
	}
	maps.Copy(params.Cmds, ownCommands)
	runScripts(t, params)
}

// run returns the rows of a script's last statement.
func (a *snowflakeAccount) run(script string) (rows []string, err error) {
	if a.speaksDuckDB {
		if script, err = snowflaketest.Translate(withDuckDBCatalog(script), "duckdb", "snowflake"); err != nil {
			return nil, err
		}
	}
	for _, statement := range dialect.Snowflake.Split(script) {
		if rows, err = a.rows(statement.SQL); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// withDuckDBCatalog makes Snowflake's catalog read as DuckDB's does in a script: names in lower case,
// DuckDB's names for the common types, and no _purlin.
func withDuckDBCatalog(query string) string {
	const (
		names = "(select lower(table_schema) as table_schema, lower(table_schema) as schema_name, lower(table_name) as table_name, comment, "
		own   = " where table_schema not in ('_PURLIN', 'INFORMATION_SCHEMA')"

		tables  = names + "lower(table_name) as view_name, table_type from information_schema.tables" + own
		columns = names + "lower(column_name) as column_name, ordinal_position, ordinal_position as column_index, is_nullable, " +
			"case data_type when 'TEXT' then 'VARCHAR' when 'FLOAT' then 'DOUBLE' when 'TIMESTAMP_NTZ' then 'TIMESTAMP' when 'NUMBER' then " +
			"if(numeric_scale = 0, 'INTEGER', 'DECIMAL(' || numeric_precision || ',' || numeric_scale || ')') else data_type end as data_type" +
			" from information_schema.columns" + own + ")"
	)
	return strings.NewReplacer(
		"information_schema.tables", tables+")", "information_schema.columns", columns, "duckdb_columns()", columns,
		"duckdb_tables()", tables+" and table_type <> 'VIEW')", "duckdb_views()", tables+" and table_type = 'VIEW')",
		"information_schema.schemata", "(select lower(schema_name) as schema_name from information_schema.schemata)",
	).Replace(query)
}

func snowflakeSQL(ts *testscript.TestScript, args []string) {
	_, err := scriptAccount(ts).run(strings.Join(argumentLines(ts, args), "\n"))
	ts.Check(err)
}

func snowflakeQuery(ts *testscript.TestScript, args []string) {
	rows, err := scriptAccount(ts).run(argumentText(ts, args[0]))
	ts.Check(err)
	var printed strings.Builder
	for _, row := range rows {
		printed.WriteString(row + "\n")
	}
	wantLines(ts, args[1:], printed.String())
}

func scriptRefuse(ts *testscript.TestScript, args []string) {
	server := scriptAccount(ts).server
	server.ClearFaults()
	for _, pattern := range args {
		server.Inject(snowflaketest.Fault{Match: pattern, Times: -1})
	}
}

func scriptSent(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) == 0 || len(args) > 2 {
		ts.Fatalf("usage: [!] sent PATTERN [COUNT]")
	}
	pattern, err := regexp.Compile("(?is)" + args[0])
	ts.Check(err)
	var all []string
	count := 0
	for _, statement := range scriptAccount(ts).server.Statements() {
		all = append(all, statement.SQL)
		if pattern.MatchString(statement.SQL) {
			count++
		}
	}
	if matched := count > 0 && len(args) == 1 || strconv.Itoa(count) == args[len(args)-1] && len(args) == 2; matched == negated {
		ts.Fatalf("%d of these statements match %#q:\n%s", count, args[0], strings.Join(all, ";\n"))
	}
}
