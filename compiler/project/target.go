package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// adapterRules are what the profile format of one adapter adds to the common one.
type adapterRules struct {
	// locate finds the database and the schema.
	locate func(f yamldoc.Fields) (database, schema string, err error)
	// public has the settings that templates see, with their defaults. Nil stands for all but credentials.
	public *py.Dict
}

func rulesFor(adapter string) adapterRules {
	switch adapter {
	case "duckdb":
		return adapterRules{locate: locateDuckDB, public: py.DictOf(
			"database", nil, "schema", nil, "path", ":memory:", "config_options", nil, "extensions", nil,
			"settings", py.NewDict(), "external_root", ".", "use_credential_provider", nil, "attach", nil,
			"filesystems", nil, "remote", nil, "plugins", nil, "disable_transactions", false)}
	case "snowflake":
		return adapterRules{locate: locateSnowflake, public: py.DictOf(
			"account", nil, "user", nil, "database", nil, "warehouse", nil, "role", nil, "schema", nil,
			"authenticator", nil, "oauth_client_id", nil, "query_tag", nil, "client_session_keep_alive", false,
			"host", nil, "port", nil, "proxy_host", nil, "proxy_port", nil, "protocol", nil,
			"connect_retries", int64(1), "connect_timeout", nil, "retry_on_database_errors", false, "retry_all", false,
			"insecure_mode", false, "reuse_connections", true, "s3_stage_vpce_dns_name", nil,
			"workload_identity_provider", nil, "workload_identity_entra_resource", nil, "platform_detection_timeout_seconds", 0.0)}
	}
	return adapterRules{locate: locateOther}
}

// readOutput renders one output of a profile into target.
func (l *loader) readOutput(target *Target, output *yamldoc.Node) error {
	if !output.IsMapping() {
		return diag.Errorf(target.At, "the target '%s' must be a mapping with at least a 'type'", target.Name)
	}
	rendered, err := output.Transform(func(path []string, scalar *yamldoc.Node) (*yamldoc.Node, error) {
		return l.renderSetting(target, path, scalar)
	})
	if err != nil {
		return err
	}
	var errs diag.Collector
	f := yamldoc.Read(rendered, "the target '"+target.Name+"'", &errs)
	f.Require("type")
	target.Type, target.Settings = f.Text("type", ""), rendered.Dict()
	// Text is accepted because that is what env_var gives.
	threads, err := strconv.Atoi(f.Text("threads", "1"))
	if target.Threads = cmp.Or(l.options.Threads, threads); l.options.Threads == 0 && (err != nil || threads < 1) {
		errs.Add(rendered.Get("threads").Errorf("'threads' must be a whole number, 1 or more"))
	}
	target.Database, target.Schema, err = rulesFor(target.Type).locate(f)
	errs.Add(err)
	target.publish()
	l.ws.Warnings = append(l.ws.Warnings, rendered.Misspelt(target.knownKeys()...)...)
	return errs.Err()
}

// knownKeys are the keys of an output that purlin knows for the target's type.
func (t *Target) knownKeys() []string {
	keys := []string{"type", "threads", "password", "secrets", "private_key", "private_key_path", "private_key_passphrase", "token"}
	for key := range rulesFor(t.Type).public.Pairs() {
		keys = append(keys, py.Str(key))
	}
	return keys
}

// renderSetting renders one value of an output and marks the credentials in it as secret.
func (l *loader) renderSetting(target *Target, path []string, scalar *yamldoc.Node) (*yamldoc.Node, error) {
	rendered, err := RenderWithSecrets(l.ctx, l.options, scalar)
	if !isCredential(path) || scalar.IsNull() {
		for _, credential := range embeddedCredentials(rendered.Text()) {
			hide(l.options.Secrets, credential)
		}
		return rendered, err
	}
	// A password may merely look like Jinja. One that is a template and fails matters only on connecting.
	if _, invalid := jinja.Parse(scalar.Source()); invalid == nil && err != nil {
		if path[len(path)-1] != "password" {
			return nil, err
		}
		target.LoginError = withoutSource(err)
	}
	hide(l.options.Secrets, rendered.Text())
	if !rendered.IsScalar() {
		return rendered, nil
	}
	// As text, so that a password of digits is not read as an octal number.
	return rendered.With(rendered.Text()), nil
}

func locateDuckDB(f yamldoc.Fields) (database, schema string, err error) {
	derived := duckDBName(f.Text("path", ":memory:"))
	database, schema = f.Text("database", derived), f.Text("schema", "main")
	attached := slices.ContainsFunc(f.List("attach"), func(n *yamldoc.Node) bool { return n.Get("alias").Text() == database })
	switch {
	case derived == "":
		err = f.Node.Get("path").Errorf("'path' does not name a database file").WithHint("write a file name such as shop.duckdb, or :memory:")
	case database != derived && !attached && f.Node.Get("remote").IsNull():
		err = f.Node.Get("database").Errorf("DuckDB names this database '%s', after its path, not '%s'", derived, database).
			WithHint("remove 'database', or set it to that name or to the alias of an attached database")
	}
	return database, schema, err
}

// duckDBName returns the name of the database at a path: its file's, without the extension.
func duckDBName(location string) string {
	if location == ":memory:" {
		return "memory"
	}
	location, _, _ = strings.Cut(filepath.ToSlash(location), "?")
	file := location[strings.LastIndexAny(location, "/:")+1:]
	if file == "" && (location == "md:" || location == "motherduck:") {
		return "my_db"
	}
	name := cmp.Or(strings.TrimSuffix(file, path.Ext(file)), file)
	if slices.Contains([]string{"main", "system", "temp"}, strings.ToLower(name)) {
		// DuckDB has its own use for these names.
		return name + "_db"
	}
	return name
}

func locateSnowflake(f yamldoc.Fields) (database, schema string, err error) {
	f.Require("account", "database", "schema")
	return f.Text("database", ""), f.Text("schema", ""), nil
}

// locateOther knows the usual names, so that a project for an adapter that purlin lacks can still be parsed.
func locateOther(f yamldoc.Fields) (database, schema string, err error) {
	if schema = cmp.Or(f.Text("schema", ""), f.Text("dataset", "")); schema == "" && f.Text("type", "") != "" {
		err = f.Node.Get("type").Errorf("purlin has no warehouse of the type '%s'", f.Text("type", "")).
			WithHint("write duckdb or snowflake; a target of another type can only be parsed, and needs a 'schema'")
	}
	return cmp.Or(f.Text("database", ""), f.Text("dbname", ""), f.Text("project", ""), f.Text("catalog", "")), schema, err
}

// publish derives Public from the other fields.
func (t *Target) publish() {
	known := rulesFor(t.Type).public
	t.Public = py.NewDict()
	t.Public.Update(known)
	for key, value := range withoutCredentials(t.Settings, nil).(*py.Dict).Pairs() {
		if value != nil && (known == nil || known.Has(py.Str(key))) {
			t.Public.Set(key, value)
		}
	}
	t.Public.Update(py.DictOf("database", t.Database, "schema", t.Schema, "type", t.Type, "threads", int64(t.Threads),
		"name", t.Name, "target_name", t.Name, "profile_name", t.Profile))
	py.Freeze(t.Public)
}
