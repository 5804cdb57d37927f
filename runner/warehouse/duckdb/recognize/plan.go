package recognize

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"purlin/compiler/dialect"
)

// Columns that the generated queries add to the source's.
const (
	// rowColumn numbers the sorted rows from 0, through all partitions.
	rowColumn = "purlin_row"
	// startColumn is the row at which a match, or an attempt at one, starts. No two share it.
	startColumn = "purlin_start"

	placeInMatch = "(" + rowColumn + " - " + startColumn + " + 1)"
)

// plan is a clause translated to DuckDB's SQL.
type plan struct {
	*clause
	aggregates map[string]bool
	// columns are the source's, and columnIndex finds them by their keys.
	columns     []dialect.Column
	columnIndex map[string]int
	output      []dialect.Column
	// err is the first mistake met in translating.
	err error

	// stored has the expression of each column of the sorted table, and exposed gives them their names again.
	stored, exposed []string
	// storedAs has the place in stored of each source column that is kept, by its index.
	storedAs map[int]int
	// sortKeys order the sorted table. keys and order are the same under the exposed names.
	sortKeys, keys, order []string
	// window is the partition and order as a window over the source has them.
	window     string
	hasWindows bool
	// hoisted has the name of each call that has become a column.
	hoisted map[string]string

	conditions
	measureParts
}

// plan translates a clause and has DuckDB bind all of it, without reading a row.
func (r *Recognizer) plan(ctx context.Context, s *site) (*plan, error) {
	c, err := readClause(s)
	if err != nil {
		return nil, err
	}
	if err := r.loadAggregates(ctx); err != nil {
		return nil, err
	}
	columns, err := r.describe(ctx, s, s.inScope("select * from "+s.sourceText()))
	if err != nil {
		return nil, err
	}
	p := newPlan(c, columns, r.aggregates, c.allRows, nil)
	if err := r.bind(ctx, p); err != nil {
		// With every column at hand, DuckDB can suggest the one that was meant.
		return nil, cmp.Or(r.bind(ctx, newPlan(c, columns, r.aggregates, true, nil)), err)
	}
	exact, err := r.exactSums(ctx, p)
	if err != nil || exact == nil {
		return p, err
	}
	p = newPlan(c, columns, r.aggregates, c.allRows, exact)
	return p, r.bind(ctx, p)
}

func newPlan(c *clause, columns []dialect.Column, aggregates map[string]bool, keepsAll bool, exact map[string]bool) *plan {
	p := &plan{clause: c, columns: columns, aggregates: aggregates, columnIndex: map[string]int{}, storedAs: map[int]int{}, hoisted: map[string]string{}}
	p.additive, p.exact = map[string]string{}, exact
	p.keepColumns(keepsAll)
	p.keepKeys()
	p.translateConditions()
	p.translateMeasures()
	return p
}

// bind checks each query of a plan, and gives the plan its output.
func (r *Recognizer) bind(ctx context.Context, p *plan) error {
	rows, err := p.unsortedRows(), p.err
	for _, query := range []string{rows.conditionsQuery(0, 1, 0), rows.attemptsQuery(0, 1, 1), rows.measuresQuery(noMarks(), 0, 1)} {
		if err == nil {
			p.output, err = r.describe(ctx, p.site, query)
		}
	}
	return err
}

// unsortedRows stands in for the sorted table in queries that are only bound.
func (p *plan) unsortedRows() sortedRows {
	return sortedRows{plan: p, table: "(select 0::bigint as rowid, * from (" + p.sortQuery() + "))"}
}

func (r *Recognizer) describe(ctx context.Context, s *site, query string) ([]dialect.Column, error) {
	columns, err := r.db.Describe(ctx, query)
	return columns, s.trace(err, query)
}

// fail records a mistake, and returns a stand-in for the SQL that could not be written.
func (p *plan) fail(at piece, format string, args ...any) string {
	if p.err == nil {
		p.err = p.refuse(at, format, args...)
	}
	return "null"
}

// column returns the index of the source column that a piece names, or -1.
func (p *plan) column(name piece) int {
	if i, ok := p.columnIndex[name.key()]; ok && name.isName() {
		return i
	}
	return -1
}

