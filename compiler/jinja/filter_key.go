package jinja

import (
	"strconv"
	"strings"

	"purlin/compiler/py"
)

// keyReader reads from an item what a filter's attribute argument names, such as 'owner.name' or 0.
type keyReader struct {
	th   *Thread
	path []py.Value
	// fallback replaces what is undefined, unless it is None.
	fallback   py.Value
	ignoreCase bool
}

// keyReader returns a reader for attribute. With None it reads the item itself.
func (in invocation) keyReader(attribute py.Value, ignoreCase bool) keyReader {
	k := keyReader{th: in.th, ignoreCase: ignoreCase}
	switch attribute := attribute.(type) {
	case nil:
	case string:
		for part := range strings.SplitSeq(attribute, ".") {
			k.path = append(k.path, pathStep(part))
		}
	default:
		k.path = []py.Value{attribute}
	}
	return k
}

func pathStep(part string) py.Value {
	if part != "" && isDigit(part[0]) {
		if index, err := strconv.ParseInt(part, 10, 64); err == nil {
			return index
		}
	}
	return part
}

func (k keyReader) read(item py.Value) (_ py.Value, err error) {
	for _, step := range k.path {
		if item, err = k.th.item(item, step); err != nil {
			return nil, err
		}
		if k.fallback != nil && py.IsUndefined(item) {
			item = k.fallback
		}
	}
	if text, ok := item.(string); ok && k.ignoreCase {
		return py.Lower(text), k.th.watch()
	}
	return item, nil
}

// sortKey reads a list of keys, since sort takes several attributes with commas between them.
func (in invocation) sortKey(attribute py.Value, ignoreCase bool) func(py.Value) (py.Value, error) {
	var readers []keyReader
	if names, ok := attribute.(string); ok {
		for name := range strings.SplitSeq(names, ",") {
			readers = append(readers, in.keyReader(name, ignoreCase))
		}
	} else {
		readers = append(readers, in.keyReader(attribute, ignoreCase))
	}
	return func(item py.Value) (_ py.Value, err error) {
		keys := make(py.Tuple, len(readers))
		for i, reader := range readers {
			if keys[i], err = reader.read(item); err != nil {
				return nil, err
			}
		}
		return keys, nil
	}
}
