package py

import (
	"fmt"
	"hash/maphash"
	"math/big"
)

// hashSeed decides only where keys sit in an index, never the order that anyone sees.
var hashSeed = maphash.MakeSeed()

// Only this many levels of a tuple, and items of each, go into its hash.
const (
	keyDepth = 4
	keyWidth = 16
)

// Hashable returns an error if v cannot be the key of a dict or a member of a set.
func Hashable(v Value) error {
	visited := 0
	return hashable(v, 0, &visited)
}

func hashable(v Value, depth int, visited *int) error {
	switch v := v.(type) {
	case *List, *Dict, *Set, view:
		return fmt.Errorf("a %s cannot be a key of a dict or a member of a set", TypeName(v))
	case Tuple:
		if depth > MaxDepth {
			return errTooDeep
		}
		*visited += len(v)
		err := CheckItems(*visited)
		for i := 0; i < len(v) && err == nil; i++ {
			err = hashable(v[i], depth+1, visited)
		}
		return err
	}
	return nil
}

func hashText(text string) uint64 { return maphash.String(hashSeed, text) }

// hash is the same for equal values.
func hash(v Value) uint64 { return hashWithin(v, keyDepth) }

func hashWithin(v Value, depth int) uint64 {
	switch v := v.(type) {
	case string:
		return hashText(v)
	case bool, int64, *big.Int, float64, Decimal:
		// Equal numbers of different types round to one float.
		return maphash.Comparable(hashSeed, nearestFloat(v))
	case Tuple:
		sum := uint64(len(v))
		for i := 0; i < min(len(v), keyWidth) && depth > 0; i++ {
			sum = sum*1_000_003 + hashWithin(v[i], depth-1)
		}
		return sum
	case HasHashKey:
		return maphash.Comparable(hashSeed, v.HashKey())
	}
	return 0
}
