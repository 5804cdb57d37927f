package py

import (
	"fmt"
	"time"
)

// Limits on what one operation may build or cost. Each is far above what real projects need.
const (
	// MaxTextBytes is the longest string that an operation builds.
	MaxTextBytes = 64 << 20
	// MaxItems is the longest list that an operation builds, and the most that a generator yields.
	MaxItems = 5_000_000
	// MaxDepth is how deeply lists, tuples and dicts may nest.
	MaxDepth = 1000
	// maxIntBits is the size of the largest integer: about 79,000 digits.
	maxIntBits = 1 << 18
	// maxFormatWidth is the largest width or precision in a format.
	maxFormatWidth = 1_000_000
	// MaxPatternBytes is the longest regular expression.
	MaxPatternBytes = 1 << 20
	// MaxMatchStack is how many words a regular expression may keep for backtracking.
	MaxMatchStack = 1 << 24
	// MaxMatchTime is how long a regular expression may look for one match.
	MaxMatchTime = 5 * time.Second
)

var (
	errTooDeep   = fmt.Errorf("the value contains itself or is nested more than %d levels deep", MaxDepth)
	errHugeInt   = fmt.Errorf("the integer would be larger than the limit of %d bits", maxIntBits)
	errLongText  = fmt.Errorf("the string would be longer than the limit of %d MiB", MaxTextBytes>>20)
	errManyItems = fmt.Errorf("the sequence would be longer than the limit of %d items", MaxItems)
	errWide      = fmt.Errorf("the width or precision is above the limit of %d", maxFormatWidth)
)

// CheckText refuses a string of more than MaxTextBytes.
func CheckText(bytes int) error {
	if bytes > MaxTextBytes {
		return errLongText
	}
	return nil
}

// CheckItems refuses a sequence of more than MaxItems.
func CheckItems(count int) error {
	if count > MaxItems {
		return errManyItems
	}
	return nil
}
