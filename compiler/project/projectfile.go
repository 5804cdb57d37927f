package project

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"purlin/compiler/dbt/base"
	"purlin/compiler/diag"
	"purlin/compiler/jinja"
	"purlin/compiler/project/version"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// configSection returns the name in Package.Configs of a key of dbt_project.yml, or "" if it configures no resources.
func configSection(key string) string {
	switch key {
	case "models", "seeds", "snapshots", "analyses", "sources", "data_tests", "unit_tests", "metrics", "exposures",
		"functions", "semantic-models", "semantic_models", "saved-queries", "saved_queries":
		return strings.ReplaceAll(key, "-", "_")
	case "tests":
		return "data_tests"
	}
	return ""
}

func projectKeys() []string {
	return strings.Fields(`name version config-version profile require-dbt-version
		model-paths seed-paths snapshot-paths analysis-paths macro-paths test-paths function-paths docs-paths asset-paths
		source-paths data-paths target-path log-path packages-install-path clean-targets project-root
		models seeds snapshots analyses sources tests data_tests unit_tests metrics exposures functions
		semantic-models semantic_models saved-queries saved_queries
		vars flags dispatch quoting query-comment on-run-start on-run-end restrict-access packages dbt-cloud`)
}

// isReserved reports whether a package of this name would hide something that templates need.
func isReserved(name string) bool {
	return slices.Contains(strings.Fields(`_sql_results adapter api column config context database env env_var exceptions
		execute flags fromjson fromyaml graph invocation_id load_agate_table load_result log model modules post_hooks
		pre_hooks ref render return run_started_at schema source sql sql_now store_raw_result store_result target this
		tojson toyaml try_or_compiler_error var write`), name)
}

// checkName returns an error unless a node holds a name that a project or package may have.
func checkName(node *yamldoc.Node) error {
	name := node.Text()
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	switch {
	case name == "" || strings.ContainsFunc(name, odd) || unicode.IsDigit([]rune(name)[0]):
		return node.Errorf("'%s' cannot be a project's name", name).WithHint("use letters, digits and underscores, and do not start with a digit")
	case isReserved(name):
		return node.Errorf("'%s' cannot be a project's name, because templates use it for something else", name).WithHint("choose another name")
	}
	return nil
}

func (l *loader) fields(n *yamldoc.Node, what string) yamldoc.Fields {
	return yamldoc.Read(n, what, &l.errs)
}

// readProjectFile returns a package's dbt_project.yml as written, or nil after reporting why it cannot.
func (l *loader) readProjectFile(p *Package) *yamldoc.Node {
	file := p.File(FileName)
	document, err := file.YAML()
	if err == nil && document == nil {
		err = diag.Errorf(diag.Position{File: file.Shown}, "the file is empty").WithHint("it needs at least a name, as in 'name: shop'")
	}
	l.errs.Add(err)
	return l.fields(document, FileName).Node
}

func (l *loader) describeRoot(document *yamldoc.Node) {
	root := l.ws.Root
	f := l.describe(root, document)
	l.placeFolders(f.Text("target-path", ""), f.Text("log-path", ""), f.Text("packages-install-path", ""))
	root.CleanTargets = f.Texts("clean-targets", relative(root.Dir, l.ws.TargetDir))
	l.ws.Warnings = append(l.ws.Warnings, document.Warnings()...)
}

// describe fills in a package from its dbt_project.yml and returns that, rendered.
func (l *loader) describe(p *Package, document *yamldoc.Node) yamldoc.Fields {
	f := l.fields(l.render(document, l.isRenderedLater), FileName)
	f.Only(projectKeys()...)
	if p.Name = f.Text("name", ""); f.Require("name") {
		l.errs.Add(checkName(f.Node.Get("name")))
	}
	p.Version = f.Text("version", "")
	p.Vars, p.Flags = f.Mapping("vars").Dict(), f.Mapping("flags").Dict()
	if p == l.ws.Root && p.Flags.Len() == 0 {
		p.Flags.Update(l.profileFlags)
	}
	py.Freeze(p.Vars)
	p.OnRunStart, p.OnRunEnd = hooks(f, "on-run-start"), hooks(f, "on-run-end")
	p.Quoting = quoting(f.Fields("quoting"))
	p.QueryComment = queryComment(f)
	p.RestrictAccess = f.Bool("restrict-access", false)
	l.readPaths(p, f)
	l.readConfigs(p, f, document)
	l.readDispatch(p, f)
	l.checkVersion(p, f)
	return f
}

// isRenderedLater reports whether a value of dbt_project.yml is a template for when it is used.
func (l *loader) isRenderedLater(path []string) bool {
	switch path[0] {
	case "vars", "on-run-start", "on-run-end", "query-comment":
		return true
	}
	return configSection(path[0]) != "" && (!l.withConfigs || slices.ContainsFunc(path, isHookKey))
}

func isHookKey(key string) bool {
	key = strings.ReplaceAll(strings.TrimLeft(key, "+ "), "_", "-")
	return key == "pre-hook" || key == "post-hook"
}

