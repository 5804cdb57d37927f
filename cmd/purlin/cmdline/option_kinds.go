package cmdline

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"purlin/compiler/diag"
	"purlin/runner"
)

func toggle(name string, into *bool, usage string) *option {
	return &option{name: name, usage: usage, set: func(value string) error {
		*into = value == "true"
		return nil
	}}
}

func text(name, placeholder string, into *string, usage string) *option {
	return &option{name: name, arity: oneValue, placeholder: placeholder, usage: usage, set: func(value string) error {
		*into = value
		return nil
	}}
}

func choice(name string, into *string, usage string, allowed ...string) *option {
	return text(name, "WORD", into, usage+": "+strings.Join(allowed, ", ")).among(allowed)
}

func number(name string, into *int, usage string) *option {
	return &option{name: name, arity: oneValue, placeholder: "N", usage: usage, set: func(value string) (err error) {
		if *into, err = strconv.Atoi(value); err != nil {
			return fmt.Errorf("'%s' is not a whole number", value)
		}
		return nil
	}}
}

// duration takes a length such as 90s or 5m, or plain seconds.
func duration(name string, into *time.Duration, usage string) *option {
	return &option{name: name, arity: oneValue, placeholder: "TIME", usage: usage, set: func(value string) (err error) {
		if *into, err = runner.ParseDuration(value); err != nil || *into < 0 {
			return fmt.Errorf("'%s' is not a length of time, such as 30s or 10m", value)
		}
		return nil
	}}
}

// words is a list, in which a quoted "a b" counts as two.
func words(name, placeholder string, into *[]string, usage string) *option {
	return &option{name: name, arity: manyValues, placeholder: placeholder + "...", usage: usage, set: func(value string) error {
		if strings.TrimSpace(value) == "" {
			// Kept, or `--select "$UNSET"` would select everything.
			*into = append(*into, "")
		}
		*into = append(*into, strings.Fields(value)...)
		return nil
	}}
}

// among limits the flag to some words, in any case.
func (o *option) among(allowed []string) *option {
	set := o.set
	o.choices = allowed
	o.set = func(value string) error {
		value = strings.ToLower(value)
		for word := range strings.SplitSeq(value, " ") {
			if !slices.Contains(allowed, word) {
				return diag.Problemf("'%s' is not one of %s", word, strings.Join(allowed, ", ")).Suggest(word, slices.Values(allowed))
			}
		}
		return set(value)
	}
	return o
}

// ofNodes has shells complete the flag with the names of nodes.
func (o *option) ofNodes() *option {
	o.namesNodes = true
	return o
}

func (o *option) atLeast(minimum int) *option {
	set := o.set
	o.set = func(value string) error {
		if n, err := strconv.Atoi(value); err == nil && n < minimum {
			return fmt.Errorf("must be at least %d", minimum)
		}
		return set(value)
	}
	return o
}

func hidden(name string, takes arity, set func(string) error) *option {
	return &option{name: name, arity: takes, set: set}
}

// ignored is a flag of dbt's that could change nothing here.
func ignored(name string, takes arity) *option {
	return hidden(name, takes, func(string) error { return nil })
}

// lacking is a flag of dbt's that purlin does not follow, but that is safe to go on without.
func (c *call) lacking(name string, takes arity, consequence string) *option {
	o := hidden(name, takes, nil)
	o.set = func(string) error {
		_, origin := o.values()
		c.warnings = append(c.warnings, fmt.Sprintf("%s has no effect in purlin: %s", origin, consequence))
		return nil
	}
	return o
}

// refused is a flag of dbt's without which the command would do something else than was asked.
func refused(name string, takes arity) *option {
	return hidden(name, takes, func(string) error { return errors.New("purlin does not have this feature of dbt") })
}
