package seed

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// sampleRows is how many rows at the top of a file decide its delimiter and its header.
const sampleRows = 30

// layout is where the table is in a file.
type layout struct {
	delimiter string
	// guessed is set when the delimiter is not the configured one.
	guessed bool
	header  record
	// names are the header's cells, trimmed, without the empty ones at its end.
	names []string
	// titled is set when rows with text stand above the header.
	titled bool
}

// sample is the top of a file as one delimiter cuts it, without its bare rows.
type sample struct {
	delimiter string
	guessed   bool
	rows      []sampled
	problem   error
	// noted is the delimiter that a first line such as sep=; names for Excel.
	noted string
}

type sampled struct {
	record
	// apart is set when the row before it is bare.
	apart bool
}

func (f *source) sample(delimiter string, guessed bool) sample {
	s := sample{delimiter: delimiter, guessed: guessed}
	apart := false
	for row, err := range f.records(delimiter) {
		if s.problem = err; err != nil || len(s.rows) == sampleRows {
			break
		}
		if noted := notedDelimiter(row, delimiter); noted != "" {
			s.noted = noted
		} else if !row.bare {
			row.cells = slices.Clone(row.cells)
			s.rows = append(s.rows, sampled{row, apart})
		}
		apart = row.bare
	}
	return s
}

func notedDelimiter(row record, delimiter string) string {
	if row.line > 1 {
		return ""
	}
	line := strings.Join(row.cells, delimiter)
	if len(line) != len("sep=;") || !strings.HasPrefix(line, "sep=") {
		return ""
	}
	return line[len("sep="):]
}

// findLayout reads a file as dbt does, unless that makes no table of it and another way leaves no doubt.
func (f *source) findLayout() (*layout, error) {
	delimiter := strings.ReplaceAll(cmp.Or(f.options.Delimiter, ","), `\t`, "\t")
	configured := f.sample(delimiter, false)
	if configured.noted != "" && configured.noted != delimiter {
		configured = f.sample(configured.noted, true)
	}
	regular := configured.regularFrom(0)
	if regular && !configured.cutsAtPunctuation() {
		return f.newLayout(configured, 0)
	}
	samples := []sample{configured}
	if delimiter == "," && configured.noted == "" {
		samples = append(samples, f.sample(";", true), f.sample("\t", true), f.sample("|", true))
	}
	for _, findHeader := range []func(sample) int{
		func(s sample) int { return indexIf(s.regularFrom(0), 0) },
		sample.headerUnderTitle,
		// The header alone decides last, so that a ragged row is reported in terms of the right delimiter.
		func(s sample) int { return indexIf(configured.width(0) < 2 && s.width(0) > 1, 0) },
	} {
		fitting := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return findHeader(s) < 0 })
		if len(fitting) > 1 && (fitting[0].guessed || regular) {
			first := fitting[0]
			return nil, f.errorf(first.rows[findHeader(first)].line, "the cells could be separated by %q or by %q", first.delimiter, fitting[1].delimiter).
				WithHint("set the seed's 'delimiter' config; or, for commas, take out the spaces after those in the header")
		}
		if len(fitting) > 0 {
			return f.newLayout(fitting[0], findHeader(fitting[0]))
		}
	}
	return f.newLayout(configured, 0)
}

