package cmdline

import "slices"

// writingCommands help to write a project.
func (c *call) writingCommands() []command {
	o := &c.options
	return []command{
		{
			name: "init", which: "init", reach: needsNoProject, summary: "make a small project that builds at once",
			example:   "purlin init shop",
			arguments: []argument{{"NAME", &o.Name}},
			options:   []*option{ignored("skip-profile-setup", noValue)},
		},
		{
			name: "new", which: "new", reach: readsProject, summary: "write a node file from the columns of a model",
			example:   "purlin new pivot sales_by_month --from orders",
			arguments: []argument{{"TYPE", &o.NodeType}, {"NAME", &o.Name}},
			options:   []*option{text("from", "MODEL", &o.From, "the model, seed or SOURCE.TABLE to read").ofNodes()},
		},
		{
			name: "schema", which: "schema", reach: readsProject, piped: true, summary: "print the JSON Schema of node files, for editors",
			example: "purlin schema > node.schema.json",
		},
	}
}

// describingCommands describe a project, or purlin itself, to people and other programs.
func (c *call) describingCommands(f commonFlags) []command {
	o := &c.options
	return []command{
		{
			name: "graph", which: "graph", piped: true, summary: "print a selection as Mermaid or DOT",
			example: "purlin graph --select +orders --output dot | dot -Tsvg > orders.svg",
			options: with(slices.Concat(f.selecting, f.kinds), choice("output", &o.Output, "format", "mermaid", "dot").alias("format")),
		},
		{
			name: "docs", summary: "make and serve the project's site", example: "purlin docs generate",
			subcommands: []command{
				{
					name: "generate", which: "generate", summary: "write the site, the manifest and the catalog",
					example: "purlin docs generate --no-compile",
					options: with(f.selecting,
						toggle("compile", &o.NoCompile, "leave the nodes uncompiled").negated(),
						toggle("empty-catalog", &o.EmptyCatalog, "do not ask the warehouse for columns"),
						toggle("static", &o.Static, "also write the site as static_index.html")),
				},
				{
					name: "serve", which: "serve", reach: readsProject, summary: "serve the site on this machine",
					example: "purlin docs serve --port 8001 --browser",
					options: []*option{
						number("port", &o.Port, "the port; 0 takes any that is free").byDefault("8080"),
						toggle("browser", &o.Browser, "open the site in a browser"),
						c.lacking("host", oneValue, "the site is served on loopback only; to share it, copy target/index.html"),
					},
				},
			},
		},
		{
			name: "completion", which: "completion", reach: needsNoProject, summary: "print the completion script for bash, zsh or fish",
			example:   "purlin completion bash > ~/.local/share/bash-completion/completions/purlin",
			arguments: []argument{{"SHELL", &c.shell}},
		},
	}
}