// keepColumns stores the source columns whose names stand in a condition or a measure, or all.
func (p *plan) keepColumns(all bool) {
	for i, column := range p.columns {
		p.columnIndex[dialect.DuckDB.NameKey(column.Name, true)] = i
	}
	mentioned := map[int]bool{}
	for _, n := range slices.Concat(p.definitions, p.measures) {
		n.expression.walk(func(name piece) { mentioned[p.column(name)] = true })
	}
	for i, column := range p.columns {
		if all || mentioned[i] {
			p.expose(p.storeColumn(i), quoteName(column.Name))
			p.kept = append(p.kept, quoteName(column.Name))
		}
	}
}

// keepKeys stores what the rows are partitioned and ordered by.
func (p *plan) keepKeys() {
	var partition, order []string
	for i, key := range p.partitionBy {
		stored := p.storeExpression(key)
		p.sortKeys = append(p.sortKeys, stored)
		p.keys = append(p.keys, p.expose(stored, fmt.Sprintf("purlin_key_%d", i)))
		partition = append(partition, p.text(key))
	}
	for i, o := range p.orderBy {
		stored, direction := p.storeExpression(o.expression), " "+p.text(o.direction)
		p.sortKeys = append(p.sortKeys, stored+direction)
		p.order = append(p.order, p.expose(stored, fmt.Sprintf("purlin_order_%d", i))+direction)
		order = append(order, p.text(o.expression)+direction)
	}
	p.window = prefixed("partition by ", partition) + prefixed(" order by ", order)
}

func prefixed(words string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return words + list(items)
}

// The sorted table's columns are numbered, since a source column could be called rowid.
func storedName(i int) string { return fmt.Sprintf("purlin_stored_%d", i) }

func (p *plan) store(expression string) string {
	p.stored = append(p.stored, expression)
	return storedName(len(p.stored) - 1)
}

func (p *plan) storeColumn(i int) string {
	if _, ok := p.storedAs[i]; !ok {
		p.storedAs[i] = len(p.stored)
		p.store(quoteName(p.columns[i].Name))
	}
	return storedName(p.storedAs[i])
}

func (p *plan) storeExpression(expression pieces) string {
	if i := p.column(expression[0]); i >= 0 && len(expression) == 1 {
		return p.storeColumn(i)
	}
	return p.store(p.traced(expression[0], p.text(expression)))
}

func (p *plan) expose(stored, name string) string {
	p.exposed = append(p.exposed, stored+" as "+name)
	return name
}

// sortQuery gives the rows of the sorted table.
func (p *plan) sortQuery() string {
	var selected []string
	for i, expression := range p.stored {
		selected = append(selected, expression+" as "+storedName(i))
	}
	sortKeys := p.sortKeys
	if p.hasWindows {
		// Rows that tie must stay in the order in which the windows saw them.
		selected = append(selected, "row_number() over ("+p.window+") as purlin_place")
		sortKeys = append(slices.Clone(sortKeys[:len(p.keys)]), "purlin_place")
	}
	if len(selected) == 0 {
		selected = []string{"true"}
	}
	return "select * from (" + p.inScope("select "+list(selected)+" from "+p.sourceText()) + ")" + prefixed(" order by ", sortKeys)
}

// sortedRows writes the queries over the sorted table.
type sortedRows struct {
	*plan
	table string
	// base is the rowid of the first row. It is not 0 inside a transaction.
	base int64
}

// between gives the rows from first to just before end, under the names that the clause uses.
func (r sortedRows) between(first, end int) string {
	return fmt.Sprintf("(select %s from %s where rowid >= %d and rowid < %d)",
		list([]string{fmt.Sprintf("rowid - %d as %s", r.base, rowColumn)}, r.exposed), r.table, r.base+int64(first), r.base+int64(end))
}

// layer returns a relation with more columns.
func layer(relation string, added []string) string {
	if len(added) == 0 {
		return relation
	}
	return "(select *, " + list(added) + " from " + relation + ")"
}

// joined returns two relations joined on a column. The subquery hides a table's rowid.
func joined(left, right, column string) string {
	return fmt.Sprintf("(from (from %s) join %s using (%s))", left, right, column)
}

// hoist adds a user's call to the columns of a layer, unless it is there, and returns its name.
func (p *plan) hoist(columns *[]string, prefix string, c call, sql string) string {
	name, found := p.hoisted[prefix+sql]
	if !found {
		name = fmt.Sprintf("purlin_%s_%d", prefix, len(*columns))
		p.hoisted[prefix+sql], *columns = name, append(*columns, p.traced(c.name, sql+" as "+name))
	}
	return name
}
