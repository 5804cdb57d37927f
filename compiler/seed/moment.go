package seed

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// clock is a time of day as it was written.
type clock struct {
	hour, minute, second int
	// fraction is the digits after the seconds' point, without zeros at the end.
	fraction string
	// zone is empty, an offset such as +02:00, or a name.
	zone string
}

const utc = "+00:00"

// String leaves out the zone.
func (c clock) String() string {
	text := twoDigits(c.hour) + ":" + twoDigits(c.minute) + ":" + twoDigits(c.second)
	if c.fraction != "" {
		text += "." + c.fraction
	}
	return text
}

func twoDigits(n int) string { return strconv.Itoa(100 + n)[1:] }

// cutInt reads a number of shortest to longest digits.
func cutInt(text string, shortest, longest int) (n int, rest string, ok bool) {
	digits, rest := cutDigits(text)
	if len(digits) < shortest || len(digits) > longest {
		return 0, text, false
	}
	for _, digit := range []byte(digits) {
		n = 10*n + int(digit-'0')
	}
	return n, rest, true
}

// parseClock reads H:MM, with or without seconds, a fraction, AM or PM, and a zone.
func parseClock(text string) (c clock, ok bool) {
	if c.hour, text, ok = cutInt(text, 1, 2); !ok || !strings.HasPrefix(text, ":") {
		return c, false
	}
	if c.minute, text, ok = cutInt(text[1:], 1, 2); ok && strings.HasPrefix(text, ":") {
		if c.second, text, ok = cutInt(text[1:], 1, 2); ok && text != "" && (text[0] == '.' || text[0] == ',') {
			c.fraction, text = cutDigits(text[1:])
			c.fraction = strings.TrimRight(c.fraction, "0")
		}
	}
	text = strings.TrimSpace(text)
	word, rest, _ := strings.Cut(text, " ")
	if half := strings.ToLower(strings.ReplaceAll(word, ".", "")); half == "am" || half == "pm" {
		ok = ok && c.hour <= 12
		if c.hour, text = c.hour%12, rest; half == "pm" {
			c.hour += 12
		}
	}
	zone, known := parseZone(text)
	c.zone = zone
	endOfDay := c.hour == 24 && c.minute+c.second == 0 && c.fraction == ""
	return c, ok && known && (c.hour < 24 || endOfDay) && c.minute < 60 && c.second < 60
}

func parseZone(text string) (zone string, ok bool) {
	switch {
	case text == "":
		return "", true
	case strings.EqualFold(text, "Z"), strings.EqualFold(text, "UTC"), strings.EqualFold(text, "GMT"):
		return utc, true
	case text[0] != '+' && text[0] != '-':
		return text, unicode.IsLetter(rune(text[0])) && !strings.Contains(text, " ")
	}
	digits, rest := cutDigits(strings.Replace(text[1:], ":", "", 1))
	if len(digits) == 2 {
		digits += "00"
	}
	if rest != "" || len(digits) != 4 || digits[:2] > "23" || digits[2:] > "59" {
		return "", false
	}
	if digits == "0000" {
		return utc, true
	}
	return text[:1] + digits[:2] + ":" + digits[2:], true
}

func calendarDay(year, month, day int) (time.Time, bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t, year > 0 && int(t.Month()) == month && t.Day() == day
}

// cutISODate reads the year, month and day, with dashes, from the start of text.
func cutISODate(text string) (day time.Time, rest string, ok bool) {
	var parts [3]int
	if parts[0], text, ok = cutInt(text, 4, 4); !ok {
		return day, "", false
	}
	for i := 1; i < len(parts); i++ {
		if !strings.HasPrefix(text, "-") {
			return day, "", false
		}
		if parts[i], text, ok = cutInt(text[1:], 1, 2); !ok {
			return day, "", false
		}
	}
	day, ok = calendarDay(parts[0], parts[1], parts[2])
	return day, text, ok
}

// parseMoment reads a date as people write it, and the time after it if there is one.
// dayFirst says how to read 01/02/2024.
func parseMoment(text string, dayFirst bool) (day time.Time, c clock, ok bool) {
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		date := strings.TrimRightFunc(text[:colon], unicode.IsDigit)
		if c, ok = parseClock(text[len(date):]); !ok {
			return day, c, false
		}
		text = strings.TrimRight(date, "T, ")
	}
	if day, rest, ok := cutISODate(text); ok && rest == "" {
		return day, c, true
	}
	day, ok = parseSpeltDate(text, dayFirst)
	return day, c, ok
}

// parseSpeltDate takes no year of two digits, since neither its century nor its place is sure.
func parseSpeltDate(text string, dayFirst bool) (time.Time, bool) {
	parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("-/.,", r) || unicode.IsSpace(r) })
	if len(parts) == 4 && isWeekday(parts[0]) {
		parts = parts[1:]
	}
	if len(parts) == 1 && len(parts[0]) == len("YYYYMMDD") {
		parts = []string{parts[0][:4], parts[0][4:6], parts[0][6:]}
	}
	if len(parts) != 3 {
		return time.Time{}, false
	}
	year, month, day := parts[2], parts[0], parts[1]
	switch {
	case len(parts[0]) == 4 && isDigit(parts[0][3]):
		year, month, day = parts[0], parts[1], parts[2]
	case monthNamed(month) > 0:
	case dayFirst, monthNamed(day) > 0, strings.Contains(text, "."): // Whoever writes dots puts the day first.
		month, day = day, month
	}
	for _, ordinal := range []string{"st", "nd", "rd", "th"} {
		day = strings.TrimSuffix(day, ordinal)
	}
	return calendarDay(wholeInt(year, 4, 4), max(monthNamed(month), wholeInt(month, 1, 2)), wholeInt(day, 1, 2))
}

// wholeInt returns 0 unless text is a number of shortest to longest digits.
func wholeInt(text string, shortest, longest int) int {
	if n, rest, ok := cutInt(text, shortest, longest); ok && rest == "" {
		return n
	}
	return 0
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return int(month)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return false
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

// timestampText writes a moment as both warehouses read it.
func timestampText(day time.Time, c clock, withZone bool) string {
	if c.hour == 24 {
		day, c.hour = day.AddDate(0, 0, 1), 0
	}
	text := day.Format(time.DateOnly) + " " + c.String()
	switch {
	case !withZone || c.zone == "":
		return text
	case unicode.IsLetter(rune(c.zone[0])):
		return text + " " + c.zone
	}
	return text + c.zone
}
