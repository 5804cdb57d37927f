package py

import (
	"errors"
	"iter"
	"strings"
)

// Set is Python's set. Its order, which Python leaves open, is that of insertion. The zero value is empty.
type Set struct{ members Dict }

// SetOf is Python's set of an iterable.
func SetOf(iterable Value) (*Set, error) {
	set := &Set{}
	for item, err := range Iterate(iterable) {
		if err == nil {
			_, err = set.Add(item)
		}
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Add adds an item and reports whether it was new.
func (s *Set) Add(item Value) (bool, error) {
	before := s.Len()
	err := s.members.put(item, nil)
	return s.Len() > before, err
}

// TypeName implements Object.
func (*Set) TypeName() string { return "set" }

// Len implements Sized.
func (s *Set) Len() int { return s.members.Len() }

// All implements Iterable.
func (s *Set) All() iter.Seq2[Value, error] { return view{&s.members, keysView}.All() }

// Contains implements HasContains.
func (s *Set) Contains(item Value) (bool, error) { return s.has(item), Hashable(item) }

// Attr implements HasAttrs.
func (s *Set) Attr(name string) (Value, bool, error) { return bind(s, setMethod(name)) }

// Repr implements HasRepr.
func (s *Set) Repr() string {
	if s.Len() == 0 {
		return "set()"
	}
	var p printer
	p.enclose(nil, "{", "}", func() { p.items(s.members.Keys()) })
	return p.out.String()
}

// Equal implements HasEqual.
func (s *Set) Equal(other Value) bool {
	if v, ok := other.(view); ok && v.kind != valuesView {
		set, err := SetOf(v)
		return err == nil && s.Equal(set)
	}
	t, ok := other.(*Set)
	return ok && s.Len() == t.Len() && s.within(t)
}

// Binary implements HasBinary.
func (s *Set) Binary(op Op, other Value, reversed bool) (Value, bool, error) {
	if t, ok := other.(*Set); ok && op == Sub && !reversed {
		return s.difference(t), true, nil
	}
	return nil, false, nil
}

func (s *Set) has(item Value) bool {
	_, ok := s.members.Get(item)
	return ok
}

func (s *Set) copy() *Set { return &Set{*s.members.Copy()} }

func (s *Set) filter(keep func(Value) bool) *Set {
	result := &Set{}
	for item := range s.members.Pairs() {
		if keep(item) {
			result.members.Set(item, nil)
		}
	}
	return result
}

func (s *Set) within(t *Set) bool { return s.difference(t).Len() == 0 }

func (s *Set) intersection(t *Set) *Set { return s.filter(t.has) }

func (s *Set) difference(t *Set) *Set {
	return s.filter(func(item Value) bool { return !t.has(item) })
}

func (s *Set) union(t *Set) *Set {
	result := s.copy()
	result.members.Update(&t.members)
	return result
}

func (s *Set) symmetricDifference(t *Set) *Set { return s.difference(t).union(t.difference(s)) }

func setMethod(name string) method[*Set] {
	switch name {
	case "add", "remove", "discard":
		return func(s *Set, args Args) (Value, error) { return nil, s.changeMember(name, args) }
	case "update":
		return setUpdate
	case "pop":
		return setPop
	case "clear":
		return func(s *Set, args Args) (Value, error) { return dictClear(&s.members, args) }
	case "copy":
		return getter(name, (*Set).copy)
	case "union":
		return setCombiner(name, (*Set).union)
	case "intersection", "intersection_update":
		return setCombiner(name, (*Set).intersection)
	case "difference", "difference_update":
		return setCombiner(name, (*Set).difference)
	case "symmetric_difference", "symmetric_difference_update":
		return setCombiner(name, (*Set).symmetricDifference)
	case "issubset":
		return setRelation(name, (*Set).within)
	case "issuperset":
		return setRelation(name, func(s, t *Set) bool { return t.within(s) })
	case "isdisjoint":
		return setRelation(name, func(s, t *Set) bool { return s.intersection(t).Len() == 0 })
	}
	return nil
}

func (s *Set) writable() error {
	if s.members.frozen {
		return errFrozen("set")
	}
	return nil
}

func (s *Set) changeMember(name string, args Args) error {
	var item Value
	if err := errors.Join(s.writable(), args.Unpack(name, "element", &item)); err != nil {
		return err
	}
	if name == "add" {
		return s.members.put(item, nil)
	}
	if name == "remove" && !s.has(item) {
		return errMissingKey(item)
	}
	s.members.Delete(item)
	return nil
}

func setUpdate(s *Set, args Args) (Value, error) {
	if err := s.writable(); err != nil {
		return nil, err
	}
	for _, other := range args.Positional {
		t, err := SetOf(other)
		if err != nil {
			return nil, err
		}
		s.members.Update(&t.members)
	}
	return nil, nil
}

func setPop(s *Set, args Args) (Value, error) {
	if err := errors.Join(s.writable(), args.Unpack("pop")); err != nil {
		return nil, err
	}
	if s.Len() == 0 {
		return nil, errors.New("pop() needs a set that has a member")
	}
	return s.members.removeLast().key, nil
}

// setCombiner makes a method that folds its arguments into a new set or, if its name says so, into the receiver.
func setCombiner(name string, combine func(s, t *Set) *Set) method[*Set] {
	return func(s *Set, args Args) (Value, error) {
		result := s.copy()
		for _, other := range args.Positional {
			t, err := SetOf(other)
			if err != nil {
				return nil, err
			}
			result = combine(result, t)
		}
		if !strings.HasSuffix(name, "_update") {
			return result, nil
		}
		if err := s.writable(); err != nil {
			return nil, err
		}
		*s = *result
		return nil, nil
	}
}

func setRelation(name string, holds func(s, t *Set) bool) method[*Set] {
	return func(s *Set, args Args) (Value, error) {
		var other Value
		if err := args.Unpack(name, "other", &other); err != nil {
			return nil, err
		}
		t, err := SetOf(other)
		if err != nil {
			return nil, err
		}
		return holds(s, t), nil
	}
}
