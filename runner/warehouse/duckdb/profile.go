package duckdb

import (
	"cmp"
	"fmt"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/project"
	"purlin/compiler/py"
)

// profile is a dbt-duckdb target, turned into what DuckDB is told.
type profile struct {
	target *project.Target
	path   string
	// config is given when the file is opened, and settings after setUp.
	config, settings []option
	setUp            []step
	// unusable is why no connection can be made. Commands that never connect work all the same.
	unusable error
}

type option struct{ name, value string }

// step is a statement that a profile asks for. Errors quote what, and never the SQL, which may hold a secret.
type step struct {
	what, sql string
	// otherwise, if set, runs when sql fails.
	otherwise string
}

// asDuckDB1 keeps files readable by DuckDB 1.5, and keeps SQL that was written for it working.
func asDuckDB1() []option {
	return []option{
		{"storage_compatibility_version", "v1.5.0"},
		{"lambda_syntax", "ENABLE_SINGLE_ARROW"},
		{"regex_match_operator_semantics", "full"},
		{"error_on_division_by_zero", "false"},
		// Without this, `null as x` would make a column that can never take a value.
		{"legacy_disable_null_type", "true"},
		// Without this, a look-up of a missing table would abort the transaction around it.
		{"default_transaction_invalidation_policy", "SYNTACTIC_ERRORS_DO_NOT_INVALIDATE"},
	}
}

func readProfile(target *project.Target) (*profile, error) {
	p := &profile{target: target, path: cmp.Or(target.Settings.Text("path"), ":memory:")}
	p.unusable = cmp.Or(target.LoginError, p.unsupported())
	var problems diag.Collector
	p.config = append(asDuckDB1(), p.options("config_options", &problems)...)
	p.settings = p.options("settings", &problems)
	for _, extension := range target.Settings.List("extensions") {
		problems.Add(p.addExtension(extension))
	}
	secrets := target.Settings.List("secrets")
	for i, secret := range secrets {
		problems.Add(p.addSecret(secret, i+1))
	}
	switch provider := target.Settings.Text("use_credential_provider"); provider {
	case "":
	case "aws":
		problems.Add(p.addSecret(py.DictOf("type", "s3", "provider", "credential_chain"), len(secrets)+1))
	default:
		problems.Add(p.errorf("use_credential_provider can only be 'aws', not '%s'", provider))
	}
	for _, attachment := range target.Settings.List("attach") {
		problems.Add(p.addAttachment(attachment))
	}
	return p, problems.Err()
}

func (p *profile) errorf(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(p.target.At, format, args...)
}

func (p *profile) unsupported() error {
	for _, feature := range []struct{ key, instead string }{
		{"plugins", "read and write the data with a DuckDB extension, listed under 'extensions'"},
		{"filesystems", "reach the files with the httpfs or azure extension and an entry under 'secrets'"},
		{"remote", "give the 'path' of a database file"},
	} {
		if p.target.Settings.Bool(feature.key) {
			return p.errorf("the target '%s' uses '%s', which needs Python and which purlin does not have", p.target.Name, feature.key).
				WithHint("remove it, and %s", feature.instead)
		}
	}
	return nil
}

func (p *profile) options(key string, problems *diag.Collector) []option {
	mapping := p.target.Settings.Dict(key)
	if mapping == nil && p.target.Settings.Bool(key) {
		problems.Add(p.errorf("'%s' must be a mapping of names to values", key))
	}
	var options []option
	for name, value := range mapping.Pairs() {
		if value != nil {
			options = append(options, option{py.Str(name), py.Str(value)})
		}
	}
	return options
}

