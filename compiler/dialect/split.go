package dialect

import "strings"

// Statement is one statement of a script.
type Statement struct {
	// SQL has the comments around the statement, and not its semicolon.
	SQL string
	// Line is the line of the script on which SQL starts, from 1.
	Line int
}

const whiteSpace = " \t\r\n\f\v"

// Split cuts a script at its semicolons, but not at those in quotes, comments or Snowflake's scripting blocks.
// Statements that hold only comments are left out.
func (d *Dialect) Split(script string) []Statement {
	var statements []Statement
	start, line, counted := 0, 1, 0
	add := func(end int) {
		sql := strings.TrimLeft(script[start:end], whiteSpace)
		begin := end - len(sql)
		line += strings.Count(script[counted:begin], "\n")
		counted = begin
		statements = append(statements, Statement{strings.TrimRight(sql, whiteSpace), line})
	}

	l := d.newLexer(script)
	var blocks scriptingBlocks
	hasCode := false
	for t := l.next(); t.Text != ""; t = l.next() {
		if t.Text != ";" || blocks.open() {
			hasCode = true
			if l.snowflake {
				blocks.see(t, l)
			}
			continue
		}
		if hasCode {
			add(t.Start)
		}
		start, hasCode, blocks = t.End, false, scriptingBlocks{}
	}
	if hasCode {
		add(len(script))
	}
	return statements
}

// scriptingBlocks follows DECLARE ... BEGIN ... END through one Snowflake statement.
type scriptingBlocks struct {
	previous  Token
	seen      int
	depth     int
	declaring bool
	// routine is set in a statement whose body may be a block, such as CREATE PROCEDURE.
	routine bool
}

// routineWords is how far into a statement the word for a routine can be, as in CREATE OR REPLACE TEMP SECURE PROCEDURE.
const routineWords = 6

func (b *scriptingBlocks) open() bool { return b.depth > 0 || b.declaring }

func (b *scriptingBlocks) see(t Token, l *lexer) {
	switch {
	case b.previous.Is(".", ":"):
	case t.Is("procedure", "function", "task", "alert") && b.seen < routineWords && !b.previous.Is("table", "view", "select"):
		b.routine = true
	case t.Is("declare") && b.depth == 0 && b.atStatementStart():
		b.declaring = true
	case t.Is("begin") && b.atStatementStart() && !l.peek().Is("", ";", "transaction", "work", "name"):
		b.declaring = false
		b.depth++
	case b.depth == 0:
	case t.Is("case") && !b.previous.Is("end"):
		b.depth++
	case t.Is("end") && !l.peek().Is("if", "for", "while", "loop", "repeat"):
		b.depth--
	}
	b.previous = t
	b.seen++
}

func (b *scriptingBlocks) atStatementStart() bool {
	if b.open() {
		return b.previous.Is(";", "declare", "begin", "then", "else", "do", "loop", "repeat")
	}
	return b.seen == 0 || b.routine && b.previous.Is("as", "then")
}

// Keyword returns the first word of a statement in lower case, past comments and parentheses, or "" if it has none.
func (d *Dialect) Keyword(statement string) string {
	for t := range d.Tokens(statement) {
		if isWordByte(t.Text[0]) {
			return strings.ToLower(t.Text)
		}
		if !t.Is("(", ";") {
			break
		}
	}
	return ""
}

// TrimEnd drops the semicolons, comments and white space at the end of a query, so that it can go inside another.
// The lines that remain keep their numbers.
func (d *Dialect) TrimEnd(query string) string {
	end := 0
	for t := range d.Tokens(query) {
		if t.Text != ";" {
			end = t.End
		}
	}
	return query[:end]
}