func (l *loader) readPaths(p *Package, f yamldoc.Fields) {
	folders := func(key string, fallback ...string) []string {
		names := f.Texts(key, fallback...)
		for i, name := range names {
			names[i] = relative(p.Dir, absolute(p.Dir, name))
		}
		return names
	}
	p.ModelPaths = folders(l.spelling(f, "model-paths", "source-paths", "ConfigSourcePathDeprecation"), "models")
	p.SeedPaths = folders(l.spelling(f, "seed-paths", "data-paths", "ConfigDataPathDeprecation"), "seeds")
	p.SnapshotPaths = folders("snapshot-paths", "snapshots")
	p.AnalysisPaths = folders("analysis-paths", "analyses")
	p.MacroPaths = folders("macro-paths", "macros")
	p.TestPaths = folders("test-paths", "tests")
	p.FunctionPaths = folders("function-paths", "functions")
	p.DocsPaths = folders("docs-paths", p.sourcePaths()...)
	var err error
	p.ignored, err = readIgnoreRules(p.File(".dbtignore"))
	l.errs.Add(err)
}

// ResourcePaths are the folders of dbt's resources, which may hold property files.
func (p *Package) ResourcePaths() []string {
	return slices.Concat(p.ModelPaths, p.SeedPaths, p.SnapshotPaths, p.AnalysisPaths, p.MacroPaths, p.TestPaths, p.FunctionPaths)
}

func (p *Package) sourcePaths() []string {
	return append(p.ResourcePaths(), NodesFolder, NodeTypesFolder)
}

// spelling returns which of a setting's two names the project uses.
func (l *loader) spelling(f yamldoc.Fields, current, former, event string) string {
	key := f.Node.Key(former)
	switch {
	case key == nil:
		return current
	case f.Node.Key(current) != nil:
		l.errs.Add(key.Errorf("'%s' and '%s' are the same setting", former, current).WithHint("keep only '%s'", current))
	default:
		l.ws.Warnings = append(l.ws.Warnings, key.Errorf("'%s' is the former name of '%s'", former, current).WithHint("rename it").Named(event))
	}
	return former
}

func (l *loader) readConfigs(p *Package, f yamldoc.Fields, unrendered *yamldoc.Node) {
	p.Configs, p.UnrenderedConfigs = map[string]*yamldoc.Node{}, map[string]*yamldoc.Node{}
	for key := range f.Node.Keys() {
		section := configSection(key)
		if section == "" || !l.withConfigs {
			continue
		}
		if _, repeated := p.Configs[section]; repeated {
			l.errs.Add(f.Node.Key(key).Errorf("'%s' is also given under its other name", key).WithHint("merge the two into '%s'", section))
		}
		p.Configs[section], p.UnrenderedConfigs[section] = f.Mapping(key), unrendered.Get(key)
	}
}

func (l *loader) readDispatch(p *Package, f yamldoc.Fields) {
	p.Dispatch = map[string][]string{}
	for _, item := range f.List("dispatch") {
		entry := l.fields(item, "an entry of 'dispatch'")
		entry.Require("macro_namespace", "search_order")
		// The first entry for a namespace counts.
		if namespace := entry.Text("macro_namespace", ""); p.Dispatch[namespace] == nil {
			p.Dispatch[namespace] = entry.Texts("search_order")
		}
	}
}

func (l *loader) checkVersion(p *Package, f yamldoc.Fields) {
	const key = "require-dbt-version"
	required, err := version.ParseRange(f.Texts(key)...)
	if err != nil {
		l.errs.Add(f.Node.Get(key).Errorf("%v", err))
		return
	}
	enforced := l.options.VersionCheck && l.ws.Root.Flags.Value("version_check") != py.Value(false)
	if ours, _ := version.Parse(base.DbtVersion); enforced && !required.Allows(ours) {
		l.errs.Add(f.Node.Get(key).Errorf("%s requires dbt %s, and purlin stands for dbt %s", cmp.Or(p.Name, "the project"), required, ours).
			WithHint("widen the range, use another version of the package, or pass --no-version-check"))
	}
}

func hooks(f yamldoc.Fields, key string) []jinja.Source {
	var sources []jinja.Source
	for _, hook := range f.Scalars(key) {
		sources = append(sources, hook.Source())
	}
	return sources
}

func quoting(f yamldoc.Fields) *py.Dict {
	keys := []string{"database", "schema", "identifier", "project", "snowflake_ignore_case"}
	f.Only(keys...)
	set := py.NewDict()
	for _, key := range keys {
		if !f.Node.Get(key).IsNull() {
			set.Set(key, f.Bool(key, false))
		}
	}
	return set
}

func queryComment(f yamldoc.Fields) QueryComment {
	var comment QueryComment
	text := f.Node.Get("query-comment")
	if text.IsMapping() || text.IsSequence() {
		options := f.Fields("query-comment")
		options.Only("comment", "append", "job-label")
		if !options.Node.Get("append").IsNull() {
			comment.Append = new(options.Bool("append", false))
		}
		text = options.Node.Get("comment")
	}
	if comment.Off = text != nil && !py.Truth(text.Value()); !comment.Off {
		comment.Template = text.Source()
	}
	return comment
}
