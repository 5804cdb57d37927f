package dialect

// IsEmbedded reports whether the warehouse runs inside this process.
func (d *Dialect) IsEmbedded() bool { return d.Name == DuckDB.Name }

// HasTransientTables reports whether a transient table differs from a permanent one.
func (d *Dialect) HasTransientTables() bool { return d.isSnowflake() }

// AltersIndexedTables reports whether ALTER works on a table that has an index or a key.
func (d *Dialect) AltersIndexedTables() bool { return d.isSnowflake() }

// MovesInPlace reports whether a rename can take a relation from one name to another. DuckDB's stays within a schema.
func (d *Dialect) MovesInPlace(from, to Relation) bool {
	return d.isSnowflake() || d.Key(from.InSchema()) == d.Key(to.InSchema())
}

// SharesTransaction reports whether one transaction can write to both relations. DuckDB's writes to one database.
func (d *Dialect) SharesTransaction(a, b Relation) bool {
	return d.isSnowflake() || d.Key(a).Database == d.Key(b).Database
}

// AltersInPlace reports whether ALTER COLUMN can change a column of the type from to the type to.
// Snowflake can only lengthen text and change a number's precision; anything else takes a copy.
func (d *Dialect) AltersInPlace(from, to string) bool {
	if !d.isSnowflake() || d.SameType(from, to) {
		return true
	}
	a, b := d.ParseType(from), d.ParseType(to)
	return a.Class == Text && b.holds(a) || a.isExact() && b.isExact() && a.Scale == b.Scale
}

// CopiesSeeds reports whether dbt has the warehouse read a seed's file itself, which keeps text as it is written.
// Elsewhere dbt sends the values that it parsed, in which "null" is NULL and "1,000" is a number.
func (d *Dialect) CopiesSeeds() bool { return d.Name == DuckDB.Name }
