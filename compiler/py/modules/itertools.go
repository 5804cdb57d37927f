package modules

import (
	"errors"
	"fmt"
	"math"

	"purlin/compiler/py"
)

func itertoolsModule() *py.Dict {
	return py.DictOf(
		"count", lazy(count), "cycle", lazy(cycle), "repeat", lazy(repeat), "accumulate", lazy(accumulate),
		"chain", lazy(chain), "compress", lazy(compress), "islice", lazy(islice), "starmap", lazy(starmap),
		"tee", function(tee), "zip_longest", lazy(zipLongest), "product", lazy(product),
		"permutations", lazy(permutations), "combinations", lazy(combinations),
		"combinations_with_replacement", lazy(combinationsWithReplacement),
	)
}

// lazy makes a function that returns a generator.
func lazy(start func(py.Args) (py.Next, error)) py.Func {
	return function(func(args py.Args) (*py.Generator, error) {
		next, err := start(args)
		return py.NewGenerator(next), err
	})
}

// unpackSource is Unpack for a function whose first parameter is an iterable, read lazily.
func unpackSource(args py.Args, function, name string, others ...any) (*py.Generator, error) {
	var iterable py.Value
	if err := args.Unpack(function, append([]any{name, &iterable}, others...)...); err != nil {
		return nil, err
	}
	return py.Iter(iterable)
}

func count(args py.Args) (py.Next, error) {
	var current, step py.Value = int64(0), int64(1)
	if err := args.Unpack("count", "start?", &current, "step?", &step); err != nil {
		return nil, err
	}
	if _, err := py.Binary(py.Sub, current, step); err != nil {
		return nil, errors.New("count() needs numbers")
	}
	return func() (item py.Value, ok bool, err error) {
		item = current
		current, err = py.Binary(py.Add, current, step)
		return item, true, err
	}, nil
}

func cycle(args py.Args) (py.Next, error) {
	source, err := unpackSource(args, "cycle", "iterable")
	var seen []py.Value
	repeated := -1
	return func() (py.Value, bool, error) {
		item, ok, err := source.Next()
		if ok {
			seen = append(seen, item)
		}
		if ok || err != nil || len(seen) == 0 {
			return item, ok, err
		}
		repeated++
		return seen[repeated%len(seen)], true, nil
	}, err
}

func repeat(args py.Args) (py.Next, error) {
	var item py.Value
	times := math.MaxInt
	err := args.Unpack("repeat", "object", &item, "times?", &times)
	times = max(times, 0)
	return func() (py.Value, bool, error) {
		times--
		return item, times >= 0, nil
	}, err
}

func accumulate(args py.Args) (py.Next, error) {
	var fold, total py.Value
	source, err := unpackSource(args, "accumulate", "iterable", "func?", &fold, "initial?", &total)
	started := false
	return func() (py.Value, bool, error) {
		first := !started
		if started = true; first && total != nil {
			return total, true, nil
		}
		item, ok, err := source.Next()
		switch {
		case !ok || first:
			total = item
		case fold == nil:
			total, err = py.Binary(py.Add, total, item)
		default:
			total, err = py.Call(fold, py.Positional(total, item))
		}
		return total, ok, err
	}, err
}

func chain(args py.Args) (py.Next, error) {
	sources, err := py.IterEach(args.Positional)
	return func() (py.Value, bool, error) {
		for ; len(sources) > 0; sources = sources[1:] {
			if item, ok, err := sources[0].Next(); ok || err != nil {
				return item, ok, err
			}
		}
		return nil, false, nil
	}, errors.Join(err, args.KeywordsOnly().Unpack("chain"))
}

func compress(args py.Args) (py.Next, error) {
	var given py.Value
	data, err := unpackSource(args, "compress", "data", "selectors", &given)
	if err != nil {
		return nil, err
	}
	selectors, err := py.Iter(given)
	return func() (py.Value, bool, error) {
		for {
			item, ok, err := data.Next()
			if !ok {
				return nil, false, err
			}
			if selector, ok, err := selectors.Next(); !ok || py.Truth(selector) {
				return item, ok, err
			}
		}
	}, err
}

func islice(args py.Args) (py.Next, error) {
	wanted, stop, step := 0, math.MaxInt, 1
	bounds := []any{"start?", &wanted, "stop?", &stop, "step?", &step}
	if len(args.Positional) == 2 {
		bounds = bounds[2:4]
	}
	source, err := unpackSource(args, "islice", "iterable", bounds...)
	if err == nil && (wanted < 0 || stop < 0 || step < 1) {
		err = errors.New("islice() needs bounds that are not negative, and a positive step")
	}
	read := 0
	return func() (py.Value, bool, error) {
		for read < stop {
			item, ok, err := source.Next()
			if read++; !ok || read > wanted {
				wanted += min(step, py.MaxItems+1)
				return item, ok, err
			}
		}
		return nil, false, nil
	}, err
}

func starmap(args py.Args) (py.Next, error) {
	var f, iterable py.Value
	if err := args.Unpack("starmap", "function", &f, "iterable", &iterable); err != nil {
		return nil, err
	}
	source, err := py.Iter(iterable)
	return func() (py.Value, bool, error) {
		item, ok, err := source.Next()
		if !ok {
			return nil, false, err
		}
		arguments, err := py.Collect(item)
		if err == nil {
			item, err = py.Call(f, py.Positional(arguments...))
		}
		return item, true, err
	}, err
}

func tee(args py.Args) (py.Tuple, error) {
	n := 2
	source, err := unpackSource(args, "tee", "iterable", "n?", &n)
	if err := errors.Join(err, py.CheckItems(n), notNegative("tee", "n", n)); err != nil {
		return nil, err
	}
	var seen []py.Value
	copies := make(py.Tuple, n)
	for i := range copies {
		read := 0
		copies[i] = py.NewGenerator(func() (py.Value, bool, error) {
			if read == len(seen) {
				item, ok, err := source.Next()
				if !ok {
					return nil, false, err
				}
				seen = append(seen, item)
			}
			read++
			return seen[read-1], true, nil
		})
	}
	return copies, nil
}

func notNegative(function, name string, n int) error {
	if n < 0 {
		return fmt.Errorf("%s() argument '%s' cannot be negative", function, name)
	}
	return nil
}

func zipLongest(args py.Args) (py.Next, error) {
	var fill py.Value
	sources, err := py.IterEach(args.Positional)
	err = errors.Join(err, args.KeywordsOnly().Unpack("zip_longest", "fillvalue?", &fill))
	cells := 0
	return func() (py.Value, bool, error) {
		row, more := make(py.Tuple, len(sources)), false
		for i, source := range sources {
			item, ok, err := source.Next()
			if err != nil {
				return nil, false, err
			}
			if row[i] = fill; ok {
				row[i], more = item, true
			}
		}
		cells += len(row)
		return row, more, py.CheckItems(cells)
	}, err
}
