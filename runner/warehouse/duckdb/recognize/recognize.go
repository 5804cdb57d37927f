// Package recognize gives DuckDB the MATCH_RECOGNIZE clause, which it lacks.
//
// Only the search for matches happens in Go. No value of a user's ever leaves DuckDB, so every type stays exact:
//
//  1. DuckDB sorts the columns that the clause needs into a temporary table.
//  2. A page at a time, it says which rows satisfy which conditions.
//  3. rowpattern finds the matches of each partition.
//  4. A batch at a time, the numbers of the matched rows go back, and DuckDB computes the measures over them.
//  5. The statement runs, with the table of results in the clause's place.
package recognize

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"purlin/compiler/dialect"
	"purlin/runner/warehouse"
)

// Database is one connection to DuckDB. Its errors are *warehouse.Error.
type Database interface {
	Exec(ctx context.Context, script string) (*dialect.Result, error)
	Query(ctx context.Context, script string, limit int) (*dialect.Result, error)
	Describe(ctx context.Context, query string) ([]dialect.Column, error)
	// Scatter runs a query of one BIGINT and some UTINYINT columns, without NULLs.
	// The first value of each row is the index at which the others are stored, each in its column's slice.
	Scatter(ctx context.Context, query string, columns [][]uint8) error
	// Append adds rows to a temporary table of BIGINT columns.
	Append(ctx context.Context, table string, columns [][]int64) error
}

// Recognizer carries out the clauses that one connection meets.
type Recognizer struct {
	db Database
	// aggregates has the names of DuckDB's aggregate functions, once a clause has needed them.
	aggregates map[string]bool
	tables     int
}

// New returns the recognizer of a connection.
func New(db Database) *Recognizer { return &Recognizer{db: db} }

// Mentioned reports whether sql may hold the clause. It is much quicker than Rewrite.
func Mentioned(sql string) bool {
	const before, after = "match", "_recognize"
	for at := len(before); at+len(after) <= len(sql); at++ {
		if sql[at] == '_' && strings.EqualFold(sql[at-len(before):at+len(after)], before+after) {
			return true
		}
	}
	return false
}

// Rewrite finds the matches of each clause in a statement, and returns a statement that reads them instead, with its
// lines in their places. For a statement that only describes a query, the clauses are bound and no row is read.
// The caller drops the temporary tables afterwards, also after an error.
func (r *Recognizer) Rewrite(ctx context.Context, statement string) (rewritten string, tables []string, err error) {
	for {
		pieces := readPieces(statement)
		found := locate(statement, pieces)
		if found == nil {
			return statement, tables, nil
		}
		if storesQuery(pieces) {
			return "", tables, &warehouse.Error{Line: found.lineOf(found.body), Message: "DuckDB cannot store MATCH_RECOGNIZE in a view or a macro; create a table"}
		}
		p, err := r.plan(ctx, found)
		if err != nil {
			return "", tables, err
		}
		relation := emptyRelation(p.output)
		if !pieces.at(0).is("describe", "explain") {
			j := &job{plan: p, db: r.db, sorted: r.newTable(), marks: r.newTable(), results: r.newTable()}
			tables, relation = append(tables, j.sorted, j.marks, j.results), temporary(j.results)
			if err := j.run(ctx); err != nil {
				return "", tables, err
			}
		}
		statement = found.replaceBy(relation)
	}
}

// storesQuery reports whether a statement keeps its query to run it later, when purlin may not be there.
func storesQuery(statement pieces) bool {
	kind := slices.IndexFunc(statement, func(p piece) bool { return !p.is("create", "or", "replace", "temp", "temporary", "recursive") })
	return kind > 0 && statement[kind].is("view", "macro", "function")
}

func (r *Recognizer) newTable() string {
	r.tables++
	return fmt.Sprintf("purlin_matching_%d", r.tables)
}

func temporary(table string) string { return "temp.main." + table }

func emptyRelation(columns []dialect.Column) string {
	return "(" + dialect.DuckDB.EmptyQuery(columns) + ")"
}

// loadAggregates asks the catalog, which is slow, once for a connection.
func (r *Recognizer) loadAggregates(ctx context.Context) error {
	if r.aggregates != nil {
		return nil
	}
	result, err := r.db.Query(ctx, "select distinct function_name from system.main.duckdb_functions() where function_type = 'aggregate'", -1)
	if err != nil {
		return err
	}
	r.aggregates = map[string]bool{}
	for _, row := range result.Rows {
		r.aggregates[fmt.Sprint(row[0])] = true
	}
	return nil
}

func quoteName(name string) string { return dialect.DuckDB.QuoteName(name) }

func list(items ...[]string) string { return strings.Join(slices.Concat(items...), ", ") }
