package dialect

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Token is a word, a quoted name or text, or one other character of a statement.
type Token struct {
	Text string
	// Start and End are offsets into the statement.
	Start, End int
	// Depth counts the parentheses around the token. A parenthesis is outside itself.
	Depth int
}

// Is reports whether the token is one of some words, in any case.
func (t Token) Is(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(word) == len(t.Text) && strings.EqualFold(word, t.Text) })
}

// lexer knows just enough of SQL to tell code from quotes and comments.
// A quote or comment that is never closed runs to the end, as one token for the warehouse to complain of.
type lexer struct {
	sql       string
	at, depth int
	snowflake bool
}

func (d *Dialect) newLexer(sql string) *lexer { return &lexer{sql: sql, snowflake: d.isSnowflake()} }

// Tokens yields the code of sql, without white space and comments.
func (d *Dialect) Tokens(sql string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		l := d.newLexer(sql)
		for t := l.next(); t.Text != ""; t = l.next() {
			if !yield(t) {
				return
			}
		}
	}
}

// next returns the zero Token at the end.
func (l *lexer) next() Token {
	for l.at < len(l.sql) {
		start := l.at
		length, code := l.measure(l.sql[start:])
		if l.at += length; code {
			return l.token(start)
		}
	}
	return Token{}
}

func (l *lexer) token(start int) Token {
	t := Token{Text: l.sql[start:l.at], Start: start, End: l.at, Depth: l.depth}
	switch t.Text {
	case "(":
		l.depth++
	case ")":
		l.depth--
		t.Depth--
	}
	return t
}

func (l *lexer) peek() Token {
	ahead := *l
	return ahead.next()
}

// measure returns the length of what rest starts with, and whether that is code.
func (l *lexer) measure(rest string) (length int, code bool) {
	switch c := rest[0]; {
	case c <= ' ':
		return 1, false
	case wideSpaceLength(rest) > 0:
		return wideSpaceLength(rest), false
	case c == '\'':
		return quotedLength(rest, l.snowflake), true
	case c == '"':
		return quotedLength(rest, false), true
	case c == '$':
		return l.dollarLength(rest), true
	case isWordByte(c):
		return l.wordLength(rest), true
	case strings.HasPrefix(rest, "--"), l.snowflake && strings.HasPrefix(rest, "//"):
		return lengthBefore(rest, "\r\n"), false
	case strings.HasPrefix(rest, "/*"):
		length, closed := l.commentLength(rest)
		return length, !closed
	case c == '@' && l.snowflake && !strings.HasPrefix(rest, `@"`):
		return lengthBefore(rest, pathEnds), true
	}
	return 1, true
}

// pathEnds end a stage's path or a URL, which Snowflake takes without quotes though they may hold // and /*.
const pathEnds = " \t\r\n;'\"()"

func (l *lexer) wordLength(rest string) int {
	n := 1
	for n < len(rest) && (isWordByte(rest[n]) || rest[n] == '$') && wideSpaceLength(rest[n:]) == 0 {
		n++
	}
	switch {
	case l.snowflake && strings.HasPrefix(rest[n:], "://"):
		return lengthBefore(rest, pathEnds)
	case !l.snowflake && (strings.HasPrefix(rest, "e'") || strings.HasPrefix(rest, "E'")):
		return 1 + quotedLength(rest[1:], true)
	}
	return n
}

// dollarLength measures $$text$$, and on DuckDB $tag$text$tag$. Any other dollar sign stands alone.
func (l *lexer) dollarLength(rest string) int {
	n := 1
	for !l.snowflake && n < len(rest) && isWordByte(rest[n]) && !isDigit(rest[1]) {
		n++
	}
	if n == len(rest) || rest[n] != '$' {
		return 1
	}
	tag := rest[:n+1]
	if inner := strings.Index(rest[len(tag):], tag); inner >= 0 {
		return inner + 2*len(tag)
	}
	return len(rest)
}

// commentLength measures a block comment. They nest on DuckDB only.
func (l *lexer) commentLength(rest string) (length int, closed bool) {
	depth := 1
	for i := 2; i+1 < len(rest); i++ {
		switch pair := rest[i : i+2]; {
		case pair == "*/":
			i++
			if depth--; depth == 0 {
				return i + 1, true
			}
		case pair == "/*" && !l.snowflake:
			i++
			depth++
		}
	}
	return len(rest), false
}

func quotedLength(rest string, backslashEscapes bool) int {
	quote := rest[0]
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[i] == '\\' && backslashEscapes, rest[i] == quote && i+1 < len(rest) && rest[i+1] == quote:
			i++
		case rest[i] == quote:
			return i + 1
		}
	}
	return len(rest)
}

func lengthBefore(rest, ends string) int {
	if n := strings.IndexAny(rest, ends); n >= 0 {
		return n
	}
	return len(rest)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || isDigit(c) || c == '_' || c >= 0x80
}

// wideSpaceLength measures white space beyond ASCII, such as the no-break space of pasted text.
func wideSpaceLength(rest string) int {
	if r, size := utf8.DecodeRuneInString(rest); size > 1 && unicode.IsSpace(r) {
		return size
	}
	return 0
}
