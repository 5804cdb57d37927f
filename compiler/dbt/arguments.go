package dbt

import (
	"purlin/compiler/dbt/agate"
	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// valueArguments returns the arguments for parameters that take any value, in their order.
func valueArguments(function string, args py.Args, names ...string) ([]py.Value, error) {
	values := make([]py.Value, len(names))
	var spec []any
	for i, name := range names {
		spec = append(spec, name, &values[i])
	}
	return values, args.Unpack(function, spec...)
}

// relationArguments reads arguments that must all be relations.
func relationArguments(function string, args py.Args, names ...string) ([]*Relation, error) {
	values, err := valueArguments(function, args, names...)
	if err != nil {
		return nil, err
	}
	relations := make([]*Relation, len(names))
	for i, value := range values {
		var ok bool
		if relations[i], ok = value.(*Relation); !ok {
			return nil, diag.Problemf("adapter.%s() takes a relation as `%s`, not %s", function, names[i], py.TypeName(value)).
				WithHint("get one from ref(), source(), `this` or api.Relation.create()")
		}
	}
	return relations, nil
}

func tableArgument(function string, value py.Value) (*agate.Table, error) {
	table, ok := value.(*agate.Table)
	if !ok {
		return nil, diag.Problemf("adapter.%s() takes a table, not %s", function, py.TypeName(value))
	}
	return table, nil
}
