package seed

import (
	"cmp"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/dialect"
)

// declared checks a column against the type in column_types, and finds by which convention it is written.
type declared struct {
	file          *File
	name, written string
	columnType    dialect.Type
	conventions   []convention
	// doubt is the first cell that could be meant by either convention, and faintDoubt the first that only could among decimal commas.
	doubt, faintDoubt finding
}

type convention struct {
	read reading
	// refused is the first cell that is not written by this convention, and misfit the first that the type cannot hold.
	refused, misfit finding
}

// finding is a cell worth a message. Its line is 0 while there is none.
type finding struct {
	line    int
	cell    string
	verdict verdict
}

func (f *File) newDeclared(name, written string) *declared {
	d := &declared{file: f, name: name, written: written, columnType: f.options.Dialect.ParseType(written)}
	for _, read := range readingsOf(d.columnType) {
		d.conventions = append(d.conventions, convention{read: read})
	}
	return d
}

func (d *declared) see(cell string, line int) {
	if cell = d.file.unquoted(cell); isBlank(cell) {
		return
	}
	var first string
	for i := range d.conventions {
		c := &d.conventions[i]
		if c.ruledOut() {
			continue
		}
		text, verdict := c.read(cell)
		switch found := (finding{line, cell, verdict}); {
		case verdict == unreadable:
			c.refused = found
		case verdict != accepted && c.misfit.line == 0:
			c.misfit = found
		}
		if i == 0 {
			first = text
		} else if text != first {
			d.noteDoubt(finding{line: line, cell: cell})
		}
	}
}

// noteDoubt takes a cell that has two readings. A whole 1,234 and a fractional 1.234 mean what they do in English.
func (d *declared) noteDoubt(found finding) {
	t := d.columnType
	if whole := t.Class != dialect.Float && t.Scale == 0; t.IsNumber() && whole == strings.Contains(found.cell, ",") {
		d.faintDoubt = cmp.Or(d.faintDoubt, found)
	} else {
		d.doubt = cmp.Or(d.doubt, found)
	}
}

func (c convention) ruledOut() bool { return c.refused.line > 0 }

// undecided reports whether every convention still reads all the cells.
func (d *declared) undecided() bool { return !slices.ContainsFunc(d.conventions, convention.ruledOut) }

// hasDecimalCommas reports whether a column of declared numbers can only be read with those.
func hasDecimalCommas(s survey) bool {
	d, ok := s.(*declared)
	return ok && d.columnType.IsNumber() && d.conventions[0].ruledOut() && !d.conventions[1].ruledOut()
}

// wary infers a column's type, and refuses to guess what 1.234 is in a file with decimal commas.
type wary struct {
	*inference
	asNumber *declared
}

func (w *wary) see(cell string, line int) {
	if w.inference.see(cell, line); w.numbers && strings.Contains(cell, ".") && w.asNumber.undecided() {
		w.asNumber.see(cell, line)
	}
}

func (w *wary) settle() (format, error) {
	if err := w.asNumber.ambiguity(); w.numbers && err != nil {
		return format{}, err
	}
	return w.inference.settle()
}

func (d *declared) settle() (format, error) {
	if err := d.ambiguity(); err != nil {
		return format{}, err
	}
	var possible []convention
	furthest := d.conventions[0]
	for _, c := range d.conventions {
		if !c.ruledOut() {
			possible = append(possible, c)
		} else if c.refused.line > furthest.refused.line {
			furthest = c
		}
	}
	switch {
	case len(possible) == 0:
		return format{}, d.explain(furthest.refused)
	case possible[0].misfit.line > 0:
		return format{}, d.explain(possible[0].misfit)
	}
	f := formatOf(d.columnType, possible[0].read)
	f.columnType = d.written
	return f, nil
}

func (d *declared) errorf(at finding, format string, args ...any) *diag.Diagnostic {
	return d.file.errorf(at.line, "%s in the column %s "+format, append([]any{shown(at.cell), shown(d.name)}, args...)...)
}

// ambiguity returns an error if the column could be meant in two ways.
func (d *declared) ambiguity() error {
	// Semicolons come with decimal commas, unless the project has chosen them.
	doubt, semicolons := d.doubt, d.file.layout.guessed && d.file.layout.delimiter == ";"
	if semicolons || d.file.decimalCommas {
		doubt = cmp.Or(doubt, d.faintDoubt)
	}
	if doubt.line == 0 || !d.undecided() {
		return nil
	}
	one, _ := d.conventions[0].read(doubt.cell)
	other, _ := d.conventions[1].read(doubt.cell)
	problem := d.errorf(doubt, "could mean %s or %s, and no other value settles it", one, other)
	switch {
	case !d.columnType.IsNumber():
		return problem.WithHint("write dates as YYYY-MM-DD")
	case doubt == d.faintDoubt && !d.file.decimalCommas:
		return problem.WithHint(`write numbers as 1234.5; if the file's decimal mark is a point already, set the seed's 'delimiter' config`)
	}
	return problem.WithHint("write the file's numbers like 1234 and 1234.5")
}

func (d *declared) explain(at finding) error {
	const otherType = "declare a type that holds it in column_types"
	switch at.verdict {
	case tooLarge:
		return d.errorf(at, "does not fit %s", d.written).WithHint("correct the value, or %s", otherType)
	case tooFine:
		return d.errorf(at, "would be rounded by %s", d.written).WithHint("round it in the file, or %s", otherType)
	}
	for _, c := range d.conventions {
		if _, verdict := c.read(at.cell); verdict != unreadable {
			return d.errorf(at, "is not written like the values above it").WithHint("write them all like %s", example(d.columnType.Class))
		}
	}
	return d.errorf(at, "cannot be read as %s", d.written).
		WithHint("write it like %s, leave the cell empty for NULL, or %s", example(d.columnType.Class), otherType)
}

func example(class dialect.Class) string {
	switch class {
	case dialect.Integer:
		return "1234"
	case dialect.Boolean:
		return "true or false"
	case dialect.Date:
		return "2024-12-31"
	case dialect.Time:
		return "23:59:00"
	case dialect.Timestamp, dialect.TimestampTZ:
		return "2024-12-31 23:59:00"
	}
	return "1234.5"
}
