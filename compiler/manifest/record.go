package manifest

import "purlin/compiler/py"

// record receives the fields of one object. It fills dict if there is one and appends JSON otherwise,
// so a resource is described once and the manifest is written without building dictionaries.
type record struct {
	dict *py.Dict
	json []byte
	// asParsed leaves out what compiling adds to a node.
	asParsed bool
	// wanted, if set, chooses the fields of dict.
	wanted func(field string) bool
	// lastConfig is the config that was written last, and lastConfigJSON its text.
	lastConfig     *py.Dict
	lastConfigJSON []byte
}

// asDict returns the fields that describe gives, sharing nothing with their source.
func asDict(describe func(*record)) *py.Dict {
	r := record{dict: py.NewDict()}
	describe(&r)
	return r.dict
}

func (r *record) set(key string, value func() py.Value) {
	if r.wanted == nil || r.wanted(key) {
		r.dict.Set(key, value())
	}
}

// separate starts the next member of a JSON object or array.
func (r *record) separate() {
	if n := len(r.json); n > 0 && r.json[n-1] != '{' && r.json[n-1] != '[' {
		r.json = append(r.json, ',')
	}
}

func (r *record) key(key string) {
	r.separate()
	r.json = append(py.AppendJSONString(r.json, key), ':')
}

func (r *record) value(key string, value py.Value) {
	if r.dict != nil {
		r.set(key, func() py.Value { return py.DeepCopy(value) })
		return
	}
	r.key(key)
	r.json = py.AppendJSON(r.json, value)
}

func (r *record) text(key, text string) {
	if r.dict != nil {
		r.set(key, func() py.Value { return text })
		return
	}
	r.key(key)
	r.json = py.AppendJSONString(r.json, text)
}

// optional writes empty text as null.
func (r *record) optional(key, text string) {
	if text == "" {
		r.value(key, nil)
		return
	}
	r.text(key, text)
}

func (r *record) texts(key string, texts []string) {
	if r.dict != nil {
		r.set(key, func() py.Value { return py.ListOf(texts) })
		return
	}
	r.key(key)
	r.json = append(r.json, '[')
	for _, text := range texts {
		r.separate()
		r.json = py.AppendJSONString(r.json, text)
	}
	r.json = append(r.json, ']')
}

func (r *record) list(key string, items []py.Value) {
	if len(items) == 0 {
		r.texts(key, nil)
		return
	}
	r.value(key, py.NewList(items...))
}

// config encodes a config once for a row of nodes that share it, as the tests of a folder do.
func (r *record) config(config *py.Dict) {
	if r.dict != nil || config == nil {
		r.mapping("config", config)
		return
	}
	if config != r.lastConfig {
		r.lastConfig, r.lastConfigJSON = config, py.AppendJSON(r.lastConfigJSON[:0], config)
	}
	r.key("config")
	r.json = append(r.json, r.lastConfigJSON...)
}

// mapping writes a nil dictionary as an empty one.
func (r *record) mapping(key string, dict *py.Dict) {
	if dict == nil {
		r.object(key, func() {})
		return
	}
	r.value(key, dict)
}

// fields writes the entries of dict as fields of the current object.
func (r *record) fields(dict *py.Dict) {
	for key, value := range dict.Pairs() {
		r.value(py.Str(key), value)
	}
}

// object writes the fields that fill gives as an object under key.
func (r *record) object(key string, fill func()) {
	if r.dict != nil {
		r.set(key, func() py.Value { return r.nested(fill) })
		return
	}
	r.key(key)
	r.braces(fill)
}

// objects writes a list of count objects.
func (r *record) objects(key string, count int, fill func(i int)) {
	if r.dict != nil {
		r.set(key, func() py.Value {
			items := make([]py.Value, count)
			for i := range items {
				items[i] = r.nested(func() { fill(i) })
			}
			return py.NewList(items...)
		})
		return
	}
	r.key(key)
	r.json = append(r.json, '[')
	for i := range count {
		r.separate()
		r.braces(func() { fill(i) })
	}
	r.json = append(r.json, ']')
}

func (r *record) nested(fill func()) *py.Dict {
	outer, wanted, inner := r.dict, r.wanted, py.NewDict()
	r.dict, r.wanted = inner, nil
	fill()
	r.dict, r.wanted = outer, wanted
	return inner
}

func (r *record) braces(fill func()) {
	r.json = append(r.json, '{')
	fill()
	r.json = append(r.json, '}')
}
