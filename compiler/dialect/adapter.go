package dialect

// Adapter is how dbt's adapter for a warehouse presents it to templates.
type Adapter struct {
	// Class starts the names of the adapter's Python types, which packages test: DuckDBRelation.
	Class string
	// Now is the SQL for the current time.
	Now string
	// Integers, Decimals and Floats are the lower-case type names that a Column takes for each.
	Integers, Decimals, Floats []string
	// TextSize is the length reported for a text column that has none.
	TextSize int64
	// SplitsTypes is true where a column's dtype leaves out the length, precision and scale.
	SplitsTypes bool
	// FlattensStructs is true where a query's schema lists the fields of a struct as columns.
	FlattensStructs bool
	// CountsRows is true where a response carries the number of rows that a statement changed.
	CountsRows bool
	// QuotesSeedColumns is the default of a seed's quote_columns.
	QuotesSeedColumns bool
	// ReadsFiles is true where a source's external_location stands in for its name.
	ReadsFiles bool
	// LocalForeignKeys is true where a foreign key cannot name a database.
	LocalForeignKeys bool
	// IsolatesNodes is true where a node sees no temporary object or setting that another left on its connection.
	IsolatesNodes bool
	// Placeholder marks a bound parameter.
	Placeholder string
	// Renameable and Replaceable are the kinds that report can_be_renamed and can_be_replaced.
	Renameable, Replaceable []Kind
	// Unenforced and Unsupported are types of constraint.
	Unenforced, Unsupported []string
	// Materializations are those that the adapter has its own version of, which a project's default one does not replace.
	Materializations []string
}

var standardAdapter = Adapter{
	Class:             "Base",
	Now:               "now()",
	Integers:          []string{"smallint", "integer", "bigint", "int2", "int4", "int8"},
	Decimals:          []string{"numeric", "decimal"},
	Floats:            []string{"real", "float", "float4", "float8", "double", "double precision"},
	TextSize:          256,
	QuotesSeedColumns: true,
	Placeholder:       "%s",
}

var duckDBAdapter = Adapter{
	Class: "DuckDB",
	Now:   "now()",
	Integers: []string{
		"tinyint", "smallint", "integer", "bigint", "hugeint", "utinyint", "usmallint", "uinteger", "ubigint",
		"int1", "int2", "int4", "int8", "short", "int", "signed", "long",
	},
	Decimals:          []string{"numeric", "decimal"},
	Floats:            []string{"real", "float", "float4", "float8", "double"},
	TextSize:          256,
	FlattensStructs:   true,
	QuotesSeedColumns: true,
	ReadsFiles:        true,
	LocalForeignKeys:  true,
	IsolatesNodes:     true,
	Placeholder:       "?",
	Materializations:  []string{"table", "incremental", "external", "table_function"},
}

var snowflakeAdapter = Adapter{
	Class:       "Snowflake",
	Now:         "CURRENT_TIMESTAMP()",
	Decimals:    []string{"int", "integer", "bigint", "smallint", "tinyint", "byteint", "numeric", "decimal", "number"},
	Floats:      []string{"real", "float", "float4", "float8", "double", "double precision"},
	TextSize:    16777216,
	SplitsTypes: true,
	CountsRows:  true,
	Placeholder: "%s",
	Renameable:  []Kind{Table, View, DynamicTable},
	Replaceable: []Kind{Table, View, DynamicTable},
	Unenforced:  []string{"unique", "primary_key", "foreign_key"},
	Unsupported: []string{"check"},
	Materializations: []string{
		"table", "view", "incremental", "seed", "snapshot", "test", "clone", "dynamic_table",
	},
}
