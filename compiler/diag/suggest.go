package diag

import (
	"cmp"
	"iter"
	"strings"
	"sync/atomic"

	"github.com/xrash/smetrics"
)

// SearchBudget limits the searches for a misspelt name. Each reads every name, so thousands of wrong names would take
// quadratic time. Its zero value is full, and it is safe for concurrent use.
type SearchBudget struct{ taken atomic.Int64 }

const mostSearches = 100

// Take reports whether one more search may be made.
func (b *SearchBudget) Take() bool { return b.taken.Add(1) <= mostSearches }

// Nearest returns the candidate that word is most likely a misspelling of, or "".
func Nearest(word string, candidates iter.Seq[string]) string {
	best, bestDistance := "", max(2, len(word)/3)+1
	word = strings.ToLower(word)
	for candidate := range candidates {
		if gap := len(candidate) - len(word); gap > bestDistance || -gap > bestDistance {
			continue
		}
		distance := smetrics.WagnerFischer(word, strings.ToLower(candidate), 1, 1, 1)
		if distance < bestDistance || distance == bestDistance && best != "" && isCloser(word, candidate, best) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// isCloser decides between two candidates that are the same number of edits away, in favour of swapped letters and a common start.
func isCloser(word, a, b string) bool {
	likeness := func(candidate string) float64 { return smetrics.JaroWinkler(word, strings.ToLower(candidate), 0.7, 4) }
	return cmp.Or(cmp.Compare(likeness(b), likeness(a)), cmp.Compare(a, b)) < 0
}

// Suggest makes the candidate nearest to word the hint, if one is near, and returns d.
func (d *Diagnostic) Suggest(word string, candidates iter.Seq[string]) *Diagnostic {
	if nearest := Nearest(word, candidates); nearest != "" {
		d.Hint = "did you mean '" + nearest + "'?"
	}
	return d
}
