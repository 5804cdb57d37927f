package deploy

import (
	"slices"
	"strings"

	"purlin/runner/ledger"
)

// Leftovers returns a change for each recorded object that the project no longer has and that is picked, by name.
// One that is gone already, or is somebody else's too, has no stage and is only forgotten.
func (dep *Deployment) Leftovers(c Conn, picks func(name string) bool) ([]*Change, error) {
	var changes []*Change
	for _, record := range dep.Ledger.Records() {
		if dep.homes[dep.dialect.Key(record.Object)] != nil || !picks(record.Name) {
			continue
		}
		change, err := dep.leftover(c, record)
		if err != nil {
			return nil, err
		}
		if change != nil {
			changes = append(changes, change)
		}
	}
	slices.SortStableFunc(changes, func(a, b *Change) int { return strings.Compare(a.Name, b.Name) })
	return changes, nil
}

// IsGone reports whether the ledger knows a node by a name that the project no longer has.
func (dep *Deployment) IsGone(name string) bool {
	return slices.ContainsFunc(dep.Ledger.Records(), func(r *ledger.Record) bool { return r.Name == name && dep.heir(r) == nil })
}

func (dep *Deployment) leftover(c Conn, record *ledger.Record) (*Change, error) {
	if heir := dep.heir(record); heir != nil {
		// It is no leftover while its node is yet to be moved, or to be built under its new name.
		if _, built, err := c.Relation(heir.Relation); err != nil || !built || dep.holdsAnother(heir) {
			return nil, err
		}
	}
	change := &Change{Name: record.Name, ID: record.NodeID, Object: record.Object, Record: ledger.Forget(record.Object)}
	object, exists, err := c.Relation(record.Object)
	if err != nil || !exists || object.Kind != record.Kind {
		return change, err
	}
	if needed, err := dep.isNeeded(c, object); err != nil || needed {
		return change, err
	}
	d := &differ{Deployment: dep, conn: c, origin: origin{object: &object, record: record}, change: change}
	loss, err := d.loss(d.isPrecious(), "the rows of "+dep.shown(object))
	change.From = &object
	change.add(Stage{Action: Drop, Was: kindName(object), Loss: loss, SQL: []string{dep.dropSQL(object)}})
	return change, err
}
