package materialize

import (
	"fmt"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// mostListedDates is how many load dates a statement names one by one. Beyond it, all from the first on are read.
const mostListedDates = 200

// vaultLoad is one load of a Data Vault table. A batch is the rows of one load date.
// The statements are those of macros/node_types/vault/load_*.sql, where `with` is described as `load`.
type vaultLoad struct {
	*Job
	*nodeLoad
	with *py.Dict
	// was is what the ledger remembers, and is what it will. stored is how many rows the table has.
	was, is vaultMemory
	stored  int64
	// pending are the first load dates that cannot be skipped, in order, and newest is the source's last.
	pending []string
	newest  string
	// offered is the rows that have been read, and batches sums them up by load date.
	offered, batches string
	// overlaps is set if a batch is no newer than one that was loaded before, and late is the first date that gains a row so.
	overlaps bool
	late     string
}

// loadVault adds the rows that pick chooses from the batches that are new or have changed.
func (j *Job) loadVault(l *nodeLoad, pick func(*vaultLoad) (query string, err error)) error {
	v := &vaultLoad{Job: j, nodeLoad: l, with: j.loading().With.Copy()}
	if err := inOrder(v.describe, v.recall, v.survey); err != nil || len(v.pending) == 0 {
		return err
	}
	additions, err := pick(v)
	if err != nil {
		return err
	}
	return j.Atomically(func() error {
		if err := j.main(j.insertSQL(l, "(\n"+additions+"\n)"), false); err != nil {
			return err
		}
		return l.withRows(v.remember)
	})
}

// loadFirstRows is the way of loading hubs, links and whatever else keeps one row for each key.
func (j *Job) loadFirstRows(l *nodeLoad) error {
	return j.loadVault(l, func(v *vaultLoad) (string, error) {
		single, refusesTies := v.with.Bool("single_batch"), v.with.Bool("refuses_ties")
		repeated, err := v.read(len(v.pending) <= mostListedDates, single || refusesTies)
		rows := v.offered
		if err == nil && repeated && refusesTies {
			rows, err = v.breakTies(rows)
		}
		if err != nil {
			return "", err
		}
		return v.statement("first_rows", rows, repeated || !single)
	})
}

// describe completes what the node's type has said with what only the runner knows.
func (v *vaultLoad) describe() error {
	if !v.with.Has("rows") {
		return diag.Errorf(v.node.At, "the type %s asks for the way of loading '%s' without its arguments", v.node.Declared.Type, v.node.Declared.Load).
			WithHint("let it extend one of the Data Vault types")
	}
	var ephemerals []string
	for _, ephemeral := range v.node.Compiled.CTEs {
		ephemerals = append(ephemerals, ephemeral.SQL)
	}
	rows, _ := v.dialect.PrependCTEs(v.with.Text("rows"), nil, ephemerals)
	types := py.NewDict()
	for _, column := range v.shape.Columns {
		types.Set(v.dialect.QuoteName(column.Name), column.Type)
	}
	v.with.Update(py.DictOf(
		"rows", rows, "table", v.dialect.Render(v.nodeLoad.table), "columns", py.NewList(types.Keys()...), "types", types,
		"contents_id", v.contentsID, "dates", nil))
	if dates, exists := v.ledger.LoadDates(); exists {
		v.with.Set("dates", v.dialect.Render(dates))
	}
	return nil
}

// survey finds the batches to load, by comparing a checksum of each with the ledger's.
func (v *vaultLoad) survey() error {
	survey, err := v.staged("survey", v.skips())
	if err != nil {
		return err
	}
	totals, err := v.ask("survey_totals", survey)
	if err != nil {
		return err
	}
	undated, deliveries, first, last := count(totals.Rows[0][0]), count(totals.Rows[0][1]), totals.Rows[0][2], totals.Rows[0][3]
	switch {
	case undated > 0:
		return diag.Errorf(v.node.At, "the source of %s has rows whose load date is NULL, so nothing was loaded", v.node.Name).
			WithHint("give every row one, under ldts in the stage")
	case deliveries > 1 && v.with.Bool("single_batch"):
		return diag.Errorf(v.node.Declared.Places["single_batch"], "%s says single_batch, but its source holds %d load dates, from %s to %s, so nothing was loaded",
			v.node.Name, deliveries, py.Str(first), py.Str(last)).WithHint("remove single_batch")
	case deliveries > 0:
		v.newest = py.Str(last)
	}
	pending, err := v.ask("pending_dates", survey, int64(mostListedDates+1))
	if err != nil {
		return err
	}
	for _, row := range pending.Rows {
		v.pending = append(v.pending, py.Str(row[0]))
	}
	return nil
}

// read stages the pending batches: just those if listed is set, and else all from the first on. The ledger gets its sums
// from these rows, so it is right even if the source has changed since the survey.
// repeated is false if no batch has a key twice, which is looked into only with byKey.
func (v *vaultLoad) read(listed, byKey bool) (repeated bool, err error) {
	query, err := v.statement("batch_rows", v.pending, listed, v.newest)
	if err != nil {
		return false, err
	}
	if v.offered, err = v.incoming(v.nodeLoad, query, true, v.with.Strings("extra_columns")...); err != nil {
		return false, err
	}
	if v.batches, err = v.staged("batches", v.offered, byKey); err != nil {
		return false, err
	}
	if v.overlaps, err = v.finds("overlap", v.batches); err != nil || !byKey {
		return true, err
	}
	return v.finds("repeated_keys", v.batches)
}

// statement returns the SQL of the macro get_vault_NAME_sql.
func (v *vaultLoad) statement(name string, args ...any) (string, error) {
	return v.text(fmt.Sprintf("dbt.get_vault_%s_sql", name), append([]any{v.with}, args...)...)
}

func (v *vaultLoad) ask(name string, args ...any) (*dialect.Result, error) {
	query, err := v.statement(name, args...)
	if err != nil {
		return nil, err
	}
	return v.Query(query)
}

// finds reports whether a statement gives any row.
func (v *vaultLoad) finds(name string, args ...any) (bool, error) {
	result, err := v.ask(name, args...)
	return err == nil && len(result.Rows) > 0, err
}

// staged runs a statement into a temporary table, and returns its name.
func (v *vaultLoad) staged(name string, args ...any) (string, error) {
	query, err := v.statement(name, args...)
	if err != nil {
		return "", err
	}
	table, err := v.stage(query)
	return v.dialect.Render(table), err
}

func count(cell py.Value) int64 {
	n, _ := py.AsInt(cell)
	return n
}