// cutsAtPunctuation reports whether a space follows each delimiter of the first row, as in: No;Surname, first name;City
func (s sample) cutsAtPunctuation() bool {
	return !slices.ContainsFunc(s.rows[0].cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

func indexIf(found bool, index int) int {
	if found {
		return index
	}
	return -1
}

// width counts the cells of a row up to the last that is not empty.
func (s sample) width(row int) int {
	if row >= len(s.rows) {
		return 0
	}
	return filledWidth(s.rows[row].cells)
}

func filledWidth(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

// regularFrom reports whether a row could be the header of several columns, which the rows below it all have.
func (s sample) regularFrom(header int) bool {
	width := s.width(header)
	return width > 1 && !slices.ContainsFunc(s.rows[header:], func(row sampled) bool {
		return !fits(row.cells, width, len(s.rows[header].cells))
	})
}

// fits reports whether a row has a cell for each name, and beyond those at most the header's own empty cells.
func fits(cells []string, names, headerCells int) bool {
	return len(cells) == names || len(cells) == headerCells && filledWidth(cells) <= names
}

// headerUnderTitle returns the header that stands below some narrower rows, or -1.
// To take a real header for a title would lose a row, so it asks for evidence.
func (s sample) headerUnderTitle() int {
	titleWidth := s.width(0)
	for header := 1; header < len(s.rows); header++ {
		if s.width(header) > titleWidth && s.regularFrom(header) {
			return indexIf(s.hasOnlyNames(header) && s.isTitle(header, titleWidth), header)
		}
		titleWidth = max(titleWidth, s.width(header))
	}
	return -1
}

func (s sample) isTitle(header, titleWidth int) bool {
	if apart := s.rows[header].apart; apart || titleWidth > 1 {
		return apart
	}
	padded := len(s.rows[header-1].cells) == len(s.rows[header].cells)
	couldBeOneColumn := s.guessed && !strings.Contains(s.rows[0].cells[0], " ")
	return padded || s.headsNumbers(header) || !couldBeOneColumn && slices.ContainsFunc(s.rows[header+1:], func(row sampled) bool {
		return slices.ContainsFunc(row.cells, startsAsNumber)
	})
}

// mayHaveWideTitle reports whether the first row, though wide enough for a header, stands apart above a row that looks like one.
func (s sample) mayHaveWideTitle() bool {
	return s.width(1) > 1 && s.rows[1].apart && s.hasOnlyNames(1) && s.headsNumbers(1) && !s.rows[2].apart
}

func (s sample) hasOnlyNames(row int) bool {
	return !slices.ContainsFunc(s.rows[row].cells[:s.width(row)], func(cell string) bool { return isBlank(cell) || startsAsNumber(cell) })
}

// headsNumbers reports whether several rows follow a row, and in some column all of them have a number.
func (s sample) headsNumbers(header int) bool {
	below := s.rows[header+1:]
	for i := range s.width(header) {
		if !slices.ContainsFunc(below, func(row sampled) bool { return i >= len(row.cells) || !startsAsNumber(row.cells[i]) }) {
			return len(below) > 1
		}
	}
	return false
}

func startsAsNumber(cell string) bool {
	cell = strings.TrimLeft(cell, " +-")
	return cell != "" && isDigit(cell[0])
}

func (f *source) newLayout(s sample, header int) (*layout, error) {
	if s.width(header) == 0 {
		return nil, cmp.Or[error](s.problem, f.errorf(f.linesAbove+1, "the file has no header").WithHint("its first row must name the columns"))
	}
	if header == 0 && s.mayHaveWideTitle() {
		return nil, f.errorf(s.rows[0].line, "this line could be the header, or a title above the header on line %d", s.rows[1].line).
			WithHint("delete the line if it is a title, or else the blank line below it")
	}
	l := &layout{delimiter: s.delimiter, guessed: s.guessed, header: s.rows[header].record, titled: header > 0}
	for _, cell := range l.header.cells[:s.width(header)] {
		l.names = append(l.names, strings.TrimFunc(cell, isInvisible))
	}
	if l.names[0] == "" && !slices.Contains(l.names, rowLabels) {
		l.names[0] = rowLabels
	}
	return l, f.checkNames(l)
}

// rowLabels is dbt's name for a first column that has none, as pandas and R write their index.
const rowLabels = "a"

func isInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func (f *source) checkNames(l *layout) error {
	seen := map[string]int{}
	for i, name := range l.names {
		if name == "" {
			return f.errorf(l.header.line, "column %d has no name", i+1).WithHint("name it in the header, or delete it")
		}
		key := f.options.Dialect.NameKey(name, true)
		if first, taken := seen[key]; taken {
			return f.errorf(l.header.line, "columns %d and %d are both named %s", first, i+1, shown(name)).WithHint("rename one of them")
		}
		seen[key] = i + 1
	}
	return nil
}
