package deploy

import (
	"maps"
	"slices"
	"strings"

	"purlin/compiler/diag"
)

// checkFixed refuses to let rows that were made one way be joined by rows that are made another.
func (a *alteration) checkFixed() error {
	is, name := a.change.Record.Fixed, a.change.Name
	if len(is) == 0 || !a.change.Record.KeepsRows {
		return nil
	}
	was, err := a.builtWith()
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(was)) {
		if is[key] == "" || is[key] == was[key] {
			continue
		}
		if filled, err := a.hasRows(); err != nil || !filled {
			return err
		}
		return diag.Errorf(a.want.Node.At, "%s was built with the %s %s, and the project now has %s", name, key, was[key], is[key]).
			WithHint("put it back, or rebuild the table with `run --full-refresh --allow-data-loss %s`", name)
	}
	return nil
}

// builtWith returns the fixed settings that the ledger has for the table, or else those that its comments state as (KEY: VALUE).
func (a *alteration) builtWith() (map[string]string, error) {
	if known := a.known().Fixed; len(known) > 0 {
		return known, nil
	}
	comments, err := a.comments.get(a.Deployment, a.conn, *a.object, readComments)
	stated := map[string]string{}
	for _, column := range slices.Sorted(maps.Keys(comments)) {
		for key := range a.change.Record.Fixed {
			if _, rest, found := strings.Cut(comments[column], "("+key+": "); found {
				stated[key], _, _ = strings.Cut(rest, ")")
			}
		}
	}
	return stated, err
}
