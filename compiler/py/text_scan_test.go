package py

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestScansStopAtEveryByteInEveryPlace(t *testing.T) {
	for size := 1; size <= 9*wordSize; size++ {
		for place := range size {
			for c := range 256 {
				text := strings.Repeat("a", place) + string([]byte{byte(c)}) + strings.Repeat("~", size-place-1)
				ascii, plain := size, size
				if c >= utf8.RuneSelf {
					ascii = place
				}
				if c < ' ' || c > '~' || c == '"' || c == '\\' {
					plain = place
				}
				if asciiPrefix(text) != ascii || plainPrefix(text) != plain {
					t.Fatalf("%q starts with %d bytes of ASCII and %d plain ones, not %d and %d", text, ascii, plain, asciiPrefix(text), plainPrefix(text))
				}
			}
		}
	}
}

func TestCharactersCountsRunes(t *testing.T) {
	long := strings.Repeat("select ", 20)
	for _, text := range []string{"", long, "é", long + "日本" + long + "\xff\xe6\x97", "😀" + long} {
		if got, want := characters(text), utf8.RuneCountInString(text); got != want {
			t.Errorf("characters(%q) = %d, want %d", text, got, want)
		}
	}
}
