package py

// Value returns the value of a string key, or nil if it is absent.
func (d *Dict) Value(key string) Value {
	if at, _ := d.findText(key); at >= 0 {
		return d.entries[at].value
	}
	return nil
}

// Has reports whether a string key is present, even as None.
func (d *Dict) Has(key string) bool {
	at, _ := d.findText(key)
	return at >= 0
}

// Text returns the str of a value, or "" if it is absent or None.
func (d *Dict) Text(key string) string { return TextOf(d.Value(key)) }

// Bool returns the truth of a value.
func (d *Dict) Bool(key string) bool { return Truth(d.Value(key)) }

// Int returns a value if it is an integer.
func (d *Dict) Int(key string) (int64, bool) {
	n, ok := d.Value(key).(int64)
	return n, ok
}

// Dict returns a value if it is a dict, and otherwise nil.
func (d *Dict) Dict(key string) *Dict {
	dict, _ := d.Value(key).(*Dict)
	return dict
}

// List returns the AsItems of a value.
func (d *Dict) List(key string) []Value { return AsItems(d.Value(key)) }

// Strings returns the str of each item of List.
func (d *Dict) Strings(key string) []string {
	items := d.List(key)
	if items == nil {
		return nil
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = Str(item)
	}
	return texts
}
