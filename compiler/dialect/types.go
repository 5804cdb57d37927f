package dialect

import (
	"fmt"
	"math/big"
	"strings"
)

// Class is the family of a column type.
type Class int

// The classes of type. Other takes in lists, structs, variants, intervals and types that we do not know.
const (
	Other Class = iota
	Text
	Integer
	Decimal
	Float
	Boolean
	Date
	Timestamp
	TimestampTZ
	Time
	Binary
)

// MaxPrecision is the most digits that a decimal has, on either warehouse.
const MaxPrecision = 38

// Type is a column type with its aliases and defaults resolved.
type Type struct {
	Class Class
	// Name is the warehouse's own word for the type, in upper case and without parameters.
	// For the class Other it is the whole type.
	Name string
	// Size is the greatest length of Text or Binary, or 0 where there is no limit.
	Size int
	// Precision is the digits of the largest Integer or Decimal, and those that a Float is sure to keep.
	Precision int
	// Scale is the digits after the point, of a Decimal or of the seconds in a time or timestamp.
	Scale int
	// Min and Max bound the whole part of an Integer or Decimal, and the integers that a Float keeps exactly.
	Min, Max *big.Int
}

// IsNumber reports whether t is an Integer, a Decimal or a Float.
func (t Type) IsNumber() bool { return t.isExact() || t.Class == Float }

// IsNested reports whether t is a list, a struct or a map whose parts have types of their own.
func (t Type) IsNested() bool {
	return strings.HasSuffix(t.Name, "]") || strings.HasPrefix(t.Name, "STRUCT(") || strings.HasPrefix(t.Name, "MAP(")
}

func (t Type) isExact() bool { return t.Class == Integer || t.Class == Decimal }

// TypeName returns t as the warehouse's catalog spells it, fit for DDL.
func (d *Dialect) TypeName(t Type) string {
	switch {
	case t.Class == Decimal, t.Class == Integer && d.isSnowflake():
		return fmt.Sprintf("%s(%d,%d)", t.Name, t.Precision, t.Scale)
	case t.Size > 0:
		return fmt.Sprintf("%s(%d)", t.Name, t.Size)
	case d.isSnowflake() && (t.Class == Timestamp || t.Class == TimestampTZ || t.Class == Time):
		return fmt.Sprintf("%s(%d)", t.Name, t.Scale)
	}
	return t.Name
}

// SameType reports whether a and b are spellings of one type.
func (d *Dialect) SameType(a, b string) bool {
	return a == b || d.TypeName(d.ParseType(a)) == d.TypeName(d.ParseType(b))
}

// Holds reports whether every value of the type narrow reads back unchanged from the type wide.
func (d *Dialect) Holds(wide, narrow string) bool {
	return d.SameType(wide, narrow) || d.ParseType(wide).holds(d.ParseType(narrow))
}

func (t Type) holds(narrow Type) bool {
	switch {
	case t.isExact() && narrow.isExact():
		return t.Scale >= narrow.Scale && t.spans(narrow)
	case t.Class == Float && narrow.isExact() && narrow.Scale == 0:
		return t.spans(narrow)
	case t.Class == Float && narrow.IsNumber():
		return t.Precision >= narrow.Precision
	case t.Class == Timestamp && narrow.Class == Date:
		return true
	case t.Class != narrow.Class:
		return false
	case t.Class == Text, t.Class == Binary:
		return t.Size == 0 || narrow.Size != 0 && t.Size >= narrow.Size
	case t.Class == Timestamp, t.Class == Time:
		return t.Scale >= narrow.Scale
	case t.Class == TimestampTZ:
		// Snowflake's TIMESTAMP_LTZ forgets the offset that TIMESTAMP_TZ keeps.
		return t.Scale >= narrow.Scale && (t.Name == narrow.Name || t.Name == "TIMESTAMP_TZ")
	}
	return false
}

func (t Type) spans(narrow Type) bool {
	return t.Min.Cmp(narrow.Min) <= 0 && t.Max.Cmp(narrow.Max) >= 0
}

// Widened returns the smallest type that holds both stored and incoming exactly: stored itself if that does.
// Only numbers and text are widened. It reports false when no type will do, as for BIGINT and DOUBLE.
func (d *Dialect) Widened(stored, incoming string) (string, bool) {
	if d.Holds(stored, incoming) {
		return stored, true
	}
	a, b := d.ParseType(stored), d.ParseType(incoming)
	for _, candidate := range d.widerTypes(a, b) {
		if candidate.holds(a) && candidate.holds(b) {
			return d.TypeName(candidate), true
		}
	}
	return "", false
}

// widerTypes lists the types that might hold both a and b, smallest first.
func (d *Dialect) widerTypes(a, b Type) []Type {
	switch {
	case a.Class == Text:
		return []Type{b}
	case !a.IsNumber() || !b.IsNumber():
		return nil
	case a.Class == Float || b.Class == Float:
		return []Type{b, d.ParseType("double")}
	}
	candidates := []Type{b}
	if a.Class == Integer && b.Class == Integer && !d.isSnowflake() {
		for _, name := range []string{"smallint", "integer", "bigint", "hugeint"} {
			candidates = append(candidates, d.ParseType(name))
		}
	}
	scale := max(a.Scale, b.Scale)
	if precision := max(a.Precision-a.Scale, b.Precision-b.Scale) + scale; precision <= MaxPrecision {
		candidates = append(candidates, d.decimalType(precision, scale))
	}
	return candidates
}
