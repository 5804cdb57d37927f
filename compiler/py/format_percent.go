package py

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// percentFormat is Python's `format % operand`.
func percentFormat(format string, operand Value) (Value, error) {
	f := percentFormatter{rest: cursor(format), operand: operand, unused: Tuple{operand}}
	if tuple, ok := operand.(Tuple); ok {
		f.unused = tuple
	}
	var out strings.Builder
	for {
		literal, rest, found := strings.Cut(string(f.rest), "%")
		out.WriteString(literal)
		if !found {
			break
		}
		f.rest = cursor(rest)
		text, err := f.conversion()
		if err := errors.Join(err, CheckText(out.Len()+len(text))); err != nil {
			return nil, err
		}
		out.WriteString(text)
	}
	switch operand.(type) {
	case Mapping, *List, HasItems:
		// What can be subscripted may be there for its keys, and need not be used.
	default:
		if len(f.unused) > 0 {
			return nil, errors.New("the format has fewer % fields than there are values")
		}
	}
	return out.String(), nil
}

type percentFormatter struct {
	rest    cursor
	operand Value
	unused  Tuple
}

// conversion formats what follows one %.
func (f *percentFormatter) conversion() (string, error) {
	if f.rest.take("%") != 0 {
		return "%", nil
	}
	if f.rest.take("(") != 0 {
		if err := f.selectKey(); err != nil {
			return "", err
		}
	}
	spec, err := f.spec()
	if err != nil {
		return "", err
	}
	value, err := f.next()
	if err != nil {
		return "", err
	}
	text, err := spec.percent(value)
	if err != nil {
		return "", fmt.Errorf("%%%c format: %w", spec.verb, err)
	}
	return text, nil
}

func (f *percentFormatter) selectKey() error {
	end := closing(string(f.rest), '(', ')')
	if end < 0 {
		return errors.New("the format has a '%(' that is never closed")
	}
	mapping, err := asDict(f.operand)
	if err != nil {
		return fmt.Errorf("the operand of a format with keys: %w", err)
	}
	key := string(f.rest[:end])
	value, ok := mapping.Get(key)
	if !ok {
		return errMissingKey(key)
	}
	f.rest, f.unused = f.rest[end+1:], Tuple{value}
	return nil
}

func (f *percentFormatter) next() (Value, error) {
	if len(f.unused) == 0 {
		return nil, errors.New("the format has more % fields than there are values")
	}
	value := f.unused[0]
	f.unused = f.unused[1:]
	return value, nil
}

func (f *percentFormatter) spec() (spec formatSpec, err error) {
	after := strings.TrimLeft(string(f.rest), "-+ #0")
	flags := strings.TrimSuffix(string(f.rest), after)
	f.rest = cursor(after)
	if spec.width, err = f.size(); err != nil {
		return spec, err
	}
	spec.precision = -1
	if f.rest.take(".") != 0 {
		if spec.precision, err = f.size(); err != nil {
			return spec, err
		}
		spec.precision = max(spec.precision, 0)
	}
	spec.applyPercentFlags(flags)
	f.rest.take("hlL")
	if spec.verb = f.rest.take("acdeEfFgGiorsuxX"); spec.verb != 0 {
		return spec, nil
	}
	if f.rest == "" {
		return spec, errors.New("the format ends inside a field: write %% for a percent sign")
	}
	unknown, _ := utf8.DecodeRuneInString(string(f.rest))
	return spec, fmt.Errorf("%s is not a format code: write %%%% for a percent sign", quote(string(unknown)))
}

// size reads a width or precision, which * takes from the arguments.
func (f *percentFormatter) size() (int, error) {
	if f.rest.take("*") == 0 {
		return f.rest.size()
	}
	value, err := f.next()
	if err != nil {
		return 0, err
	}
	n, err := asIndex(value)
	if n > maxFormatWidth || n < -maxFormatWidth {
		return 0, errWide
	}
	return int(n), err
}

func (s *formatSpec) applyPercentFlags(flags string) {
	s.alternate = strings.Contains(flags, "#")
	if strings.Contains(flags, "+") {
		s.sign = '+'
	} else if strings.Contains(flags, " ") {
		s.sign = ' '
	}
	if strings.Contains(flags, "-") || s.width < 0 {
		s.align, s.width = '<', max(s.width, -s.width)
	} else {
		s.zero = strings.Contains(flags, "0")
	}
}

func (s formatSpec) percent(v Value) (string, error) {
	switch s.verb {
	case 's', 'r', 'a', 'c':
		return s.percentText(v)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return s.percentInteger(v)
	}
	f, err := asReal(v)
	return s.layOut(s.float(f)), err
}

func (s formatSpec) percentText(v Value) (text string, err error) {
	if s.verb != 'c' {
		text, err = convert(v, s.verb)
	} else if s.precision = -1; TypeName(v) == "str" && utf8.RuneCountInString(Str(v)) == 1 {
		text = Str(v)
	} else {
		text, err = character(v)
	}
	if s.zero = false; s.align == 0 {
		s.align = '>'
	}
	return s.text(text), err
}

func (s formatSpec) percentInteger(v Value) (text string, err error) {
	if isNumber(v) && s.hasVerb("diu") {
		if v, err = ToInt(v); err != nil {
			return "", err
		}
	}
	n, ok := asBig(v)
	if !ok {
		return "", wrongType("int", v)
	}
	result := s.integer(n)
	result.digits = strings.Repeat("0", max(s.precision-len(result.digits), 0)) + result.digits
	return s.layOut(result), nil
}
