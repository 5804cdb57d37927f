package cmdline

import (
	"context"
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"purlin/compiler/diag"
	"purlin/runner"
	"purlin/runner/event"
)

// completeWord is what the shells' scripts call purlin with, before the words typed so far.
const completeWord = "__complete"

//go:embed completions
var completionScripts embed.FS

func printCompletionScript(shell string, stdout io.Writer) error {
	script, err := completionScripts.ReadFile("completions/purlin." + shell)
	if err != nil {
		return diag.Problemf("there is no completion for '%s'", shell).WithHint("name bash, zsh or fish")
	}
	_, err = stdout.Write(script)
	return err
}

// complete prints what the last of some words may become, one a line. Printing nothing lets the shell offer files.
func (p Program) complete(ctx context.Context, words []string) {
	if len(words) == 0 {
		return
	}
	typed, word, kept := slices.Clip(words[:len(words)-1]), words[len(words)-1], ""
	if spelling, value, attached := strings.Cut(word, "="); attached && isFlag(spelling) {
		typed, word, kept = append(typed, spelling), value, spelling+"="
	}
	candidates := p.candidatesFor(ctx, typed, word)
	slices.Sort(candidates)
	for _, candidate := range slices.Compact(candidates) {
		if strings.HasPrefix(candidate, word) {
			fmt.Fprintln(p.Stdout, kept+candidate)
		}
	}
}

// candidatesFor returns what may follow the typed words, of the kind that word has begun.
func (p Program) candidatesFor(ctx context.Context, typed []string, word string) []string {
	c := newCall()
	a, taker := c.readHalfTyped(typed)
	var candidates []string
	switch {
	case strings.HasPrefix(word, "-"):
		candidates = flagNames(a.command)
	case taker != nil && taker.namesNodes:
		// What stands before the name, such as + or an earlier part of an intersection, is kept.
		before := word[:strings.LastIndexAny(word, "+@,")+1]
		for _, name := range p.listed(ctx, c.options, "names") {
			candidates = append(candidates, before+name)
		}
	case taker != nil:
		candidates = taker.choices
	case a.command.Name == "new" && len(a.arguments) == 1:
		candidates = p.listed(ctx, c.options, "node-types")
	case a.command.Name == "completion":
		candidates = []string{"bash", "fish", "zsh"}
	default:
		for _, subcommand := range a.command.Subcommands {
			candidates = append(candidates, subcommand.Names()...)
		}
	}
	return candidates
}

// readHalfTyped adopts the flags that say where the project is. It returns the flag that would take the next word, if any.
func (c *call) readHalfTyped(typed []string) (a *arranger, taker *option) {
	root := &cli.Command{Subcommands: c.cliCommands(c.commands(), c.sharedOptions(), "purlin")}
	a = &arranger{command: root, known: spellingsUnder(root)}
	// A value stands in for the word being typed, so that the arranger shows which flag would take it.
	const pending = "\x00"
	for a.rest = append(slices.Clone(typed), pending); len(a.rest) > 0; {
		_ = a.step() // A line that is half typed is seldom right.
	}
	// Commands give one name, such as --output, to different flags.
	own := spellingsUnder(a.command)
	for _, flag := range a.flags {
		if o := own[flag.spelling]; o != nil && slices.Contains(flag.values, pending) {
			taker = o
		} else if o != nil && len(flag.values) == 1 && o.category == projectCategory {
			_ = o.take(flag.values[0])
		}
	}
	return a, taker
}

func flagNames(command *cli.Command) []string {
	names := []string{"--help"}
	for _, flag := range command.Flags {
		if o := flag.(*option); o.IsVisible() {
			names = append(names, "--"+strings.Trim(o.shownPrefix, "[]")+o.name)
		}
	}
	return names
}

// listed returns what a command of the runner prints, which for a broken project is nothing.
func (p Program) listed(ctx context.Context, options runner.Options, which string) []string {
	var lines []string
	options.Which, options.Print = which, false
	_ = p.Invoke(ctx, options, func(e event.Event) {
		if output, ok := e.(event.Output); ok {
			lines = append(lines, output.Text)
		}
	})
	return lines
}
