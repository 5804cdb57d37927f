package jinja

import (
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// statement is a tag, with its bodies, as a control structure in gonja's tree.
type statement interface {
	nodes.ControlStructure
	run(*frame) error
}

// tag is the part of a statement that makes it a node.
type tag struct{ name *tokens.Token }

func (t tag) Position() *tokens.Token { return t.name }

func (t tag) String() string { return t.name.Val }

// scopedBody is a body whose assignments stay inside it.
type scopedBody struct {
	scope *scope
	body  *nodes.Wrapper
}

func (b scopedBody) run(f *frame) error {
	f.enter(b.scope)
	return nodes.Walk(f, b.body)
}

// outputStatement writes a value. Besides {{ }}, it is what print, filter and call come to.
type outputStatement struct {
	tag
	value expr
	// constant is set if Jinja2 would turn the value into text while compiling, even for native rendering.
	constant bool
}

func (s *outputStatement) run(f *frame) error {
	value, err := f.eval(s.value)
	if err != nil {
		return err
	}
	return f.th.write(piece{text: py.Str(value), offset: s.name.Pos, value: value, computed: !s.constant})
}

type doStatement struct {
	tag
	value expr
}

func (s *doStatement) run(f *frame) error {
	_, err := f.eval(s.value)
	return err
}

type ifStatement struct {
	tag
	branches []branch
}

// branch has no condition if it is an else.
type branch struct {
	condition expr
	body      *nodes.Wrapper
}

func (s *ifStatement) run(f *frame) error {
	for _, b := range s.branches {
		if b.condition != nil {
			value, err := f.eval(b.condition)
			if err != nil {
				return err
			}
			if !py.Truth(value) {
				continue
			}
		}
		return nodes.Walk(f, b.body)
	}
	return nil
}

type setStatement struct {
	tag
	target target
	value  expr
}

func (s *setStatement) run(f *frame) error {
	value, err := f.eval(s.value)
	if err != nil {
		return err
	}
	return s.target.assign(f, value)
}

type withStatement struct {
	tag
	targets []target
	values  []expr
	scopedBody
}

func (s *withStatement) run(f *frame) error {
	values, err := f.evalAll(s.values)
	if err != nil {
		return err
	}
	f.enter(s.scope)
	for i := range s.targets {
		if err := s.targets[i].assign(f, values[i]); err != nil {
			return err
		}
	}
	return nodes.Walk(f, s.body)
}

type autoescapeStatement struct {
	tag
	enabled expr
	scopedBody
}

func (s *autoescapeStatement) run(f *frame) error {
	enabled, err := f.eval(s.enabled)
	if err != nil {
		return err
	}
	if py.Truth(enabled) {
		return diag.Problemf("automatic HTML escaping is not supported").WithHint("apply the 'escape' filter to each value")
	}
	return s.scopedBody.run(f)
}

type macroStatement struct {
	tag
	def    *macroDef
	symbol *symbol
}

func (s *macroStatement) run(f *frame) error {
	*f.slot(s.symbol) = &closure{s.def, f.th, f}
	return nil
}

// stopStatement stops its body with a jump, or with the reason why the tag cannot be used.
type stopStatement struct {
	tag
	reason error
}

func (s *stopStatement) run(*frame) error { return s.reason }

// target is what a value is assigned to: a variable, an attribute of the namespace in one, or several targets.
type target struct {
	name      *tokens.Token
	symbol    *symbol
	attribute string
	items     []target
}

func (t *target) assign(f *frame, value py.Value) error {
	switch {
	case t.items != nil:
		return t.unpack(f, value)
	case t.attribute != "":
		space, ok := f.lookup(t.symbol).(*namespace)
		if !ok {
			return diag.Problemf("cannot set '%s.%s': '%[1]s' is not a namespace", t.name.Val, t.attribute).
				WithHint("make it with namespace(), or change a dict with {%% do %s.update(...) %%}", t.name.Val)
		}
		space.attributes.Set(t.attribute, value)
	default:
		*f.slot(t.symbol) = value
	}
	return nil
}

func (t *target) unpack(f *frame, value py.Value) (err error) {
	values, ok := value.(py.Tuple)
	if !ok {
		if values, err = py.Collect(value); err != nil {
			return err
		}
	}
	if len(values) != len(t.items) {
		return diag.Problemf("cannot unpack %d values into %d names", len(values), len(t.items))
	}
	for i := range t.items {
		if err := t.items[i].assign(f, values[i]); err != nil {
			return err
		}
	}
	return nil
}
