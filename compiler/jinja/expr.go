package jinja

import (
	"purlin/compiler/py"
)

// expr is an expression. Evaluate one through frame.eval, which gives its errors their place.
type expr interface {
	pos() int
	eval(*frame) (py.Value, error)
}

// offset is where in its template an expression's errors point.
type offset int

func (o offset) pos() int { return int(o) }

func (f *frame) evalAll(exprs []expr) ([]py.Value, error) {
	values := make([]py.Value, len(exprs))
	for i, e := range exprs {
		var err error
		if values[i], err = f.eval(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (f *frame) evalPair(first, second expr) (a, b py.Value, err error) {
	if a, err = f.eval(first); err == nil {
		b, err = f.eval(second)
	}
	return a, b, err
}

type constantExpr struct {
	offset
	value py.Value
}

func (e *constantExpr) eval(*frame) (py.Value, error) { return e.value, nil }

type nameExpr struct {
	offset
	symbol *symbol
}

func (e *nameExpr) eval(f *frame) (py.Value, error) { return f.lookup(e.symbol), nil }

type listExpr struct {
	offset
	items []expr
}

func (e *listExpr) eval(f *frame) (py.Value, error) {
	items, err := f.evalAll(e.items)
	return py.NewList(items...), err
}

type tupleExpr struct {
	offset
	items []expr
}

func (e *tupleExpr) eval(f *frame) (py.Value, error) {
	items, err := f.evalAll(e.items)
	return py.Tuple(items), err
}

type dictExpr struct {
	offset
	keysAndValues []expr
}

func (e *dictExpr) eval(f *frame) (py.Value, error) {
	dict := py.NewDictSize(len(e.keysAndValues) / 2)
	for i := 0; i < len(e.keysAndValues); i += 2 {
		key, value, err := f.evalPair(e.keysAndValues[i], e.keysAndValues[i+1])
		if err != nil {
			return nil, err
		}
		if err := py.Hashable(key); err != nil {
			return nil, err
		}
		dict.Set(key, value)
	}
	return dict, nil
}

// choiceExpr is yes if condition else no, where no may be missing.
type choiceExpr struct {
	offset
	yes, condition, no expr
}

func (e *choiceExpr) eval(f *frame) (py.Value, error) {
	condition, err := f.eval(e.condition)
	switch {
	case err != nil:
		return nil, err
	case py.Truth(condition):
		return f.eval(e.yes)
	case e.no != nil:
		return f.eval(e.no)
	}
	return py.Undefined{Hint: "an inline if was false and has no else"}, nil
}

// logicExpr is an or, which stops on a true value, or an and, which stops on a false one.
type logicExpr struct {
	offset
	stopOn      bool
	left, right expr
}

func (e *logicExpr) eval(f *frame) (py.Value, error) {
	left, err := f.eval(e.left)
	if err != nil || py.Truth(left) == e.stopOn {
		return left, err
	}
	return f.eval(e.right)
}

type notExpr struct {
	offset
	operand expr
}

func (e *notExpr) eval(f *frame) (py.Value, error) {
	value, err := f.eval(e.operand)
	return !py.Truth(value), err
}

type signExpr struct {
	offset
	negative bool
	operand  expr
}

func (e *signExpr) eval(f *frame) (py.Value, error) {
	value, err := f.eval(e.operand)
	if err != nil {
		return nil, err
	}
	if value, err = py.Negate(value); e.negative || err != nil {
		return value, err
	}
	// A plus takes the same operands as a minus, and like it makes a number of a bool.
	return py.Negate(value)
}

type binaryExpr struct {
	offset
	op          py.Op
	left, right expr
}

func (e *binaryExpr) eval(f *frame) (py.Value, error) {
	left, right, err := f.evalPair(e.left, e.right)
	if err != nil {
		return nil, err
	}
	if first, ok := left.(string); ok && e.op == py.Add {
		if second, ok := right.(string); ok && py.CheckText(len(first)+len(second)) == nil {
			return f.th.join(first, second), nil
		}
	}
	return sizeChecked(py.Binary(e.op, left, right))
}

// concatExpr is a ~ b ~ c.
type concatExpr struct {
	offset
	parts []expr
}

func (e *concatExpr) eval(f *frame) (py.Value, error) {
	texts, size := make([]string, 0, 8), 0
	for _, part := range e.parts {
		value, err := f.eval(part)
		if err != nil {
			return nil, err
		}
		text := py.Str(value)
		texts, size = append(texts, text), size+len(text)
		if err := py.CheckText(size); err != nil {
			return nil, err
		}
	}
	return f.th.join(texts...), nil
}

// comparisonExpr is a chain such as a < b <= c.
type comparisonExpr struct {
	offset
	first expr
	links []comparisonLink
}

type comparisonLink struct {
	holds relation
	right expr
}

func (e *comparisonExpr) eval(f *frame) (py.Value, error) {
	left, err := f.eval(e.first)
	if err != nil {
		return nil, err
	}
	for _, link := range e.links {
		right, err := f.eval(link.right)
		if err != nil {
			return nil, err
		}
		if holds, err := link.holds(left, right); !holds || err != nil {
			return false, err
		}
		left = right
	}
	return true, nil
}

// captureExpr is the text of a set or filter block's body.
type captureExpr struct {
	offset
	scopedBody
}

func (e *captureExpr) eval(f *frame) (py.Value, error) {
	return f.th.capture(nil, func() error { return e.run(f) })
}
