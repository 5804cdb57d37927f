package jinja

import (
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

func lazyFilters() map[string]filter {
	return map[string]filter{
		"map":        lazy(mapItems),
		"select":     lazy(selection{keep: true}.start),
		"reject":     lazy(selection{}.start),
		"selectattr": lazy(selection{keep: true, byAttribute: true}.start),
		"rejectattr": lazy(selection{byAttribute: true}.start),
		"unique":     lazy(uniqueItems),
		"items":      lazy(mappingItems),
		"batch":      lazy(batches),
		"slice":      lazy(columns),
	}
}

// lazy makes a filter that gives a generator. As in Python, nothing is done, and so nothing
// fails, until the first item is asked for.
func lazy(start func(invocation, py.Value) (py.Next, error)) filter {
	return func(in invocation, value py.Value) (py.Value, error) {
		var next py.Next
		return py.NewGenerator(func() (item py.Value, ok bool, err error) {
			// A loop can stack generators without end, and each is a level of Go's stack.
			in.th.evalDepth++
			defer func() { in.th.evalDepth-- }()
			if in.th.evalDepth > maxEvalDepth {
				return nil, false, evalDepthError()
			}
			if next == nil {
				if next, err = start(in, value); err != nil {
					return nil, false, err
				}
			}
			return next()
		}), nil
	}
}

func nextOf(value py.Value) (py.Next, error) {
	generator, err := py.Iter(value)
	return generator.Next, err
}

// transformed gives what change makes of each item, except those that it does not keep.
func transformed(value py.Value, change func(py.Value) (result py.Value, keep bool, err error)) (py.Next, error) {
	next, err := nextOf(value)
	return func() (py.Value, bool, error) {
		for {
			item, ok, err := next()
			if !ok {
				return nil, false, err
			}
			if result, keep, err := change(item); keep || err != nil {
				return result, err == nil, err
			}
		}
	}, err
}

// inner takes the name of a filter or a test from the front of the arguments, and leaves it the rest.
func (in invocation) inner() invocation {
	in.name = py.Str(in.args.Positional[0])
	in.args.Positional = in.args.Positional[1:]
	return in
}

func mapItems(in invocation, value py.Value) (py.Next, error) {
	if !py.Truth(value) {
		return nextOf(py.Tuple{})
	}
	change, err := mapper(in)
	if err != nil {
		return nil, err
	}
	return transformed(value, func(item py.Value) (py.Value, bool, error) {
		result, err := change(item)
		return result, true, err
	})
}

func mapper(in invocation) (func(py.Value) (py.Value, error), error) {
	if len(in.args.Positional) == 0 {
		var attribute, fallback py.Value
		err := in.unpack("attribute", &attribute, "default?", &fallback)
		reader := in.keyReader(attribute, false)
		reader.fallback = fallback
		return reader.read, err
	}
	in = in.inner()
	apply := in.th.builtins.filters[in.name]
	if apply == nil {
		return nil, in.th.builtins.unknownFilter(in.name)
	}
	return func(item py.Value) (py.Value, error) {
		if err := in.th.watch(); err != nil {
			return nil, err
		}
		return sizeChecked(apply(in, item))
	}, nil
}

// selection is one of select, reject, selectattr and rejectattr.
type selection struct{ keep, byAttribute bool }

func (s selection) start(in invocation, value py.Value) (py.Next, error) {
	if !py.Truth(value) {
		return nextOf(py.Tuple{})
	}
	var reader keyReader
	if s.byAttribute {
		if len(in.args.Positional) == 0 {
			return nil, diag.Problemf("'%s' needs the name of an attribute", in.name)
		}
		reader, in.args.Positional = in.keyReader(in.args.Positional[0], false), in.args.Positional[1:]
	}
	var holds test = func(_ invocation, item py.Value) (bool, error) { return py.Truth(item), nil }
	if len(in.args.Positional) > 0 {
		in = in.inner()
		if holds = in.th.builtins.tests[in.name]; holds == nil {
			return nil, in.th.builtins.unknownTest(in.name)
		}
	}
	return transformed(value, func(item py.Value) (py.Value, bool, error) {
		key, err := reader.read(item)
		if err != nil {
			return nil, false, err
		}
		passed, err := holds(in, key)
		return item, passed == s.keep, err
	})
}

func uniqueItems(in invocation, value py.Value) (py.Next, error) {
	var caseSensitive bool
	var attribute py.Value
	if err := in.unpack("case_sensitive?", &caseSensitive, "attribute?", &attribute); err != nil {
		return nil, err
	}
	var seen py.Set
	reader := in.keyReader(attribute, !caseSensitive)
	return transformed(value, func(item py.Value) (py.Value, bool, error) {
		key, err := reader.read(item)
		if err != nil {
			return nil, false, err
		}
		first, err := seen.Add(key)
		return item, first, err
	})
}

func mappingItems(in invocation, value py.Value) (py.Next, error) {
	if err := in.unpack(); err != nil {
		return nil, err
	}
	if py.IsUndefined(value) {
		return nextOf(value)
	}
	mapping, err := mappingOf(in.name, value)
	if err != nil {
		return nil, err
	}
	return nextOf(py.NewList(pairsOf(mapping)...))
}

// batches cuts a sequence into lists of a size.
func batches(in invocation, value py.Value) (py.Next, error) {
	var size int
	var filler py.Value
	items, err := in.items(value, "linecount", &size, "fill_with?", &filler)
	if err != nil {
		return nil, err
	}
	if size <= 0 {
		return nil, diag.Problemf("the size of a 'batch' must be above zero")
	}
	if filler != nil {
		if err := py.CheckItems(size); err != nil {
			return nil, err
		}
		for len(items)%size != 0 {
			items = append(items, filler)
		}
	}
	all := py.NewList()
	for batch := range slices.Chunk(items, size) {
		all.Items = append(all.Items, py.NewList(batch...))
	}
	return nextOf(all)
}

// columns cuts a sequence into a number of lists, the longer ones first.
func columns(in invocation, value py.Value) (py.Next, error) {
	var count int
	var filler py.Value
	items, err := in.items(value, "slices", &count, "fill_with?", &filler)
	if err != nil {
		return nil, err
	}
	if count <= 0 {
		return nil, diag.Problemf("the number of lists that 'slice' makes must be above zero")
	}
	size, longer, given := len(items)/count, len(items)%count, 0
	return func() (py.Value, bool, error) {
		if given++; given > count {
			return nil, false, nil
		}
		length := size
		if given <= longer {
			length++
		}
		column := py.ListOf(items[:length])
		if items = items[length:]; given > longer && filler != nil {
			column.Items = append(column.Items, filler)
		}
		return column, true, nil
	}, nil
}
