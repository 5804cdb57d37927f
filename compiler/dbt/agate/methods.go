package agate

import (
	"fmt"
	"slices"

	"purlin/compiler/py"
)

func (t *Table) method(name string) py.Func {
	switch name {
	case "select":
		return t.selectColumns
	case "exclude":
		return t.exclude
	case "rename":
		return t.rename
	case "where":
		return t.where
	case "find":
		return t.find
	case "order_by":
		return t.orderBy
	case "distinct":
		return t.distinct
	case "limit":
		return t.limit
	case "group_by":
		return t.groupBy
	case "join":
		return t.join
	case "merge":
		return t.merge
	case "print_table":
		return t.printing(t.grid)
	case "print_csv":
		return t.printing(t.csv)
	case "print_json":
		return t.printing(t.json)
	case "to_csv":
		return t.saving(t.csv)
	case "to_json":
		return t.saving(t.json)
	case "print_structure":
		return t.printing(func(py.Args) (string, error) { return t.String(), nil })
	}
	return nil
}

func (t *Table) withRows(rows [][]py.Value) *Table {
	changed := *t
	changed.rows = rows
	return &changed
}

// indexes finds the columns that key names: one name or position, or a list of them.
func (t *Table) indexes(key py.Value) ([]int, error) {
	keys, isList := py.Sequence(key)
	if !isList {
		keys = []py.Value{key}
	}
	indexes := make([]int, len(keys))
	for i, key := range keys {
		var ok bool
		if indexes[i], ok = py.Index(key, len(t.names)); ok {
			continue
		}
		if indexes[i] = slices.Index(t.names, py.Value(py.Str(key))); indexes[i] < 0 {
			return nil, fmt.Errorf("the table has no column %s; it has %s", py.Repr(key), py.Repr(t.names))
		}
	}
	return indexes, nil
}

