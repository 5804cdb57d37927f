// Package pythonmodel finds what a Python model asks of dbt, without running it.
package pythonmodel

import "strings"

// Calls returns a template that makes the model's dbt.ref, dbt.source and dbt.config calls, each on its own
// original line. Their arguments must be literals, and Jinja reads Python's literals.
func Calls(code string) string {
	var template strings.Builder
	depth := 0
	for i := 0; i < len(code); {
		if depth == 0 && callStartsAt(code, i) {
			open := i + strings.IndexByte(code[i:], '(') + 1
			template.WriteString("{{ " + code[i+len("dbt."):open])
			depth, i = 1, open
			continue
		}
		token := code[i:tokenEnd(code, i)]
		i += len(token)
		if depth == 0 || token[0] == '#' {
			template.WriteString(strings.Repeat("\n", strings.Count(token, "\n")))
			continue
		}
		template.WriteString(token)
		switch token {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				template.WriteString(" }}")
			}
		}
	}
	return template.String()
}

func callStartsAt(code string, i int) bool {
	rest, ok := strings.CutPrefix(code[i:], "dbt.")
	if !ok || i > 0 && code[i-1] == '.' {
		return false
	}
	name := rest[:wordEnd(rest, 0)]
	return (name == "ref" || name == "source" || name == "config") && strings.HasPrefix(strings.TrimLeft(rest[len(name):], " "), "(")
}

// tokenEnd returns the end of the comment, string, word or single byte at start.
func tokenEnd(code string, start int) int {
	switch code[start] {
	case '#':
		comment, _, _ := strings.Cut(code[start:], "\n")
		return start + len(comment)
	case '\'', '"':
		return stringEnd(code, start)
	}
	return max(wordEnd(code, start), start+1)
}

func stringEnd(code string, start int) int {
	quote := code[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(code); i++ {
		if code[i] == '\\' {
			i++
		} else if strings.HasPrefix(code[i:], quote) {
			return i + len(quote)
		}
	}
	return len(code)
}

func wordEnd(code string, i int) int {
	for ; i < len(code); i++ {
		if c := code[i]; c != '_' && c < 0x80 && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
	}
	return i
}
