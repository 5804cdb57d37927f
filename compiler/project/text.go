package project

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"purlin/compiler/diag"
)

// decodeText returns the text of a project file: UTF-8, or whatever its byte order mark says, without the mark.
func decodeText(file string, data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", diag.From(err, diag.Position{File: file})
	}
	if isText(text) {
		return text, nil
	}
	at := diag.Position{File: file}
	for line := range strings.Lines(text) {
		if at.Line++; !isText(line) {
			break
		}
	}
	return "", diag.Errorf(at, "this line is not UTF-8 text").WithHint("save the file with the UTF-8 encoding")
}

// isText also refuses zero bytes, which is how UTF-16 without a mark looks.
func isText(text string) bool { return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 }
