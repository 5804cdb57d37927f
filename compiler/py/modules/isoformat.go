package modules

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"time"

	"purlin/compiler/py"
)

// These accept what Python does from 3.11 on, but for week dates: a superset of what 3.10 does.
const (
	isoDate = `(?P<Y>\d{4})-?(?P<m>\d\d)-?(?P<d>\d\d)`
	isoTime = `(?P<H>\d\d)(?::?(?P<M>\d\d)(?::?(?P<S>\d\d)(?:[.,](?P<f>\d{1,6})\d*)?)?)?(?P<z>Z|[+-]\d\d(?::?[0-5]\d){0,2})?`
)

var (
	isoDatePattern     = wholeText(isoDate)
	isoTimePattern     = wholeText("T?" + isoTime)
	isoDateTimePattern = wholeText(isoDate + "(?:." + isoTime + ")?")
)

func wholeText(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^" + pattern + "$") })
}

func dateFromISO(args py.Args) (py.Date, error) {
	moment, err := fromISO(isoDatePattern(), args)
	return moment.Date(), err
}

func timeFromISO(args py.Args) (py.Time, error) {
	moment, err := fromISO(isoTimePattern(), args)
	return moment.TimeOfDay(), err
}

func dateTimeFromISO(args py.Args) (py.DateTime, error) { return fromISO(isoDateTimePattern(), args) }

func fromISO(pattern *regexp.Regexp, args py.Args) (py.DateTime, error) {
	var text string
	if err := args.Unpack("fromisoformat", "date_string", &text); err != nil {
		return py.DateTime{}, err
	}
	groups := pattern.FindStringSubmatch(text)
	if groups == nil {
		return py.DateTime{}, fmt.Errorf("%s is not in ISO format", py.Repr(text))
	}
	return readingsOf(pattern, groups).dateTime()
}

// parseOffset reads Z, or a sign and one to three pairs of digits with or without colons.
func parseOffset(text string) (*py.Zone, error) {
	var offset time.Duration
	for at, unit := 1, time.Hour; at < len(text); at, unit = at+2, unit/60 {
		if text[at] == ':' {
			at++
		}
		n, _ := strconv.Atoi(text[at : at+2])
		offset += time.Duration(n) * unit
	}
	if text[0] == '-' {
		offset = -offset
	}
	return py.NewZone(py.NewTimeDelta(offset), "")
}
