package seed

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
)

// inference finds the type that dbt gives a column, or a wider one where that would change a value.
type inference struct {
	dialect *dialect.Dialect
	seen    bool
	// Each of these stays set for as long as every cell is of its kind.
	numbers, booleans, dates, timestamps bool

	number numberFacts
	moment momentFacts
}

// With decorated, numbers such as $1,000 and 5% count, as they do where dbt parses the cells itself.
func newInference(d *dialect.Dialect, decorated bool) *inference {
	return &inference{dialect: d, numbers: true, booleans: true, dates: true, timestamps: true, number: numberFacts{decorated: decorated}}
}

func (in *inference) see(cell string, _ int) {
	cell = strings.TrimSpace(cell)
	in.numbers = in.numbers && in.number.see(cell)
	in.booleans = in.booleans && (strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false"))
	if in.dates || in.timestamps {
		day, rest, ok := cutISODate(cell)
		in.dates = in.dates && ok && rest == ""
		in.timestamps = in.timestamps && ok && rest != "" && in.moment.see(day, rest)
	}
	in.seen = true
}

func (in *inference) settle() (format, error) {
	var word string
	switch {
	case !in.seen:
		word = "integer"
	case in.numbers:
		word = in.number.typeWord(in.dialect)
	case in.booleans:
		word = "boolean"
	case in.dates:
		word = "date"
	case in.timestamps:
		word = in.moment.typeWord(in.dialect)
	default:
		word = "text"
	}
	t := in.dialect.ParseType(word)
	f := formatOf(t, readingsOf(t)[0])
	if clean := f.clean; t.IsNumber() && in.number.decorated {
		f.clean = func(cell string) string { return clean(strings.Trim(strings.TrimSpace(cell), "%")) }
	}
	f.columnType, f.value = in.dialect.TypeName(t), valueOf(t.Class)
	return f, nil
}

func valueOf(class dialect.Class) func(string) (py.Value, error) {
	switch class {
	case dialect.Integer:
		return func(text string) (py.Value, error) { return py.ParseInt(text, 10) }
	case dialect.Decimal, dialect.Float:
		return func(text string) (py.Value, error) { return py.ParseDecimal(text) }
	case dialect.Boolean:
		return func(text string) (py.Value, error) { return text == "true", nil }
	case dialect.Date:
		return timeValue(time.DateOnly, func(t time.Time) py.Value { return py.NewDate(t) })
	case dialect.Timestamp:
		return timeValue(time.DateTime, func(t time.Time) py.Value { return py.NewDateTime(t, false) })
	case dialect.TimestampTZ:
		return timeValue(time.DateTime+"-07:00", func(t time.Time) py.Value { return py.NewDateTime(t, true) })
	}
	return nil
}

func timeValue(layout string, convert func(time.Time) py.Value) func(string) (py.Value, error) {
	return func(text string) (py.Value, error) {
		t, err := time.ParseInLocation(layout, text, time.UTC)
		return convert(t), err
	}
}

// numberFacts are what a type must hold, for the numbers seen so far.
type numberFacts struct {
	decorated bool
	// unit is the currency or percent sign, which can only be dropped if no cell has another.
	unit string

	finite, notFinite  bool
	wholeDigits, scale int
	// least and most are kept once integers grow long enough for their range to matter.
	least, most big.Int
	// inexact is set when a double would print a value otherwise, and lossy when it could not give its digits back at all.
	inexact, lossy bool
	// astronomical is set by a number such as 2e30, for which dbt takes a double.
	astronomical bool
}

const (
	// safeDigits fit any warehouse's INTEGER.
	safeDigits = 9
	// doubleDigits are the most that programs print of a double.
	doubleDigits = 17
	// decimalDigits are the most that dbt takes for a whole number.
	decimalDigits = 28
	// phoneDigits after a plus sign make a telephone number.
	phoneDigits = 7
)

func (f *numberFacts) see(cell string) bool {
	n, ok := parseNumber(cell)
	if !ok {
		if _, special := notFinite(cell); special {
			f.notFinite = true
			return true
		}
		if cell, ok = f.undecorate(cell); ok {
			n, ok = parseNumber(cell)
		}
	}
	if !ok || isCode(cell) {
		return false
	}
	f.finite = true
	f.wholeDigits, f.scale = max(f.wholeDigits, n.wholeDigits()), max(f.scale, n.scale())
	f.astronomical = f.astronomical || n.wholeDigits() > decimalDigits && strings.ContainsAny(cell, "eE")
	if !n.survivesDouble(-1) {
		f.inexact, f.lossy = true, f.lossy || len(n.digits) > doubleDigits || !n.survivesDouble(len(n.digits))
	}
	if f.scale == 0 && n.wholeDigits() > safeDigits && n.wholeDigits() <= dialect.MaxPrecision {
		if whole := n.whole(); whole.Cmp(&f.least) < 0 {
			f.least.Set(whole)
		} else if whole.Cmp(&f.most) > 0 {
			f.most.Set(whole)
		}
	}
	return true
}

// isCode reports whether a number is spelt with something that its value would lose, as 00420 and +15551234567 are.
func isCode(cell string) bool {
	digits, rest := cutDigits(strings.TrimLeft(cell, "+-"))
	return len(digits) > 1 && digits[0] == '0' || cell[0] == '+' && rest == "" && len(digits) >= phoneDigits
}

func (f *numberFacts) undecorate(cell string) (string, bool) {
	unit := strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789,.-", r) {
			return -1
		}
		return r
	}, cell)
	if !f.decorated || strings.HasSuffix(cell, "-") || unit != "%" && strings.TrimFunc(unit, isCurrency) != "" {
		return "", false
	}
	if f.unit == "" {
		f.unit = unit
	}
	plain, ok := respell(strings.Trim(cell, "%"), '.')
	return plain, ok && (unit == "" || unit == f.unit)
}

