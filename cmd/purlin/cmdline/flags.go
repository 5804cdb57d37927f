package cmdline

import (
	"slices"

	"purlin/cmd/purlin/console"
	"purlin/compiler/manifest"
	"purlin/compiler/selection"
)

// The headings of the shared flags in help.
const (
	projectCategory = "Project:"
	runningCategory = "Running:"
	outputCategory  = "Output:"
)

// sharedOptions are those that every command takes.
func (c *call) sharedOptions() []*option {
	return slices.Concat(
		under(projectCategory, c.projectOptions()),
		under(runningCategory, c.runningOptions()),
		under(outputCategory, c.outputOptions()),
		c.foreignOptions(),
	)
}

func under(heading string, options []*option) []*option {
	for _, o := range options {
		o.category = heading
	}
	return options
}

func (c *call) projectOptions() []*option {
	o := &c.options
	return []*option{
		text("project-dir", "DIR", &o.ProjectDir, "where dbt_project.yml is").env(),
		text("profiles-dir", "DIR", &o.ProfilesDir, "where profiles.yml is").env(),
		text("profile", "NAME", &o.Profile, "the profile, instead of the project's").env(),
		text("target", "NAME", &o.Target, "the target, instead of the profile's default").alias("t").env(),
		text("target-path", "DIR", &o.TargetPath, "where artifacts go").env(),
		text("vars", "YAML", &o.Vars, "variables, as a mapping"),
		toggle("version-check", &o.VersionCheck, "check require-dbt-version").onByDefault().env(),
	}
}

func (c *call) runningOptions() []*option {
	o := &c.options
	return []*option{
		number("threads", &o.Threads, "how many nodes run at once").atLeast(1),
		duration("lock-timeout", &o.LockTimeout, "how long to wait for another run").byDefault("10m").ownEnv(),
		duration("lease-term", &o.LeaseTerm, "how long this run may be silent before another takes it for dead").byDefault("1m").ownEnv(),
		toggle("fail-fast", &o.FailFast, "stop at the first failure").alias("x").env(),
		toggle("warn-error", &o.WarnError, "treat warnings as errors").env(),
		text("warn-error-options", "YAML", &o.WarnErrorOptions, "warnings to treat as errors, or to silence").env(),
		choice("indirect-selection", &o.IndirectSelection, "which tests come with a node", "eager", "buildable", "cautious", "empty").env(),
		text("state", "DIR", &o.State, "artifacts of an earlier run").env("DBT_ARTIFACT_STATE_PATH"),
		toggle("defer", &o.Defer, "read unselected, unbuilt parents from --state").env("DBT_DEFER_TO_STATE"),
		text("defer-state", "DIR", &o.DeferState, "artifacts to defer to, if not those of --state").env(),
		toggle("favor-state", &o.FavorState, "defer even to parents that the target has").env("DBT_FAVOR_STATE_MODE"),
	}
}

func (c *call) outputOptions() []*option {
	o, out := &c.options, &c.output
	formats, levels := console.Formats(), console.Levels()
	return []*option{
		toggle("quiet", &o.Quiet, "show only errors and what the command is for").alias("q").env(),
		toggle("debug", &o.Debug, "also show each statement").alias("d").env(),
		toggle("print", &o.Print, "show what templates print()").onByDefault().env(),
		toggle("use-colors", &out.Colors, "use colour on a terminal").onByDefault().env(),
		toggle("write-json", &o.WriteJSON, "write manifest.json and run_results.json").onByDefault().env(),
		choice("log-format", &out.Format, "format of the output", formats...).env(),
		choice("log-level", &out.Level, "least level shown", levels...).env(),
		text("log-path", "DIR", &o.LogPath, "where dbt.log goes").env(),
		choice("log-format-file", &out.FileFormat, "format of dbt.log", formats...).env(),
		choice("log-level-file", &out.FileLevel, "least level in dbt.log", levels...).env(),
		number("log-file-max-bytes", &out.FileMaxBytes, "the size at which dbt.log is rotated; 0 is never").atLeast(0).env(),
	}
}

