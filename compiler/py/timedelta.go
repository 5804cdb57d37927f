package py

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"
)

const (
	secondsPerDay   = 86_400
	microsPerSecond = 1_000_000
	maxDeltaDays    = 999_999_999
)

// TimeDelta is datetime.timedelta.
type TimeDelta struct {
	seconds int64
	// micros is never negative, and less than a second.
	micros int64
}

// NewTimeDelta returns a duration, to the microsecond.
func NewTimeDelta(d time.Duration) TimeDelta { return normalDelta(0, d.Microseconds()) }

func normalDelta(seconds, micros int64) TimeDelta {
	carry, micros := floorSplit(micros, microsPerSecond)
	return TimeDelta{seconds + carry, micros}
}

// floorSplit is Python's divmod for a positive unit.
func floorSplit(n, unit int64) (whole, rest int64) {
	rest = (n%unit + unit) % unit
	return (n - rest) / unit, rest
}

// TimeDeltaFrom is a call of Python's timedelta.
func TimeDeltaFrom(args Args) (TimeDelta, error) {
	zero := Value(int64(0))
	amounts := [...]Value{zero, zero, zero, zero, zero, zero, zero}
	if err := args.Unpack("timedelta", "days?", &amounts[0], "seconds?", &amounts[1], "microseconds?", &amounts[2],
		"milliseconds?", &amounts[3], "minutes?", &amounts[4], "hours?", &amounts[5], "weeks?", &amounts[6]); err != nil {
		return TimeDelta{}, err
	}
	const day = 24 * time.Hour
	total := new(big.Rat)
	for i, unit := range [...]time.Duration{day, time.Second, time.Microsecond, time.Millisecond, time.Minute, time.Hour, 7 * day} {
		amount, ok := factor(amounts[i])
		if !ok {
			return TimeDelta{}, fmt.Errorf("timedelta() argument: %w", wrongType("int or a finite float", amounts[i]))
		}
		total.Add(total, amount.Mul(amount, big.NewRat(unit.Microseconds(), 1)))
	}
	return deltaOfMicros(roundHalfEven(total))
}

// factor returns an int or a finite float as a fraction.
func factor(v Value) (*big.Rat, bool) {
	if _, isDecimal := v.(Decimal); isDecimal || !isNumber(v) {
		return nil, false
	}
	fraction := exact(v)
	return fraction, fraction != nil
}

func deltaOfMicros(total *big.Int) (TimeDelta, error) {
	seconds, micros := floorDivMod(total, big.NewInt(microsPerSecond))
	if n := seconds.Int64(); seconds.IsInt64() && n >= -maxDeltaDays*secondsPerDay && n < (maxDeltaDays+1)*secondsPerDay {
		return TimeDelta{n, micros.Int64()}, nil
	}
	return TimeDelta{}, fmt.Errorf("a timedelta cannot be longer than %d days", maxDeltaDays)
}

func (d TimeDelta) totalMicros() *big.Int {
	total := big.NewInt(d.seconds)
	return total.Add(total.Mul(total, big.NewInt(microsPerSecond)), big.NewInt(d.micros))
}

func (d TimeDelta) totalSeconds() float64 {
	f, _ := new(big.Rat).SetFrac(d.totalMicros(), big.NewInt(microsPerSecond)).Float64()
	return f
}

// between returns a - b. A time.Duration would hold only 292 years.
func between(a, b time.Time) TimeDelta {
	return normalDelta(a.Unix()-b.Unix(), int64(a.Nanosecond()-b.Nanosecond())/1000)
}

// shift moves a wall clock forwards (Add) or backwards (Sub).
func (d TimeDelta) shift(wall time.Time, op Op) (time.Time, error) {
	if op == Sub {
		d = normalDelta(-d.seconds, -d.micros)
	}
	moved := time.Unix(wall.Unix()+d.seconds, int64(wall.Nanosecond())+d.micros*1000).UTC()
	return moved, checkYear(moved)
}

func checkYear(t time.Time) error {
	if t.Year() < 1 || t.Year() > 9999 {
		return errors.New("the date is out of range: years run from 1 to 9999")
	}
	return nil
}

// TypeName implements Object.
func (TimeDelta) TypeName() string { return "datetime.timedelta" }

// Truth implements HasTruth.
func (d TimeDelta) Truth() bool { return d != TimeDelta{} }

// HashKey implements HasHashKey.
func (d TimeDelta) HashKey() any { return d }

// String implements fmt.Stringer.
func (d TimeDelta) String() string {
	days, seconds := floorSplit(d.seconds, secondsPerDay)
	text := fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	if d.micros != 0 {
		text += fmt.Sprintf(".%06d", d.micros)
	}
	switch days {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", days, text)
	}
	return fmt.Sprintf("%d days, %s", days, text)
}

// Repr implements HasRepr.
func (d TimeDelta) Repr() string {
	var parts []string
	for _, name := range [...]string{"days", "seconds", "microseconds"} {
		if value, _, _ := d.Attr(name); Truth(value) {
			parts = append(parts, name+"="+Repr(value))
		}
	}
	return "datetime.timedelta(" + cmp.Or(strings.Join(parts, ", "), "0") + ")"
}

// Compare implements HasCompare.
func (d TimeDelta) Compare(other Value) (int, bool) {
	e, ok := other.(TimeDelta)
	return cmp.Or(cmp.Compare(d.seconds, e.seconds), cmp.Compare(d.micros, e.micros)), ok
}

// Attr implements HasAttrs.
func (d TimeDelta) Attr(name string) (Value, bool, error) {
	days, seconds := floorSplit(d.seconds, secondsPerDay)
	switch name {
	case "days":
		return days, true, nil
	case "seconds":
		return seconds, true, nil
	case "microseconds":
		return d.micros, true, nil
	case "total_seconds":
		return bind(d, getter(name, TimeDelta.totalSeconds))
	}
	return nil, false, nil
}

// Binary implements HasBinary.
func (d TimeDelta) Binary(op Op, other Value, reversed bool) (result Value, handled bool, err error) {
	if e, ok := other.(TimeDelta); ok && op != Mul && op != Pow && !reversed {
		result, err = arithmetic(op, BigInt(d.totalMicros()), BigInt(e.totalMicros()))
		if micros, ok := asBig(result); ok && op != FloorDiv {
			result, err = deltaOfMicros(micros)
		}
		return result, true, err
	}
	by, ok := factor(other)
	_, isFloat := other.(float64)
	divides := !reversed && (op == Div || op == FloorDiv && !isFloat)
	if !ok || op != Mul && !divides {
		return nil, false, nil
	}
	result, err = d.scale(op, by)
	return result, true, err
}

func (d TimeDelta) scale(op Op, by *big.Rat) (TimeDelta, error) {
	micros := new(big.Rat).SetInt(d.totalMicros())
	switch {
	case op == Mul:
		return deltaOfMicros(roundHalfEven(micros.Mul(micros, by)))
	case by.Sign() == 0:
		return TimeDelta{}, errZeroDivision
	case op == Div:
		return deltaOfMicros(roundHalfEven(micros.Quo(micros, by)))
	}
	quotient, _ := floorDivMod(micros.Num(), by.Num())
	return deltaOfMicros(quotient)
}
