package materialize

import (
	"slices"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// call calls a macro. Relations, columns and lists of text may be passed as they are.
func (j *Job) call(macro string, args ...any) (py.Value, error) {
	for i, arg := range args {
		args[i] = j.value(arg)
	}
	return j.Templates().Call(macro, py.Positional(args...))
}

func (j *Job) value(arg any) py.Value {
	switch arg := arg.(type) {
	case dialect.Relation:
		return j.run.Project.Env.Relation(arg)
	case []dialect.Column:
		list := py.NewList()
		for _, column := range arg {
			list.Items = append(list.Items, j.run.Project.Env.Column(column))
		}
		return list
	case []string:
		return py.ListOf(arg)
	}
	return arg
}

// do calls a macro for what it does.
func (j *Job) do(macro string, args ...any) error {
	_, err := j.call(macro, args...)
	return err
}

// text calls a macro for the SQL that it gives.
func (j *Job) text(macro string, args ...any) (string, error) {
	value, err := j.call(macro, args...)
	return py.Str(value), err
}

// holds calls a macro that answers yes or no.
func (j *Job) holds(macro string, args ...any) (bool, error) {
	value, err := j.call(macro, args...)
	return py.Truth(value), err
}

// query runs the SELECT that a macro gives.
func (j *Job) query(macro string, args ...any) (*dialect.Result, error) {
	sql, err := j.text(macro, args...)
	if err != nil {
		return nil, err
	}
	return j.Query(sql)
}

// exec runs the statements that a macro gives, if it gives any.
func (j *Job) exec(macro string, args ...any) error {
	script, err := j.text(macro, args...)
	if err == nil && strings.TrimSpace(script) != "" {
		_, err = j.Exec(j.headerOnce(script))
	}
	return err
}

// relationFrom calls a macro that gives a relation.
func (j *Job) relationFrom(macro string, args ...any) (dialect.Relation, error) {
	value, err := j.call(macro, args...)
	if err != nil {
		return dialect.Relation{}, err
	}
	relation, ok := dbt.AsRelation(value)
	if !ok {
		err = diag.Problemf("%s must return a relation, not %s", macro, py.Repr(value))
	}
	return relation, err
}

// has reports whether the warehouse's macros, or the project's, include one.
func (j *Job) has(macro string) bool {
	found, _ := j.Templates().Dispatched(macro)
	return found != nil
}

// overridden reports whether a project or package has its own version of any of the macros.
func (j *Job) overridden(macros ...string) bool {
	return slices.ContainsFunc(macros, func(name string) bool {
		macro, builtin := j.Templates().Dispatched(name)
		return macro != nil && !builtin
	})
}

// variable returns what a name means to the node's templates now.
func (j *Job) variable(name string) py.Value {
	value, _ := j.Templates().Lookup(name)
	return value
}
