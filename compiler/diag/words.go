package diag

import (
	"fmt"
	"strings"
)

// Counted returns "1 query" or "2 queries".
func Counted[N int | int64](count N, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok {
		noun = stem + "ie"
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
