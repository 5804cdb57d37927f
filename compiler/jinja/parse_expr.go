package jinja

import (
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"

	"purlin/compiler/py"
)

// tuple reads an item, or several parted by commas, which make a tuple without its brackets.
func (p *parser) tuple(item func(*parser) expr) expr {
	at := offset(p.token().Pos)
	first := item(p)
	if !p.at(tokens.Comma) {
		return first
	}
	items := []expr{first}
	for p.accept(tokens.Comma) && !p.atTagEnd() && !p.at(tokens.RightParenthesis) {
		items = append(items, item(p))
	}
	return &tupleExpr{at, items}
}

// expression reads the loosest form, a if b else c.
func (p *parser) expression() expr {
	p.descend()
	e := p.or()
	for p.atWord("if") {
		choice := &choiceExpr{offset: offset(p.next().Pos), yes: e}
		choice.condition = p.or()
		if p.acceptWord("else") {
			choice.no = p.expression()
		}
		e = choice
	}
	p.depth--
	return e
}

func (p *parser) or() expr {
	e := p.and()
	for p.atWord("or") {
		e = &logicExpr{offset: offset(p.next().Pos), stopOn: true, left: e, right: p.and()}
	}
	return e
}

func (p *parser) and() expr {
	e := p.not()
	for p.atWord("and") {
		e = &logicExpr{offset: offset(p.next().Pos), left: e, right: p.not()}
	}
	return e
}

func (p *parser) not() expr {
	if !p.atWord("not") {
		return p.comparison()
	}
	p.descend()
	e := &notExpr{offset(p.next().Pos), p.not()}
	p.depth--
	return e
}

func (p *parser) comparison() expr {
	first := p.arithmetic(sumLevel)
	at := offset(p.token().Pos)
	var links []comparisonLink
	for holds := p.comparator(); holds != nil; holds = p.comparator() {
		links = append(links, comparisonLink{holds, p.arithmetic(sumLevel)})
	}
	if links == nil {
		return first
	}
	return &comparisonExpr{at, first, links}
}

// comparator takes a comparison operator, or returns nil.
func (p *parser) comparator() relation {
	if p.atWord("not") && p.peek().Type == tokens.Name && p.peek().Val == "in" {
		p.next()
		p.next()
		return notIn
	}
	holds := relationOf(p.token().Val)
	if holds != nil {
		p.next()
	}
	return holds
}

// How tightly the arithmetic operators bind. All of them group to the left, ** too.
const (
	sumLevel = iota + 1
	concatLevel
	productLevel
	powerLevel
)

func operatorOf(kind tokens.Type) (op py.Op, level int) {
	switch kind {
	case tokens.Addition:
		return py.Add, sumLevel
	case tokens.Subtraction:
		return py.Sub, sumLevel
	case tokens.Tilde:
		return op, concatLevel
	case tokens.Multiply:
		return py.Mul, productLevel
	case tokens.Division:
		return py.Div, productLevel
	case tokens.FloorDivision:
		return py.FloorDiv, productLevel
	case tokens.Modulo:
		return py.Mod, productLevel
	case tokens.Power:
		return py.Pow, powerLevel
	}
	return op, 0
}

func (p *parser) arithmetic(loosest int) expr {
	e := p.filtered(p.unary())
	for {
		op, level := operatorOf(p.token().Type)
		if level < loosest {
			return e
		}
		at := offset(p.next().Pos)
		right := p.arithmetic(level + 1)
		switch concat, continues := e.(*concatExpr); {
		case level != concatLevel:
			e = &binaryExpr{at, op, e, right}
		case continues:
			concat.parts = append(concat.parts, right)
		default:
			e = &concatExpr{at, []expr{e, right}}
		}
	}
}

func (p *parser) unary() expr {
	if !p.at(tokens.Subtraction) && !p.at(tokens.Addition) {
		return p.postfix(p.primary())
	}
	p.descend()
	sign := p.next()
	e := &signExpr{offset(sign.Pos), sign.Type == tokens.Subtraction, p.unary()}
	p.depth--
	return e
}

func (p *parser) primary() expr {
	at := offset(p.token().Pos)
	switch p.token().Type {
	case tokens.Name:
		return p.name()
	case tokens.String:
		return &constantExpr{at, p.text()}
	case tokens.Integer:
		return &constantExpr{at, p.number()}
	case tokens.LeftParenthesis:
		p.next()
		if p.accept(tokens.RightParenthesis) {
			return &tupleExpr{offset: at}
		}
		e := p.tuple((*parser).expression)
		p.expect(tokens.RightParenthesis, "')'")
		return e
	case tokens.LeftBracket:
		p.next()
		e := &listExpr{offset: at}
		p.list(tokens.RightBracket, "',' or ']'", func() { e.items = append(e.items, p.expression()) })
		return e
	case tokens.LeftBrace:
		return p.dict()
	}
	p.unexpected("a value")
	return nil
}

func keywordValue(word string) (value py.Value, ok bool) {
	switch word {
	case "true", "True":
		return true, true
	case "false", "False":
		return false, true
	}
	return nil, word == "none" || word == "None"
}

func (p *parser) name() expr {
	token := p.next()
	if value, ok := keywordValue(token.Val); ok {
		return &constantExpr{offset(token.Pos), value}
	}
	return p.load(token)
}

func (p *parser) load(name *tokens.Token) *nameExpr {
	p.variable++
	p.macro.noteSpecial(name.Val, specialRead)
	s, _ := p.mention(name.Val)
	return &nameExpr{offset(name.Pos), s}
}

// text reads a string, and joins to it any that follow.
func (p *parser) text() string {
	var first [1]string
	parts := first[:0]
	for p.at(tokens.String) {
		token := p.next()
		text, err := stringValue(token.Val)
		if err != nil {
			p.failf(token, "%v", err)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "")
}

func (p *parser) number() py.Value {
	token := p.next()
	value, ok := numberValue(token.Val)
	if !ok {
		p.failf(token, "this is not a valid number")
	}
	return value
}

func (p *parser) dict() expr {
	brace := p.next()
	if p.at(tokens.LeftBrace) && p.token().Pos == brace.Pos+1 {
		p.fail(p.errorAt(brace.Pos, "{{ }} cannot stand inside a tag").WithHint("write the expression without the braces"))
	}
	e := &dictExpr{offset: offset(brace.Pos)}
	p.list(tokens.RightBrace, "',' or '}'", func() {
		key := p.expression()
		p.expect(tokens.Colon, "':'")
		e.keysAndValues = append(e.keysAndValues, key, p.expression())
	})
	return e
}
