package jinja

import (
	"errors"
	"slices"
	"sync"

	"github.com/nikolalohinski/gonja/v2/nodes"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// Macro is a macro, generic test or materialization of a project. It is parsed on first use,
// and may be shared between goroutines.
type Macro struct {
	block *Block
	name  string

	parseOnce sync.Once
	template  *Template
	def       *macroDef
	err       error
}

// NewMacro returns the macro that a block defines.
func NewMacro(block *Block) *Macro {
	return &Macro{block: block, name: macroName(block.Tag, block.Name, block.Adapter)}
}

// Name is dbt's name for the macro: NAME, test_NAME or materialization_NAME_ADAPTER.
func (m *Macro) Name() string { return m.name }

// Check returns the macro's syntax error, if it has one.
func (m *Macro) Check() error {
	m.parseOnce.Do(func() {
		m.template = newTemplate(m.block.Whole)
		m.template.definesMacro = true
		m.err = m.template.parse(func(p *parser) {
			p.wholeTemplate()
			definition, ok := firstStatement(p.root).(*macroStatement)
			if !ok {
				p.fail(p.errorAt(0, "'%s' is not a macro", m.name))
			}
			m.def = definition.def
		})
	})
	return m.err
}

// Params returns the names of the macro's parameters, or none if it has a syntax error.
func (m *Macro) Params() []string {
	if m.Check() != nil {
		return nil
	}
	return m.def.parameterNames()
}

// Bind returns a macro as a value whose free names resolve in the thread's globals.
func (th *Thread) Bind(m *Macro) py.Callable { return &boundMacro{m, th} }

type boundMacro struct {
	macro *Macro
	th    *Thread
}

func (*boundMacro) TypeName() string { return "Macro" }

func (b *boundMacro) String() string { return "<Macro '" + b.macro.name + "'>" }

func (b *boundMacro) Call(args py.Args) (py.Value, error) {
	if err := b.macro.Check(); err != nil {
		return nil, err
	}
	return (&closure{def: b.macro.def, th: b.th}).Call(args)
}

// The variables that a macro gets only if its body reads them.
const (
	specialCaller = iota
	specialVarargs
	specialKwargs
	specialCount
)

func specialNames() [specialCount]string { return [...]string{"caller", "varargs", "kwargs"} }

func specialIndex(name string) int {
	names := specialNames()
	return slices.Index(names[:], name)
}

// specialUse is the first thing that a macro does with a special name.
type specialUse uint8

const (
	specialRead specialUse = iota + 1
	specialAssigned
)

// macroDef is the code of a macro, or of a call block's body.
type macroDef struct {
	name       string
	document   *document
	scope      *scope
	parameters []parameter
	body       *nodes.Wrapper
	special    [specialCount]*symbol
	isCaller   bool

	enclosing  *macroDef
	specialUse [specialCount]specialUse
}

type parameter struct {
	symbol   *symbol
	fallback expr
}

// noteSpecial tells d, which may be nil, and the macros around it that a name was used.
func (d *macroDef) noteSpecial(name string, use specialUse) {
	for i := specialIndex(name); i >= 0 && d != nil; d = d.enclosing {
		if d.specialUse[i] == 0 {
			d.specialUse[i] = use
		}
	}
}

func (d *macroDef) parameterNames() []string {
	names := make([]string, len(d.parameters))
	for i, param := range d.parameters {
		names[i] = param.symbol.name
	}
	return names
}

// closure is a macro's code with the variables around its definition.
type closure struct {
	def    *macroDef
	th     *Thread
	parent *frame
}

func (*closure) TypeName() string { return "Macro" }

func (c *closure) String() string { return "<Macro '" + c.def.name + "'>" }

func (c *closure) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "name":
		return c.def.name, true, nil
	case "arguments":
		return py.Tuple(py.ListOf(c.def.parameterNames()).Items), true, nil
	case "caller":
		return c.def.special[specialCaller] != nil, true, nil
	case "catch_varargs":
		return c.def.special[specialVarargs] != nil, true, nil
	case "catch_kwargs":
		return c.def.special[specialKwargs] != nil, true, nil
	}
	return nil, false, nil
}

// Call returns the macro's text, or the value that it gives to return().
func (c *closure) Call(args py.Args) (py.Value, error) {
	th, def := c.th, c.def
	f := th.newFrame(def.document, def.scope, c.parent)
	if err := def.bindPositional(f, args.Positional); err != nil {
		return nil, err
	}
	if err := def.bindKeywords(f, args.Keywords); err != nil {
		return nil, err
	}
	if err := th.push(activeCall{macro: def.name, takesReturn: !def.isCaller}); err != nil {
		return nil, err
	}
	text, err := th.capture(nil, func() error { return def.run(f) })
	if err == nil {
		return text, th.pop(nil)
	}
	if result, ok := errors.AsType[*returned](err); ok && !def.isCaller {
		return result.value, th.pop(nil)
	}
	return nil, th.pop(err)
}

func (d *macroDef) bindPositional(f *frame, values []py.Value) error {
	named := min(len(values), len(d.parameters))
	for i, value := range values[:named] {
		*f.slot(d.parameters[i].symbol) = value
	}
	if varargs := d.special[specialVarargs]; varargs != nil {
		*f.slot(varargs) = py.Tuple(slices.Clone(values[named:]))
	} else if named < len(values) {
		return diag.Problemf("macro '%s' takes at most %d arguments, but was given %d", d.name, named, len(values))
	}
	return nil
}

func (d *macroDef) bindKeywords(f *frame, keywords []py.Keyword) error {
	var others *py.Dict
	if kwargs := d.special[specialKwargs]; kwargs != nil {
		others = py.NewDict()
		*f.slot(kwargs) = others
	}
	for _, keyword := range keywords {
		s := d.symbolFor(keyword.Name)
		switch {
		case s != nil && isUnset(*f.slot(s)):
			*f.slot(s) = keyword.Value
		case others != nil:
			others.Set(keyword.Name, keyword.Value)
		case s != nil:
			return diag.Problemf("macro '%s' was given '%s' twice", d.name, keyword.Name)
		case keyword.Name == "caller":
			return diag.Problemf("macro '%s' cannot be used in a call block, since it never uses caller()", d.name)
		default:
			return diag.Problemf("macro '%s' has no parameter '%s'", d.name, keyword.Name).
				Suggest(keyword.Name, slices.Values(d.parameterNames()))
		}
	}
	return nil
}

func (d *macroDef) symbolFor(keyword string) *symbol {
	for _, param := range d.parameters {
		if param.symbol.name == keyword {
			return param.symbol
		}
	}
	if keyword == "caller" {
		return d.special[specialCaller]
	}
	return nil
}

// run works out the defaults that are needed, afresh for each call, and then runs the body.
func (d *macroDef) run(f *frame) error {
	for _, param := range d.parameters {
		if slot := f.slot(param.symbol); param.fallback != nil && isUnset(*slot) {
			value, err := f.eval(param.fallback)
			if err != nil {
				return err
			}
			*slot = value
		}
	}
	return nodes.Walk(f, d.body)
}
