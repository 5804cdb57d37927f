package diag

import (
	"iter"
	"slices"

	"github.com/xrash/smetrics"
)

// MisspeltKey names the warning of Misspelt. dbt gives none, so --warn-error leaves it a warning.
const MisspeltKey = "MisspeltKey"

// Misspelt warns of an unknown key that is one slip of the hand from a known one, and otherwise returns nil.
// It is for the places where projects may have keys of their own, and so is stricter than Nearest.
func Misspelt(at Position, key string, known iter.Seq[string]) *Diagnostic {
	for meant := range known {
		if isOneSlip(key, meant) {
			return Errorf(at, "the key '%s' has no effect", key).WithHint("did you mean '%s'?", meant).Named(MisspeltKey)
		}
	}
	return nil
}

// isOneSlip reports whether a and b differ by one letter more, less or other, or by two that have changed places.
func isOneSlip(a, b string) bool {
	if gap := len(a) - len(b); gap < -1 || gap > 1 {
		return false
	}
	edits := smetrics.WagnerFischer(a, b, 1, 1, 1)
	return edits == 1 || edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
