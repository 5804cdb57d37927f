package py

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
)

// Truth is Python's bool.
func Truth(v Value) bool {
	switch v := v.(type) {
	case nil:
		return false
	case bool:
		return v
	case string:
		return v != ""
	case int64:
		return v != 0
	case float64:
		return v != 0
	case *List:
		return len(v.Items) > 0
	case Tuple:
		return len(v) > 0
	case HasTruth:
		return v.Truth()
	case Sized:
		return v.Len() > 0
	}
	return true
}

// Same is Python's `is`, under which equal strings and numbers of one type are the same.
func Same(a, b Value) bool {
	if reflect.TypeOf(a) != reflect.TypeOf(b) {
		return false
	}
	a, b = identity(a), identity(b)
	if a == nil || b == nil {
		return a == b
	}
	return reflect.ValueOf(a).Comparable() && a == b
}

// Equal is Python's ==. Values nested past MaxDepth are unequal.
func Equal(a, b Value) bool {
	var c comparison
	return c.equal(a, b, 0)
}

type comparison struct {
	visits int
	// entered holds the pairs of containers that are being compared or were found equal.
	entered map[[2]any]bool
}

func (c *comparison) equal(a, b Value, depth int) bool {
	switch x := a.(type) {
	case string:
		if y, ok := b.(string); ok {
			return x == y
		}
	case bool, int64, *big.Int, float64, Decimal:
		if isNumber(b) {
			order, ordered := compareNumbers(a, b)
			return ordered && order == 0
		}
	case *List:
		if y, ok := b.(*List); ok {
			return x == y || c.seen(a, b) || c.equalItems(x.Items, y.Items, depth)
		}
	case Tuple:
		if y, ok := b.(Tuple); ok {
			return c.seen(a, b) || c.equalItems(x, y, depth)
		}
	case *Dict:
		if y, ok := b.(*Dict); ok {
			return x == y || c.seen(a, b) || c.equalPairs(x, y, depth)
		}
	case HasEqual:
		return x.Equal(b)
	}
	return c.equalObjects(a, b, depth)
}

func (c *comparison) equalObjects(a, b Value, depth int) bool {
	if y, ok := b.(HasEqual); ok {
		return y.Equal(a)
	}
	if Same(a, b) {
		return true
	}
	if x, ok := a.(view); ok {
		return x.equal(b, c, depth)
	}
	x, isMapping := a.(Mapping)
	y, ok := b.(Mapping)
	return isMapping && ok && c.equalPairs(x, y, depth)
}

func (c *comparison) seen(a, b Value) bool {
	if c.visits++; c.visits < untrackedVisits {
		return false
	}
	if c.entered == nil {
		c.entered = map[[2]any]bool{}
	}
	pair := [2]any{identity(a), identity(b)}
	seen := c.entered[pair]
	c.entered[pair] = true
	return seen
}

func (c *comparison) equalItems(a, b []Value, depth int) bool {
	if len(a) != len(b) || depth > MaxDepth {
		return false
	}
	for i := range a {
		if !c.equal(a[i], b[i], depth+1) {
			return false
		}
	}
	return true
}

func (c *comparison) equalPairs(a, b Mapping, depth int) bool {
	if a.Len() != b.Len() || depth > MaxDepth {
		return false
	}
	dict, _ := asDict(a)
	for key, value := range dict.Pairs() {
		if other, ok := b.Get(key); !ok || !c.equal(value, other, depth+1) {
			return false
		}
	}
	return true
}

// Compare orders two values, for sorting: negative when a < b. The operators < <= > >= are Binary's,
// because NaN and sets are only partly ordered.
func Compare(a, b Value) (int, error) {
	order, _, err := compare(Lt, a, b, 0)
	return order, err
}

func compare(op Op, a, b Value, depth int) (order int, ordered bool, err error) {
	if isNumber(a) && isNumber(b) {
		order, ordered = compareNumbers(a, b)
		return order, ordered, nil
	}
	switch x := a.(type) {
	case string:
		if y, ok := b.(string); ok {
			return strings.Compare(x, y), true, nil
		}
	case *List:
		if y, ok := b.(*List); ok {
			return compareItems(op, x.Items, y.Items, depth)
		}
	case Tuple:
		if y, ok := b.(Tuple); ok {
			return compareItems(op, x, y, depth)
		}
	case *Set:
		if y, ok := b.(*Set); ok {
			return cmp.Compare(x.Len(), y.Len()), x.within(y) || y.within(x), nil
		}
	case HasCompare:
		if order, ok := x.Compare(b); ok {
			return order, true, nil
		}
	}
	if y, ok := b.(HasCompare); ok {
		if order, ok := y.Compare(a); ok {
			return -order, true, nil
		}
	}
	return 0, false, errUnordered(op, a, b)
}

func errUnordered(op Op, a, b Value) error {
	if err := undefinedOperand(a, b); err != nil {
		return err
	}
	return fmt.Errorf("%s and %s cannot be compared with '%s'", operandName(a), operandName(b), op)
}

func compareItems(op Op, a, b []Value, depth int) (order int, ordered bool, err error) {
	if depth > MaxDepth {
		return 0, false, errTooDeep
	}
	for i := range min(len(a), len(b)) {
		if !Equal(a[i], b[i]) {
			return compare(op, a[i], b[i], depth+1)
		}
	}
	return cmp.Compare(len(a), len(b)), true, nil
}

// Sort sorts items in place as Python does: stably, also in reverse, calling key (which may be nil)
// once for each item. On an error the items are left as they were.
func Sort(items []Value, key func(Value) (Value, error), reverse bool) (err error) {
	keyed := make([]entry, len(items))
	for i, item := range items {
		keyed[i] = entry{item, item}
		if key != nil {
			if keyed[i].key, err = key(item); err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(keyed, func(a, b entry) (order int) {
		if reverse {
			a, b = b, a
		}
		if err == nil {
			order, err = Compare(a.key, b.key)
		}
		return order
	})
	for i := 0; i < len(items) && err == nil; i++ {
		items[i] = keyed[i].value
	}
	return err
}
