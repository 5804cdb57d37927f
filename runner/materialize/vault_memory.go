package materialize

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"purlin/compiler/py"
)

// vaultNote is the key of a vaultMemory among a table's notes in the ledger.
const vaultNote = "vault"

// mostLeftOutKeys is about how many unchanged keys of a batch the ledger lists. It keeps full daily extracts from filling it.
const mostLeftOutKeys = 1000

// vaultMemory is what the ledger knows of a vault table besides its load dates. Its JSON is part of the ledger's format.
type vaultMemory struct {
	// Rows is how many the table had after its last load. Any other count shows that somebody else has changed it.
	Rows int64 `json:"rows"`
	// Era goes up whenever Formulas change, from 1. Checksums of another era say nothing.
	Era      int64             `json:"era"`
	Formulas map[string]string `json:"formulas"`
	// Since has, for each column, the era from which its stored values can be compared with the source's.
	Since map[string]int64 `json:"since"`
}

// recall reads the table's memory, and begins a new era if its columns are computed differently now.
func (v *vaultLoad) recall() error {
	notes, err := v.ledger.Loads(v.Session, v.contentsID)
	if err != nil {
		return err
	}
	if note := notes[vaultNote]; note != "" {
		if err := json.Unmarshal([]byte(note), &v.was); err != nil {
			return fmt.Errorf("the ledger's note on the loads of %s is damaged: %w", v.node.Name, err)
		}
	}
	v.is = v.was.under(v.formulas(), v.descriptive())
	since := py.NewDict()
	for column, era := range v.is.Since {
		since.Set(column, era)
	}
	v.with.Update(py.DictOf("era", v.is.Era, "since", since))
	if v.stored, err = v.rowCount(v.nodeLoad.table); err != nil || v.stored >= v.was.Rows {
		return err
	}
	// Whoever has taken the newest rows out has taken back their batches.
	kept, err := v.ask("newest_stored")
	if err == nil {
		v.with.Set("forget_after", py.Str(kept.Rows[0][0]))
	}
	return err
}

// formulas returns, for each column, a text that changes whenever the column may get other values from the same source rows.
func (v *vaultLoad) formulas() map[string]string {
	formulas := map[string]string{}
	for column, dataType := range v.with.Dict("types").Pairs() {
		formulas[py.Str(column)] = v.with.Dict("formulas").Text(py.Str(column)) + " as " + py.Str(dataType)
	}
	if hashdiff := v.with.Text("hashdiff"); hashdiff != "" {
		formulas[hashdiff] += " for " + strings.Join(v.with.Strings("payload"), ", ")
	}
	formulas["order by"] = strings.Join(v.with.Strings("winner_first"), ", ")
	return formulas
}

// descriptive returns the names of the descriptive columns, each with the one that the memory has for it.
func (v *vaultLoad) descriptive() map[string]string {
	names := map[string]string{}
	for _, name := range slices.Concat(v.with.Strings("members"), v.with.Strings("payload")) {
		names[name] = name
	}
	for _, column := range v.shape.Columns {
		name := v.dialect.QuoteName(column.Name)
		if _, known := v.was.Formulas[name]; known || names[name] == "" || column.RenamedFrom == "" {
			continue
		}
		for former := range v.was.Formulas {
			if strings.EqualFold(former, v.dialect.QuoteName(column.RenamedFrom)) {
				names[name] = former
			}
		}
	}
	return names
}

// under returns the memory as it is under some formulas. Descriptive columns hold the source's own values,
// so they can be compared for as long as they have been there, under any name.
func (m vaultMemory) under(formulas, descriptive map[string]string) vaultMemory {
	if maps.Equal(m.Formulas, formulas) {
		return m
	}
	next := vaultMemory{Rows: m.Rows, Era: m.Era + 1, Formulas: formulas, Since: map[string]int64{}}
	for column, formula := range formulas {
		next.Since[column] = next.Era
		if m.Formulas[column] == formula {
			next.Since[column] = m.Since[column]
		} else if since, had := m.Since[descriptive[column]]; had {
			next.Since[column] = since
		}
	}
	return next
}

// wasEdited reports whether the table has gained or lost rows since its last load.
func (v *vaultLoad) wasEdited() bool { return v.was.Era > 0 && v.was.Rows != v.stored }

// skips reports whether batches that the ledger knows are passed over.
func (v *vaultLoad) skips() bool {
	return v.with.Bool("high_water_mark") && v.was.Era == v.is.Era && !v.wasEdited()
}

// remember writes the batches that were read into the ledger.
func (v *vaultLoad) remember() (err error) {
	if !v.with.Bool("dates") {
		return nil
	}
	if v.wasEdited() {
		err = v.change("distrust")
		v.with.Delete("forget_after")
	} else if v.overlaps {
		err = v.change("unsettle", v.batches, v.late)
	}
	if err == nil {
		v.is.Rows, err = v.rowCount(v.nodeLoad.table)
	}
	if err == nil && v.with.Bool("hashdiff") {
		err = v.noteLeftOut()
	}
	if err == nil {
		err = v.change("note_batches", v.batches)
	}
	if err != nil || v.is.Era == v.was.Era && v.is.Rows == v.was.Rows {
		return err
	}
	note, err := json.Marshal(v.is)
	if err != nil {
		return err
	}
	return v.ledger.NoteLoads(v.Session, v.contentsID, map[string]string{vaultNote: string(note)})
}

// noteLeftOut lists the keys that were read and not stored, by which a batch that grows can be told from one that is replaced.
func (v *vaultLoad) noteLeftOut() error {
	if some, err := v.finds("any_left_out", v.batches, v.is.Rows-v.stored); err != nil || !some {
		return err
	}
	return v.change("note_left_out", v.offered, v.batches, int64(mostLeftOutKeys))
}

func (v *vaultLoad) change(name string, args ...any) error {
	script, err := v.statement(name, args...)
	if err == nil {
		_, err = v.Exec(script)
	}
	return err
}
