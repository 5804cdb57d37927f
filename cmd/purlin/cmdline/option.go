package cmdline

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// arity is how many values follow a flag.
type arity int

const (
	noValue arity = iota
	oneValue
	manyValues
)

// option is a cli.Flag that behaves as dbt's do: a switch has a --no- form, a list takes several
// values, and an empty variable counts as unset.
type option struct {
	name    string
	aliases []string
	arity   arity
	// set takes one value. For a switch it is "true" or "false".
	set func(value string) error
	// variables are read, in order, when the flag is not typed; fallback comes last.
	variables []string
	fallback  string
	// inverted says that the --no- form is the one that turns the setting on.
	inverted bool
	// usage is empty for a flag that help leaves out.
	usage, placeholder, category, shownPrefix string
	// choices and namesNodes say what a shell offers as its value.
	choices    []string
	namesNodes bool

	typed []string
}

func (o *option) alias(names ...string) *option {
	o.aliases = names
	return o
}

// env lets the flag come from DBT_ENGINE_NAME, DBT_NAME, or one of dbt's older variables.
func (o *option) env(older ...string) *option {
	o.variables = append([]string{o.variable("DBT_ENGINE_"), o.variable("DBT_")}, older...)
	return o
}

// ownEnv lets a flag that dbt lacks come from PURLIN_NAME.
func (o *option) ownEnv() *option {
	o.variables = []string{o.variable("PURLIN_")}
	return o
}

func (o *option) variable(prefix string) string {
	return prefix + strings.ToUpper(strings.ReplaceAll(o.name, "-", "_"))
}

func (o *option) byDefault(value string) *option {
	o.fallback = value
	o.usage += " (default " + value + ")"
	return o
}

func (o *option) onByDefault() *option {
	o.shownPrefix = "[no-]"
	return o
}

func (o *option) negated() *option {
	o.inverted, o.shownPrefix = true, "no-"
	return o
}

func (o *option) spellings() []string { return append([]string{o.name}, o.aliases...) }

// Names gives only the main name, since arrange has replaced the others.
func (o *option) Names() []string { return []string{o.name} }

func (o *option) Apply(set *flag.FlagSet) error {
	set.Func(o.name, o.usage, func(value string) error {
		o.typed = append(o.typed, value)
		return nil
	})
	return nil
}

func (o *option) IsSet() bool {
	values, _ := o.values()
	return len(values) > 0
}

// values returns what the flag is set to, and how the user would name where that came from.
func (o *option) values() (values []string, origin string) {
	origin = "--" + o.name
	if o.inverted {
		origin = "--no-" + o.name
	}
	if len(o.typed) > 0 {
		return o.typed, origin
	}
	for _, name := range o.variables {
		switch value := os.Getenv(name); {
		case value == "":
		case o.arity == manyValues:
			return strings.Fields(value), name
		default:
			return []string{value}, name
		}
	}
	return strings.Fields(o.fallback), origin
}

func (o *option) RunAction(*cli.Context) error {
	values, origin := o.values()
	if o.arity != manyValues {
		values = values[len(values)-1:]
	}
	for _, value := range values {
		if err := o.take(value); err != nil {
			return fmt.Errorf("%s: %w", origin, err)
		}
	}
	return nil
}

func (o *option) take(value string) error {
	if o.arity != noValue {
		return o.set(value)
	}
	word := strings.ToLower(strings.TrimSpace(value))
	on := slices.Contains([]string{"true", "t", "yes", "y", "on", "1"}, word)
	switch {
	case !on && !slices.Contains([]string{"false", "f", "no", "n", "off", "0"}, word):
		return errors.New("'" + value + "' is neither true nor false")
	case on != o.inverted:
		return o.set("true")
	case o.IsVisible():
		return o.set("false")
	}
	// A hidden switch only acts, warns or refuses, and has nothing to do while it is off.
	return nil
}

func (o *option) IsVisible() bool     { return o.usage != "" }
func (o *option) GetCategory() string { return o.category }

// String is the flag's line in help.
func (o *option) String() string {
	shown := "--" + o.shownPrefix + o.name
	for _, alias := range o.aliases {
		if len(alias) == 1 {
			shown += ", -" + alias
		}
	}
	return strings.TrimSpace(shown+" "+o.placeholder) + "\t" + o.usage
}
