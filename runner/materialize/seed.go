package materialize

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/dbt/agate"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/compiler/seed"
	"purlin/runner/event"
)

// Seed reads the node's CSV file.
func (j *Job) Seed() (*seed.File, error) {
	if j.seedFile != nil {
		return j.seedFile, nil
	}
	var err error
	j.seedFile, err = seed.Read(j.ctx, filepath.Join(j.run.Project.Workspace.Dir, j.node.At.File), seed.OptionsOf(j.node, j.dialect))
	return j.seedFile, err
}

func (j *Job) seed() error {
	file, err := j.Seed()
	if err != nil {
		return err
	}
	if file.HeaderUnderTitle > 0 {
		j.log(event.Info, "%s: line %d is taken for the header, and what is above it for a title", j.node.At.File, file.HeaderUnderTitle)
	}
	if file.EmptyAtEnd > 0 {
		j.log(event.Info, `%s: rows of nothing but separators at the end are left out (%d). To keep one as a row of NULLs, write "" in a cell`, j.node.At.File, file.EmptyAtEnd)
	}
	return j.build(dialect.Table, func(t *target) error {
		if t.existing != nil && !t.isA(dialect.Table) {
			return j.wrongKind(t)
		}
		afresh, err := j.holds("should_full_refresh")
		if err != nil {
			return err
		}
		if j.overridden("create_csv_table", "reset_csv_table", "load_csv_rows") {
			err = j.seedByMacros(t, afresh)
		} else {
			err = j.loadSeed(t, afresh)
		}
		code := "INSERT"
		if afresh {
			code = "CREATE"
		}
		j.Templates().Store("main", &dbt.Response{Message: fmt.Sprintf("%s %d", code, file.Count), Code: code, RowsAffected: file.Count}, nil)
		return err
	})
}

// loadSeed keeps a table that already has the file's columns, and with it its grants and tags.
func (j *Job) loadSeed(t *target, afresh bool) error {
	if t.existing != nil && !afresh {
		stored, err := j.Columns(t.Relation)
		if err != nil {
			return err
		}
		sameColumn := func(a, b dialect.Column) bool { return a.Name == b.Name && j.dialect.SameType(a.Type, b.Type) }
		if slices.EqualFunc(stored, j.seedColumns(), sameColumn) {
			return j.Atomically(func() error {
				if _, err := j.Exec("delete from " + j.dialect.Render(t.Relation)); err != nil {
					return err
				}
				return j.fillSeed(t.Relation)
			})
		}
	}
	return j.replaceAside(t, func(aside dialect.Relation) error {
		if _, err := j.createSeed(aside); err != nil {
			return err
		}
		return j.fillSeed(aside)
	})
}

func (j *Job) seedByMacros(t *target, afresh bool) error {
	if err := j.checkAuditable(); err != nil {
		return err
	}
	rows, err := j.seedTable(py.Args{})
	if err != nil {
		return err
	}
	j.Templates().Store("agate_table", &dbt.Response{Message: "OK"}, rows.(*agate.Table))
	model := j.variable("model")
	if t.existing == nil {
		err = j.do("create_csv_table", model, rows)
	} else {
		err = j.do("reset_csv_table", model, afresh, *t.existing, rows)
	}
	if err != nil {
		return err
	}
	j.published(t)
	return j.do("load_csv_rows", model, rows)
}

// seedColumns returns the file's columns as the catalog will have them.
func (j *Job) seedColumns() []dialect.Column {
	quoted := j.dialect.DefaultQuoting.Identifier
	if configured, ok := j.node.Config.Value("quote_columns").(bool); ok {
		quoted = configured
	}
	columns := make([]dialect.Column, len(j.seedFile.Columns))
	for i, column := range j.seedFile.Columns {
		columns[i] = dialect.Column{Name: j.dialect.Stored(column.Name, quoted), Type: column.Type}
	}
	return columns
}

func (j *Job) createSeed(table dialect.Relation) (string, error) {
	var definitions []string
	for _, column := range j.seedColumns() {
		definitions = append(definitions, j.dialect.QuoteName(column.Name)+" "+column.Type)
	}
	create := fmt.Sprintf("create table %s (%s)", j.dialect.Render(table), strings.Join(definitions, ", "))
	return create, j.main(create, false)
}

func (j *Job) fillSeed(table dialect.Relation) error {
	_, err := j.Load(table, j.seedColumns(), j.seedFile.Rows())
	return err
}

// seedTable is load_agate_table().
func (j *Job) seedTable(py.Args) (py.Value, error) {
	file, err := j.Seed()
	if err != nil {
		return nil, err
	}
	rows, err := file.Result()
	if err != nil {
		return nil, err
	}
	return j.run.Project.Env.NewTable(rows), nil
}

func (j *Job) createSeedTable(py.Args) (py.Value, error) {
	if _, err := j.Seed(); err != nil {
		return nil, err
	}
	return j.createSeed(j.node.Relation)
}

func (j *Job) loadSeedRows(py.Args) (py.Value, error) {
	if _, err := j.Seed(); err != nil {
		return nil, err
	}
	return "", j.fillSeed(j.node.Relation)
}
