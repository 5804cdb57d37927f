package modules

import (
	"errors"
	"slices"

	"purlin/compiler/py"
)

// selections yields a tuple for the first positions and after each time that advance moves them on.
// All the tuples together may hold py.MaxItems items.
func selections(positions []int, advance func() bool, item func(slot, position int) py.Value) py.Next {
	started, cells := false, 0
	return func() (py.Value, bool, error) {
		if started && !advance() {
			return nil, false, nil
		}
		started, cells = true, cells+len(positions)
		row := make(py.Tuple, len(positions))
		for slot, position := range positions {
			row[slot] = item(slot, position)
		}
		return row, true, py.CheckItems(cells)
	}
}

func nothing() (py.Value, bool, error) { return nil, false, nil }

func product(args py.Args) (py.Next, error) {
	times := 1
	err := args.KeywordsOnly().Unpack("product", "repeat?", &times)
	err = errors.Join(err, notNegative("product", "repeat", times), py.CheckItems(min(times, py.MaxItems+1)*len(args.Positional)))
	pools := make([][]py.Value, len(args.Positional))
	for i := 0; i < len(pools) && err == nil; i++ {
		pools[i], err = py.Collect(args.Positional[i])
	}
	if err != nil {
		return nil, err
	}
	pools = slices.Repeat(pools, times)
	if slices.ContainsFunc(pools, func(pool []py.Value) bool { return len(pool) == 0 }) {
		return nothing, nil
	}
	positions := make([]int, len(pools))
	advance := func() bool {
		for slot := len(pools) - 1; slot >= 0; slot-- {
			if positions[slot] = (positions[slot] + 1) % len(pools[slot]); positions[slot] > 0 {
				return true
			}
		}
		return false
	}
	return selections(positions, advance, func(slot, position int) py.Value { return pools[slot][position] }), nil
}

// pool is what is chosen from, and how many at a time.
type pool struct {
	items []py.Value
	size  int
}

func (p pool) item(_, position int) py.Value { return p.items[position] }

func (p pool) check(function string) error {
	return errors.Join(notNegative(function, "r", p.size), py.CheckItems(p.size))
}

// ascending returns 0, gap, 2*gap and so on.
func ascending(length, gap int) []int {
	positions := make([]int, length)
	for i := range positions {
		positions[i] = i * gap
	}
	return positions
}

func permutations(args py.Args) (py.Next, error) {
	var p pool
	var given py.Value
	err := args.Unpack("permutations", "iterable", &p.items, "r?", &given)
	p.size = len(p.items)
	err = errors.Join(err, py.Positional(given).Unpack("permutations", "r?", &p.size))
	if err = errors.Join(err, p.check("permutations")); err != nil || p.size > len(p.items) {
		return nothing, err
	}
	// After the chosen positions come the unused ones, in ascending order.
	order := ascending(len(p.items), 1)
	advance := func() bool {
		for slot := p.size - 1; slot >= 0; slot-- {
			unused := order[slot+1:]
			if larger, _ := slices.BinarySearch(unused, order[slot]); larger < len(unused) {
				order[slot], unused[larger] = unused[larger], order[slot]
				return true
			}
			// The largest position goes to the end, which keeps the rest in order.
			largest := order[slot]
			copy(order[slot:], unused)
			order[len(order)-1] = largest
		}
		return false
	}
	return selections(order[:p.size], advance, p.item), nil
}

func combinations(args py.Args) (py.Next, error) { return choose("combinations", args, 1) }

func combinationsWithReplacement(args py.Args) (py.Next, error) {
	return choose("combinations_with_replacement", args, 0)
}

// choose yields the selections in which each position is at least gap after the one before.
func choose(function string, args py.Args, gap int) (py.Next, error) {
	var p pool
	err := args.Unpack(function, "iterable", &p.items, "r", &p.size)
	if err = errors.Join(err, p.check(function)); err != nil || p.size > 0 && (p.size-1)*gap >= len(p.items) {
		return nothing, err
	}
	positions := ascending(p.size, gap)
	advance := func() bool {
		for slot := p.size - 1; slot >= 0; slot-- {
			if positions[slot]+(p.size-1-slot)*gap < len(p.items)-1 {
				positions[slot]++
				for later := slot + 1; later < p.size; later++ {
					positions[later] = positions[later-1] + gap
				}
				return true
			}
		}
		return false
	}
	return selections(positions, advance, p.item), nil
}
