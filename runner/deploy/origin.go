package deploy

import (
	"cmp"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/runner/ledger"
)

// origin is where a node's object is now.
type origin struct {
	// object is nil if there is none.
	object *dialect.Relation
	// record is nil if purlin does not know the object. After a stop half way it may still have the old name.
	record *ledger.Record
	moves  bool
}

// find looks for a node's object under its name, and then wherever it was before.
func (dep *Deployment) find(c Conn, node *manifest.Node) (origin, error) {
	object, exists, err := c.Relation(node.Relation)
	if err = cmp.Or(err, dep.checkHandOver(node)); err != nil {
		return origin{}, err
	}
	if exists {
		if err := dep.warnOfNameInUse(node, "keeps its own object"); err != nil {
			return origin{}, err
		}
		return dep.atHome(c, node, object)
	}
	for _, record := range dep.earlierRecords(node) {
		if found, err := dep.movable(c, record.Object, record); err != nil || found.object != nil {
			return found, err
		}
	}
	former := dep.pendingName(node)
	if former == "" {
		return origin{}, nil
	}
	if dep.names[node.Package+"."+former] != nil {
		return origin{}, dep.warnOfNameInUse(node, "starts empty")
	}
	// Without a record, the best guess is the former name in the same schema.
	if guess := node.Relation.Named(former); dep.Ledger.At(guess) == nil {
		return dep.movable(c, guess, nil)
	}
	return origin{}, nil
}

// checkHandOver refuses a node that gives or takes a name which changes hands, since two nodes' rows would mix under it.
func (dep *Deployment) checkHandOver(node *manifest.Node) error {
	for _, name := range []string{fullName(node.ID), node.Package + "." + dep.pendingName(node)} {
		leaving, arriving := dep.claims[name], dep.names[name]
		if leaving == nil || arriving == nil || leaving == arriving || !dep.awaitsRename(leaving) || !dep.awaitsRename(arriving) {
			continue
		}
		if slices.ContainsFunc(dep.records[name], func(r *ledger.Record) bool { return r.KeepsRows }) {
			return diag.Errorf(node.At, "%s is renamed to %s and %s to %[1]s at once, which would mix their rows", arriving.Name, leaving.Name, formerName(arriving)).
				WithHint("deploy one rename at a time; to swap two names, go by way of a third")
		}
	}
	return nil
}

// awaitsRename reports whether the ledger has an object under the node's renamed_from that is yet to be dealt with.
func (dep *Deployment) awaitsRename(node *manifest.Node) bool {
	return len(dep.records[node.Package+"."+dep.pendingName(node)]) > 0
}

// warnOfNameInUse says so when a renamed_from is passed over, since it names a node that is built and still in the project.
func (dep *Deployment) warnOfNameInUse(node *manifest.Node, outcome string) error {
	former := dep.pendingName(node)
	if full := node.Package + "." + former; dep.names[full] == nil || dep.names[full] == node || len(dep.records[full]) == 0 {
		return nil
	}
	return dep.warn(diag.Errorf(node.At, "%s %s, since %s, which its renamed_from names, is still in the project", node.Name, outcome, former).
		WithHint("to give a name to another node, deploy the rename first; to swap two names, go by way of a third").Named("RenamedFromInUse"))
}

func (dep *Deployment) atHome(c Conn, node *manifest.Node, object dialect.Relation) (origin, error) {
	found := origin{object: &object}
	if record := dep.Ledger.At(object); record != nil {
		if record.Kind == object.Kind {
			found.record = record
		}
		return found, dep.checkVacated(c, node, record)
	}
	for _, record := range dep.earlierRecords(node) {
		_, left, err := c.Relation(record.Object)
		switch {
		case err != nil:
			return found, err
		case left && record.KeepsRows && node.Declared != nil:
			return found, diag.Errorf(node.At, "the rows of %s are in %s, but %s exists already", node.Name, dep.shown(record.Object), dep.shown(object)).
				WithHint("drop or rename the one that is not wanted")
		case !left && found.record == nil && record.Kind == object.Kind:
			found.record = record
		}
	}
	return found, nil
}

// checkVacated refuses a name under which another node still has its rows.
func (dep *Deployment) checkVacated(c Conn, node *manifest.Node, record *ledger.Record) error {
	heir := dep.heir(record)
	if heir == nil || heir == node || !record.KeepsRows {
		return nil
	}
	if _, built, err := c.Relation(heir.Relation); err != nil || built && !dep.holdsAnother(heir) {
		return err
	}
	return diag.Errorf(node.At, "%s wants the name %s, under which %s still has its rows", node.Name, dep.shown(record.Object), heir.Name).
		WithHint("move those first, with `purlin deploy --select %s`; to swap two names, go by way of a third", heir.Name)
}

// holdsAnother reports whether what has a node's name was recorded for some other node of the project.
func (dep *Deployment) holdsAnother(node *manifest.Node) bool {
	record := dep.Ledger.At(node.Relation)
	return record != nil && dep.heir(record) != nil && dep.heir(record) != node
}

// movable returns an object that is there under another name, if its node may take it along.
func (dep *Deployment) movable(c Conn, place dialect.Relation, record *ledger.Record) (origin, error) {
	object, exists, err := c.Relation(place)
	if err != nil || !exists || record != nil && record.Kind != object.Kind {
		return origin{}, err
	}
	// Rows that cannot be rebuilt go with their node. Anything else is left to whoever needs it.
	if record == nil || !record.KeepsRows {
		if needed, err := dep.isNeeded(c, object); needed || err != nil {
			return origin{}, err
		}
	}
	if record == nil && object.Kind != dialect.Table {
		return origin{}, nil
	}
	return origin{object: &object, record: record, moves: true}, nil
}

// earlierRecords returns the node's records under other names, those from before its rename included.
func (dep *Deployment) earlierRecords(node *manifest.Node) []*ledger.Record {
	records := dep.records[fullName(node.ID)]
	if former := node.Package + "." + dep.pendingName(node); dep.names[former] == nil {
		records = slices.Concat(records, dep.records[former])
	}
	home := dep.dialect.Key(node.Relation)
	return slices.DeleteFunc(slices.Clone(records), func(r *ledger.Record) bool { return dep.dialect.Key(r.Object) == home })
}

// pendingName returns the node's renamed_from, unless that has been dealt with.
func (dep *Deployment) pendingName(node *manifest.Node) string {
	former := formerName(node)
	if slices.ContainsFunc(dep.records[fullName(node.ID)], func(r *ledger.Record) bool { return r.RenamedFrom == former }) {
		return ""
	}
	return former
}

// heir returns the node of the project that a record now belongs to, or nil.
func (dep *Deployment) heir(record *ledger.Record) *manifest.Node {
	name := fullName(record.NodeID)
	if node := dep.names[name]; node != nil {
		return node
	}
	if node := dep.claims[name]; node != nil && dep.pendingName(node) != "" {
		return node
	}
	return nil
}

// start returns a change that has no stages yet.
func (dep *Deployment) start(node *manifest.Node, object dialect.Relation, found origin) *Change {
	change := &Change{Node: node, Name: node.Name, ID: node.ID, Object: object, From: found.object, Record: dep.record(node, object)}
	if r := found.record; r != nil && dep.dialect.Key(r.Object) != dep.dialect.Key(object) {
		change.vacated = &r.Object
	}
	return change
}

func (dep *Deployment) record(node *manifest.Node, object dialect.Relation) ledger.Record {
	return ledger.Record{Object: object, NodeID: node.ID, Name: node.Name, Kind: object.Kind, KeepsRows: dep.keepsRows(node), RenamedFrom: formerName(node)}
}
