package jinja

import (
	"strconv"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// Native renders a template as dbt renders a YAML value. One that writes a single expression gives that
// expression's value, which as_bool, as_number or as_native turn from text into what it spells. Any other gives text.
func (th *Thread) Native(t *Template) (py.Value, error) {
	var result nativeResult
	text, err := th.render(t, &result)
	if err != nil {
		return nil, err
	}
	if result.pieces != 1 || !result.last.computed {
		return text, nil
	}
	if _, isText := result.last.value.(string); !isText || result.mark == "" || result.marked != text {
		return result.last.value, nil
	}
	value, err := convertMarked(result.mark, text)
	if err != nil {
		return nil, th.describe(err, site{&t.document, result.last.offset})
	}
	return value, nil
}

// nativeResult watches a template that is rendered for its value.
type nativeResult struct {
	pieces int
	last   piece
	// mark is the filter, such as as_bool, that last made the text marked. dbt's marks are strings
	// to everything but the final conversion, so they are noted here and not on the value.
	mark, marked string
}

func (r *nativeResult) wrote(p piece) {
	r.pieces++
	r.last = p
}

func isNativeMark(filter string) bool {
	return filter == "as_bool" || filter == "as_number" || filter == "as_native" || filter == "as_text"
}

// filtered notes a filter's result, and returns it as the template will see it.
func (r *nativeResult) filtered(filter string, value py.Value) py.Value {
	switch {
	case isNativeMark(filter):
		r.mark, r.marked = filter, py.Str(value)
		return r.marked
	case filter != "default" && filter != "d" && filter != "string":
		r.mark = ""
	}
	return value
}

func convertMarked(mark, text string) (py.Value, error) {
	if mark == "as_text" {
		return text, nil
	}
	value := spelledValue(text)
	switch kind := py.TypeName(value); {
	case mark == "as_bool" && kind != "bool":
		return nil, diag.Problemf("as_bool cannot read %s as a boolean", py.Repr(text)).WithHint("it takes True or False, with the capital")
	case mark == "as_number" && kind != "int" && kind != "float":
		return nil, diag.Problemf("as_number cannot read %s as a number", py.Repr(text))
	}
	return value, nil
}

// spelledValue returns what text means as a Python literal, or text itself if it is not one.
func spelledValue(text string) py.Value {
	trimmed := strings.TrimSpace(text)
	// Python has the floats 1. and .5, which Jinja lacks.
	if strings.Contains(trimmed, ".") && strings.Trim(trimmed, "0123456789.eE+-") == "" {
		if f, err := strconv.ParseFloat(trimmed, 64); err == nil {
			return f
		}
	}
	t, err := ParseExpression(Source{Text: trimmed})
	if err != nil {
		return text
	}
	e := firstStatement(t.root).(*outputStatement).value
	if !t.isLiteral(e) {
		return text
	}
	value, err := (&Thread{}).newFrame(&t.document, t.scope, nil).eval(e)
	if err != nil {
		return text
	}
	return value
}

func (t *Template) isLiteral(e expr) bool {
	var parts []expr
	switch e := e.(type) {
	case *constantExpr:
		// Python has no true, false or none in lower case.
		first := t.Text[e.offset]
		return first < 'a' || first > 'z'
	case *signExpr:
		operand, ok := e.operand.(*constantExpr)
		return ok && isDigit(t.Text[operand.offset])
	case *listExpr:
		parts = e.items
	case *tupleExpr:
		parts = e.items
	case *dictExpr:
		parts = e.keysAndValues
	default:
		return false
	}
	for _, part := range parts {
		if !t.isLiteral(part) {
			return false
		}
	}
	return true
}
