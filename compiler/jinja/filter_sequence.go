package jinja

import (
	"math/rand/v2"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

func sequenceFilters() map[string]filter {
	length := plain(func(value py.Value) (int64, error) {
		n, err := py.Len(value)
		return int64(n), err
	})
	return map[string]filter{
		"length":   length,
		"count":    length,
		"list":     plain(toList),
		"first":    firstFilter,
		"last":     pickFilter(func(count int) int { return count - 1 }),
		"random":   pickFilter(rand.IntN),
		"reverse":  plain(reverse),
		"join":     joinFilter,
		"sum":      sumFilter,
		"min":      extremeFilter(py.Lt),
		"max":      extremeFilter(py.Gt),
		"sort":     sortFilter,
		"dictsort": dictSortFilter,
		"groupby":  groupByFilter,
	}
}

// items binds a filter's arguments, and returns the items of its value in a new slice.
func (in invocation) items(value py.Value, spec ...any) ([]py.Value, error) {
	if err := in.unpack(spec...); err != nil {
		return nil, err
	}
	return py.Collect(value)
}

func (in invocation) nothingIn() py.Value {
	return in.th.undefined("", "'"+in.name+"' was given an empty sequence")
}

func toList(value py.Value) (*py.List, error) {
	items, err := py.Collect(value)
	return py.NewList(items...), err
}

func firstFilter(in invocation, value py.Value) (py.Value, error) {
	if err := in.unpack(); err != nil {
		return nil, err
	}
	for item, err := range py.Iterate(value) {
		return item, err
	}
	return in.nothingIn(), nil
}

func pickFilter(position func(count int) int) filter {
	return func(in invocation, value py.Value) (py.Value, error) {
		items, err := in.items(value)
		if len(items) == 0 {
			return in.nothingIn(), err
		}
		return items[position(len(items))], err
	}
}

func reverse(value py.Value) (py.Value, error) {
	if is[string](value) {
		return py.Slice(value, nil, nil, int64(-1))
	}
	list, err := toList(value)
	slices.Reverse(list.Items)
	// What Python can walk backwards it gives as an iterator, and the rest as a list.
	if err != nil || is[*py.Generator](value) || is[*py.Set](value) {
		return list, err
	}
	return py.Iter(list)
}

func joinFilter(in invocation, value py.Value) (py.Value, error) {
	var separator, attribute py.Value = "", nil
	items, err := in.items(value, "d?", &separator, "attribute?", &attribute)
	if err != nil {
		return nil, err
	}
	key := in.keyReader(attribute, false)
	return joinTexts(items, py.Str(separator), func(item py.Value) (string, error) {
		part, err := key.read(item)
		return py.Str(part), err
	})
}

// joinTexts stops as soon as the result would be too long.
func joinTexts(items []py.Value, separator string, textOf func(py.Value) (string, error)) (_ string, err error) {
	texts, size := make([]string, len(items)), 0
	for i, item := range items {
		if texts[i], err = textOf(item); err != nil {
			return "", err
		}
		size += len(texts[i]) + len(separator)
		if err := py.CheckText(size - len(separator)); err != nil {
			return "", err
		}
	}
	return strings.Join(texts, separator), nil
}

func sumFilter(in invocation, value py.Value) (py.Value, error) {
	var attribute, sum py.Value = nil, int64(0)
	items, err := in.items(value, "attribute?", &attribute, "start?", &sum)
	if err != nil {
		return nil, err
	}
	key := in.keyReader(attribute, false)
	for _, item := range items {
		if err := in.th.step(); err != nil {
			return nil, err
		}
		if item, err = key.read(item); err != nil {
			return nil, err
		}
		if sum, err = py.Binary(py.Add, sum, item); err != nil {
			return nil, err
		}
	}
	return sum, nil
}

// extremeFilter makes min or max, which give the first of equal items.
func extremeFilter(beats py.Op) filter {
	return func(in invocation, value py.Value) (py.Value, error) {
		var caseSensitive bool
		var attribute, bestKey py.Value
		items, err := in.items(value, "case_sensitive?", &caseSensitive, "attribute?", &attribute)
		if err != nil {
			return nil, err
		}
		best, reader := in.nothingIn(), in.keyReader(attribute, !caseSensitive)
		for i, item := range items {
			key, err := reader.read(item)
			better := i == 0
			if err == nil && !better {
				better, err = ordered(beats, key, bestKey)
			}
			if err != nil {
				return nil, err
			}
			if better {
				best, bestKey = item, key
			}
		}
		return best, nil
	}
}

func sortFilter(in invocation, value py.Value) (py.Value, error) {
	var descending, caseSensitive bool
	var attribute py.Value
	items, err := in.items(value, "reverse?", &descending, "case_sensitive?", &caseSensitive, "attribute?", &attribute)
	if err != nil {
		return nil, err
	}
	return py.NewList(items...), py.Sort(items, in.sortKey(attribute, !caseSensitive), descending)
}

func pairsOf(mapping py.Mapping) []py.Value {
	pairs := make([]py.Value, 0, mapping.Len())
	for key, value := range mapping.Pairs() {
		pairs = append(pairs, py.Tuple{key, value})
	}
	return pairs
}

func dictSortFilter(in invocation, value py.Value) (py.Value, error) {
	var descending, caseSensitive bool
	by := "key"
	if err := in.unpack("case_sensitive?", &caseSensitive, "by?", &by, "reverse?", &descending); err != nil {
		return nil, err
	}
	position := slices.Index([]string{"key", "value"}, by)
	if position < 0 {
		return nil, diag.Problemf("'dictsort' sorts by 'key' or by 'value', not by '%s'", by)
	}
	mapping, err := mappingOf(in.name, value)
	if err != nil {
		return nil, err
	}
	pairs := pairsOf(mapping)
	return py.NewList(pairs...), py.Sort(pairs, in.keyReader(int64(position), !caseSensitive).read, descending)
}
