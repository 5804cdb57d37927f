package modules

import (
	"errors"
	"fmt"
	"strings"

	"purlin/compiler/py"
)

// replacer returns what sub puts in place of each match, given a template or a callable.
func (p *pattern) replacer(replacement py.Value) (func(*match) (string, error), error) {
	if text, ok := replacement.(string); ok {
		template, err := p.parseTemplate(text)
		return template.expand, err
	}
	if _, ok := replacement.(py.Callable); !ok {
		return nil, fmt.Errorf("a replacement must be a string or callable, not %s", py.TypeName(replacement))
	}
	return func(m *match) (string, error) {
		result, err := py.Call(replacement, py.Positional(m))
		text, ok := result.(string)
		if err == nil && !ok && result != nil {
			err = fmt.Errorf("a replacement function must return a string, not %s", py.TypeName(result))
		}
		return text, err
	}, nil
}

// template is a replacement such as "\1-\g<name>".
type template []templatePart

// templatePart is a group's text or, if group is negative, a literal.
type templatePart struct {
	literal string
	group   int
}

func (p *pattern) parseTemplate(text string) (parts template, err error) {
	reader := &translator{rest: text, names: p.names}
	for {
		literal, rest, found := strings.Cut(reader.rest, `\`)
		parts = append(parts, templatePart{literal, -1})
		if !found {
			return parts, nil
		}
		reader.rest = rest
		part, err := reader.templateEscape()
		if err != nil {
			return nil, fmt.Errorf("the replacement %.200s is invalid: %w", py.Repr(text), err)
		}
		parts = append(parts, part)
	}
}

// templateEscape reads what follows a backslash in a replacement.
func (t *translator) templateEscape() (part templatePart, err error) {
	if code, ok := t.octal(false); ok {
		return templatePart{string(code), -1}, nil
	}
	if t.skip("g<") {
		name, err := t.until(">")
		if err == nil {
			part.group, err = groupNumber(t.names, name)
		}
		return part, err
	}
	if number := t.run(decimalDigits, 2); number != "" {
		part.group, err = groupNumber(t.names, number)
		return part, err
	}
	if t.rest == "" {
		return part, errors.New(`it ends in a \`)
	}
	r := t.nextRune()
	if i := strings.IndexRune(`abfnrtv\`, r); i >= 0 {
		return templatePart{"\a\b\f\n\r\t\v\\"[i : i+1], -1}, nil
	}
	if isASCIILetter(r) {
		return part, fmt.Errorf(`there is no escape \%c`, r)
	}
	return templatePart{`\` + string(r), -1}, nil
}

func (t template) expand(m *match) (string, error) {
	var out strings.Builder
	for _, part := range t {
		out.WriteString(part.literal)
		if part.group >= 0 {
			out.WriteString(py.Str(m.group(part.group, "")))
		}
		if err := py.CheckText(out.Len()); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}
