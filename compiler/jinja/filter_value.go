package jinja

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

func valueFilters() map[string]filter {
	// The as_ filters change nothing, except in a template that is rendered for its value.
	unchanged := total(func(v py.Value) py.Value { return v })
	return map[string]filter{
		"default":        defaultFilter,
		"d":              defaultFilter,
		"attr":           attrFilter,
		"abs":            plain(py.Abs),
		"int":            intFilter,
		"float":          floatFilter,
		"round":          roundFilter,
		"filesizeformat": fileSizeFilter,
		"string":         total(py.Str),
		"pprint":         plain(prettyPrint),
		"tojson":         toJSONFilter,
		"is_list":        total(is[*py.List]),
		"as_text":        unchanged,
		"as_bool":        unchanged,
		"as_number":      unchanged,
		"as_native":      unchanged,
	}
}

func defaultFilter(in invocation, value py.Value) (py.Value, error) {
	fallback := py.Value("")
	var whenFalse bool
	err := in.unpack("default_value?", &fallback, "boolean?", &whenFalse)
	if py.IsUndefined(value) || whenFalse && !py.Truth(value) {
		return fallback, err
	}
	return value, err
}

func attrFilter(in invocation, value py.Value) (py.Value, error) {
	var name string
	if err := in.unpack("name", &name); err != nil {
		return nil, err
	}
	attribute, found, err := py.GetAttr(value, name)
	if !found && err == nil {
		return in.th.missing(value, name), nil
	}
	return attribute, err
}

func intFilter(in invocation, value py.Value) (py.Value, error) {
	fallback := py.Value(int64(0))
	base := 10
	if err := in.unpack("default?", &fallback, "base?", &base); err != nil {
		return nil, err
	}
	switch v := value.(type) {
	case py.Undefined:
		return nil, v.Err()
	case string:
		if n, err := py.ParseInt(v, base); err == nil {
			return n, nil
		}
		if f, err := py.ToFloat(v); err == nil {
			value = f
		}
	}
	if n, err := py.ToInt(value); err == nil {
		return n, nil
	}
	return fallback, nil
}

func floatFilter(in invocation, value py.Value) (py.Value, error) {
	fallback := py.Value(0.0)
	if err := in.unpack("default?", &fallback); err != nil {
		return nil, err
	}
	if missing, ok := value.(py.Undefined); ok {
		return nil, missing.Err()
	}
	if f, err := py.ToFloat(value); err == nil {
		return f, nil
	}
	return fallback, nil
}

func roundFilter(in invocation, value py.Value) (py.Value, error) {
	var precision py.Value = int64(0)
	method := "common"
	if err := in.unpack("precision?", &precision, "method?", &method); err != nil {
		return nil, err
	}
	switch method {
	case "common":
		return py.Round(value, precision)
	case "ceil":
		return roundToward(py.Gt, py.Add, value, precision)
	case "floor":
		return roundToward(py.Lt, py.Sub, value, precision)
	}
	return nil, diag.Problemf("the method of 'round' is 'common', 'ceil' or 'floor', not '%s'", method)
}

// roundToward cuts value to precision, and then takes one step if value lies beyond what is left.
func roundToward(beyond, step py.Op, value, precision py.Value) (py.Value, error) {
	if !isNumber(value) {
		return nil, wrongInput("round", "a number", value)
	}
	scale, err := py.Binary(py.Pow, int64(10), precision)
	if err != nil {
		return nil, err
	}
	scaled, err := py.Binary(py.Mul, value, scale)
	if err != nil {
		return nil, err
	}
	whole, err := py.ToInt(scaled)
	if err != nil {
		return nil, err
	}
	inexact, err := ordered(beyond, scaled, whole)
	if inexact {
		whole, err = py.Binary(step, whole, int64(1))
	}
	if err != nil {
		return nil, err
	}
	return py.Binary(py.Div, whole, scale)
}

func fileSizeFilter(in invocation, value py.Value) (py.Value, error) {
	var binary bool
	size, err := py.ToFloat(value)
	if err := cmp.Or(in.unpack("binary?", &binary), err); err != nil {
		return nil, err
	}
	base, prefixes, unit := 1000.0, "kMGTPEZY", "B"
	if binary {
		base, prefixes, unit = 1024, "KMGTPEZY", "iB"
	}
	switch {
	case size == 1:
		return "1 Byte", nil
	case size < base:
		return fmt.Sprintf("%d Bytes", int64(size)), nil
	}
	power := 1
	for power < len(prefixes) && size >= math.Pow(base, float64(power+1)) {
		power++
	}
	return fmt.Sprintf("%.1f %c%s", size/math.Pow(base, float64(power)), prefixes[power-1], unit), nil
}

// toJSONFilter is Jinja's, which sorts keys and escapes what HTML would misread. dbt's tojson() function does neither.
func toJSONFilter(in invocation, value py.Value) (py.Value, error) {
	options := py.JSONOptions{SortKeys: true}
	if err := in.unpack("indent?", &options.Indent); err != nil {
		return nil, err
	}
	text, err := py.ToJSON(value, options)
	for _, c := range "<>&'" {
		if strings.ContainsRune(text, c) {
			text = strings.ReplaceAll(text, string(c), fmt.Sprintf(`\u%04x`, c))
		}
	}
	return text, err
}
