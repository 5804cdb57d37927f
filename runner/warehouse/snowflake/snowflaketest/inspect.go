package snowflaketest

import (
	"fmt"
	"strings"
	"time"

	"purlin/runner/warehouse/snowflake/snowflaketest/internal/account"
)

// Object is a copy of the tags and grants of a database, schema, table or view.
type Object = account.Description

// Object describes what a name, written as in SQL, stands for. A name of one or two parts is a relation
// if there is one, else a database or a schema.
func (s *Server) Object(name string) (Object, bool) {
	return s.inspector().Inspect(name)
}

// Query runs statements in a session of the test's own, with no log, latency or fault.
// It gives the last one's rows, each with its values joined by " | ".
func (s *Server) Query(statements ...string) ([]string, error) {
	inspector := s.inspector()
	defer inspector.Close()
	result := &account.Result{}
	for _, statement := range statements {
		var failure *account.Error
		if result, failure = inspector.Execute(s.running, statement); failure != nil {
			return nil, fmt.Errorf("%w\n%s", failure, statement)
		}
	}
	families := make([]string, len(result.Columns))
	for i, column := range result.Columns {
		families[i] = column.Type.Family
	}
	var lines []string
	for _, row := range result.Rows {
		lines = append(lines, formatRow(row, families))
	}
	return lines, nil
}

// Rows is Query for statements that must succeed.
func (s *Server) Rows(statements ...string) []string {
	s.t.Helper()
	rows, err := s.Query(statements...)
	if err != nil {
		s.t.Error(err)
	}
	return rows
}

// Exec is Rows without the rows.
func (s *Server) Exec(statements ...string) {
	s.t.Helper()
	s.Rows(statements...)
}

// Preload adds count empty tables to a schema, named PRELOADED_000001 and so on. It costs microseconds a table.
func (s *Server) Preload(schema string, count int) {
	s.t.Helper()
	statements := []string{"create schema if not exists " + schema}
	for i := range count {
		statements = append(statements, fmt.Sprintf("create table %s.preloaded_%06d (id integer)", schema, i+1))
	}
	s.Exec(statements...)
}

func (s *Server) inspector() *account.Session {
	// Only a missing role is refused.
	opened, _ := s.account.Connect(account.Settings{User: User, Role: Role, Warehouse: Warehouse, Database: Database, Schema: Schema})
	return opened
}

// formatRow joins values with " | ", spelled as DuckDB casts them to text, so that one expectation serves both
// warehouses. Families are the driver's type names.
func formatRow(values []any, families []string) string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = formatValue(value, families[i])
	}
	return strings.Join(cells, " | ")
}

func formatValue(value any, family string) string {
	text := fmt.Sprint(value)
	moment, isTime := value.(time.Time)
	switch {
	case value == nil:
		return "NULL"
	case family == "BOOLEAN":
		return fmt.Sprint(text == "1" || strings.EqualFold(text, "true"))
	case family == "REAL" && !strings.ContainsAny(text, ".eEnN"):
		return text + ".0"
	case !isTime:
		return text
	case family == "DATE":
		return moment.Format(time.DateOnly)
	case family == "TIME":
		return moment.Format("15:04:05.999999")
	case family == "TIMESTAMP_NTZ":
		return moment.Format("2006-01-02 15:04:05.999999")
	}
	return moment.UTC().Format("2006-01-02 15:04:05.999999-07")
}