func pick[S ~[]T, T any](items S, indexes []int) S {
	picked := make(S, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}

func (t *Table) withColumns(indexes []int) *Table {
	rows := make([][]py.Value, len(t.rows))
	for i, row := range t.rows {
		rows[i] = pick(row, indexes)
	}
	return &Table{pick(t.names, indexes), pick(t.types, indexes), rows, t.output}
}

func (t *Table) columnsArgument(function string, args py.Args) ([]int, error) {
	var key py.Value
	if err := args.Unpack(function, "key", &key); err != nil {
		return nil, err
	}
	return t.indexes(key)
}

func (t *Table) selectColumns(args py.Args) (py.Value, error) {
	indexes, err := t.columnsArgument("select", args)
	return t.withColumns(indexes), err
}

func (t *Table) exclude(args py.Args) (py.Value, error) {
	var unwanted []string
	err := args.Unpack("exclude", "key", &unwanted)
	var kept []int
	for i, name := range t.names {
		if !slices.Contains(unwanted, py.Str(name)) {
			kept = append(kept, i)
		}
	}
	return t.withColumns(kept), err
}

func (t *Table) rename(args py.Args) (py.Value, error) {
	var given py.Value
	if err := args.Unpack("rename", "column_names?", &given); err != nil {
		return nil, err
	}
	list, _ := py.Sequence(given)
	changes, _ := given.(*py.Dict)
	names := make([]string, len(t.names))
	for i, name := range t.names {
		if changed, ok := changes.Get(name); ok {
			name = changed
		} else if i < len(list) {
			name = list[i]
		}
		names[i] = py.Str(name)
	}
	renamed := *t
	renamed.names = distinctNames(names)
	return &renamed, nil
}

// rowKeys computes a key for each row. Key is a column, a list of columns, a macro that takes a row, or None for the whole row.
func (t *Table) rowKeys(key py.Value) ([]py.Value, error) {
	compute := func(row []py.Value) (py.Value, error) { return py.Tuple(row), nil }
	if function, ok := key.(py.Callable); ok {
		compute = func(row []py.Value) (py.Value, error) { return function.Call(py.Positional(t.row(row))) }
	} else if key != nil {
		indexes, err := t.indexes(key)
		if err != nil {
			return nil, err
		}
		compute = func(row []py.Value) (py.Value, error) { return py.Tuple(pick(row, indexes)), nil }
		if _, isList := py.Sequence(key); !isList {
			compute = func(row []py.Value) (py.Value, error) { return row[indexes[0]], nil }
		}
	}
	keys := make([]py.Value, len(t.rows))
	for i, row := range t.rows {
		var err error
		if keys[i], err = compute(row); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func (t *Table) passing(function string, args py.Args) ([][]py.Value, error) {
	var test py.Value
	if err := args.Unpack(function, "test", &test); err != nil {
		return nil, err
	}
	verdicts, err := t.rowKeys(test)
	var rows [][]py.Value
	for i, verdict := range verdicts {
		if py.Truth(verdict) {
			rows = append(rows, t.rows[i])
		}
	}
	return rows, err
}

func (t *Table) where(args py.Args) (py.Value, error) {
	rows, err := t.passing("where", args)
	return t.withRows(rows), err
}

func (t *Table) find(args py.Args) (py.Value, error) {
	rows, err := t.passing("find", args)
	if len(rows) == 0 {
		return nil, err
	}
	return t.row(rows[0]), err
}

func (t *Table) orderBy(args py.Args) (py.Value, error) {
	var key py.Value
	var reverse bool
	if err := args.Unpack("order_by", "key", &key, "reverse?", &reverse); err != nil {
		return nil, err
	}
	keys, err := t.rowKeys(key)
	if err != nil {
		return nil, err
	}
	order := t.positions()
	err = py.Sort(order, func(position py.Value) (py.Value, error) { return nullsLast(keys[position.(int64)]), nil }, reverse)
	return t.atPositions(order), err
}

func (t *Table) positions() []py.Value {
	positions := make([]py.Value, len(t.rows))
	for i := range positions {
		positions[i] = int64(i)
	}
	return positions
}

func (t *Table) atPositions(positions []py.Value) *Table {
	rows := make([][]py.Value, len(positions))
	for i, position := range positions {
		rows[i] = t.rows[position.(int64)]
	}
	return t.withRows(rows)
}

func (t *Table) limit(args py.Args) (py.Value, error) {
	var start, stop, step py.Value
	if err := args.Unpack("limit", "start_or_stop?", &start, "stop?", &stop, "step?", &step); err != nil {
		return nil, err
	}
	if stop == nil && step == nil {
		start, stop = nil, start
	}
	kept, err := py.Slice(py.Tuple(t.positions()), start, stop, step)
	positions, _ := py.Sequence(kept)
	return t.atPositions(positions), err
}

// groups splits the rows by key, in the order in which the keys first appear.
func (t *Table) groups(key py.Value) (py.Tuple, []*Table, error) {
	keys, err := t.rowKeys(key)
	if err != nil {
		return nil, nil, err
	}
	byKey, err := t.byKey(keys)
	var tables []*Table
	for _, group := range byKey.Pairs() {
		tables = append(tables, group.(*Table))
	}
	return byKey.Keys(), tables, err
}

// byKey returns, for each distinct key, the table of the rows that have it.
func (t *Table) byKey(keys []py.Value) (*py.Dict, error) {
	byKey := py.NewDict()
	for i, key := range keys {
		if err := py.Hashable(key); err != nil {
			return byKey, err
		}
		found, _ := byKey.Get(key)
		group, ok := found.(*Table)
		if !ok {
			group = t.withRows(nil)
			byKey.Set(key, group)
		}
		group.rows = append(group.rows, t.rows[i])
	}
	return byKey, nil
}

func (t *Table) distinct(args py.Args) (py.Value, error) {
	var key py.Value
	if err := args.Unpack("distinct", "key?", &key); err != nil {
		return nil, err
	}
	_, groups, err := t.groups(key)
	rows := make([][]py.Value, len(groups))
	for i, group := range groups {
		rows[i] = group.rows[0]
	}
	return t.withRows(rows), err
}

func (t *Table) groupBy(args py.Args) (py.Value, error) {
	var key, keyName, keyType py.Value
	if err := args.Unpack("group_by", "key", &key, "key_name?", &keyName, "key_type?", &keyType); err != nil {
		return nil, err
	}
	keys, groups, err := t.groups(key)
	return &sequence{kind: "TableSet", keys: keys, length: len(groups), at: func(i int) py.Value { return groups[i] }}, err
}
