package session

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
)

var plainBegin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(begin|start)(\s+(transaction|work))?(\s+name\s+\w+|\s+read\s+(only|write))?$`)
})

func (s *Session) affectsTransaction(statement dialect.Statement) bool {
	return s.transactionControl(statement.SQL) != nil || s.commitsImplicitly(statement.SQL)
}

// transactionControl returns what a user's BEGIN, COMMIT or ROLLBACK stands for, and nil for any other statement.
func (s *Session) transactionControl(statement string) func() error {
	switch s.pool.dialect.Keyword(statement) {
	case "begin", "start":
		// BEGIN also starts a block of Snowflake's scripting language.
		if plainBegin().MatchString(s.pool.dialect.TrimEnd(statement)) {
			return s.Begin
		}
	case "commit", "end":
		return s.Commit
	case "rollback", "abort":
		return s.rollBackForScript
	}
	return nil
}

func (s *Session) rollBackForScript() error {
	if s.keptOpen || s.committed != nil {
		return diag.Problemf("a ROLLBACK undid the transaction that had the node's new rows").
			WithHint("take it out, or run it in a hook with transaction: false")
	}
	s.rollBack()
	return nil
}

// commitsImplicitly reports whether a statement is DDL before which the warehouse would commit the open transaction.
func (s *Session) commitsImplicitly(statement string) bool {
	if !s.inTransaction || s.pool.dialect.TransactionalDDL {
		return false
	}
	var words []string
	for token := range s.pool.dialect.Tokens(statement) {
		if words = append(words, strings.ToLower(token.Text)); len(words) == 2 {
			return slices.Contains([]string{"create", "alter", "drop", "undrop", "comment", "grant", "revoke"}, words[0]) && words[1] != "session"
		}
	}
	return false
}

// commitAhead sends the commit that a statement implies, so that later ones are not taken to be in the transaction.
func (s *Session) commitAhead(statement string) error {
	if !s.commitsImplicitly(statement) {
		return nil
	}
	if s.keptOpen {
		return diag.Problemf("a statement that starts with %s would commit the new rows before their audit is done", strings.ToUpper(s.pool.dialect.Keyword(statement))).
			WithHint("run it in a pre-hook, or set audit: false")
	}
	return s.Commit()
}
