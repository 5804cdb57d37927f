// Package base is the part of dbt's template context that needs no project.
package base

import (
	"crypto/md5"
	"encoding/hex"
	"slices"
	"strings"

	"purlin/compiler/py"
	"purlin/compiler/py/modules"
	"purlin/compiler/yamldoc"
)

// DbtVersion is the version of dbt-core that purlin stands for.
const DbtVersion = "1.11.7"

// Lookup returns the function or value that a name has in every template.
func Lookup(name string) (py.Value, bool) {
	var function py.Func
	switch name {
	case "dbt_version":
		return DbtVersion, true
	case "modules":
		return modules.All(), true
	case "tojson":
		function = toJSON
	case "fromjson":
		function = fromJSON
	case "toyaml":
		function = toYAML
	case "fromyaml":
		function = fromYAML
	case "set":
		function = set
	case "set_strict":
		function = setStrict
	case "zip":
		function = zip
	case "zip_strict":
		function = zipStrict
	case "local_md5":
		function = localMD5
	case "diff_of_two_dicts":
		function = diffOfTwoDicts
	default:
		return nil, false
	}
	return function, true
}

func toJSON(args py.Args) (py.Value, error) {
	var value, fallback py.Value
	var options py.JSONOptions
	if err := args.Unpack("tojson", "value", &value, "default?", &fallback, "sort_keys?", &options.SortKeys); err != nil {
		return nil, err
	}
	text, err := py.ToJSON(value, options)
	if err != nil && fallback == nil {
		return nil, err
	}
	return orDefault(text, err, fallback), nil
}

func fromJSON(args py.Args) (py.Value, error) {
	var text string
	var fallback py.Value
	if err := args.Unpack("fromjson", "string", &text, "default?", &fallback); err != nil {
		return nil, err
	}
	value, err := py.FromJSON([]byte(text))
	return orDefault(value, err, fallback), nil
}

func toYAML(args py.Args) (py.Value, error) {
	var value, fallback py.Value
	var sortKeys bool
	if err := args.Unpack("toyaml", "value", &value, "default?", &fallback, "sort_keys?", &sortKeys); err != nil {
		return nil, err
	}
	if text, ok := yamldoc.Dump(value, sortKeys); ok {
		return text, nil
	}
	return fallback, nil
}

func fromYAML(args py.Args) (py.Value, error) {
	var value, fallback py.Value
	if err := args.Unpack("fromyaml", "value", &value, "default?", &fallback); err != nil {
		return nil, err
	}
	text, ok := value.(string)
	if !ok {
		return fallback, nil
	}
	node, err := yamldoc.Parse("", text)
	return orDefault(node.Value(), err, fallback), nil
}

func set(args py.Args) (py.Value, error) {
	var value, fallback py.Value
	if err := args.Unpack("set", "value", &value, "default?", &fallback); err != nil {
		return nil, err
	}
	items, err := py.SetOf(value)
	return orDefault(items, err, fallback), nil
}

func setStrict(args py.Args) (py.Value, error) {
	var value py.Value
	if err := args.Unpack("set_strict", "value", &value); err != nil {
		return nil, err
	}
	return py.SetOf(value)
}

func zip(args py.Args) (py.Value, error) {
	var fallback py.Value
	if err := args.KeywordsOnly().Unpack("zip", "default?", &fallback); err != nil {
		return nil, err
	}
	rows, err := zipStrict(py.Positional(args.Positional...))
	return orDefault(rows, err, fallback), nil
}

// zipStrict is strict about being given iterables, not about their lengths.
func zipStrict(args py.Args) (py.Value, error) {
	if err := args.KeywordsOnly().Unpack("zip_strict"); err != nil {
		return nil, err
	}
	columns, err := py.IterEach(args.Positional)
	if err != nil {
		return nil, err
	}
	return py.NewGenerator(func() (py.Value, bool, error) {
		row := make(py.Tuple, len(columns))
		for i, column := range columns {
			item, ok, err := column.Next()
			if !ok {
				return nil, false, err
			}
			row[i] = item
		}
		return row, len(row) > 0, nil
	}), nil
}

func orDefault(value py.Value, err error, fallback py.Value) py.Value {
	if err != nil {
		return fallback
	}
	return value
}

func localMD5(args py.Args) (py.Value, error) {
	var text string
	if err := args.Unpack("local_md5", "value", &text); err != nil {
		return nil, err
	}
	sum := md5.Sum([]byte(text))
	return hex.EncodeToString(sum[:]), nil
}

// diffOfTwoDicts takes two dicts of lists and returns what only the first has, ignoring case.
func diffOfTwoDicts(args py.Args) (py.Value, error) {
	var first, second *py.Dict
	if err := args.Unpack("diff_of_two_dicts", "dict_a", &first, "dict_b", &second); err != nil {
		return nil, err
	}
	fold := func(v py.Value) string { return strings.ToLower(py.Str(v)) }
	taken := map[string]map[string]bool{}
	for key, items := range second.Pairs() {
		taken[fold(key)] = map[string]bool{}
		for _, item := range py.AsItems(items) {
			taken[fold(key)][fold(item)] = true
		}
	}
	diff := py.NewDict()
	for key, items := range first.Pairs() {
		known := taken[fold(key)]
		rest := slices.DeleteFunc(slices.Clone(py.AsItems(items)), func(item py.Value) bool { return known[fold(item)] })
		if len(rest) > 0 || known == nil {
			diff.Set(key, py.NewList(rest...))
		}
	}
	return diff, nil
}
