// Package dialect knows the names, quoting and types of each warehouse. It needs no connection.
package dialect

import "strings"

// Dialect is the SQL of one warehouse.
type Dialect struct {
	// Name is the profile's type, and the prefix of dispatched macros.
	Name           string
	DefaultQuoting Parts
	// TransactionalDDL is false where each DDL statement commits itself and any open transaction.
	TransactionalDDL bool
	Adapter          *Adapter

	foldsToUpper     bool
	ignoresCase      bool
	backslashEscapes bool
}

// The warehouses that purlin runs on.
var (
	DuckDB    = &Dialect{Name: "duckdb", DefaultQuoting: AllParts, TransactionalDDL: true, Adapter: &duckDBAdapter, ignoresCase: true}
	Snowflake = &Dialect{Name: "snowflake", Adapter: &snowflakeAdapter, foldsToUpper: true, backslashEscapes: true}
)

// For returns the dialect of a profile's type. An unknown one gets standard SQL, which is enough to parse a project.
func For(adapter string) *Dialect {
	for _, known := range []*Dialect{DuckDB, Snowflake} {
		if known.Name == adapter {
			return known
		}
	}
	return &Dialect{Name: adapter, DefaultQuoting: AllParts, Adapter: &standardAdapter}
}

// QuoteName returns name as an identifier that means exactly name.
func (d *Dialect) QuoteName(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteText returns text as a string literal.
func (d *Dialect) QuoteText(text string) string {
	if d.backslashEscapes {
		text = strings.ReplaceAll(text, `\`, `\\`)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Stored returns the spelling that the catalog keeps for a name as it was written.
func (d *Dialect) Stored(name string, quoted bool) string {
	switch {
	case quoted:
		return name
	case len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"':
		return strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
	case d.foldsToUpper:
		return strings.ToUpper(name)
	}
	return name
}

// NameKey is equal for two names exactly when the warehouse takes them for the same.
func (d *Dialect) NameKey(name string, quoted bool) string {
	if d.ignoresCase {
		return strings.ToLower(d.Stored(name, quoted))
	}
	return d.Stored(name, quoted)
}

// StoredArgument returns the catalog's spelling of a name that a user gave as a value. A plain one follows the
// warehouse's rules of case, and any other is meant exactly, with or without double quotes around it.
func (d *Dialect) StoredArgument(name string) string {
	isOdd := func(r rune) bool { return r >= 0x80 || r != '$' && !isWordByte(byte(r)) }
	inQuotes := len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"'
	return d.Stored(name, !inQuotes && strings.ContainsFunc(name, isOdd))
}

func (d *Dialect) isSnowflake() bool { return d.Name == Snowflake.Name }
