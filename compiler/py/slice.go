package py

import (
	"errors"
	"fmt"
	"math"
	"math/big"
)

// Slice is Python's v[start:stop:step], with nil for a part left out. An object that has items,
// a length and an order gives a tuple.
func Slice(v, start, stop, step Value) (Value, error) {
	if undefined, ok := v.(Undefined); ok {
		return undefined.Call(Args{})
	}
	if !sliceable(v) {
		return nil, fmt.Errorf("'%s' object cannot be sliced", TypeName(v))
	}
	length, err := Len(v)
	if err != nil {
		return nil, err
	}
	picked, err := slicePositions(length, start, stop, step)
	if err != nil {
		return nil, err
	}
	switch v := v.(type) {
	case string:
		if picked.Step == 1 && length == len(v) {
			return v[picked.Start:max(picked.Start, picked.Stop)], nil
		}
		return string(pick([]rune(v), picked)), nil
	case Bytes:
		return Bytes(pick([]byte(v), picked)), nil
	case *List:
		return NewList(pick(v.Items, picked)...), nil
	case Range:
		return Range{v.at(int(picked.Start)), v.at(int(picked.Stop)), v.Step * picked.Step}, nil
	}
	items, err := Collect(v)
	if err != nil {
		return nil, err
	}
	return Tuple(pick(items, picked)), nil
}

func sliceable(v Value) bool {
	switch v.(type) {
	case string, *List, Tuple:
		return true
	case interface {
		HasItems
		Iterable
		Sized
	}:
		return true
	}
	return false
}

func pick[T any](items []T, positions Range) []T {
	picked := make([]T, positions.Len())
	for i := range picked {
		picked[i] = items[positions.at(i)]
	}
	return picked
}

// slicePositions returns the positions that a slice picks among length items.
func slicePositions(length int, start, stop, step Value) (r Range, err error) {
	if r.Step, err = sliceBound(step, 1); err != nil {
		return r, err
	}
	if r.Step == 0 {
		return r, errors.New("slice step cannot be zero")
	}
	low, high := int64(0), int64(length)
	from, to := int64(math.MinInt64), int64(math.MaxInt64)
	if r.Step < 0 {
		low, high, from, to = -1, high-1, to, from
	}
	clamp := func(bound Value, absent int64) (int64, error) {
		i, err := sliceBound(bound, absent)
		if i < 0 {
			i += int64(length)
		}
		return min(max(i, low), high), err
	}
	if r.Start, err = clamp(start, from); err == nil {
		r.Stop, err = clamp(stop, to)
	}
	return r, err
}

func sliceBound(bound Value, absent int64) (int64, error) {
	switch bound := bound.(type) {
	case nil:
		return absent, nil
	case *big.Int:
		return int64(bound.Sign()) * math.MaxInt64, nil
	}
	i, err := asIndex(bound)
	if err != nil {
		return 0, fmt.Errorf("slice index: %w", err)
	}
	return i, nil
}
