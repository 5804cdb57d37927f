package py

import (
	"encoding/binary"
	"unicode/utf8"
)

// These scans look at eight bytes at once. Artifacts are mostly plain text, and packages measure
// a statement of a megabyte after every row that they add to it.
const (
	wordSize = 8
	eachByte = 0x0101010101010101
	highBits = eachByte * utf8.RuneSelf
)

func wordAt(text string, offset int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[offset : offset+wordSize]))
}

// asciiPrefix returns how many bytes of ASCII text starts with.
func asciiPrefix(text string) int {
	rest := text
	for len(rest) >= 4*wordSize && (wordAt(rest, 0)|wordAt(rest, wordSize)|wordAt(rest, 2*wordSize)|wordAt(rest, 3*wordSize))&highBits == 0 {
		rest = rest[4*wordSize:]
	}
	for rest != "" && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func isASCII(text string) bool { return asciiPrefix(text) == len(text) }

// characters is utf8.RuneCountInString.
func characters(text string) (count int) {
	for {
		ascii := asciiPrefix(text)
		if ascii == len(text) {
			return count + ascii
		}
		_, size := utf8.DecodeRuneInString(text[ascii:])
		text, count = text[ascii+size:], count+ascii+1
	}
}

// plainPrefix returns how many bytes text starts with that are printable ASCII, and neither a double quote nor a backslash.
func plainPrefix(text string) int {
	rest := text
	for len(rest) >= wordSize && isPlainWord(wordAt(rest, 0)) {
		rest = rest[wordSize:]
	}
	if len(rest) < wordSize && len(text) >= wordSize && isPlainWord(wordAt(text, len(text)-wordSize)) {
		return len(text)
	}
	for rest != "" && ' ' <= rest[0] && rest[0] <= '~' && rest[0] != '"' && rest[0] != '\\' {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// isPlainWord relies on each term setting a high bit if some byte is of its sort, and none if all are plain.
func isPlainWord(word uint64) bool {
	control, pastTilde := word-eachByte*' ', word|(word+eachByte)
	quote, backslash := (word^eachByte*'"')-eachByte, (word^eachByte*'\\')-eachByte
	return (control|pastTilde|quote|backslash)&highBits == 0
}
