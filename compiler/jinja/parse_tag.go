package jinja

import (
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/nodes"
	gonja "github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"purlin/compiler/diag"
)

// parseTag is the control structure behind every tag. It reads the tag and its bodies, through their last end.
func (p *parser) parseTag(_, _ *gonja.Parser) (nodes.ControlStructure, error) {
	p.descend()
	name := p.next()
	p.open = append(p.open, name)
	s := p.statement(tag{name})
	p.closeTag()
	p.open = p.open[:len(p.open)-1]
	p.depth--
	return s, nil
}

func (p *parser) statement(t tag) statement {
	switch t.name.Val {
	case outputTag:
		before := p.variable
		value := p.tuple((*parser).expression)
		return &outputStatement{tag: t, value: value, constant: p.variable == before}
	case "if":
		return p.ifStatement(t)
	case "for":
		return p.forStatement(t)
	case "set":
		return p.setStatement(t)
	case "do":
		return &doStatement{t, p.tuple((*parser).expression)}
	case "macro", "test", "data_test", "materialization", "docs":
		return p.macroStatement(t)
	case "call":
		return p.callStatement(t)
	case "break", "continue":
		return p.jumpStatement(t)
	case "with":
		return p.withStatement(t)
	case "filter":
		captured := &captureExpr{offset: offset(t.name.Pos)}
		s := &outputStatement{tag: t, value: p.filterChain(captured)}
		captured.scopedBody = p.scopedBody("endfilter")
		return s
	case "print":
		return p.printStatement(t)
	case "block":
		return p.blockStatement(t)
	case "autoescape":
		return &autoescapeStatement{t, p.expression(), p.scopedBody("endautoescape")}
	case "include", "import", "from", "extends":
		for !p.atTagEnd() {
			p.next()
		}
		return &stopStatement{t, diag.Problemf("'%s' cannot be used: a dbt project has no templates to load", t.name.Val).
			WithHint("put shared SQL in a macro, which every model can call")}
	}
	p.fail(p.unknownTag(t.name))
	return nil
}

func (p *parser) unknownTag(name *tokens.Token) *diag.Diagnostic {
	known := strings.Fields("if elif else for set do macro call break continue with filter print raw")
	enclosing := p.open[:len(p.open)-1]
	continues := name.Val == "else" || name.Val == "elif" || strings.HasPrefix(name.Val, "end")
	switch {
	case continues && len(enclosing) > 0:
		open := enclosing[len(enclosing)-1]
		return p.errorAt(name.Pos, "unexpected '%s'", name.Val).
			WithHint("the '%s' on line %d is still open: it ends with {%% end%s %%}", open.Val, p.line(open.Pos), open.Val)
	case continues:
		return p.errorAt(name.Pos, "unexpected '%s': no block is open here", name.Val)
	case name.Val == "snapshot":
		return p.errorAt(name.Pos, "a snapshot block cannot stand here").
			WithHint("put it at the top level of a file under snapshot-paths")
	}
	return p.errorAt(name.Pos, "there is no tag named '%s'", name.Val).Suggest(name.Val, slices.Values(known))
}

func (p *parser) scopedBody(until ...string) scopedBody {
	b := scopedBody{scope: p.enter(false)}
	b.body = p.body(until...)
	p.leave()
	return b
}

func (p *parser) ifStatement(t tag) statement {
	s := &ifStatement{tag: t}
	p.current.openBranches++
	for end := "elif"; end != "endif"; {
		var b branch
		if end == "elif" {
			b.condition = p.tuple((*parser).or)
			b.body = p.body("elif", "else", "endif")
		} else {
			b.body = p.body("endif")
		}
		s.branches = append(s.branches, b)
		end = b.body.EndTag
	}
	p.current.openBranches--
	return s
}

func (p *parser) forStatement(t tag) statement {
	s := &forStatement{tag: t}
	names := p.targets(false)
	if !p.acceptWord("in") {
		p.unexpected("'in'")
	}
	s.source = p.tuple((*parser).or)
	s.scope = p.enter(false)
	if p.acceptWord("if") {
		// The condition has its own variables, since loop.last runs it on the next item in the middle of a pass.
		p.enter(false)
		s.filterTarget = p.bind(names, p.declare)
		s.filter = p.expression()
		p.leave()
	}
	s.scope.ownFrame = p.acceptWord("recursive")

	s.pass.scope = p.enter(false)
	s.target, s.loop = p.bind(names, p.declare), p.declare("loop")
	wasInLoop := p.inLoop
	p.inLoop = true
	s.pass.body = p.body("endfor", "else")
	p.leave()
	if s.pass.body.EndTag == "else" {
		p.inLoop = wasInLoop && !s.scope.ownFrame
		s.otherwise = p.scopedBody("endfor")
	}
	p.inLoop = wasInLoop
	p.leave()
	return s
}