func (f *numberFacts) typeWord(d *dialect.Dialect) string {
	exact := !f.notFinite && f.wholeDigits+f.scale <= dialect.MaxPrecision
	switch {
	case !f.finite:
		return "text"
	case f.astronomical && !f.inexact:
		return "double"
	case exact && f.scale == 0:
		for _, word := range []string{"integer", "bigint"} {
			if t := d.ParseType(word); t.Min.Cmp(&f.least) <= 0 && t.Max.Cmp(&f.most) >= 0 {
				return word
			}
		}
		return "hugeint"
	case exact && f.inexact:
		return fmt.Sprintf("decimal(%d,%d)", f.wholeDigits+f.scale, f.scale)
	case f.lossy, f.scale == 0 && !f.notFinite:
		return "text"
	}
	return "double"
}

// momentFacts are what a type must hold, for the timestamps seen so far.
type momentFacts struct {
	// separator stands between date and time. dbt keeps a column that has both a space and a T as text.
	separator     byte
	naive, offset bool
	digits        int
	// distant is set by a year that a timestamp of nanoseconds may not reach.
	distant bool
}

func (f *momentFacts) see(day time.Time, rest string) bool {
	if f.separator == 0 {
		f.separator = rest[0]
	}
	text := rest[1:]
	c, ok := parseClock(text)
	allowed := "0123456789:.,+-Z"
	if f.separator == ' ' {
		// After a space, dbt takes whole seconds and nothing more.
		allowed, ok = "0123456789:", ok && strings.Count(text, ":") == 2
	}
	f.naive, f.offset = f.naive || c.zone == "", f.offset || c.zone != "" && c.zone != utc
	f.digits, f.distant = max(f.digits, len(c.fraction)), f.distant || day.Year() < 1678 || day.Year() > 2261
	return ok && c.hour < 24 && rest[0] == f.separator && (f.separator == ' ' || f.separator == 'T') && strings.Trim(text, allowed) == ""
}

func (f *momentFacts) typeWord(d *dialect.Dialect) string {
	candidates := []string{"timestamp"}
	switch {
	case f.offset && f.naive:
		return "text"
	case f.offset:
		candidates = []string{"timestamp with time zone"}
	case !f.distant:
		candidates = append(candidates, "timestamp(9)")
	}
	for _, word := range candidates {
		if d.ParseType(word).Scale >= f.digits {
			return word
		}
	}
	return "text"
}