func (p *profile) addExtension(extension py.Value) error {
	name, _ := extension.(string)
	var repository string
	if details, ok := extension.(*py.Dict); ok {
		name, repository = details.Text("name"), details.Text("repo")
	}
	if name == "" {
		return p.errorf("each of 'extensions' must be a name, or a mapping with 'name' and 'repo'")
	}
	load, install := "load "+quoteText(name), "install "+quoteText(name)
	switch {
	case strings.ContainsAny(repository, `/\`):
		install += " from " + quoteText(unquoted(repository))
	case repository != "":
		install += " from " + quoteName(repository)
	}
	// Loading comes first, so that an extension which is built in or installed needs no network.
	p.setUp = append(p.setUp, step{what: fmt.Sprintf("load the extension '%s'", name), sql: load, otherwise: install + "; " + load})
	return nil
}

func (p *profile) addSecret(entry py.Value, number int) error {
	secret, _ := entry.(*py.Dict)
	if secret.Text("type") == "" {
		return p.errorf("secret number %d has no 'type'", number).WithHint("each of 'secrets' is a mapping such as {type: s3, key_id: ...}")
	}
	var params []string
	for key, value := range secret.Pairs() {
		switch key := py.Str(key); {
		case value == nil, key == "name", key == "persistent":
		case key == "extra_http_headers" && secret.Dict(key) == nil:
			params = append(params, key+" "+py.Str(value)) // dbt-duckdb takes this one as SQL.
		default:
			params = append(params, quoteName(key)+" "+literal(value))
		}
	}
	name, kind := cmp.Or(secret.Text("name"), fmt.Sprintf("_dbt_secret_%d", number)), "secret"
	if secret.Bool("persistent") {
		kind = "persistent secret"
	}
	p.setUp = append(p.setUp, step{
		what: fmt.Sprintf("create the secret '%s'", name),
		sql:  fmt.Sprintf("create or replace %s %s (%s)", kind, quoteName(unquoted(name)), strings.Join(params, ", ")),
	})
	return nil
}

func (p *profile) addAttachment(entry py.Value) error {
	attachment, _ := entry.(*py.Dict)
	path, alias := attachment.Text("path"), attachment.Text("alias")
	if path == "" {
		return p.errorf("each of 'attach' must be a mapping with a 'path'")
	}
	if strings.HasPrefix(path, "md:") || strings.HasPrefix(path, "motherduck:") {
		path, _, _ = strings.Cut(path, "?")
	}
	options := py.NewDict()
	options.Update(attachment.Dict("options"))
	for _, key := range []string{"type", "secret", "read_only"} {
		if !attachment.Bool(key) {
			continue
		}
		if options.Has(key) {
			return p.errorf("an entry of 'attach' has '%s' both by itself and under 'options'", key).WithHint("keep one of them")
		}
		options.Set(key, attachment.Value(key))
	}
	sql := "attach if not exists " + quoteText(path)
	if alias != "" {
		sql += " as " + quoteName(unquoted(alias))
	}
	p.setUp = append(p.setUp, step{what: fmt.Sprintf("attach '%s'", cmp.Or(alias, "a database")), sql: sql + attachOptions(options)})
	return nil
}

func attachOptions(options *py.Dict) string {
	var params []string
	for key, value := range options.Pairs() {
		if text, ok := value.(string); ok {
			value = unquoted(text)
		}
		switch value {
		case nil, false:
		case true:
			params = append(params, quoteName(py.Str(key)))
		default:
			params = append(params, quoteName(py.Str(key))+" "+literal(value))
		}
	}
	if len(params) == 0 {
		return ""
	}
	return " (" + strings.Join(params, ", ") + ")"
}

// literal writes a value of a profile as SQL. DuckDB casts text to the type that each option needs.
func literal(value py.Value) string {
	var items []string
	switch value := value.(type) {
	case *py.Dict:
		for key, item := range value.Pairs() {
			items = append(items, literal(key)+": "+literal(item))
		}
		return "map {" + strings.Join(items, ", ") + "}"
	case *py.List:
		for _, item := range value.Items {
			items = append(items, literal(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return quoteText(py.Str(value))
}

// unquoted drops the quotes that a profile for dbt-duckdb needs around some values, since that pastes them into SQL.
func unquoted(text string) string {
	if len(text) < 2 || text[0] != text[len(text)-1] || text[0] != '"' && text[0] != '\'' {
		return text
	}
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}

func quoteName(name string) string { return dialect.DuckDB.QuoteName(name) }

func quoteText(text string) string { return dialect.DuckDB.QuoteText(text) }
