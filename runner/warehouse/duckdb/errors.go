package duckdb

import (
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"purlin/runner/warehouse"
)

// newError reads DuckDB's message about a statement that starts on firstLine of its script.
func newError(message string, kind mapping.ErrorType, firstLine int) *warehouse.Error {
	message, line := cutExcerpt(message)
	if line > 0 {
		line += firstLine - 1
	}
	conflict := kind == mapping.ErrorTypeTransaction && strings.Contains(strings.ToLower(message), "conflict")
	return &warehouse.Error{Message: message, Line: line, Transient: conflict}
}

// cutExcerpt takes "LINE n: ..." and the row of carets under it off the end of a message.
func cutExcerpt(message string) (rest string, line int) {
	const mark = "\nLINE "
	at := strings.LastIndex(message, mark)
	if at < 0 || !strings.HasSuffix(message, "^") {
		return message, 0
	}
	number, _, _ := strings.Cut(message[at+len(mark):], ":")
	line, err := strconv.Atoi(number)
	if err != nil {
		return message, 0
	}
	return strings.TrimSpace(message[:at]), line
}
