package deploy

import (
	"sync"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// facts has texts about the objects of a schema: by object, then by column, with "" for the object itself.
type facts map[string]map[string]string

// schemaCache reads facts about a schema once. They stay good, since each object is compared before it is changed.
type schemaCache struct{ schemas sync.Map }

// schemaFacts has nil until a read has succeeded. A failure may be only its reader's, as a node's timeout is.
type schemaFacts struct {
	mu    sync.Mutex
	facts facts
}

type factReader func(*Deployment, Conn, dialect.Relation) (facts, error)

func (sc *schemaCache) get(dep *Deployment, c Conn, object dialect.Relation, read factReader) (map[string]string, error) {
	schema := object.InSchema()
	stored, _ := sc.schemas.LoadOrStore(dep.dialect.Key(schema), &schemaFacts{})
	known := stored.(*schemaFacts)
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.facts == nil {
		found, err := read(dep, c, schema)
		if err != nil {
			return nil, err
		}
		known.facts = found
	}
	return known.facts[dep.dialect.Key(object).Identifier], nil
}

func readComments(dep *Deployment, c Conn, schema dialect.Relation) (facts, error) {
	described, err := c.Catalog([]dialect.Relation{schema})
	comments := facts{}
	for key, object := range described {
		comments[key.Identifier] = map[string]string{"": object.Comment}
		for _, column := range object.Columns {
			comments[key.Identifier][dep.dialect.NameKey(column.Name, true)] = column.Comment
		}
	}
	return comments, err
}

func readDefinitions(dep *Deployment, c Conn, schema dialect.Relation) (facts, error) {
	return dep.readTexts(c, "dbt.get_view_definitions_sql", schema)
}

func readTransience(dep *Deployment, c Conn, schema dialect.Relation) (facts, error) {
	return dep.readTexts(c, "dbt.get_transience_sql", schema)
}

// readTexts runs a macro's query, which gives the name of each object and one text about it.
func (dep *Deployment) readTexts(c Conn, macro string, schema dialect.Relation) (facts, error) {
	key := dep.dialect.Key(schema)
	query, err := c.Macro(macro, key.Database, key.Schema)
	if err != nil {
		return nil, err
	}
	result, err := c.Query(query)
	if err != nil {
		return nil, err
	}
	texts := facts{}
	for _, row := range result.Rows {
		text, _ := row[1].(string)
		texts[dep.dialect.NameKey(py.Str(row[0]), true)] = map[string]string{"": text}
	}
	return texts, nil
}
