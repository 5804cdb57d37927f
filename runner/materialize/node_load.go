package materialize

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/runner/ledger"
)

// nodeLoad is a node's rows on their way into its table, whose structure is up to date.
type nodeLoad struct {
	shape *nodeShape
	table dialect.Relation
	// ledger keeps notes on loads under contentsID. One written within Job.Atomically stands or falls with the rows.
	ledger     *ledger.Ledger
	contentsID string
	// afterCommit is nil, or the notes that could not be written in the rows' own transaction.
	afterCommit func() error
}

// withRows has notes written with the rows, or where the ledger cannot take part in their transaction, right after it.
func (l *nodeLoad) withRows(note func() error) error {
	if l.ledger.SharesTransaction(l.table) {
		return note()
	}
	l.afterCommit = note
	return nil
}

// nodeLoaders are the ways of loading, by the name that a type's definition gives under `load`.
func nodeLoaders() map[string]func(*Job, *nodeLoad) error {
	return map[string]func(*Job, *nodeLoad) error{
		manifest.LoadTruncate: (*Job).truncateNode,
		manifest.LoadAppend:   (*Job).appendNode,
		manifest.LoadMerge:    (*Job).mergeNode,
		"first_row":           (*Job).loadFirstRows,
		"changes":             (*Job).loadChanges,
	}
}

func (j *Job) loadNode(l *nodeLoad) error {
	name := j.node.Declared.Load
	if load, found := nodeLoaders()[name]; found {
		return load(j, l)
	}
	return diag.Errorf(j.node.At, "the type %s asks for a way of loading named '%s', and there is none", j.node.Declared.Type, name).
		WithHint("use one of %s", strings.Join(slices.Sorted(maps.Keys(nodeLoaders())), ", "))
}

func (j *Job) truncateNode(l *nodeLoad) error {
	rows, err := j.incoming(l, l.shape.query, j.mayReadItself(l.shape.query))
	if err != nil {
		return err
	}
	return j.Atomically(func() error {
		return j.main("delete from "+j.dialect.Render(l.table)+";\n"+j.insertSQL(l, rows), false)
	})
}

// mayReadItself reports whether a query names the node's own table, and so must run before that is emptied.
func (j *Job) mayReadItself(query string) bool {
	own := j.dialect.Render(j.node.Relation)
	for _, id := range j.node.Parents {
		if name := j.run.Project.Manifest.Nodes[id].RelationName; name != "" && !strings.Contains(own, name) {
			query = strings.ReplaceAll(query, name, " ")
		}
	}
	return strings.Contains(words(query), words(j.node.Relation.Identifier))
}

// words returns the words of a text in lower case, each between spaces.
func words(text string) string {
	isBreak := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), isBreak), " ") + " "
}

func (j *Job) appendNode(l *nodeLoad) error {
	rows, err := j.incoming(l, l.shape.query, false)
	if err != nil {
		return err
	}
	return j.Atomically(func() error { return j.main(j.insertSQL(l, rows), false) })
}

func (j *Job) mergeNode(l *nodeLoad) error {
	rows, err := j.incoming(l, l.shape.query, true)
	if err != nil {
		return err
	}
	keys := py.ListOf(l.shape.keys)
	sound, err := j.keysAreSound(rows+" as incoming", keys, true)
	if err == nil && !sound {
		var distinct dialect.Relation
		distinct, err = j.withoutRepeats(rows+" as incoming", keys, true)
		rows = j.dialect.Render(distinct)
	}
	if err != nil {
		return err
	}
	return j.Atomically(func() error {
		if err := j.dropFormerOwnRows(l); err != nil {
			return err
		}
		return j.write("dbt.get_merge_node_sql", l.table, rows, l.shape.keys, j.columnNames(l))
	})
}

// ownRows names, in load_with and in the ledger's notes, the condition that picks the rows which come from a node's options alone.
const ownRows = "own_rows"

