package deploy

import (
	"slices"

	"purlin/compiler/py"
	"purlin/runner/ledger"
)

// Apply carries a change out and records it. Where DDL is transactional it leaves a transaction open for the caller to end.
// Elsewhere it may stop at any statement: no row is lost by then, and a new comparison gives what is left to do.
func (dep *Deployment) Apply(c Conn, change *Change) error {
	if err := dep.Consent.Check(change); err != nil {
		return err
	}
	if len(change.Stages) == 0 {
		return dep.settle(c, change, false)
	}
	atomic := dep.isAtomic(change)
	if !atomic && change.intent != nil {
		if err := dep.Ledger.Save(c.Session, *change.intent); err != nil {
			return err
		}
	}
	if err := dep.runStages(c, change); err != nil {
		return err
	}
	if !atomic {
		if err := c.Commit(); err != nil {
			return err
		}
		// The intent of a new table is its whole record.
		if change.intent != nil && change.Stages[0].Action == Create && change.vacated == nil {
			return nil
		}
	}
	return dep.settle(c, change, change.intent != nil)
}

// isAtomic reports whether a change and its record stand or fall together.
func (dep *Deployment) isAtomic(change *Change) bool {
	return dep.dialect.TransactionalDDL && dep.Ledger.SharesTransaction(change.Object) &&
		(change.From == nil || dep.Ledger.SharesTransaction(*change.From))
}

func (dep *Deployment) runStages(c Conn, change *Change) error {
	if dep.dialect.TransactionalDDL {
		if err := c.Begin(); err != nil {
			return err
		}
	}
	for _, stage := range change.Stages {
		for _, statement := range stage.SQL {
			if _, err := c.Exec(statement); err != nil {
				return err
			}
		}
	}
	if change.From != nil {
		c.Dropped(*change.From)
	}
	if change.Node != nil {
		c.Added(change.Object)
	}
	return dep.moveTags(c, change)
}

// moveTags has the tags of an object follow it and its columns, where they are rows of a table in its database.
func (dep *Deployment) moveTags(c Conn, change *Change) error {
	if change.From == nil || !dep.dialect.SharesTransaction(*change.From, change.Object) {
		return nil
	}
	// A column that is dropped has None for its new name.
	columns := py.NewDict()
	for _, stage := range change.Stages {
		switch stage.Action {
		case RenameColumn:
			columns.Set(stage.Was, stage.Is)
		case DropColumn:
			columns.Set(stage.Column, nil)
		}
	}
	from := dep.dialect.AsStored(*change.From)
	var err error
	if change.Node == nil {
		_, err = c.Macro("dbt.forget_tags", from)
	} else if columns.Len() > 0 || dep.dialect.Key(from) != dep.dialect.Key(change.Object) {
		_, err = c.Macro("dbt.move_tags", from, dep.dialect.AsStored(change.Object), columns)
	}
	return err
}

// settle writes the change's records. With force it does so even if the ledger said the same when it was opened.
func (dep *Deployment) settle(c Conn, change *Change, force bool) error {
	record := change.Record
	awaitsDefinition := change.Replaces && watchesDefinition(record)
	switch {
	case change.vacated != nil:
		if err := dep.Ledger.Save(c.Session, record, ledger.Forget(*change.vacated)); err != nil {
			return err
		}
	case force:
		return dep.Ledger.Save(c.Session, record)
	case record.Object.Identifier != "" && !awaitsDefinition:
		return dep.save(c, record)
	}
	if awaitsDefinition {
		dep.saveLater(record)
	}
	return nil
}

func watchesDefinition(record ledger.Record) bool { return record.Sent != "" && !record.Renewed }

// save writes a record that differs from the ledger's. One whose loss would do no harm waits for Flush.
func (dep *Deployment) save(c Conn, record ledger.Record) error {
	switch {
	case dep.Ledger.Has(record):
	case record.ContentsID == "" && dep.Ledger.At(record.Object) == nil:
		dep.saveLater(record)
	default:
		return dep.Ledger.Save(c.Session, record)
	}
	return nil
}

func (dep *Deployment) saveLater(record ledger.Record) {
	dep.mu.Lock()
	defer dep.mu.Unlock()
	dep.unsaved = append(dep.unsaved, record)
}

// Flush writes the records that could wait, all at once. Those of views get the definition that the catalog now has.
func (dep *Deployment) Flush(c Conn) error {
	if !dep.Ledger.Exists() {
		return nil
	}
	var definitions schemaCache
	records := slices.Clone(dep.unsaved)
	for i, record := range records {
		if !watchesDefinition(record) {
			continue
		}
		stored, err := definitions.get(dep, c, record.Object, readDefinitions)
		if err != nil {
			return err
		}
		if stored[""] != "" {
			records[i].Stored = definitionDigest(stored[""])
		}
	}
	dep.unsaved = nil
	return dep.Ledger.Save(c.Session, records...)
}
