package jinja

import (
	"slices"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

func (p *parser) postfix(e expr) expr {
	for {
		switch p.token().Type {
		case tokens.Dot:
			e = p.attribute(e)
		case tokens.LeftBracket:
			e = p.subscript(e)
		case tokens.LeftParenthesis:
			e = p.call(e)
		default:
			return e
		}
	}
}

func (p *parser) attribute(object expr) expr {
	p.next()
	at := offset(p.token().Pos)
	if p.at(tokens.Integer) {
		return &itemExpr{at, object, &constantExpr{at, p.number()}}
	}
	return &attributeExpr{at, object, p.expect(tokens.Name, "a name after the dot").Val}
}

func (p *parser) subscript(object expr) expr {
	at := offset(p.next().Pos)
	var keys []expr
	for !p.accept(tokens.RightBracket) {
		if keys != nil {
			p.expect(tokens.Comma, "']'")
		}
		key := p.sliceBound()
		if p.at(tokens.Colon) && keys == nil {
			return p.slice(&sliceExpr{offset: at, object: object, bounds: [3]expr{key}})
		}
		if key == nil {
			p.unexpected("a value")
		}
		keys = append(keys, key)
	}
	if len(keys) == 1 {
		return &itemExpr{at, object, keys[0]}
	}
	return &itemExpr{at, object, &tupleExpr{at, keys}}
}

func (p *parser) sliceBound() expr {
	if p.at(tokens.Colon) || p.at(tokens.RightBracket) {
		return nil
	}
	return p.expression()
}

func (p *parser) slice(e *sliceExpr) expr {
	for i := 1; i < len(e.bounds) && p.accept(tokens.Colon); i++ {
		e.bounds[i] = p.sliceBound()
	}
	p.expect(tokens.RightBracket, "']'")
	return e
}

func (p *parser) call(callee expr) expr {
	p.variable++
	e := &callExpr{offset: offset(callee.pos()), callee: callee}
	p.calls = append(p.calls, e)
	p.arguments(&e.arguments)
	return e
}

func (p *parser) arguments(a *arguments) {
	p.next()
	p.list(tokens.RightParenthesis, "',' or ')'", func() {
		first := p.token()
		inOrder := a.moreKeywords == nil
		switch {
		case p.accept(tokens.Multiply):
			inOrder = inOrder && a.morePositional == nil
			a.morePositional = p.expression()
		case p.accept(tokens.Power):
			a.moreKeywords = p.expression()
		case p.at(tokens.Name) && p.peek().Type == tokens.Assign:
			p.next()
			p.next()
			a.keywords = append(a.keywords, keywordArgument{first.Val, p.expression()})
		default:
			inOrder = inOrder && a.morePositional == nil && a.keywords == nil
			a.positional = append(a.positional, p.expression())
		}
		if !inOrder {
			p.failf(first, "this argument is out of order: plain ones come first, then named ones and *list, then **dict")
		}
	})
	a.repeated = repeatedKeyword(a.keywords)
}

func repeatedKeyword(keywords []keywordArgument) string {
	names := make([]string, 0, 8)
	for _, keyword := range keywords {
		names = append(names, keyword.name)
	}
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return names[i]
		}
	}
	return ""
}
