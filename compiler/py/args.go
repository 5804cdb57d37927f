package py

import (
	"fmt"
	"strings"
)

// Args are the arguments of a call.
type Args struct {
	Positional []Value
	Keywords   []Keyword
}

// Keyword is a named argument.
type Keyword struct {
	Name  string
	Value Value
}

// Positional returns the arguments of a call without keywords.
func Positional(values ...Value) Args { return Args{Positional: values} }

// KeywordsOnly leaves out the positional arguments.
func (a Args) KeywordsOnly() Args { return Args{Keywords: a.Keywords} }

// Keyword returns the argument passed under name.
func (a Args) Keyword(name string) (Value, bool) {
	for _, keyword := range a.Keywords {
		if keyword.Name == name {
			return keyword.Value, true
		}
	}
	return nil, false
}

// Unpack binds the arguments to parameters, given as pairs of a name and a destination. A name that
// ends in "?" is optional. A destination is a *Value, *string, *bool (any value's truth), *int64, *int,
// *float64, **Dict, *[]Value (any iterable) or *[]string (a string, or an iterable of them).
// None or Undefined leaves an optional destination other than a *Value as it was.
func (a Args) Unpack(function string, spec ...any) error {
	if most := len(spec) / 2; len(a.Positional) > most {
		return fmt.Errorf("%s() takes at most %d argument(s) (%d given)", function, most, len(a.Positional))
	}
	for _, keyword := range a.Keywords {
		if !hasParameter(spec, keyword.Name) {
			return fmt.Errorf("%s() has no parameter '%s'", function, keyword.Name)
		}
	}
	for i := 0; i < len(spec); i += 2 {
		name, optional := strings.CutSuffix(spec[i].(string), "?")
		value, given := a.Keyword(name)
		if i/2 < len(a.Positional) {
			if given {
				return fmt.Errorf("%s() was given '%s' twice", function, name)
			}
			value, given = a.Positional[i/2], true
		}
		if !given {
			if optional {
				continue
			}
			return fmt.Errorf("%s() is missing the required argument '%s'", function, name)
		}
		if err := assign(spec[i+1], value, optional); err != nil {
			return fmt.Errorf("%s() argument '%s': %w", function, name, err)
		}
	}
	return nil
}

func hasParameter(spec []any, name string) bool {
	for i := 0; i < len(spec); i += 2 {
		if strings.TrimSuffix(spec[i].(string), "?") == name {
			return true
		}
	}
	return false
}

func assign(destination any, value Value, optional bool) (err error) {
	if target, ok := destination.(*Value); ok {
		*target = value
		return nil
	}
	if optional && (value == nil || IsUndefined(value)) {
		return nil
	}
	switch target := destination.(type) {
	case *string:
		*target, err = asText(value)
	case *bool:
		*target = Truth(value)
	case *int64:
		*target, err = asIndex(value)
	case *int:
		var n int64
		n, err = asIndex(value)
		*target = int(n)
	case *float64:
		*target, err = asReal(value)
	case **Dict:
		*target, err = asDict(value)
	case *[]Value:
		*target, err = Collect(value)
	case *[]string:
		*target, err = asTexts(value)
	default:
		panic("py: Unpack was given a destination of an unsupported type")
	}
	return err
}

// wrongType is the error for a value that is not what was expected.
func wrongType(expected string, got Value) error {
	if undefined, ok := got.(Undefined); ok {
		return undefined.Err()
	}
	return fmt.Errorf("must be %s, not %s", expected, TypeName(got))
}

func asText(v Value) (string, error) {
	if text, ok := v.(string); ok {
		return text, nil
	}
	return "", wrongType("str", v)
}

func asTexts(v Value) ([]string, error) {
	if text, ok := v.(string); ok {
		return []string{text}, nil
	}
	items, err := Collect(v)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i], err = asText(item); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return texts, nil
}

func asDict(v Value) (*Dict, error) {
	switch v := v.(type) {
	case *Dict:
		return v, nil
	case Mapping:
		dict := NewDictSize(v.Len())
		dict.Update(v)
		return dict, nil
	}
	return nil, wrongType("dict", v)
}
