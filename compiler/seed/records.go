package seed

import (
	"bufio"
	"bytes"
	"errors"
	"iter"
	"strings"
	"unicode/utf8"
)

const (
	// maxRowBytes bounds the memory that one row, or one quote that is never closed, can take.
	maxRowBytes = 32 << 20
	// maxCells is above the 16,384 columns of a spreadsheet, which some exports write out in full.
	maxCells = 20_000
)

// record is one row of the file. Its cells are reused.
type record struct {
	line  int
	cells []string
	// bare is set when the row has nothing but separators and white space.
	bare bool
	// quoted is set when a cell was in double quotes.
	quoted bool
}

// records yields every row of the file. encoding/csv will not do: it drops blank lines, which are NULLs in a file
// of one column, and takes a quote inside a cell only in a mode where one that is never closed swallows the rows after it.
func (f *source) records(delimiter string) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		file, err := f.open()
		if err != nil {
			yield(record{}, f.unreadable(err))
			return
		}
		defer file.Close()
		r := &recordReader{file: f, delimiter: delimiter, lines: bufio.NewScanner(file), number: f.linesAbove}
		r.lines.Buffer(make([]byte, min(f.size+1, 256<<10)), maxRowBytes)
		r.lines.Split(splitLines)
		for r.nextLine() {
			if row := r.record(); r.problem != nil || !yield(row, nil) {
				break
			}
		}
		if r.problem != nil {
			yield(record{}, r.problem)
		}
	}
}

// splitLines cuts after LF, CRLF or a lone CR, and after the CR CR LF of programs that convert a line end twice.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n") + 1
	switch {
	case end == 0 && atEOF && len(data) > 0:
		end = len(data)
	case end == 0, data[end-1] == '\r' && len(data) < end+2 && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end-1:], []byte("\r\n")):
		end++
	case bytes.HasPrefix(data[end-1:], []byte("\r\r\n")):
		end += 2
	}
	return end, data[:end], nil
}

type recordReader struct {
	file      *source
	delimiter string
	lines     *bufio.Scanner
	number    int
	// rest is what is left of the current line, and ending is its line break.
	rest, ending string
	// windows is set when the first line ends in CRLF, so that CRLF in a cell is only the editor's line break.
	windows bool
	cells   []string
	problem error
}

func (r *recordReader) nextLine() bool {
	if r.problem = r.file.ctx.Err(); r.problem != nil {
		return false
	}
	r.number++
	if !r.lines.Scan() {
		if err := r.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			r.problem = r.file.errorf(r.number, "the row is longer than the limit of %d MB", maxRowBytes>>20).
				WithHint("shorten its cells, or put line breaks between the rows")
		} else if err != nil {
			r.problem = r.file.unreadable(err)
		}
		return false
	}
	line := r.lines.Text()
	if r.number == 1 {
		line, r.windows = strings.TrimLeft(line, "\ufeff"), strings.HasSuffix(line, "\r\n")
	}
	r.rest = strings.TrimRight(line, "\r\n")
	r.ending = line[len(r.rest):]
	// UTF-16 without a byte order mark passes for UTF-8 that is full of NULs.
	if !utf8.ValidString(line) || r.number == 1 && strings.Contains(line, "\x00") {
		problem := r.file.errorf(r.number, "the file is not UTF-8 text").WithHint(`save it again as "CSV UTF-8"`)
		problem.Source = strings.ReplaceAll(strings.ToValidUTF8(r.rest, "\ufffd"), "\x00", "")
		r.problem = problem
	}
	return r.problem == nil
}

func (r *recordReader) record() record {
	row := record{line: r.number, bare: true}
	r.cells = r.cells[:0]
	for more := true; more && r.problem == nil; {
		var cell string
		if start := r.skipSpaces(r.rest); strings.HasPrefix(start, `"`) {
			cell, more = r.quotedCell(start[1:])
			row.bare, row.quoted = false, true
		} else {
			cell, r.rest, more = strings.Cut(r.rest, r.delimiter)
			row.bare = row.bare && strings.TrimSpace(cell) == ""
		}
		if r.cells = append(r.cells, cell); len(r.cells) > maxCells {
			r.problem = r.file.errorf(row.line, "the row has more than the limit of %d cells", maxCells).
				WithHint("delete the columns that are not needed, or put line breaks between the rows")
		}
	}
	row.cells = r.cells
	return row
}

func (r *recordReader) skipSpaces(text string) string {
	for text != "" && text[0] == ' ' && r.delimiter[0] != ' ' {
		text = text[1:]
	}
	return text
}

// quotedCell reads on from inside an opening quote, and reports whether another cell follows.
func (r *recordReader) quotedCell(inside string) (cell string, more bool) {
	whole, line := r.rest, r.number
	cell, after, closed := r.readToClosingQuote(inside)
	if !closed {
		if r.problem == nil {
			r.problem = r.file.errorf(line, "a quote opens here and is not closed").WithHint(quoteHint)
		}
		return "", false
	}
	if ends, more := r.endCell(after); ends {
		return cell, more
	}
	if text, after, closed := cutEscaped(inside, '"'); closed && line == r.number && r.file.copied() {
		if ends, more := r.endCell(after); ends {
			return text, more
		}
	}
	// Quotes in pairs at the start of a plain cell are a part of its text, as in: "Weird" Al
	plain, rest, more := strings.Cut(whole, r.delimiter)
	if line == r.number && strings.Count(plain, `"`)%2 == 0 && !strings.Contains(plain, `\"`) {
		r.rest = rest
		return plain, more
	}
	r.problem = r.file.errorf(line, "the quoted cell %s goes on after its closing quote", shown(cell)).WithHint(quoteHint)
	return "", false
}

// endCell moves past what follows a closing quote, and reports whether the cell ends there and whether another follows.
func (r *recordReader) endCell(after string) (ends, more bool) {
	after = r.skipSpaces(after)
	r.rest, more = strings.CutPrefix(after, r.delimiter)
	return more || after == "", more
}

const quoteHint = `put the whole cell in quotes, and write each quote inside it as ""`

func (r *recordReader) readToClosingQuote(inside string) (cell, after string, closed bool) {
	var text strings.Builder
	for text.Len() <= maxRowBytes {
		before, after, found := strings.Cut(inside, `"`)
		switch {
		case found && strings.HasPrefix(after, `"`):
			text.WriteString(inside[:len(before)+1])
			inside = after[1:]
		case found && text.Len() == 0:
			return before, after, true
		case found:
			text.WriteString(before)
			return text.String(), after, true
		default:
			text.WriteString(before)
			if r.windows && strings.HasSuffix(r.ending, "\r\n") {
				r.ending = "\n"
			}
			text.WriteString(r.ending)
			if !r.nextLine() {
				return "", "", false
			}
			inside = r.rest
		}
	}
	return "", "", false
}

// isBlank reports whether a cell stands for NULL in a column that is not text.
func isBlank(cell string) bool {
	cell = strings.TrimSpace(cell)
	return cell == "" || len(cell) == 4 && strings.EqualFold(cell, "null")
}

// shown quotes a cell for a message, cut short if it is long.
func shown(cell string) string {
	const longest = 60
	if runes := []rune(cell); len(runes) > longest {
		cell = string(runes[:longest]) + "..."
	}
	return "'" + strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(cell) + "'"
}
