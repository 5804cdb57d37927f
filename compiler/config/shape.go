package config

import (
	"slices"
	"strconv"
	"strings"

	"purlin/compiler/py"
)

// shape is the values that a setting accepts.
type shape struct {
	// wanted completes the sentence "... must be".
	wanted string
	// read returns a value in its normal form, and whether it fits.
	read func(py.Value) (py.Value, bool)
}

func is[T any](wanted string) shape {
	return shape{wanted, func(v py.Value) (py.Value, bool) {
		_, ok := v.(T)
		return v, ok
	}}
}

func anything() shape { return shape{read: func(v py.Value) (py.Value, bool) { return v, true }} }
func boolean() shape  { return is[bool]("true or false") }
func text() shape     { return is[string]("text") }
func mapping() shape  { return is[*py.Dict]("a mapping") }

func optional(s shape) shape {
	return shape{s.wanted, func(v py.Value) (py.Value, bool) {
		if v == nil {
			return nil, true
		}
		return s.read(v)
	}}
}

func oneOf(choices ...string) shape {
	return shape{"one of " + strings.Join(choices, ", "), func(v py.Value) (py.Value, bool) {
		word, _ := v.(string)
		return v, slices.Contains(choices, word)
	}}
}

func severity() shape {
	return shape{"warn or error", func(v py.Value) (py.Value, bool) {
		word, _ := v.(string)
		return v, strings.EqualFold(word, "warn") || strings.EqualFold(word, "error")
	}}
}

func integer() shape {
	return shape{"a whole number", func(v py.Value) (py.Value, bool) {
		number, err := strconv.ParseInt(py.Str(v), 10, 64)
		return number, err == nil
	}}
}

func allText(v py.Value) bool {
	return !slices.ContainsFunc(py.AsItems(v), func(item py.Value) bool {
		_, ok := item.(string)
		return !ok
	})
}

func textOrTexts() shape {
	return shape{"text or a list of texts", func(v py.Value) (py.Value, bool) { return v, allText(v) }}
}

// texts is textOrTexts, but always gives a list.
func texts() shape {
	return shape{textOrTexts().wanted, func(v py.Value) (py.Value, bool) { return py.ListOf(py.AsItems(v)), allText(v) }}
}

// member is one key of a record.
type member struct {
	name  string
	shape shape
}

// record accepts a mapping whose known keys have the right shapes, and drops the other keys.
func record(members ...member) shape {
	wanted := make([]string, len(members))
	for i, m := range members {
		wanted[i] = m.name + " (" + m.shape.wanted + ")"
	}
	return shape{"a mapping with " + strings.Join(wanted, ", "), func(v py.Value) (py.Value, bool) {
		dict, fits := v.(*py.Dict)
		known := py.NewDict()
		for _, m := range members {
			if value, found := dict.Get(m.name); found {
				value, ok := m.shape.read(value)
				known.Set(m.name, value)
				fits = fits && ok
			}
		}
		return known, fits
	}}
}

// completed gives a record's missing keys their defaults.
func completed(s shape, defaults *py.Dict) shape {
	return shape{s.wanted, func(v py.Value) (py.Value, bool) {
		v, ok := s.read(v)
		return update(defaults, v), ok
	}}
}

func hooks() shape {
	return shape{"SQL, a mapping with sql, or a list of those", func(v py.Value) (py.Value, bool) {
		list := py.NewList()
		for _, item := range py.AsItems(v) {
			hook, _ := item.(*py.Dict)
			if sql, ok := item.(string); ok {
				hook = hookFromText(sql)
			}
			if _, ok := hook.Value("sql").(string); !ok {
				return nil, false
			}
			inTransaction := !hook.Has("transaction") || hook.Bool("transaction")
			list.Items = append(list.Items, py.DictOf("sql", hook.Value("sql"), "transaction", inTransaction, "index", hook.Value("index")))
		}
		return list, true
	}}
}

// hookFromText reads plain SQL, or the JSON that macros such as after_commit give.
func hookFromText(sql string) *py.Dict {
	decoded, _ := py.FromJSON([]byte(sql))
	if hook, ok := decoded.(*py.Dict); ok {
		return hook
	}
	return py.DictOf("sql", sql)
}

func period() shape { return optional(oneOf("minute", "hour", "day")) }

func sourceFreshness() shape {
	threshold := optional(completed(
		record(member{"count", optional(integer())}, member{"period", period()}),
		py.DictOf("count", nil, "period", nil)))
	return optional(completed(
		record(member{"warn_after", threshold}, member{"error_after", threshold}, member{"filter", optional(text())}),
		noFreshness()))
}

func noFreshness() *py.Dict {
	unset := py.DictOf("count", nil, "period", nil)
	return py.DictOf("warn_after", unset, "error_after", unset, "filter", nil)
}

func modelFreshness() shape {
	buildAfter := record(member{"build_after", completed(
		record(member{"count", optional(integer())}, member{"period", period()}, member{"updates_on", oneOf("any", "all")}),
		py.DictOf("count", nil, "period", nil, "updates_on", "any"))})
	return shape{buildAfter.wanted, func(v py.Value) (py.Value, bool) {
		if dict, _ := v.(*py.Dict); !dict.Has("build_after") {
			return nil, true
		}
		return buildAfter.read(v)
	}}
}
