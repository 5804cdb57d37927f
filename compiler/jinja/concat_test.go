package jinja

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestJoiningNeverChangesAnEarlierText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var j joiner
		got := []string{"a", strings.Repeat("b", longText)}
		want := []string{"a", strings.Repeat("b", longText)}
		for range 12 {
			back := rapid.IntRange(1, len(got)).Draw(t, "back")
			piece := rapid.String().Draw(t, "piece")
			got, want = append(got, j.join(got[len(got)-back], piece, ",")), append(want, want[len(want)-back]+piece+",")
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("text %d is wrong", i)
			}
		}
	})
}
