package account

// Description is a copy of the tags and grants of an object. Names are as stored.
type Description struct {
	// Tags has the value of each tag by its full name, such as DEMO.MAIN.PII.
	Tags map[string]string
	// Grants has the roles that hold each privilege.
	Grants  map[string][]string
	Columns []ColumnDescription
}

// ColumnDescription is a column of a Description.
type ColumnDescription struct {
	Name string
	Tags map[string]string
}

// Inspect describes the relation of a name, or else the schema or database.
func (s *Session) Inspect(written string) (Description, bool) {
	s.account.mu.Lock()
	defer s.account.mu.Unlock()
	for _, kind := range []string{kindTable, kindSchema, kindDatabase} {
		var found *object
		if attempt(func() { found = s.find(kind, parseName(written), false) }) == nil {
			return found.description(), true
		}
	}
	return Description{}, false
}

func (o *object) description() Description {
	described := Description{Tags: o.tags.byName(), Grants: map[string][]string{}}
	for _, held := range o.grants {
		described.Grants[held.privilege] = append(described.Grants[held.privilege], held.role)
	}
	for _, column := range o.columns {
		described.Columns = append(described.Columns, ColumnDescription{Name: column.Name, Tags: column.tags.byName()})
	}
	return described
}

func (t tagValues) byName() map[string]string {
	named := map[string]string{}
	for _, tag := range t.sorted() {
		named[tag.path().String()] = t[tag]
	}
	return named
}
