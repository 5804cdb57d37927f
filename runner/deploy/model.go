package deploy

import (
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
)

// Model returns the change of a SQL model, a seed or a snapshot: at most a rename, since its materialization does the rest.
// constraints gives the clauses that a copy of its table needs.
func (dep *Deployment) Model(c Conn, node *manifest.Node, constraints func() ([]string, error)) (*Change, error) {
	none := &Change{Node: node, Name: node.Name, ID: node.ID, Object: node.Relation}
	found, err := dep.find(c, node)
	if err != nil || found.object == nil {
		return none, err
	}
	from, to := *found.object, node.Relation.WithKind(found.object.Kind)
	indexed := from.Kind == dialect.Table && (node.Config.Bool("indexes") || len(node.Constraints) > 0) && !dep.dialect.AltersIndexedTables()
	inPlace := dep.dialect.MovesInPlace(from, to) && !indexed
	if found.moves && !inPlace && from.Kind != dialect.Table {
		// Its materialization makes it under the new name, and the old one is then dropped like any other.
		return none, nil
	}
	d := &differ{Deployment: dep, conn: c, origin: found, change: dep.start(node, to, found)}
	change, known := d.change, d.known()
	change.rows = "select * from " + dep.dialect.Render(from)
	if found.moves {
		stage := Stage{Action: Rename, Was: dep.shown(from), Is: dep.shown(to)}
		if inPlace {
			stage.SQL, err = dep.statements(c, "get_move_sql", from, to)
		} else {
			stage.Note, change.Replaces = "by copying the table", true
			stage.SQL, err = d.copyAsItIs(constraints)
		}
		change.add(stage)
	}
	if err == nil && known.Type != "" && known.KeepsRows && !change.Record.KeepsRows {
		stage := Stage{Action: Metadata, Key: "materialized", Was: known.Type + " node", Is: node.Config.Materialized()}
		stage.Loss, err = d.loss(true, "the rows that it has kept, at its next run")
		change.add(stage)
	} else if known.KeepsRows {
		// Until it is built again, it has the rows that it had.
		change.Record.KeepsRows = true
	}
	return change, err
}

func (d *differ) copyAsItIs(constraints func() ([]string, error)) ([]string, error) {
	stored, err := d.conn.Columns(*d.object)
	if err != nil {
		return nil, err
	}
	comments, err := d.comments.get(d.Deployment, d.conn, *d.object, readComments)
	if err != nil {
		return nil, err
	}
	clauses, err := constraints()
	if err != nil {
		return nil, err
	}
	kept, sources := make([]Column, len(stored)), map[string]string{}
	for i, column := range stored {
		key := d.key(column.Name)
		kept[i], sources[key] = Column{Column: column, Comment: comments[key]}, d.dialect.QuoteName(column.Name)
	}
	return d.copySQL(d.conn, *d.object, d.change.Object, definitions(d.dialect, kept, sources), clauses, comments[""])
}

// Built records what the materialization of a SQL model, a seed or a snapshot has made.
func (dep *Deployment) Built(c Conn, node *manifest.Node) error {
	if !dep.Ledger.Exists() {
		return nil
	}
	object, exists, err := c.Relation(node.Relation)
	if err != nil || !exists {
		return err
	}
	return dep.save(c, dep.record(node, node.Relation.WithKind(object.Kind)))
}
