package runner

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"purlin/compiler/config"
	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/py"
	"purlin/runner/event"
)

// readSample turns --sample into a period. The arguments get it as dates, so that a retry reads the same rows.
func (in *invocation) readSample() error {
	text := strings.TrimSpace(in.options.Sample)
	if text == "" {
		return nil
	}
	if in.options.EventTimeStart != "" || in.options.EventTimeEnd != "" {
		return diag.Problemf("--sample and --event-time-start both say which period to load").WithHint("give one of them")
	}
	period, err := samplePeriod(text, in.started.UTC())
	if err != nil {
		return err
	}
	if !period.Start.Before(period.End) {
		return diag.Problemf("--sample must start before it ends")
	}
	in.shared.Sample = &period
	in.shared.Args.Set("sample", py.DictOf("start", period.Start.Format(time.RFC3339Nano), "end", period.End.Format(time.RFC3339Nano)))
	return nil
}

// samplePeriod reads "3 days", which reaches from the start of the third day back until now, or a mapping of start and end.
func samplePeriod(text string, now time.Time) (period dbt.Batch, err error) {
	if strings.HasPrefix(text, "{") {
		bounds, err := yamlFlag("sample", text)
		if err != nil {
			return period, err
		}
		if bounds.Has("start") && bounds.Has("end") {
			if period.Start, err = parseMoment(py.Str(bounds.Value("start"))); err == nil {
				period.End, err = parseMoment(py.Str(bounds.Value("end")))
			}
			return period, err
		}
	}
	number, unit, _ := strings.Cut(strings.ToLower(text), " ")
	size := batchSize(strings.TrimSuffix(unit, "s"))
	count, err := strconv.ParseUint(number, 10, 16)
	if err != nil || !slices.Contains([]batchSize{"hour", "day", "month", "year"}, size) {
		return period, diag.Problemf("--sample: '%s' is not a period", text).
			WithHint("give a number of hours, days, months or years, as in '3 days', or '{start: 2024-01-01, end: 2024-02-01}'")
	}
	return dbt.Batch{Start: size.add(size.floor(now), -int(count)), End: now}, nil
}

// batchSize is hour, day, month or year.
type batchSize string

func (s batchSize) floor(t time.Time) time.Time {
	switch s {
	case "year":
		return time.Date(t.Year(), 1, 1, 0, 0, 0, 0, time.UTC)
	case "month":
		return time.Date(t.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC)
	case "day":
		return t.Truncate(24 * time.Hour)
	}
	return t.Truncate(time.Hour)
}

func (s batchSize) add(t time.Time, batches int) time.Time {
	switch s {
	case "year":
		return t.AddDate(batches, 0, 0)
	case "month":
		return t.AddDate(0, batches, 0)
	case "day":
		return t.AddDate(0, 0, batches)
	}
	return t.Add(time.Duration(batches) * time.Hour)
}

func (s batchSize) name(start time.Time) string {
	return start.Format(map[batchSize]string{"year": "2006", "month": "2006-01", "day": time.DateOnly, "hour": "2006-01-02T15"}[s])
}

func parseMoment(text string) (time.Time, error) {
	if t, _, ok := config.ParseTime(text, time.UTC); ok {
		return t.UTC(), nil
	}
	return time.Time{}, diag.Problemf("'%s' is not a date", text).WithHint("write it as 2024-01-31 or 2024-01-31 18:00:00")
}

// eventTimes returns the period that the call asks for, which is zero if it asks for none.
func (in *invocation) eventTimes() (period event.Period, err error) {
	if sample := in.shared.Sample; sample != nil {
		return event.Period{Start: sample.Start, End: sample.End}, nil
	}
	start, end := in.options.EventTimeStart, in.options.EventTimeEnd
	if start == "" && end == "" {
		return period, nil
	}
	if start == "" || end == "" {
		return period, diag.Problemf("--event-time-start and --event-time-end go together").WithHint("give both")
	}
	if period.Start, err = parseMoment(start); err != nil {
		return period, err
	}
	if period.End, err = parseMoment(end); err == nil && !period.Start.Before(period.End) {
		err = diag.Problemf("the period is empty: --event-time-end is not after --event-time-start")
	}
	return period, err
}
