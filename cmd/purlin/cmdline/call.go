package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"purlin/cmd/purlin/console"
	"purlin/compiler/dbt/base"
	"purlin/compiler/diag"
	"purlin/runner"
	"purlin/runner/warehouse/duckdb"
)

// call is what a command line asks for.
type call struct {
	options  runner.Options
	output   console.Settings
	warnings []string
	// shell is the one whose completion script is asked for.
	shell string
}

func newCall() *call {
	return &call{
		options: runner.Options{WriteJSON: true, VersionCheck: true, Print: true},
		output:  console.Defaults(),
	}
}

// parse reads a command line and the DBT_* variables. If they only ask for help or the version,
// it writes that and returns nil.
func (p Program) parse(args []string) (*call, error) {
	c := newCall()
	app := &cli.App{
		Name:                  "purlin",
		Usage:                 "compile and run dbt projects on DuckDB and Snowflake",
		UsageText:             "purlin COMMAND [flags]",
		Description:           "purlin init shop && cd shop && purlin build",
		HelpName:              "purlin",
		CustomAppHelpTemplate: helpOfProgram,
		HideHelpCommand:       true,
		Writer:                p.Stdout,
		ExitErrHandler:        func(*cli.Context, error) {},
		Commands:              c.cliCommands(c.commands(), c.sharedOptions(), "purlin"),
	}
	arranged, err := arrange(app.Commands, args)
	if err != nil {
		return nil, err
	}
	if slices.Equal(arranged, []string{"--version"}) {
		_, err := fmt.Fprintln(p.Stdout, p.version())
		return nil, err
	}
	if err := app.Run(append([]string{app.Name}, arranged...)); err != nil || c.options.Which == "" {
		return nil, err
	}
	if c.options.Which == "completion" {
		return nil, printCompletionScript(c.shell, p.Stdout)
	}
	c.output.Debug, c.output.Quiet = c.options.Debug, c.options.Quiet
	return c, nil
}

// version starts with dbt's, because Dagster takes the first number that it finds for that.
func (p Program) version() string {
	return fmt.Sprintf("Compatible with dbt %s: purlin %s, with DuckDB %s", base.DbtVersion, p.Release, duckdb.Version())
}

func (c *call) cliCommands(commands []command, shared []*option, parent string) []*cli.Command {
	converted := make([]*cli.Command, len(commands))
	for i, cmd := range commands {
		path := parent + " " + cmd.name
		usage := path
		if cmd.subcommands != nil {
			usage += " COMMAND"
		}
		for _, argument := range cmd.arguments {
			usage += " " + argument.name
		}
		converted[i] = &cli.Command{
			Name:               cmd.name,
			Aliases:            cmd.aliases,
			Usage:              cmd.summary,
			UsageText:          usage + " [flags]",
			Description:        cmd.example,
			CustomHelpTemplate: cmd.help(),
			HideHelpCommand:    true,
			Subcommands:        c.cliCommands(cmd.subcommands, shared, path),
		}
		if cmd.subcommands == nil {
			options := slices.Concat(cmd.options, shared)
			converted[i].Action = func(ctx *cli.Context) error {
				c.options.Given = givenNames(options)
				return c.choose(cmd, path, ctx.Args().Slice())
			}
			for _, o := range options {
				converted[i].Flags = append(converted[i].Flags, o)
			}
		}
	}
	return converted
}

func givenNames(options []*option) []string {
	var names []string
	for _, o := range options {
		if o.IsSet() {
			names = append(names, strings.ReplaceAll(o.name, "-", "_"))
		}
	}
	return names
}

// choose makes cmd the command of the call.
func (c *call) choose(cmd command, path string, arguments []string) error {
	for _, argument := range cmd.arguments {
		if len(arguments) == 0 || arguments[0] == "" {
			return diag.Problemf("'%s' needs a %s", path, argument.name).WithHint("as in: %s", cmd.example)
		}
		*argument.into, arguments = arguments[0], arguments[1:]
	}
	if len(arguments) > 0 {
		example := cmd.example
		if slices.ContainsFunc(cmd.options, func(o *option) bool { return o.name == "select" }) {
			example = path + " --select " + strings.Join(arguments, " ")
		}
		return diag.Problemf("'%s' does not expect '%s'", path, arguments[0]).WithHint("as in: %s", example)
	}
	if c.options.WarnError && c.options.WarnErrorOptions != "" {
		return diag.Problemf("--warn-error and --warn-error-options both say which warnings are errors").WithHint("give one of them")
	}
	c.options.Which, c.options.Quiet = cmd.which, c.options.Quiet || cmd.piped
	return nil
}
