package session

import (
	"sync"

	"purlin/compiler/dialect"
)

// catalog remembers which schemas and relations exist, so that a run lists each schema once.
type catalog struct {
	mu       sync.Mutex
	listings map[dialect.Key]*listing
}

// listing holds the relations of a schema, or the schemas of a database.
type listing struct {
	mu     sync.Mutex
	listed bool
	// entries has nil for what was dropped: a listing that is read later may still show it.
	entries map[dialect.Key]*dialect.Relation
}

// change says that a relation or schema now exists, or no longer does.
type change struct {
	key      dialect.Key
	relation *dialect.Relation
}

// container returns the key of the schema that holds a relation, or of the database that holds a schema.
func container(key dialect.Key) dialect.Key {
	if key.Identifier != "" {
		return dialect.Key{Database: key.Database, Schema: key.Schema}
	}
	return dialect.Key{Database: key.Database}
}

// lock returns the listing of a container, which the caller must unlock.
func (c *catalog) lock(key dialect.Key) *listing {
	c.mu.Lock()
	l := c.listings[key]
	if l == nil {
		l = &listing{entries: map[dialect.Key]*dialect.Relation{}}
		c.listings[key] = l
	}
	c.mu.Unlock()
	l.mu.Lock()
	return l
}

func (c *catalog) apply(ch change) {
	l := c.lock(container(ch.key))
	l.entries[ch.key] = ch.relation
	l.mu.Unlock()
	if ch.key.Identifier == "" && ch.relation == nil {
		l = c.lock(ch.key)
		clear(l.entries)
		l.listed = false
		l.mu.Unlock()
	}
}

// fill takes what the warehouse has listed, except where this run knows better.
func (l *listing) fill(d *dialect.Dialect, found []dialect.Relation) {
	for i, relation := range found {
		key := d.Key(relation)
		if _, changed := l.entries[key]; !changed {
			l.entries[key] = &found[i]
		}
	}
	l.listed = true
}
