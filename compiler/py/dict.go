package py

import (
	"iter"
	"math/bits"
	"slices"
)

// Dict is Python's dict: any hashable key, in the order of insertion. The zero value is empty, a nil
// *Dict can be read, and concurrent reads are safe.
type Dict struct {
	entries []entry
	// slots is an open-addressed index of 1-based positions in entries. Small dicts have none.
	slots   []int32
	deleted int32
	frozen  bool
}

type entry struct{ key, value Value }

// tombstone is the key of a deleted entry, which keeps its place until the next reindex.
type tombstone struct{}

func (e *entry) live() bool {
	_, dead := e.key.(tombstone)
	return !dead
}

// scanLimit is the size up to which comparing every key is quicker than hashing one.
const scanLimit = 16

// NewDict returns an empty dict.
func NewDict() *Dict { return &Dict{} }

// NewDictSize returns an empty dict with room for size entries.
func NewDictSize(size int) *Dict { return &Dict{entries: make([]entry, 0, size)} }

// DictOf returns a dict of alternating keys and values.
func DictOf(pairs ...Value) *Dict {
	d := NewDictSize(len(pairs) / 2)
	for i := 0; i < len(pairs); i += 2 {
		d.Set(pairs[i], pairs[i+1])
	}
	return d
}

// Len returns the number of entries.
func (d *Dict) Len() int {
	if d == nil {
		return 0
	}
	return len(d.entries) - int(d.deleted)
}

// Get returns the value of key.
func (d *Dict) Get(key Value) (Value, bool) {
	if at, _ := d.find(key); at >= 0 {
		return d.entries[at].value, true
	}
	return nil, false
}

// Set gives key a value. It is for Go code: it checks neither Hashable nor Freeze.
func (d *Dict) Set(key, value Value) {
	at, slot := d.find(key)
	if at >= 0 {
		d.entries[at].value = value
		return
	}
	if d.entries == nil {
		d.entries = make([]entry, 0, 4)
	}
	d.entries = append(d.entries, entry{key, value})
	switch size := len(d.entries); {
	case size <= scanLimit && d.slots == nil:
	case size*3 > len(d.slots)*2:
		d.reindex()
	default:
		d.slots[slot] = int32(size)
	}
}

// Delete removes key, if it is there. It is safe while ranging over Pairs.
func (d *Dict) Delete(key Value) {
	if at, _ := d.find(key); at >= 0 {
		d.entries[at] = entry{key: tombstone{}}
		d.deleted++
	}
}

// Pairs yields the keys and values in order.
func (d *Dict) Pairs() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i := 0; d != nil && i < len(d.entries); i++ {
			if e := &d.entries[i]; e.live() && !yield(e.key, e.value) {
				return
			}
		}
	}
}

// Keys returns the keys in order.
func (d *Dict) Keys() []Value {
	keys := make([]Value, 0, d.Len())
	for key := range d.Pairs() {
		keys = append(keys, key)
	}
	return keys
}

// SortedKeys returns the keys in ascending order, or in their own if they cannot be compared.
func (d *Dict) SortedKeys() []Value {
	keys := d.Keys()
	_ = Sort(keys, nil, false) // An error leaves them as they were.
	return keys
}

// Copy returns a shallow copy that is not frozen.
func (d *Dict) Copy() *Dict {
	if d == nil {
		return NewDict()
	}
	return &Dict{entries: slices.Clone(d.entries), slots: slices.Clone(d.slots), deleted: d.deleted}
}

// Update sets every pair of other.
func (d *Dict) Update(other Mapping) {
	if other == nil {
		return
	}
	for key, value := range other.Pairs() {
		d.Set(key, value)
	}
}

// find returns the position of key in entries, or -1 and the free slot where it belongs.
func (d *Dict) find(key Value) (at, slot int) {
	if text, ok := key.(string); ok {
		return d.findText(text)
	}
	if d == nil {
		return -1, 0
	}
	matches := func(e *entry) bool { return e.live() && Equal(e.key, key) }
	if d.slots == nil {
		return d.scan(matches), 0
	}
	return d.probe(hash(key), matches)
}

func (d *Dict) findText(key string) (at, slot int) {
	if d == nil {
		return -1, 0
	}
	matches := func(e *entry) bool {
		text, ok := e.key.(string)
		return ok && text == key
	}
	if d.slots == nil {
		return d.scan(matches), 0
	}
	return d.probe(hashText(key), matches)
}

func (d *Dict) scan(matches func(*entry) bool) int {
	for i := range d.entries {
		if matches(&d.entries[i]) {
			return i
		}
	}
	return -1
}

func (d *Dict) probe(hash uint64, matches func(*entry) bool) (at, slot int) {
	for slot = int(hash >> 1); ; slot++ {
		slot &= len(d.slots) - 1
		if at = int(d.slots[slot]) - 1; at < 0 || matches(&d.entries[at]) {
			return at, slot
		}
	}
}

// reindex drops the tombstones and builds an index that is at most two thirds full at capacity.
func (d *Dict) reindex() {
	room := cap(d.entries)
	if d.deleted > 0 {
		d.entries = slices.DeleteFunc(d.entries, func(e entry) bool { return !e.live() })
		d.deleted, room = 0, 2*len(d.entries)
	}
	d.slots = make([]int32, 1<<bits.Len(uint(room*3/2)))
	for i := range d.entries {
		_, slot := d.probe(hash(d.entries[i].key), func(*entry) bool { return false })
		d.slots[slot] = int32(i + 1)
	}
}

// removeLast removes the newest entry of a dict that is not empty.
func (d *Dict) removeLast() entry {
	if !d.entries[len(d.entries)-1].live() {
		d.reindex()
	}
	last := d.entries[len(d.entries)-1]
	if d.slots != nil {
		// No other key was placed after this one, so no probe passes through its slot.
		_, slot := d.probe(hash(last.key), func(e *entry) bool { return e == &d.entries[len(d.entries)-1] })
		d.slots[slot] = 0
	}
	d.entries = d.entries[:len(d.entries)-1]
	return last
}
