package py

import (
	"fmt"
	"slices"
)

// sequenceMethod finds the methods that lists, tuples and ranges share.
func sequenceMethod(name string) method[Value] {
	switch name {
	case "index":
		return sequenceIndex
	case "count":
		return sequenceCount
	}
	return nil
}

func listMethod(name string) method[*List] {
	switch name {
	case "append":
		return listAppend
	case "extend":
		return listExtend
	case "insert":
		return listInsert
	case "pop":
		return listPop
	case "remove":
		return listRemove
	case "sort":
		return listSort
	case "reverse":
		return listReverse
	case "clear":
		return listClear
	case "copy":
		return getter("copy", func(l *List) *List { return ListOf(l.Items) })
	}
	return nil
}

func sequenceIndex(sequence Value, args Args) (Value, error) {
	var item, start, stop Value
	if err := args.Unpack("index", "value", &item, "start?", &start, "stop?", &stop); err != nil {
		return nil, err
	}
	items, err := readItems(sequence)
	if err != nil {
		return nil, err
	}
	within, err := slicePositions(len(items), start, stop, nil)
	if err != nil {
		return nil, err
	}
	if i := indexOf(items[within.Start:max(within.Start, within.Stop)], item); i >= 0 {
		return within.at(i), nil
	}
	return nil, fmt.Errorf("%s is not in %s", Repr(item), TypeName(sequence))
}

func sequenceCount(sequence Value, args Args) (Value, error) {
	var item Value
	if err := args.Unpack("count", "value", &item); err != nil {
		return nil, err
	}
	items, err := readItems(sequence)
	var count int64
	for _, candidate := range items {
		if Equal(candidate, item) {
			count++
		}
	}
	return count, err
}

// readItems is Collect for a caller that only reads, and so needs no copy.
func readItems(v Value) ([]Value, error) {
	if items, ok := Sequence(v); ok {
		return items, nil
	}
	return Collect(v)
}

// unpackChange is Unpack for a method that changes the list.
func (l *List) unpackChange(args Args, function string, spec ...any) error {
	if l.frozen {
		return errFrozen("list")
	}
	return args.Unpack(function, spec...)
}

func (l *List) insert(at int, items ...Value) error {
	if err := CheckItems(len(l.Items) + len(items)); err != nil {
		return err
	}
	l.Items = slices.Insert(l.Items, at, items...)
	return nil
}

func listAppend(l *List, args Args) (Value, error) {
	var item Value
	if err := l.unpackChange(args, "append", "object", &item); err != nil {
		return nil, err
	}
	return nil, l.insert(len(l.Items), item)
}

func listExtend(l *List, args Args) (Value, error) {
	var items []Value
	if err := l.unpackChange(args, "extend", "iterable", &items); err != nil {
		return nil, err
	}
	return nil, l.insert(len(l.Items), items...)
}

func listInsert(l *List, args Args) (Value, error) {
	var at int
	var item Value
	if err := l.unpackChange(args, "insert", "index", &at, "object", &item); err != nil {
		return nil, err
	}
	if at < 0 {
		at += len(l.Items)
	}
	return nil, l.insert(min(max(at, 0), len(l.Items)), item)
}

func listPop(l *List, args Args) (Value, error) {
	index := int64(-1)
	if err := l.unpackChange(args, "pop", "index?", &index); err != nil {
		return nil, err
	}
	at, ok := Index(index, len(l.Items))
	if !ok {
		return nil, fmt.Errorf("pop(): a list of %d items has no item %d", len(l.Items), index)
	}
	item := l.Items[at]
	l.Items = slices.Delete(l.Items, at, at+1)
	return item, nil
}

func listRemove(l *List, args Args) (Value, error) {
	var item Value
	if err := l.unpackChange(args, "remove", "value", &item); err != nil {
		return nil, err
	}
	at := indexOf(l.Items, item)
	if at < 0 {
		return nil, fmt.Errorf("remove(): %s is not in list", Repr(item))
	}
	l.Items = slices.Delete(l.Items, at, at+1)
	return nil, nil
}

func listSort(l *List, args Args) (Value, error) {
	var function Value
	var reverse bool
	if err := l.unpackChange(args, "sort", "key?", &function, "reverse?", &reverse); err != nil {
		return nil, err
	}
	var key func(Value) (Value, error)
	if function != nil {
		key = func(item Value) (Value, error) { return Call(function, Positional(item)) }
	}
	return nil, Sort(l.Items, key, reverse)
}

func listReverse(l *List, args Args) (Value, error) {
	if err := l.unpackChange(args, "reverse"); err != nil {
		return nil, err
	}
	slices.Reverse(l.Items)
	return nil, nil
}

func listClear(l *List, args Args) (Value, error) {
	if err := l.unpackChange(args, "clear"); err != nil {
		return nil, err
	}
	l.Items = nil
	return nil, nil
}
