package jinja

import (
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

// filtered reads the filters, tests and calls that follow e.
func (p *parser) filtered(e expr) expr {
	for {
		switch {
		case p.accept(tokens.Pipe):
			e = p.filter(e)
		case p.acceptWord("is"):
			e = p.test(e)
		case p.at(tokens.LeftParenthesis):
			e = p.call(e)
		default:
			return e
		}
	}
}

// filterChain reads name | name(arguments) | ... to be applied to input.
func (p *parser) filterChain(input expr) expr {
	e := p.filter(input)
	for p.accept(tokens.Pipe) {
		e = p.filter(e)
	}
	return e
}

// filter reads one filter. An unknown one is an error only if it is reached: dbt compiles no macro that is not called.
func (p *parser) filter(input expr) expr {
	e := &filterExpr{application: p.application(input, "the name of a filter")}
	e.apply = builtins().filters[e.name]
	if p.at(tokens.LeftParenthesis) {
		p.arguments(&e.arguments)
	}
	if isNativeMark(e.name) {
		p.variable++
	}
	if (e.name == "escape" || e.name == "e") && isMarkup(input) {
		return input
	}
	return e
}

func (p *parser) test(input expr) expr {
	negated := p.acceptWord("not")
	e := &testExpr{application: p.application(input, "the name of a test")}
	e.holds = builtins().tests[e.name]
	switch {
	case p.at(tokens.LeftParenthesis):
		p.arguments(&e.arguments)
	case p.atWord("is"):
		p.failf(p.token(), "one test cannot follow another: put the first in brackets")
	case p.atTestArgument():
		p.descend()
		e.positional = []expr{p.postfix(p.primary())}
		p.depth--
	}
	var test expr = e
	if e.name == "escaped" && isMarkup(input) {
		test = &constantExpr{e.offset, true}
	}
	if negated {
		return &notExpr{e.offset, test}
	}
	return test
}

// atTestArgument reports whether a test's one argument follows without brackets, as in `is divisibleby 3`.
func (p *parser) atTestArgument() bool {
	switch token := p.token(); token.Type {
	case tokens.Name:
		return token.Val != "else" && token.Val != "or" && token.Val != "and"
	case tokens.String, tokens.Integer, tokens.LeftBracket, tokens.LeftBrace:
		return true
	}
	return false
}

func (p *parser) application(input expr, wanted string) application {
	return application{offset: offset(p.token().Pos), input: input, name: p.dottedName(wanted)}
}

func (p *parser) dottedName(wanted string) string {
	var first [1]string
	parts := append(first[:0], p.expect(tokens.Name, wanted).Val)
	for p.accept(tokens.Dot) {
		parts = append(parts, p.expect(tokens.Name, wanted).Val)
	}
	return strings.Join(parts, ".")
}

// isMarkup reports whether e ends in a filter that marks its text as safe HTML. The mark is not
// carried by the value, since SQL has no use for it.
func isMarkup(e expr) bool {
	if filter, ok := e.(*filterExpr); ok {
		switch filter.name {
		case "safe", "e", "escape", "forceescape", "tojson":
			return true
		}
	}
	return false
}
