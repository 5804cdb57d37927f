package jinja

import (
	"maps"
	"slices"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// arguments are those of a call, a filter or a test, as written.
type arguments struct {
	positional []expr
	keywords   []keywordArgument
	// morePositional and moreKeywords are *list and **dict.
	morePositional, moreKeywords expr
	// repeated is a keyword that is written twice.
	repeated string
}

type keywordArgument struct {
	name  string
	value expr
}

func (a *arguments) evaluate(f *frame) (args py.Args, err error) {
	if a.repeated != "" {
		return args, repeatedArgumentError(a.repeated)
	}
	if args.Positional, err = f.evalAll(a.positional); err != nil {
		return args, err
	}
	if err := a.spreadPositional(f, &args); err != nil {
		return args, err
	}
	args.Keywords = make([]py.Keyword, len(a.keywords))
	for i, keyword := range a.keywords {
		args.Keywords[i].Name = keyword.name
		if args.Keywords[i].Value, err = f.eval(keyword.value); err != nil {
			return args, err
		}
	}
	if a.moreKeywords != nil {
		args.Keywords, err = a.spreadKeywords(f, args.Keywords)
	}
	return args, err
}

func repeatedArgumentError(name string) error {
	return diag.Problemf("the argument '%s' is given twice", name)
}

func (a *arguments) spreadPositional(f *frame, args *py.Args) error {
	if a.morePositional == nil {
		return nil
	}
	more, err := f.eval(a.morePositional)
	if err != nil {
		return err
	}
	items, err := py.Collect(more)
	args.Positional = append(args.Positional, items...)
	return err
}

func (a *arguments) spreadKeywords(f *frame, keywords []py.Keyword) ([]py.Keyword, error) {
	more, err := f.eval(a.moreKeywords)
	if err != nil {
		return nil, err
	}
	mapping, err := mappingOf("**", more)
	if err != nil {
		return nil, err
	}
	for key, value := range mapping.Pairs() {
		name, ok := key.(string)
		if !ok {
			return nil, diag.Problemf("** needs a dict whose keys are strings, not %s", py.Repr(key))
		}
		if slices.ContainsFunc(a.keywords, func(written keywordArgument) bool { return written.name == name }) {
			return nil, repeatedArgumentError(name)
		}
		keywords = append(keywords, py.Keyword{Name: name, Value: value})
	}
	return keywords, nil
}

type callExpr struct {
	offset
	callee expr
	arguments
	// caller is the body of the call block, if this is the call of one.
	caller *macroDef
}

func (e *callExpr) eval(f *frame) (py.Value, error) {
	th := f.th
	callee, err := f.eval(e.callee)
	if err != nil {
		return nil, err
	}
	args, err := e.evaluate(f)
	if err != nil {
		return nil, err
	}
	if e.caller != nil {
		args.Keywords = append(args.Keywords, py.Keyword{Name: "caller", Value: &closure{e.caller, th, f}})
	}
	if missing, ok := callee.(py.Undefined); ok && !missing.Lenient && missing.Hint == "" {
		return nil, th.unknownCallee(missing.Name)
	}
	outer := th.site
	th.site = site{f.document, e.pos()}
	result, err := py.Call(callee, args)
	th.site = outer
	return sizeChecked(result, err)
}

func (th *Thread) unknownCallee(name string) *diag.Diagnostic {
	if name == "caller" {
		return diag.Problemf("'caller' is undefined").WithHint("this macro needs a body: use it with {%% call %%} ... {%% endcall %%}")
	}
	return th.unknownName(name, "no macro has that name; if it belongs to a package, install the package with 'deps'")
}

// unknownName suggests a name that is near, or else gives the hint.
func (th *Thread) unknownName(name, hint string) *diag.Diagnostic {
	names := slices.Collect(maps.Keys(th.builtins.globals))
	if lister, ok := th.globals.(Lister); ok {
		names = slices.AppendSeq(names, lister.Names())
	}
	return diag.Problemf("'%s' is undefined", name).WithHint("%s", hint).Suggest(name, slices.Values(names))
}

// application is what filters and tests share: a name that is applied to a value, with arguments.
type application struct {
	offset
	input expr
	name  string
	arguments
}

func (a *application) operands(f *frame) (in invocation, input py.Value, err error) {
	in = invocation{th: f.th, name: a.name}
	if input, err = f.eval(a.input); err == nil {
		in.args, err = a.evaluate(f)
	}
	return in, input, err
}

type filterExpr struct {
	application
	// apply is nil if there is no such filter.
	apply filter
}

func (e *filterExpr) eval(f *frame) (py.Value, error) {
	if e.apply == nil {
		return nil, f.th.builtins.unknownFilter(e.name)
	}
	in, input, err := e.operands(f)
	if err != nil {
		return nil, err
	}
	result, err := sizeChecked(e.apply(in, input))
	if f.native != nil {
		result = f.native.filtered(e.name, result)
	}
	return result, err
}

type testExpr struct {
	application
	// holds is nil if there is no such test.
	holds test
}

func (e *testExpr) eval(f *frame) (py.Value, error) {
	if e.holds == nil {
		return nil, f.th.builtins.unknownTest(e.name)
	}
	in, input, err := e.operands(f)
	if err != nil {
		return nil, err
	}
	return e.holds(in, input)
}
