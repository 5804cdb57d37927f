package session

import (
	"cmp"
	"slices"

	"purlin/compiler/dialect"
	"purlin/runner/warehouse"
)

// read shows use the contents of a schema or database, which it lists first if nobody has.
func (s *Session) read(within dialect.Relation, use func(map[dialect.Key]*dialect.Relation)) error {
	l := s.pool.catalog.lock(s.pool.dialect.Key(within))
	defer l.mu.Unlock()
	if !l.listed {
		found, err := s.list(within)
		if err != nil {
			return err
		}
		l.fill(s.pool.dialect, found)
	}
	use(l.entries)
	return nil
}

// ListAhead lists schemas a database at a time, where that costs no more than listing one of them.
// What it cannot list is left to whoever needs it, who then meets the error.
func (s *Session) ListAhead(schemas []dialect.Relation) {
	conn, _ := s.Conn()
	surveyor, ok := conn.(warehouse.Surveyor)
	if !ok {
		return
	}
	d := s.pool.dialect
	surveyed, found := map[dialect.Key]bool{}, map[dialect.Key][]dialect.Relation{}
	for _, schema := range schemas {
		schema = s.qualified(schema)
		key := d.Key(schema)
		if !surveyed[container(key)] {
			relations, err := surveyor.AllRelations(s.ctx, schema)
			if err != nil {
				return
			}
			surveyed[container(key)] = true
			for _, relation := range relations {
				within := container(d.Key(relation))
				found[within] = append(found[within], relation)
			}
		}
		l := s.pool.catalog.lock(key)
		l.fill(d, found[key])
		l.mu.Unlock()
	}
}

func (s *Session) list(within dialect.Relation) ([]dialect.Relation, error) {
	conn, err := s.Conn()
	if err != nil {
		return nil, err
	}
	if within.Schema != "" {
		return conn.Relations(s.ctx, within)
	}
	names, err := conn.Schemas(s.ctx, within)
	schemas := make([]dialect.Relation, len(names))
	for i, name := range names {
		schemas[i] = within
		schemas[i].Schema, schemas[i].Quoted.Schema = name, true
	}
	return schemas, err
}

// qualified fills in the parts of a name that default to the target's.
func (s *Session) qualified(r dialect.Relation) dialect.Relation {
	if r.Database == "" {
		r.Database, r.Quoted.Database = s.pool.home.Database, s.pool.home.Quoted.Database
	}
	if r.Schema == "" && r.Identifier != "" {
		r.Schema, r.Quoted.Schema = s.pool.home.Schema, s.pool.home.Quoted.Schema
	}
	r.Omitted = dialect.Parts{}
	return r
}

// Relation looks a relation up, or a schema if r has no identifier.
func (s *Session) Relation(r dialect.Relation) (dialect.Relation, bool, error) {
	r = s.qualified(r)
	key, within := s.pool.dialect.Key(r), r.InSchema()
	if r.Identifier == "" {
		within.Schema = ""
	}
	var found *dialect.Relation
	err := s.read(within, func(entries map[dialect.Key]*dialect.Relation) { found = entries[key] })
	for _, ch := range s.uncommitted {
		if ch.key == key {
			found = ch.relation
		}
	}
	if err != nil || found == nil {
		return dialect.Relation{}, false, err
	}
	return *found, true, nil
}

// Relations lists a schema, by name.
func (s *Session) Relations(schema dialect.Relation) ([]dialect.Relation, error) {
	schema = s.qualified(schema.InSchema())
	own := map[dialect.Key]*dialect.Relation{}
	for _, ch := range s.uncommitted {
		if container(ch.key) == s.pool.dialect.Key(schema) {
			own[ch.key] = ch.relation
		}
	}
	var relations []dialect.Relation
	err := s.read(schema, func(entries map[dialect.Key]*dialect.Relation) {
		for key, relation := range entries {
			if _, changed := own[key]; !changed && relation != nil {
				relations = append(relations, *relation)
			}
		}
	})
	for _, relation := range own {
		if relation != nil {
			relations = append(relations, *relation)
		}
	}
	slices.SortFunc(relations, func(a, b dialect.Relation) int {
		return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Identifier, b.Identifier))
	})
	return relations, err
}

// Schemas lists the schemas of a database. It always asks, since templates make schemas with plain SQL.
func (s *Session) Schemas(database dialect.Relation) ([]string, error) {
	conn, err := s.Conn()
	if err != nil {
		return nil, err
	}
	return conn.Schemas(s.ctx, s.qualified(dialect.Relation{Database: database.Database, Quoted: database.Quoted}))
}

// Added notes that a relation or schema was made. Other workers see it once it is committed.
func (s *Session) Added(r dialect.Relation) {
	r = s.qualified(r)
	s.note(change{s.pool.dialect.Key(r), &r})
}

// Dropped notes that a relation or schema is gone.
func (s *Session) Dropped(r dialect.Relation) {
	s.note(change{key: s.pool.dialect.Key(s.qualified(r))})
}

func (s *Session) note(ch change) {
	if s.inTransaction && s.pool.dialect.TransactionalDDL {
		s.uncommitted = append(s.uncommitted, ch)
		return
	}
	s.pool.catalog.apply(ch)
}

// RelationsNow lists a schema as it is, with what templates made there in plain SQL.
func (s *Session) RelationsNow(schema dialect.Relation) ([]dialect.Relation, error) {
	return s.list(s.qualified(schema.InSchema()))
}

// Relist asks anew for the relations whose names start with prefix's, and returns them. The catalog
// then has what it found of one relation among them, which no other worker may be changing.
func (s *Session) Relist(prefix, relation dialect.Relation) ([]dialect.Relation, error) {
	conn, err := s.Shared()
	if conn == nil {
		return nil, err
	}
	listed, err := conn.RelationsLike(s.ctx, s.qualified(prefix))
	if err != nil {
		return nil, err
	}
	now := change{key: s.pool.dialect.Key(s.qualified(relation))}
	for i := range listed {
		if s.pool.dialect.Key(listed[i]) == now.key {
			now.relation = &listed[i]
		}
	}
	s.pool.catalog.apply(now)
	return listed, nil
}

// ForgetCatalog has every schema listed anew, after a wait in which another process may have changed them.
func (p *Pool) ForgetCatalog() {
	p.catalog.mu.Lock()
	defer p.catalog.mu.Unlock()
	clear(p.catalog.listings)
}
