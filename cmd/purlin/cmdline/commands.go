package cmdline

import "slices"

// command is a row of the table of commands. It has either subcommands or a which.
type command struct {
	name             string
	aliases          []string
	summary, example string
	subcommands      []command

	// which is the runner's name for the command.
	which string
	// options are those besides the shared ones.
	options   []*option
	arguments []argument
	reach     reach
	// piped is set where the output is for another program, and so holds nothing else.
	piped bool
}

// argument is a word that a command requires, by position.
type argument struct {
	name string
	into *string
}

func (c *call) commands() []command {
	f := c.commonFlags()
	return slices.Concat(buildCommands(f), c.deployCommands(f), c.readingCommands(f), c.operatingCommands(f),
		c.upkeepCommands(), c.writingCommands(), c.describingCommands(f))
}

func with(group []*option, more ...*option) []*option { return slices.Concat(group, more) }

// buildCommands run nodes.
func buildCommands(f commonFlags) []command {
	return []command{
		{
			name: "build", which: "build", summary: "run seeds, models, snapshots and tests in dependency order",
			example: "purlin build --select +orders",
			options: with(slices.Concat(f.selecting, f.kinds, f.batches), f.fullRefresh, f.empty, f.storeFailures, f.audit, f.allowDataLoss, f.sample, f.seedPreview,
				ignored("export-saved-queries", noValue).alias("include-saved-query")),
		},
		{
			name: "run", which: "run", summary: "build models",
			example: "purlin run --select tag:daily --exclude orders --full-refresh",
			options: with(slices.Concat(f.selecting, f.batches), f.fullRefresh, f.empty, f.audit, f.allowDataLoss, f.sample),
		},
		{
			name: "test", which: "test", summary: "run data tests and unit tests",
			example: "purlin test --select orders,test_type:generic",
			options: with(slices.Concat(f.selecting, f.kinds), f.storeFailures),
		},
		{
			name: "seed", which: "seed", summary: "load CSV files into tables",
			example: "purlin seed --select country_codes",
			options: with(f.selecting, f.fullRefresh, f.audit, f.seedPreview),
		},
		{
			name: "snapshot", which: "snapshot", summary: "record how rows have changed",
			example: "purlin snapshot --select customer_history",
			options: with(f.selecting, f.empty, f.audit),
		},
		{
			name: "retry", which: "retry", summary: "run again what failed or was skipped last time",
			example: "purlin retry --threads 8",
			options: []*option{f.fullRefresh, f.allowDataLoss},
		},
	}
}

// deployCommands change structure and no rows.
func (c *call) deployCommands(f commonFlags) []command {
	o := &c.options
	return []command{
		{
			name: "plan", which: "plan", summary: "show what would bring the warehouse's structure up to date",
			example: "purlin plan --target prod --check",
			options: with(f.selecting, toggle("check", &o.Check, "exit with 1 if any stage is pending")),
		},
		{
			name: "deploy", which: "deploy", summary: "create, alter, rename and drop tables and views, and load no rows",
			example: "purlin deploy --allow-data-loss old_orders",
			options: with(f.selecting, f.allowDataLoss),
		},
	}
}

// readingCommands build nothing.
func (c *call) readingCommands(f commonFlags) []command {
	o := &c.options
	return []command{
		{
			name: "compile", which: "compile", summary: "write each node's SQL under target/compiled",
			example: "purlin compile --select orders",
			options: with(f.selecting, f.fullRefresh, f.empty, f.inline, f.textOrJSON, f.introspect,
				refused("inject-ephemeral-ctes", noValue).negated()),
		},
		{
			name: "show", which: "show", summary: "preview the rows of a node or a query",
			example: `purlin show --inline "select * from {{ ref('orders') }}" --limit 10`,
			options: with(f.selecting, f.fullRefresh, f.inline, f.textOrJSON, f.introspect,
				text("inline-direct", "SQL", &o.InlineDirect, "use this SQL as it is, not as a template"),
				number("limit", &o.Limit, "rows to show; -1 shows all").byDefault("5")),
		},
		{
			name: "list", aliases: []string{"ls"}, which: "list", summary: "list the nodes that a selection picks",
			example: "purlin ls --select state:modified+ --state prod-artifacts --output name",
			options: with(slices.Concat(c.selectionOptions("s"), f.kinds), c.modelsOption(),
				choice("output", &o.Output, "format", "selector", "name", "path", "json"),
				words("output-keys", "KEY", &o.OutputKeys, "the fields of --output json, such as config.materialized")),
		},
		{
			name: "parse", which: "parse", summary: "check the project and write its manifest",
			example: "purlin parse --target prod",
		},
	}
}

// operatingCommands work on the warehouse outside a build.
func (c *call) operatingCommands(f commonFlags) []command {
	o := &c.options
	return []command{
		{
			name: "run-operation", which: "run-operation", summary: "call a macro",
			example:   "purlin run-operation grant_select --args '{role: reporter}'",
			arguments: []argument{{"MACRO", &o.Macro}},
			options: []*option{
				text("args", "YAML", &o.MacroArgs, "the macro's arguments, as a mapping"),
				toggle("dry-run", &o.DryRun, "print the statements that would change something, and run none of them"),
			},
		},
		{
			name: "clone", which: "clone", summary: "copy the relations of a saved state into the target",
			example: "purlin clone --state prod-artifacts --select +orders",
			options: with(slices.Concat(f.selecting, f.kinds), f.fullRefresh),
		},
		{
			name: "source", summary: "work with sources", example: "purlin source freshness",
			subcommands: []command{{
				name: "freshness", aliases: []string{"snapshot-freshness"}, which: "freshness",
				summary: "check how recently sources were loaded",
				example: "purlin source freshness --select source:shop",
				options: with(f.selecting, text("output", "FILE", &o.Output, "write here instead of target/sources.json").alias("o")),
			}},
		},
	}
}

// upkeepCommands look after the project's folder, its packages and its profile.
func (c *call) upkeepCommands() []command {
	o := &c.options
	return []command{
		{
			name: "deps", which: "deps", reach: readsProject, summary: "install the project's packages",
			example: "purlin deps --upgrade",
			options: []*option{
				toggle("upgrade", &o.Upgrade, "take the newest allowed versions, whatever the lock file says"),
				toggle("lock", &o.LockOnly, "write package-lock.yml and install nothing"),
				text("add-package", "NAME@VERSION", &o.AddPackage, "list a package first, in place of any entry for it"),
				choice("source", &o.Source, "where the added package comes from", "hub", "git", "local"),
			},
		},
		{
			name: "clean", which: "clean", reach: readsProject, summary: "delete the folders listed in clean-targets",
			example: "purlin clean",
			options: []*option{c.lacking("clean-project-files-only", noValue, "nothing outside the project is deleted").negated().env()},
		},
		{
			name: "debug", which: "debug", reach: readsProject, summary: "check the project, the profile and the connection",
			example: "purlin debug --target prod",
			options: []*option{ignored("connection", noValue), refused("config-dir", noValue)},
		},
	}
}
