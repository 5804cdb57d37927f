package deploy

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))[:32]
}

// definitionToken matches a number, a word, or a sign other than a bracket.
var definitionToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d[\d_]*(\.\d*)?([eE][-+]?\d+)?|\w+|[^\s()]`)
})

// definitionDigest sums up a view's text in the catalog. It leaves out casts and the spelling of numbers,
// both of which DuckDB prints otherwise once the view has been on disk.
func definitionDigest(definition string) string {
	var tokens []string
	for _, token := range definitionToken().FindAllString(withoutCastTypes(definition), -1) {
		if number, err := strconv.ParseFloat(strings.ReplaceAll(token, "_", ""), 64); err == nil {
			token = fmt.Sprint(number)
		}
		if token != "CAST" {
			tokens = append(tokens, token)
		}
	}
	return digest(tokens...)
}

func withoutCastTypes(definition string) string {
	var kept strings.Builder
	var casts []bool // for each open bracket, whether it is a cast's
	skipBelow := 0
	for i := range len(definition) {
		switch depth := len(casts); {
		case definition[i] == '(':
			casts = append(casts, strings.HasSuffix(definition[:i], "CAST"))
		case definition[i] == ')' && depth > 0:
			if casts = casts[:depth-1]; depth == skipBelow {
				skipBelow = 0
			}
		case skipBelow == 0 && depth > 0 && casts[depth-1] && strings.HasPrefix(definition[i:], " AS "):
			skipBelow = depth
		}
		if skipBelow == 0 {
			kept.WriteByte(definition[i])
		}
	}
	return kept.String()
}
