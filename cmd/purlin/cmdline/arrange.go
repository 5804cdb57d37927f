package cmdline

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"purlin/compiler/diag"

	"github.com/urfave/cli/v2"
)

// arrange rewrites a command line from dbt's syntax, where flags stand anywhere and a list takes
// several values, to that of urfave/cli: COMMAND --name=value... -- ARGUMENT...
func arrange(commands []*cli.Command, args []string) ([]string, error) {
	root := &cli.Command{Subcommands: commands}
	a := &arranger{command: root, known: spellingsUnder(root), rest: args}
	for len(a.rest) > 0 {
		if err := a.step(); err != nil {
			return nil, err
		}
	}
	switch {
	case a.version:
		return []string{"--version"}, nil
	case a.help || len(args) == 0:
		return append(a.path, "--help"), nil
	case len(a.command.Subcommands) > 0:
		return nil, diag.Problemf("'%s' needs a command", a.title()).WithHint("'%s --help' lists them", a.title())
	}
	flags, err := a.resolveFlags()
	return slices.Concat(a.path, flags, []string{"--"}, a.arguments), err
}

type arranger struct {
	rest []string
	// known has the flags of all commands: before the command is named, only their arity matters.
	known map[string]*option

	command         *cli.Command
	path, arguments []string
	flags           []typedFlag
	help, version   bool
}

// typedFlag is a flag as the user spelled it, dashes included.
type typedFlag struct {
	spelling string
	values   []string
}

// spellingsUnder returns the flags of a command and its subcommands, by each way of typing them.
func spellingsUnder(command *cli.Command) map[string]*option {
	spellings := map[string]*option{}
	var visit func(*cli.Command)
	visit = func(command *cli.Command) {
		for _, flag := range command.Flags {
			if o := flag.(*option); spellings["--"+o.name] != o {
				o.addSpellings(spellings)
			}
		}
		for _, subcommand := range command.Subcommands {
			visit(subcommand)
		}
	}
	visit(command)
	return spellings
}

func (o *option) addSpellings(to map[string]*option) {
	for _, name := range o.spellings() {
		if len(name) == 1 {
			to["-"+name] = o
			continue
		}
		to["--"+name] = o
		if o.arity == noValue {
			to["--no-"+name] = o
		}
	}
}

func (a *arranger) title() string { return strings.Join(append([]string{"purlin"}, a.path...), " ") }

func (a *arranger) next() string {
	word := a.rest[0]
	a.rest = a.rest[1:]
	return word
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func (a *arranger) step() error {
	switch word := a.next(); {
	case word == "--":
		a.arguments, a.rest = append(a.arguments, a.rest...), nil
	case word == "--help" || word == "-h" || word == "help" && a.path == nil:
		a.help = true
	case word == "--version" || word == "-V" || word == "-v" || word == "version" && a.path == nil:
		a.version = true
	case isFlag(word):
		return a.readFlag(word)
	case len(a.command.Subcommands) > 0:
		return a.enter(word)
	default:
		a.arguments = append(a.arguments, word)
	}
	return nil
}

func (a *arranger) enter(name string) error {
	if subcommand := a.command.Command(name); subcommand != nil {
		a.command, a.path = subcommand, append(a.path, subcommand.Name)
		return nil
	}
	// The word may be the value of a mistyped flag, which is then the better thing to report.
	for _, flag := range a.flags {
		if a.known[flag.spelling] == nil {
			return a.unknownFlag(flag.spelling, a.known)
		}
	}
	problem := diag.Problemf("'%s' has no command '%s'", a.title(), name)
	var names []string
	for _, subcommand := range a.command.Subcommands {
		if subcommand.Command(name) != nil {
			return problem.WithHint("did you mean '%s %s'?", subcommand.Name, name)
		}
		names = append(names, subcommand.Names()...)
	}
	return problem.WithHint("'%s --help' lists them", a.title()).Suggest(name, slices.Values(names))
}

func (a *arranger) readFlag(word string) error {
	spelling, value, attached := strings.Cut(word, "=")
	if short := a.known[word[:2]]; short != nil && len(spelling) > 2 && a.known["-"+spelling] == nil {
		// Short flags run together, as in -qx and -tprod.
		spelling, value, attached = word[:2], word[2:], short.arity != noValue
		if !attached {
			a.rest = append([]string{"-" + value}, a.rest...)
		}
	}
	flag := typedFlag{spelling: spelling}
	if attached {
		flag.values = []string{value}
	}
	if o := a.known[spelling]; o != nil && o.arity != noValue {
		if !attached {
			if len(a.rest) == 0 || a.known[a.rest[0]] != nil || o.arity == manyValues && isFlag(a.rest[0]) {
				return diag.Problemf("%s needs a value", spelling)
			}
			flag.values = []string{a.next()}
		}
		for o.arity == manyValues && len(a.rest) > 0 && !isFlag(a.rest[0]) && a.command.Command(a.rest[0]) == nil {
			flag.values = append(flag.values, a.next())
		}
	}
	a.flags = append(a.flags, flag)
	return nil
}

// resolveFlags checks the typed flags against the command, and spells each as --name=value.
func (a *arranger) resolveFlags() ([]string, error) {
	own := spellingsUnder(a.command)
	var resolved []string
	for _, flag := range a.flags {
		o := own[flag.spelling]
		if o == nil {
			return nil, a.unknownFlag(flag.spelling, own)
		}
		if o.arity == noValue {
			negative := strings.HasPrefix(flag.spelling, "--no-")
			if negative && flag.values != nil {
				return nil, diag.Problemf("%s takes no value", flag.spelling)
			}
			if flag.values == nil {
				flag.values = []string{strconv.FormatBool(!negative)}
			}
		}
		for _, value := range flag.values {
			resolved = append(resolved, "--"+o.name+"="+value)
		}
	}
	return resolved, nil
}

func (a *arranger) unknownFlag(spelling string, candidates map[string]*option) error {
	problem := diag.Problemf("'%s' has no flag %s", a.title(), spelling).WithHint("'%s --help' lists its flags", a.title())
	if a.known[spelling] != nil || len(spelling) == len("-x") {
		return problem
	}
	return problem.Suggest(spelling, maps.Keys(candidates))
}
