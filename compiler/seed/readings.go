package seed

import (
	"strings"
	"time"
	"unicode/utf8"

	"purlin/compiler/dialect"
)

// verdict is what becomes of a cell in a column of some type.
type verdict int

const (
	accepted verdict = iota
	// unreadable is a cell that is no value of the type's kind.
	unreadable
	tooLarge
	// tooFine is a fraction for a type of whole numbers, or a number that a float would take for zero.
	// Other types round or cut a value, since that is what declaring their precision asks for.
	tooFine
)

// reading is one convention for the cells of a column. It returns a cell as the warehouses spell it.
type reading func(cell string) (string, verdict)

// readingsOf returns the one or two conventions by which people write values of a type, dbt's first.
func readingsOf(t dialect.Type) []reading {
	switch t.Class {
	case dialect.Integer, dialect.Decimal, dialect.Float:
		return []reading{numberReading(t, '.'), numberReading(t, ',')}
	case dialect.Date, dialect.Timestamp, dialect.TimestampTZ:
		return []reading{momentReading(t, true), momentReading(t, false)}
	case dialect.Time:
		return []reading{timeReading(t)}
	case dialect.Boolean:
		return []reading{readBoolean}
	case dialect.Text:
		return []reading{textReading(t.Size)}
	}
	return []reading{textReading(0)}
}

func isTextual(t dialect.Type) bool {
	return t.Class == dialect.Text || t.Class == dialect.Binary || t.Class == dialect.Other
}

func formatOf(t dialect.Type, read reading) format {
	return format{textual: isTextual(t), clean: func(cell string) string {
		text, _ := read(cell)
		return text
	}}
}

func textReading(size int) reading {
	return func(cell string) (string, verdict) {
		if size > 0 && len(cell) > size && utf8.RuneCountInString(cell) > size {
			return cell, tooLarge
		}
		return cell, accepted
	}
}

func readBoolean(cell string) (string, verdict) {
	switch strings.ToLower(strings.TrimSpace(cell)) {
	case "true", "t", "yes", "y", "on", "1":
		return "true", accepted
	case "false", "f", "no", "n", "off", "0":
		return "false", accepted
	}
	return cell, unreadable
}

func numberReading(t dialect.Type, mark byte) reading {
	return func(cell string) (string, verdict) {
		text := strings.TrimSpace(cell)
		n, ok := parseNumber(text)
		if !ok || mark != '.' && strings.Contains(text, ".") {
			if special, ok := notFinite(text); ok && t.Class == dialect.Float {
				return special, accepted
			}
			if text, ok = respell(text, mark); ok {
				n, ok = parseNumber(text)
			}
		}
		switch {
		case !ok:
			return cell, unreadable
		case t.Class == dialect.Float:
			return text, fitsFloat(n, t)
		case n.wholeDigits() > t.Precision-t.Scale:
			return text, tooLarge
		case n.scale() > 0 && t.Scale == 0:
			return text, tooFine
		case t.Class == dialect.Integer && (n.wholeDigits() == t.Precision || n.negative && t.Min.Sign() == 0):
			if whole := n.whole(); whole.Cmp(t.Min) < 0 || whole.Cmp(t.Max) > 0 {
				return text, tooLarge
			}
		}
		return n.String(), accepted
	}
}

// fitsFloat lets a value be rounded, since whoever declares a float asks for the nearest one.
func fitsFloat(n number, t dialect.Type) verdict {
	const surePower, singleDigits = 30, 6
	if n.wholeDigits() < surePower && n.scale() < surePower {
		return accepted
	}
	bits := 64
	if t.Precision == singleDigits {
		bits = 32
	}
	switch _, inRange := n.float(bits); {
	case inRange:
		return accepted
	case n.wholeDigits() == 0:
		return tooFine
	}
	return tooLarge
}

func momentReading(t dialect.Type, dayFirst bool) reading {
	return func(cell string) (string, verdict) {
		text := strings.TrimSpace(cell)
		day, c, ok := parseMoment(text, dayFirst)
		switch {
		case !ok && strings.EqualFold(strings.TrimPrefix(text, "-"), "infinity"):
			return text, accepted
		case !ok:
			return cell, unreadable
		case t.Class == dialect.Date:
			return day.Format(time.DateOnly), accepted
		}
		return timestampText(day, c, t.Class == dialect.TimestampTZ), fitsZone(c, t)
	}
}

func timeReading(t dialect.Type) reading {
	return func(cell string) (string, verdict) {
		text := strings.TrimSpace(cell)
		c, ok := parseClock(text)
		if !ok && strings.Contains(text, ":") {
			// Some databases export a time on a made-up day.
			_, c, ok = parseMoment(text, false)
		}
		if !ok {
			return cell, unreadable
		}
		return c.String(), fitsZone(c, t)
	}
}

// fitsZone lets a type without a zone keep the time as written and drop an offset, as the warehouses do.
func fitsZone(c clock, t dialect.Type) verdict {
	if named := c.zone != "" && !startsAsNumber(c.zone); named && t.Class != dialect.TimestampTZ {
		return unreadable
	}
	return accepted
}
