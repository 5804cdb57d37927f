package py

import (
	"errors"
	"fmt"
	"iter"
)

// mappingMethod finds the methods that only read.
func mappingMethod(name string) method[Mapping] {
	switch name {
	case "get":
		return mappingGet
	case "keys":
		return keysView.open
	case "values":
		return valuesView.open
	case "items":
		return itemsView.open
	case "copy":
		return getter("copy", func(m Mapping) *Dict {
			dict, _ := asDict(m)
			return dict.Copy()
		})
	}
	return nil
}

// dictMethod finds the methods that mappingMethod does not.
func dictMethod(name string) method[*Dict] {
	switch name {
	case "update":
		return dictUpdate
	case "pop":
		return dictPop
	case "setdefault":
		return dictSetDefault
	case "popitem":
		return dictPopItem
	case "clear":
		return dictClear
	case "fromkeys":
		return dictFromKeys
	}
	return nil
}

// DictFrom is a call of Python's dict.
func DictFrom(args Args) (*Dict, error) {
	dict := NewDictSize(len(args.Keywords))
	_, err := dictUpdate(dict, args)
	return dict, err
}

func mappingGet(m Mapping, args Args) (Value, error) {
	var key, fallback Value
	if err := args.Unpack("get", "key", &key, "default?", &fallback); err != nil {
		return nil, err
	}
	if value, ok := m.Get(key); ok {
		return value, nil
	}
	return fallback, Hashable(key)
}

// writable returns an error unless a template may change the dict.
func (d *Dict) writable() error {
	if d == nil || d.frozen {
		return errFrozen("dict")
	}
	return nil
}

// putAll takes the items of an object that has keys(), and the pairs of any other.
func (d *Dict) putAll(source Value) error {
	method, keyed, _ := GetAttr(source, "keys")
	if !keyed {
		return d.putPairs(source)
	}
	keys, err := Call(method, Args{})
	if err != nil {
		return err
	}
	for key, err := range Iterate(keys) {
		var item Value
		if err == nil {
			item, _, err = GetItem(source, key)
		}
		if err = errors.Join(err, d.put(key, item)); err != nil {
			return err
		}
	}
	return nil
}

// put is Set for a key that a template chose.
func (d *Dict) put(key, value Value) error {
	if err := Hashable(key); err != nil {
		return err
	}
	d.Set(key, value)
	return CheckItems(d.Len())
}

func dictUpdate(d *Dict, args Args) (Value, error) {
	var source Value = Tuple{}
	if err := errors.Join(d.writable(), Positional(args.Positional...).Unpack("update", "other?", &source)); err != nil {
		return nil, err
	}
	switch source := source.(type) {
	case Undefined:
		if !source.Lenient {
			return nil, source.Err()
		}
	case Mapping:
		d.Update(source)
	default:
		if err := d.putAll(source); err != nil {
			return nil, err
		}
	}
	for _, keyword := range args.Keywords {
		d.Set(keyword.Name, keyword.Value)
	}
	return nil, nil
}

func (d *Dict) putPairs(pairs Value) error {
	for item, err := range Iterate(pairs) {
		if err != nil {
			return err
		}
		pair, err := Collect(item)
		if err != nil {
			return err
		}
		if len(pair) != 2 {
			return fmt.Errorf("a dict is made of pairs, but an element has length %d", len(pair))
		}
		if err := d.put(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func dictPop(d *Dict, args Args) (Value, error) {
	var key, fallback Value = nil, tombstone{}
	if err := errors.Join(d.writable(), args.Unpack("pop", "key", &key, "default?", &fallback)); err != nil {
		return nil, err
	}
	if value, ok := d.Get(key); ok {
		d.Delete(key)
		return value, nil
	}
	if _, absent := fallback.(tombstone); absent {
		return nil, errMissingKey(key)
	}
	return fallback, nil
}

func errMissingKey(key Value) error { return fmt.Errorf("key %s not found", Repr(key)) }

func dictSetDefault(d *Dict, args Args) (Value, error) {
	var key, fallback Value
	if err := args.Unpack("setdefault", "key", &key, "default?", &fallback); err != nil {
		return nil, err
	}
	if value, ok := d.Get(key); ok {
		return value, nil
	}
	if err := d.writable(); err != nil {
		return nil, err
	}
	return fallback, d.put(key, fallback)
}

func dictPopItem(d *Dict, args Args) (Value, error) {
	if err := errors.Join(d.writable(), args.Unpack("popitem")); err != nil {
		return nil, err
	}
	if d.Len() == 0 {
		return nil, errors.New("popitem() needs a dict that has an entry")
	}
	last := d.removeLast()
	return Tuple{last.key, last.value}, nil
}

func dictClear(d *Dict, args Args) (Value, error) {
	if err := errors.Join(d.writable(), args.Unpack("clear")); err != nil {
		return nil, err
	}
	*d = Dict{}
	return nil, nil
}

func dictFromKeys(_ *Dict, args Args) (Value, error) {
	var keys []Value
	var value Value
	if err := args.Unpack("fromkeys", "iterable", &keys, "value?", &value); err != nil {
		return nil, err
	}
	dict := NewDictSize(len(keys))
	for _, key := range keys {
		if err := dict.put(key, value); err != nil {
			return nil, err
		}
	}
	return dict, nil
}

// view is the live result of keys(), values() or items().
type view struct {
	mapping Mapping
	kind    viewKind
}

type viewKind string

const (
	keysView   viewKind = "keys"
	valuesView viewKind = "values"
	itemsView  viewKind = "items"
)

func (kind viewKind) open(m Mapping, args Args) (Value, error) {
	return view{m, kind}, args.Unpack(string(kind))
}

func (v view) TypeName() string { return "dict_" + string(v.kind) }

func (v view) Len() int { return v.mapping.Len() }

func (v view) All() iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		size := v.Len()
		for key, item := range v.mapping.Pairs() {
			switch v.kind {
			case keysView:
				item = key
			case itemsView:
				item = Tuple{key, item}
			}
			if !yield(item, nil) {
				return
			}
			if v.Len() != size {
				yield(nil, errResized)
				return
			}
		}
	}
}

func (v view) values() []Value {
	values, _ := Collect(v)
	return values
}

func (v view) Contains(item Value) (bool, error) {
	if v.kind == keysView {
		return Contains(v.mapping, item)
	}
	return yields(v, item)
}

func (v view) equal(other Value, c *comparison, depth int) bool {
	w, ok := other.(view)
	if !ok || v.kind != w.kind || v.kind == valuesView {
		return false
	}
	if v.kind == itemsView {
		return c.equalPairs(v.mapping, w.mapping, depth)
	}
	keys, err := SetOf(v)
	return err == nil && keys.Equal(w)
}

func (v view) Binary(op Op, other Value, reversed bool) (Value, bool, error) {
	if op != Sub || v.kind == valuesView || !IsIterable(other) {
		return nil, false, nil
	}
	var left Value = v
	if reversed {
		left, other = other, left
	}
	set, err := SetOf(left)
	if err != nil {
		return nil, true, err
	}
	result, err := setMethod("difference")(set, Positional(other))
	return result, true, err
}