func (p *parser) jumpStatement(t tag) statement {
	switch {
	case !p.inLoop:
		return &stopStatement{t, diag.Problemf("'%s' is not inside a loop", t.name.Val)}
	case t.name.Val == "break":
		return &stopStatement{t, breakLoop}
	}
	return &stopStatement{t, continueLoop}
}

func (p *parser) setStatement(t tag) statement {
	s := &setStatement{tag: t}
	names := p.targets(true)
	if p.accept(tokens.Assign) {
		s.value = p.tuple((*parser).expression)
	} else {
		captured := &captureExpr{offset: offset(t.name.Pos)}
		if s.value = captured; p.accept(tokens.Pipe) {
			s.value = p.filterChain(captured)
		} else if !p.atTagEnd() && !p.at(tokens.Colon) {
			p.unexpected("'='")
		}
		captured.scopedBody = p.scopedBody("endset")
	}
	s.target = p.bind(names, p.store)
	return s
}

func (p *parser) withStatement(t tag) statement {
	s := &withStatement{tag: t}
	for !p.atTagEnd() {
		if s.targets != nil {
			p.expect(tokens.Comma, "','")
		}
		s.targets = append(s.targets, p.targets(false))
		p.expect(tokens.Assign, "'='")
		s.values = append(s.values, p.expression())
	}
	s.scope = p.enter(false)
	for i, names := range s.targets {
		s.targets[i] = p.bind(names, p.declare)
	}
	s.body = p.body("endwith")
	p.leave()
	return s
}

func (p *parser) printStatement(t tag) statement {
	all := &concatExpr{offset: offset(t.name.Pos)}
	for !p.atTagEnd() {
		if all.parts != nil {
			p.expect(tokens.Comma, "','")
		}
		all.parts = append(all.parts, p.expression())
	}
	return &outputStatement{tag: t, value: all}
}

// blockStatement reads a block of template inheritance. Nothing can extend it, so it is drawn where it stands.
func (p *parser) blockStatement(t tag) statement {
	name := p.expect(tokens.Name, "the block's name")
	p.acceptWord("scoped")
	s := &withStatement{tag: t, scopedBody: p.scopedBody("endblock")}
	p.acceptWord(name.Val)
	return s
}

// targets reads the left side of an assignment, whose names are bound later.
func (p *parser) targets(allowAttribute bool) target {
	first := p.target(allowAttribute)
	if !p.at(tokens.Comma) {
		return first
	}
	all := target{items: []target{first}}
	for p.accept(tokens.Comma) && !p.atTagEnd() && !p.at(tokens.RightParenthesis) {
		all.items = append(all.items, p.target(allowAttribute))
	}
	return all
}

func (p *parser) target(allowAttribute bool) target {
	if p.accept(tokens.LeftParenthesis) {
		p.descend()
		inner := p.targets(false)
		p.expect(tokens.RightParenthesis, "')'")
		p.depth--
		return inner
	}
	t := target{name: p.variableName()}
	if allowAttribute && p.accept(tokens.Dot) {
		t.attribute = p.expect(tokens.Name, "a name after the dot").Val
	}
	return t
}

func (p *parser) variableName() *tokens.Token {
	name := p.expect(tokens.Name, "a name")
	if _, reserved := keywordValue(name.Val); reserved {
		p.failf(name, "'%s' is a constant and cannot be used as a name", name.Val)
	}
	return name
}

// bind returns a copy of t whose names are variables of the current scope.
func (p *parser) bind(t target, variable func(name string) *symbol) target {
	switch {
	case t.items != nil:
		t.items = slices.Clone(t.items)
		for i, item := range t.items {
			t.items[i] = p.bind(item, variable)
		}
	case t.attribute != "":
		t.symbol = p.load(t.name).symbol
	default:
		p.macro.noteSpecial(t.name.Val, specialAssigned)
		t.symbol = variable(t.name.Val)
	}
	return t
}
