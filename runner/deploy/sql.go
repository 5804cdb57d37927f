package deploy

import (
	"fmt"
	"strings"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// statements returns the script that a built-in macro gives, a statement at a time.
func (dep *Deployment) statements(c Conn, macro string, args ...any) ([]string, error) {
	script, err := c.Macro("dbt."+macro, args...)
	return dep.split(script), err
}

func (dep *Deployment) split(script string) []string {
	var statements []string
	for _, statement := range dep.dialect.Split(script) {
		statements = append(statements, strings.TrimSpace(dep.dialect.TrimEnd(statement.SQL)))
	}
	return statements
}

// copySQL gives the statements that make a table out of another's rows, and leave only the new one.
func (dep *Deployment) copySQL(c Conn, from, to dialect.Relation, columns *py.List, constraints []string, comment string) ([]string, error) {
	moves := dep.dialect.Key(from) != dep.dialect.Key(to)
	sql, err := dep.statements(c, "get_copy_node_table_sql", from, to, moves, to.Transient, columns, constraints, comment)
	if moves {
		sql = append(append(sql, dep.commitBetween(from, to)...), dep.dropSQL(from))
	}
	return sql, err
}

// definitions returns columns as the macros take them.
func definitions(d *dialect.Dialect, columns []Column, sources map[string]string) *py.List {
	list := py.NewList()
	for _, column := range columns {
		name := d.QuoteName(column.Name)
		definition := strings.TrimSpace(name + " " + typeOf(column.Column) + " " + column.Clause)
		list.Items = append(list.Items, py.DictOf("name", name, "definition", definition, "comment", column.Comment, "source", sources[d.NameKey(column.Name, true)]))
	}
	return list
}

func typeOf(column dialect.Column) string {
	if column.NotNull {
		return column.Type + " NOT NULL"
	}
	return column.Type
}

// commitBetween ends the transaction, where one cannot write to both objects.
func (dep *Deployment) commitBetween(a, b dialect.Relation) []string {
	if dep.dialect.SharesTransaction(a, b) {
		return nil
	}
	return []string{"commit"}
}

func (dep *Deployment) dropSQL(object dialect.Relation) string {
	return fmt.Sprintf("drop %s if exists %s", object.Kind.Keyword(), dep.dialect.Render(object))
}
