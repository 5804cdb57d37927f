package main

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2"
)

// The tests read results with a client that shares no code with the product. It is a process of its own so that
// relative paths in SQL start at the project, and so that no lock on the database outlives the statement.
const (
	sqlClient        = "sqlclient"
	databaseVariable = "DATABASE"
)

// sqlClientMain is `sqlclient exec|query SQL`, on the DuckDB file that $DATABASE names.
func sqlClientMain() {
	if err := runSQLClient(os.Getenv(databaseVariable), os.Args[1] == "query", os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runSQLClient(path string, isQuery bool, text string) error {
	source := path + "?autoinstall_known_extensions=false&storage_compatibility_version=v1.5.0"
	if isQuery {
		source += "&access_mode=read_only"
	}
	db, err := sql.Open("duckdb", source)
	if err != nil {
		return err
	}
	defer db.Close()
	if isQuery {
		return printQueryRows(os.Stdout, db, withoutOwnSchema(text))
	}
	_, err = db.Exec(text)
	return err
}

// printQueryRows prints each row with its values as DuckDB spells them.
func printQueryRows(w io.Writer, db *sql.DB, query string) error {
	rows, err := db.Query("select concat_ws(' | ', *columns(*)) from (select coalesce(columns(*)::varchar, 'NULL') from (\n" + query + "\n))")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var line string
		if err := rows.Scan(&line); err != nil {
			return err
		}
		fmt.Fprintln(w, line)
	}
	return rows.Err()
}

// withoutOwnSchema hides purlin's records from the catalog, so that a test can list what a project built.
func withoutOwnSchema(query string) string {
	for catalog, column := range map[string]string{
		"information_schema.tables":  "table_schema",
		"information_schema.columns": "table_schema",
		"duckdb_tables()":            "schema_name",
		"duckdb_views()":             "schema_name",
		"duckdb_columns()":           "schema_name",
	} {
		query = strings.ReplaceAll(query, catalog, "(from "+catalog+" where "+column+" <> '_purlin')")
	}
	return query
}
