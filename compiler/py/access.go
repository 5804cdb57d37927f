package py

import "fmt"

// method is a method that is not yet bound to a value. Types find theirs with a switch on the name,
// which costs nothing at start-up and allocates nothing.
type method[T any] func(receiver T, args Args) (Value, error)

// bind returns what GetAttr does for a method, which is nil when the type has none of that name.
func bind[T any](receiver T, m method[T]) (Value, bool, error) {
	if m == nil {
		return nil, false, nil
	}
	return Func(func(args Args) (Value, error) { return m(receiver, args) }), true, nil
}

// getter makes a method without parameters.
func getter[T, R any](name string, get func(T) R) method[T] {
	return func(receiver T, args Args) (Value, error) {
		if err := args.Unpack(name); err != nil {
			return nil, err
		}
		return get(receiver), nil
	}
}

// Call calls f.
func Call(f Value, args Args) (Value, error) {
	if callable, ok := f.(Callable); ok {
		return callable.Call(args)
	}
	return nil, fmt.Errorf("a value of type %s cannot be called", TypeName(f))
}

// CallMethod is Python's receiver.name(args).
func CallMethod(receiver Value, name string, args Args) (Value, error) {
	function, found, err := GetAttr(receiver, name)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("a %s has no method '%s'", TypeName(receiver), name)
	}
	return Call(function, args)
}

// GetAttr is Python's getattr. It does not fall back on items, as Jinja's dot does.
func GetAttr(v Value, name string) (value Value, found bool, err error) {
	switch v := v.(type) {
	case string:
		return bind(v, strMethod(name))
	case *Dict:
		if m := dictMethod(name); m != nil {
			return bind(v, m)
		}
	case *List:
		if m := listMethod(name); m != nil {
			return bind(v, m)
		}
		return bind(Value(v), sequenceMethod(name))
	case Tuple:
		return bind(Value(v), sequenceMethod(name))
	case HasAttrs:
		if value, found, err = v.Attr(name); found || err != nil {
			return value, found, err
		}
	}
	if mapping, ok := v.(Mapping); ok {
		return bind(mapping, mappingMethod(name))
	}
	return numberAttr(v, name)
}

// GetItem is Python's v[key]. A missing key, a key of the wrong type and a value that has no items
// are all not found, as Jinja wants.
func GetItem(v, key Value) (value Value, found bool, err error) {
	if items, ok := Sequence(v); ok {
		if i, ok := Index(key, len(items)); ok {
			return items[i], true, nil
		}
		return nil, false, nil
	}
	switch v := v.(type) {
	case string:
		value, found = charAt(v, key)
	case HasItems:
		return v.Item(key)
	case Mapping:
		value, found = v.Get(key)
	}
	return value, found, nil
}

// Index returns the position that an integer key names among length items; a negative one counts from the end.
func Index(key Value, length int) (int, bool) {
	i, ok := AsInt(key)
	if i < 0 {
		i += int64(length)
	}
	return int(i), ok && i >= 0 && i < int64(length)
}

func charAt(text string, key Value) (Value, bool) {
	if _, ok := AsInt(key); !ok {
		return nil, false
	}
	if isASCII(text) {
		if i, ok := Index(key, len(text)); ok {
			return text[i : i+1], true
		}
		return nil, false
	}
	runes := []rune(text)
	if i, ok := Index(key, len(runes)); ok {
		return string(runes[i]), true
	}
	return nil, false
}
