package modules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"purlin/compiler/py"
)

const (
	monthNames = "january|february|march|april|may|june|july|august|september|october|november|december"
	dayNames   = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
)

// strptime matches with a regular expression, as Python does: "%Y%m%d" reads 2024131 only by backtracking.
func strptime(args py.Args) (py.DateTime, error) {
	var text, layout string
	if err := args.Unpack("strptime", "date_string", &text, "format", &layout); err != nil {
		return py.DateTime{}, err
	}
	pattern, err := layoutPattern(layout)
	if err != nil {
		return py.DateTime{}, fmt.Errorf("the format %s: %w", py.Repr(layout), err)
	}
	groups := pattern.FindStringSubmatch(text)
	if groups == nil {
		return py.DateTime{}, fmt.Errorf("%s is not a time in the format %s", py.Repr(text), py.Repr(layout))
	}
	if rest := text[len(groups[0]):]; rest != "" {
		return py.DateTime{}, fmt.Errorf("the format %s leaves %s unread", py.Repr(layout), py.Repr(rest))
	}
	return readingsOf(pattern, groups).dateTime()
}

func layoutPattern(layout string) (*regexp.Regexp, error) {
	if len(layout) > py.MaxPatternBytes {
		return nil, errLongPattern
	}
	layout = strings.NewReplacer("%%", "%%", "%c", "%a %b %d %H:%M:%S %Y", "%x", "%m/%d/%y", "%X", "%H:%M:%S").Replace(layout)
	var pattern strings.Builder
	for runes := []rune(layout); len(runes) > 0; runes = runes[1:] {
		switch r := runes[0]; {
		case py.IsSpace(r):
			if len(runes) == 1 || !py.IsSpace(runes[1]) {
				pattern.WriteString(`\s+`)
			}
		case r != '%':
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		case len(runes) == 1:
			return nil, errors.New("it ends in a stray %")
		case runes[1] == '%':
			pattern.WriteByte('%')
			runes = runes[1:]
		default:
			runes = runes[1:]
			accepted := directivePattern(runes[0])
			if accepted == "" {
				return nil, fmt.Errorf("there is no directive %%%c", runes[0])
			}
			fmt.Fprintf(&pattern, "(?P<%c>%s)", runes[0], accepted)
		}
	}
	return regexp.Compile("^(?i)" + pattern.String())
}

func directivePattern(directive rune) string {
	switch directive {
	case 'Y', 'G':
		return `\d{4}`
	case 'y':
		return `\d{2}`
	case 'm', 'I':
		return `1[0-2]|0?[1-9]`
	case 'd':
		return `3[01]|[12]\d|[0 ]?[1-9]`
	case 'j':
		return `36[0-6]|3[0-5]\d|[12]\d\d|0?[1-9]\d|0{0,2}[1-9]`
	case 'H':
		return `2[0-3]|[01]?\d`
	case 'M':
		return `[0-5]?\d`
	case 'S':
		return `6[01]|[0-5]?\d`
	case 'f':
		return `\d{1,6}`
	case 'U', 'W', 'V':
		return `5[0-3]|[0-4]?\d`
	case 'w':
		return `[0-6]`
	case 'u':
		return `[1-7]`
	case 'B':
		return monthNames
	case 'b':
		return abbreviated(monthNames)
	case 'A':
		return dayNames
	case 'a':
		return abbreviated(dayNames)
	case 'p':
		return `am|pm`
	case 'z':
		return `[+-]\d\d(?::?[0-5]\d){1,2}|(?-i:Z)`
	case 'Z':
		local, _ := time.Now().Zone()
		return `utc|gmt|` + regexp.QuoteMeta(local)
	}
	return ""
}

func abbreviated(names string) string {
	short := strings.Split(names, "|")
	for i, name := range short {
		short[i] = name[:3]
	}
	return strings.Join(short, "|")
}

// readings holds the text that each directive matched, by its letter.
type readings map[byte]string

func readingsOf(pattern *regexp.Regexp, groups []string) readings {
	r := readings{}
	for i, name := range pattern.SubexpNames() {
		if name != "" && groups[i] != "" {
			r[name[0]] = groups[i]
		}
	}
	return r
}

func (r readings) has(directive byte) bool { return r[directive] != "" }

func (r readings) number(directive byte, absent int) int {
	if n, err := strconv.Atoi(strings.TrimSpace(r[directive])); err == nil {
		return n
	}
	return absent
}

// named returns the position among names of what the long or the short directive matched, or -1.
func (r readings) named(names string, long, short byte) int {
	text := r[long] + r[short]
	return slices.IndexFunc(strings.Split(names, "|"), func(name string) bool {
		return text != "" && strings.EqualFold(name[:3], text[:3])
	})
}

func (r readings) dateTime() (py.DateTime, error) {
	f := py.Fields{
		Year: r.number('Y', 1900), Month: r.number('m', 1), Day: r.number('d', 1),
		Hour: r.number('H', 0), Minute: r.number('M', 0), Second: r.number('S', 0),
	}
	f.Microsecond, _ = strconv.Atoi((r['f'] + "000000")[:6])
	if r.has('y') {
		const firstYear = 1969
		f.Year = firstYear + (r.number('y', 0)+100-firstYear%100)%100
	}
	if month := r.named(monthNames, 'B', 'b'); month >= 0 {
		f.Month = month + 1
	}
	if r.has('I') {
		if f.Hour = r.number('I', 0) % 12; strings.EqualFold(r['p'], "pm") {
			f.Hour += 12
		}
	}
	err := r.countDays(&f)
	if err == nil && r.has('z') {
		f.Zone, err = parseOffset(r['z'])
	}
	if err != nil {
		return py.DateTime{}, err
	}
	return f.DateTime()
}

// weekday counts from Monday, which is 0. It is -1 if none was read.
func (r readings) weekday() int {
	switch {
	case r.has('u'):
		return r.number('u', 0) - 1
	case r.has('w'):
		return (r.number('w', 0) + 6) % 7
	}
	return r.named(dayNames, 'A', 'a')
}

// countDays sets the date from a day of the year, or from a week and a weekday, if those were read.
func (r readings) countDays(f *py.Fields) error {
	newYear, weekday := time.Date(f.Year, time.January, 1, 0, 0, 0, 0, time.UTC), r.weekday()
	var day time.Time
	switch {
	case r.has('G') || r.has('V'):
		if !r.has('G') || !r.has('V') || weekday < 0 {
			return errors.New("the directives %G and %V need each other, and a weekday")
		}
		day = isoWeekDate(r.number('G', 0), r.number('V', 0), weekday+1)
	case r.has('j'):
		day = newYear.AddDate(0, 0, r.number('j', 0)-1)
	case r.has('W') && weekday >= 0:
		day = newYear.AddDate(0, 0, daysIntoYear(r.number('W', 0), weekday, sinceMonday(newYear)))
	case r.has('U') && weekday >= 0:
		day = newYear.AddDate(0, 0, daysIntoYear(r.number('U', 0), (weekday+1)%7, int(newYear.Weekday())))
	default:
		return nil
	}
	f.Year, f.Month, f.Day = day.Year(), int(day.Month()), day.Day()
	return nil
}

// daysIntoYear counts as %U and %W do: week 0 holds the days before the first whole week.
func daysIntoYear(week, weekday, newYearsWeekday int) int {
	if week == 0 {
		return weekday - newYearsWeekday
	}
	return (7-newYearsWeekday)%7 + 7*(week-1) + weekday
}
