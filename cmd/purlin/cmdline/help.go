package cmdline

import (
	"fmt"
	"slices"
	"strings"
)

// These are templates for urfave/cli, which puts a command's example in its Description.
const (
	helpOpening = `{{.HelpName}}: {{.Usage}}

Usage:
  {{.UsageText}}

Example:
  {{.Description}}
`
	helpOfGroup = helpOpening + `
Commands:
{{range .VisibleCommands}}  {{join .Names ", "}}{{"\t"}}{{.Usage}}
{{end}}
'{{.HelpName}} COMMAND --help' lists a command's flags.
`
	helpOfProgram = helpOfGroup + "'purlin --version' gives the version.\n"
	helpOfFlags   = `
%s
{{range .VisibleFlags}}{{if and (eq .GetCategory %q) (ne (index .Names 0) "help")}}  {{.}}
{{end}}{{end}}`
)

// reach says how much of a project a command deals with. Each command takes all shared flags, as in dbt,
// but its help has only those that matter to it.
type reach int

const (
	runsNodes reach = iota
	readsProject
	needsNoProject
)

func (r reach) categories() []string {
	switch r {
	case runsNodes:
		return []string{runningCategory, projectCategory, outputCategory}
	case readsProject:
		return []string{projectCategory, outputCategory}
	}
	return nil
}

func (cmd command) help() string {
	if cmd.subcommands != nil {
		return helpOfGroup
	}
	var text strings.Builder
	text.WriteString(helpOpening)
	if slices.ContainsFunc(cmd.options, (*option).IsVisible) {
		fmt.Fprintf(&text, helpOfFlags, "Flags:", "")
	}
	for _, category := range cmd.reach.categories() {
		fmt.Fprintf(&text, helpOfFlags, category, category)
	}
	return text.String()
}