// dropFormerOwnRows deletes what the options of an earlier load put in the table, since a merge would leave it.
func (j *Job) dropFormerOwnRows(l *nodeLoad) error {
	if !j.loading().With.Has(ownRows) {
		return nil
	}
	notes, err := l.ledger.Loads(j.Session, l.contentsID)
	was, is := notes[ownRows], j.loading().With.Text(ownRows)
	if err != nil || was == is {
		return err
	}
	if was != "" {
		if _, err := j.Exec("delete from " + j.dialect.Render(l.table) + " where " + was); err != nil {
			return err
		}
	}
	return l.withRows(func() error { return l.ledger.NoteLoads(j.Session, l.contentsID, map[string]string{ownRows: is}) })
}

func (j *Job) columnNames(l *nodeLoad) []string {
	names := make([]string, len(l.shape.Columns))
	for i, column := range l.shape.Columns {
		names[i] = j.dialect.QuoteName(column.Name)
	}
	return names
}

func (j *Job) insertSQL(l *nodeLoad, rows string) string {
	return fmt.Sprintf("insert into %s (%s)\nselect %[2]s from %s as incoming", j.dialect.Render(l.table), strings.Join(j.columnNames(l), ", "), rows)
}

// incoming checks the rows of a query that has the node's columns, and returns them in the table's types, as something
// that can follow FROM. They are read once, into a temporary table, if staged is set or anything is to be checked.
// The columns in also are passed along.
func (j *Job) incoming(l *nodeLoad, query string, staged bool, also ...string) (string, error) {
	shape, checks := l.shape, j.loading().Checks
	var narrowed []int
	for i, column := range shape.Columns {
		from := shape.inferred[i].Type
		if !j.dialect.Holds(column.Type, from) && mayChangeSilently(j.dialect.ParseType(from), j.dialect.ParseType(column.Type)) {
			narrowed = append(narrowed, i)
		}
	}
	rows := "(\n" + query + "\n)"
	if staged || len(narrowed)+len(checks) > 0 {
		table, err := j.stage(query)
		for i := 0; err == nil && i < len(narrowed); i++ {
			err = j.checkValues(table, shape.inferred[narrowed[i]], shape.Columns[narrowed[i]].Type)
		}
		for i := 0; err == nil && i < len(checks); i++ {
			err = j.checkRows(table, checks[i])
		}
		if err != nil {
			return "", err
		}
		rows = j.dialect.Render(table)
	}
	if cast := shape.castFrom(j.dialect, rows+" as node_rows", also...); cast != "" {
		rows = "(" + cast + ")"
	}
	return rows, nil
}

// mayChangeSilently leaves out text that is too long for its column, which fails aloud.
func mayChangeSilently(from, to dialect.Type) bool {
	return to.Class != dialect.Text && mayRound(from, to)
}

func (j *Job) checkValues(staged dialect.Relation, column dialect.Column, dataType string) error {
	value, found, err := j.changedValue(staged, column, dataType)
	if err != nil || !found {
		return err
	}
	return diag.Errorf(j.node.At, "the data_type of %s is %s, which would change the value %s, so nothing was loaded", column.Name, dataType, value).
		WithHint("choose a type that holds it, or round or cast it under `derived`")
}

func (j *Job) checkRows(staged dialect.Relation, check manifest.Check) error {
	query, _ := j.dialect.PrependCTEs(j.dialect.TrimEnd(check.Query), nil, []string{dialect.DefineCTE(manifest.IncomingRows, j.selectAll(staged))})
	result, err := j.Query("select * from (\n" + query + "\n) as failures limit 1")
	if err != nil || len(result.Rows) == 0 {
		return err
	}
	return diag.Errorf(j.node.At, "%s, so nothing was loaded: %s", strings.TrimRight(check.Message, ". \n"), j.shownRow(result.Columns, result.Rows[0]))
}

func (j *Job) shownRow(columns []dialect.Column, row []py.Value) string {
	parts := make([]string, len(columns))
	for i, column := range columns {
		parts[i] = column.Name + " = " + j.shown(row[i])
	}
	return strings.Join(parts, ", ")
}
