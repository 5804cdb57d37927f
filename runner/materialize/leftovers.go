package materialize

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/dialect"
	"purlin/runner/event"
)

// leftover is a helper of a run that no longer has the lease.
type leftover struct {
	dialect.Relation
	stem, token, role string
}

// A helper may have helpers of its own.
var helperName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^(.+?)__purlin_([0-9a-f]{12})_(new|old|)\d+(__purlin_[0-9a-f]{12}_[a-z]*\d+)*$`)
})

func (j *Job) asLeftover(relation dialect.Relation) (leftover, bool) {
	parts := helperName().FindStringSubmatch(relation.Identifier)
	if parts == nil {
		return leftover{}, false
	}
	left := leftover{Relation: relation, stem: j.dialect.NameKey(parts[1], true), token: j.dialect.NameKey(parts[2], false)}
	if parts[4] == "" {
		left.role = strings.ToLower(parts[3])
	}
	return left, true
}

// clear drops leftovers, but never the only copy of a relation that a run was renaming when it died.
func (j *Job) clear(leftovers []leftover) error {
	for _, old := range slices.Clone(leftovers) {
		if old.role != predecessor {
			continue
		}
		_, exists, err := j.Relation(j.node.Relation)
		switch ofItsRun := func(other leftover) bool { return other.token == old.token }; {
		case err != nil:
			return err
		case !exists:
			if err := j.restore(old.Relation); err != nil {
				return err
			}
			leftovers = slices.DeleteFunc(leftovers, func(other leftover) bool { return other == old })
		case slices.ContainsFunc(leftovers, func(other leftover) bool { return ofItsRun(other) && other.role == successor }):
			// The successor never took the name, so something else has.
			j.log(event.Warn, "%s has what was in %s before a run died. Drop it once you no longer need it", j.dialect.Render(old.Relation), j.node.Name)
			leftovers = slices.DeleteFunc(leftovers, ofItsRun)
		}
	}
	for _, left := range leftovers {
		j.log(event.Info, "Dropping %s, which an earlier run left", j.dialect.Render(left.Relation))
		j.dropHelper(left.Relation)
		j.Dropped(left.Relation)
	}
	return nil
}

func (j *Job) restore(old dialect.Relation) error {
	home := j.node.Relation.WithKind(old.Kind)
	j.log(event.Info, "Giving %s its name back from %s, where an earlier run left it", j.dialect.Render(home), old.Identifier)
	if err := j.rename(old, home); err != nil {
		return err
	}
	j.Dropped(old)
	j.Added(home)
	return nil
}
