package dialect

import (
	"slices"
	"strings"
)

// OnlyReads reports whether a statement is known to change nothing that outlasts the session.
func (d *Dialect) OnlyReads(statement string) bool {
	code := append(slices.Collect(d.Tokens(statement)), Token{}, Token{}, Token{})
	for i, t := range code[:len(code)-3] {
		isPipe := t.Text == "-" && d.isSnowflake() && strings.HasPrefix(statement[t.Start:], "->>")
		if isPipe || isWritingFunction(t, code[i+1]) || startsNestedWrite(code[i:]) {
			return false
		}
	}
	switch d.Keyword(statement) {
	case "select", "with", "from", "values", "table", "pivot", "unpivot", "summarize", "show", "describe", "desc", "list", "ls", "use":
		return true
	case "explain":
		return !slices.ContainsFunc(code, func(t Token) bool { return t.Is("analyze", "analyse") })
	case "set":
		return d.isSnowflake() || code[1].Is("variable")
	case "attach":
		i := slices.IndexFunc(code, func(t Token) bool { return t.Is("read_only") })
		return i > 0 && code[i].Depth == 1 && code[i+1].Is(",", ")")
	}
	return false
}

// startsNestedWrite finds the INSERT of WITH ... INSERT and its kin, which come beside a parenthesis, and SELECT ... INTO.
func startsNestedWrite(code []Token) bool {
	verb, object := code[1], code[2]
	switch {
	case code[0].Is("into"), code[0].Is("as") && verb.Is("procedure"):
		return true
	case !code[0].Is("(", ")"):
		return false
	case verb.Is("copy"):
		return !object.Is(",", ")", "from", "")
	}
	return verb.Is("insert", "update", "delete", "merge", "truncate", "call") && !object.Is("(", ",", ")", "")
}

// isWritingFunction knows the built-in functions that a SELECT can change something with.
func isWritingFunction(name, next Token) bool {
	lower := strings.ToLower(name.Text)
	if lower == "nextval" {
		return true
	}
	if action, ok := strings.CutPrefix(lower, "system$"); ok {
		return !hasPrefix(action, "get_", "show_", "explain_", "clustering_", "typeof", "stream_has_data", "current_", "last_change_")
	}
	return next.Is("(") && (strings.HasSuffix(lower, "_execute") || name.Is("dbgen", "dsdgen", "checkpoint", "force_checkpoint", "setval") ||
		hasPrefix(lower, "ducklake_add_", "ducklake_cleanup_", "ducklake_delete_", "ducklake_expire_", "ducklake_flush_", "ducklake_merge_", "ducklake_rewrite_", "ducklake_set_"))
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