// foreignOptions are about dbt's own machinery. They are accepted so that existing jobs keep working.
func (c *call) foreignOptions() []*option {
	options := []*option{
		ignored("partial-parse-file-path", oneValue),
		ignored("printer-width", oneValue),
		c.lacking("record-timing-info", oneValue, "run_results.json has each node's timing").alias("r"),
		c.lacking("upload-to-artifacts-ingest-api", noValue, "nothing is uploaded").env(),
		hidden("single-threaded", noValue, func(string) error {
			c.options.Threads = 1
			return nil
		}).env(),
	}
	for _, name := range []string{
		"cache-selected-only", "log-cache-events", "macro-debugging", "partial-parse", "partial-parse-file-diff",
		"populate-cache", "send-anonymous-usage-stats", "show-all-deprecations", "show-resource-report",
		"static-parser", "use-colors-file", "use-experimental-parser", "use-fast-test-edges",
	} {
		options = append(options, ignored(name, noValue))
	}
	return options
}

// commonFlags are those that several commands take, but not all.
type commonFlags struct {
	selecting, kinds, batches                               []*option
	fullRefresh, empty, storeFailures, audit, allowDataLoss *option
	inline, textOrJSON, sample, seedPreview, introspect     *option
}

func (c *call) commonFlags() commonFlags {
	o := &c.options
	return commonFlags{
		selecting:     c.selectionOptions("s", "m", "models", "model"),
		kinds:         c.kindOptions(),
		batches:       c.eventTimeOptions(),
		fullRefresh:   toggle("full-refresh", &o.FullRefresh, "rebuild incremental models and seeds from nothing").alias("f").env(),
		empty:         toggle("empty", &o.Empty, "read no rows from refs and sources").env(),
		storeFailures: toggle("store-failures", &o.StoreFailures, "keep each test's failing rows in a table").env(),
		audit:         toggle("audit", &o.Audit, "publish a node's new rows only if its tests pass on them"),
		allowDataLoss: words("allow-data-loss", "NODE", &o.AllowDataLoss, "let a change to these nodes lose stored rows").ofNodes(),
		inline:        text("inline", "SQL", &o.Inline, "use this query instead of a node"),
		textOrJSON:    choice("output", &o.Output, "format", "text", "json"),
		sample:        text("sample", "PERIOD", &o.Sample, "read only this period of inputs that have an event_time, such as '3 days'").env(),
		seedPreview:   toggle("show", &o.Show, "print the first rows of each seed"),
		introspect:    c.lacking("introspect", noValue, "a template that queries the warehouse still does so").negated().env(),
	}
}

func (c *call) selectionOptions(selectAliases ...string) []*option {
	o := &c.options
	return []*option{
		words("select", "SELECTOR", &o.Select, "the nodes to include").ofNodes().alias(selectAliases...),
		words("exclude", "SELECTOR", &o.Exclude, "the nodes to leave out").ofNodes(),
		text("selector", "NAME", &o.Selector, "a selection defined in selectors.yml"),
	}
}

// modelsOption is --models as list has it: a --select that picks only models.
func (c *call) modelsOption() *option {
	return hidden("models", manyValues, func(value string) error {
		c.options.Select = append(c.options.Select, value)
		c.options.ResourceTypes = []string{string(manifest.Model)}
		return nil
	}).alias("m", "model")
}

func (c *call) kindOptions() []*option {
	o, kinds := &c.options, selection.KindNames()
	return []*option{
		words("resource-types", "TYPE", &o.ResourceTypes, "take only these types of node").alias("resource-type").among(kinds).env(),
		words("exclude-resource-types", "TYPE", &o.ExcludeResourceTypes, "leave out these types of node").alias("exclude-resource-type").among(kinds).env(),
	}
}

func (c *call) eventTimeOptions() []*option {
	return []*option{
		text("event-time-start", "TIME", &c.options.EventTimeStart, "where microbatch models start").env(),
		text("event-time-end", "TIME", &c.options.EventTimeEnd, "where microbatch models stop").env(),
	}
}
