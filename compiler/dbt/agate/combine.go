package agate

import (
	"errors"
	"fmt"
	"slices"

	"purlin/compiler/py"
)

// joinOptions are the arguments of join.
type joinOptions struct {
	leftKey, rightKey, columns     py.Value
	inner, fullOuter, requireMatch bool
}

// join is a left join unless asked otherwise. Without keys it pairs rows by position.
func (t *Table) join(args py.Args) (py.Value, error) {
	var other py.Value
	var o joinOptions
	err := args.Unpack("join", "right_table", &other, "left_key?", &o.leftKey, "right_key?", &o.rightKey,
		"inner?", &o.inner, "full_outer?", &o.fullOuter, "require_match?", &o.requireMatch, "columns?", &o.columns)
	right, isTable := other.(*Table)
	switch {
	case err != nil:
		return nil, err
	case !isTable:
		return nil, fmt.Errorf("join needs a query's result, not %s", py.TypeName(other))
	case o.inner && o.fullOuter:
		return nil, errors.New("a join cannot be both inner and full_outer")
	case o.rightKey == nil:
		o.rightKey = o.leftKey
	}
	added, err := right.joinedColumns(o)
	if err != nil {
		return nil, err
	}
	joined := &Table{names: slices.Clone(t.names), types: slices.Concat(t.types, pick(right.types, added)), output: t.output}
	for _, name := range pick(right.names, added) {
		if slices.Contains(t.names, name) {
			name = py.Str(name) + "2"
		}
		joined.names = append(joined.names, name)
	}
	joined.rows, err = t.joinRows(right, added, o)
	return joined, err
}

// joinedColumns finds the columns that the right table adds: those asked for, or else all but its keys.
func (t *Table) joinedColumns(o joinOptions) (added []int, err error) {
	var listed []int
	if _, computed := o.rightKey.(py.Callable); o.columns != nil {
		listed, err = t.indexes(o.columns)
	} else if o.rightKey != nil && !computed && !o.fullOuter {
		listed, err = t.indexes(o.rightKey)
	}
	for i := range t.names {
		if slices.Contains(listed, i) == (o.columns != nil) {
			added = append(added, i)
		}
	}
	return added, err
}

func (t *Table) joinKeys(key py.Value) ([]py.Value, error) {
	if key == nil {
		return t.positions(), nil
	}
	return t.rowKeys(key)
}

func (t *Table) joinRows(right *Table, added []int, o joinOptions) (rows [][]py.Value, err error) {
	leftKeys, leftErr := t.joinKeys(o.leftKey)
	rightKeys, rightErr := right.joinKeys(o.rightKey)
	if err := errors.Join(leftErr, rightErr); err != nil {
		return nil, err
	}
	byKey, err := right.byKey(rightKeys)
	if err != nil {
		return nil, err
	}
	matched := map[py.Value]bool{}
	for i, row := range t.rows {
		same, _ := byKey.Get(leftKeys[i])
		switch group, found := same.(*Table); {
		case found:
			matched[group] = true
			for _, match := range group.rows {
				rows = append(rows, slices.Concat(row, pick(match, added)))
			}
		case o.requireMatch:
			return nil, fmt.Errorf("the right table has no row for the key %s", py.Repr(leftKeys[i]))
		case !o.inner:
			rows = append(rows, slices.Concat(row, make([]py.Value, len(added))))
		}
	}
	for i, row := range right.rows {
		if group, _ := byKey.Get(rightKeys[i]); o.fullOuter && !matched[group] {
			rows = append(rows, slices.Concat(make([]py.Value, len(t.names)), pick(row, added)))
		}
	}
	return rows, nil
}

// merge stacks the tables that it is given, matching their columns by name. As in agate, t's own rows are not among them.
func (t *Table) merge(args py.Args) (py.Value, error) {
	var tables []py.Value
	if err := args.Unpack("merge", "tables", &tables); err != nil {
		return nil, err
	}
	var names []string
	for _, item := range tables {
		table, ok := item.(*Table)
		if !ok {
			return nil, fmt.Errorf("merge needs queries' results, not %s", py.TypeName(item))
		}
		for _, name := range table.names {
			if !slices.Contains(names, py.Str(name)) {
				names = append(names, py.Str(name))
			}
		}
	}
	var rows [][]py.Value
	for _, item := range tables {
		table := item.(*Table)
		for _, row := range table.rows {
			spread := make([]py.Value, len(names))
			for i, name := range table.names {
				spread[slices.Index(names, py.Str(name))] = row[i]
			}
			rows = append(rows, spread)
		}
	}
	return New(names, rows, t.output), nil
}
