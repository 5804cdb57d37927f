package seed

import "strings"

// DuckDB guesses how a file is quoted, so a seed that dbt has it read may use more than CSV's own quotes.

// sniffedRows is how many rows DuckDB looks at to guess.
const sniffedRows = 20480

// quotesWithApostrophes reports whether a file has no cell in double quotes, and every cell that opens an apostrophe closes it.
// DuckDB would also look for the closing one in later rows, which loses them.
func (f *File) quotesWithApostrophes() bool {
	seen := 0
	for row, err := range f.dataRows() {
		if err != nil || row.quoted {
			return false
		}
		for _, cell := range row.cells {
			if _, ok := inApostrophes(cell); !ok && strings.HasPrefix(strings.TrimLeft(cell, " "), "'") {
				return false
			}
		}
		if seen++; seen == sniffedRows {
			break
		}
	}
	return true
}

// unquoted returns a cell without the apostrophes that the file quotes it with.
func (f *File) unquoted(cell string) string {
	if f.apostrophes {
		if text, ok := inApostrophes(cell); ok {
			return text
		}
	}
	return cell
}

func inApostrophes(cell string) (text string, ok bool) {
	inside, opens := strings.CutPrefix(strings.Trim(cell, " "), "'")
	if !opens {
		return "", false
	}
	text, after, closed := cutEscaped(inside, '\'')
	return text, closed && after == ""
}

// cutEscaped reads to the closing quote, past those that are doubled or follow a backslash.
func cutEscaped(inside string, quote byte) (text, after string, closed bool) {
	var read strings.Builder
	for i := 0; i < len(inside); i++ {
		c := inside[i]
		switch {
		case (c == '\\' || c == quote) && i+1 < len(inside) && inside[i+1] == quote:
			c = quote
			i++
		case c == quote:
			return read.String(), inside[i+1:], true
		}
		read.WriteByte(c)
	}
	return "", "", false
}
