package jinja

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

func webFilters() map[string]filter {
	return map[string]filter{
		"escape":      onText(html.EscapeString),
		"e":           onText(html.EscapeString),
		"forceescape": onText(html.EscapeString),
		"safe":        total(py.Str),
		"striptags":   onText(stripTags),
		"urlencode":   plain(urlEncode),
		"urlize":      urlizeFilter,
		"xmlattr":     xmlAttrFilter,
	}
}

func stripTags(text string) string {
	text = removeBetween(removeBetween(text, "<!--", "-->"), "<", ">")
	return html.UnescapeString(strings.Join(strings.FieldsFunc(text, py.IsSpace), " "))
}

func removeBetween(text, opener, closer string) string {
	var b strings.Builder
	for {
		before, inside, _ := strings.Cut(text, opener)
		_, after, closed := strings.Cut(inside, closer)
		if !closed {
			return b.String() + text
		}
		b.WriteString(before)
		text = after
	}
}

// urlEncode quotes a path, or makes a query string of a dict or of pairs.
func urlEncode(value py.Value) (string, error) {
	if is[string](value) || !py.IsIterable(value) {
		return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(py.Str(value))), nil
	}
	if mapping, ok := value.(py.Mapping); ok {
		value = py.NewList(pairsOf(mapping)...)
	}
	pairs, err := py.Collect(value)
	if err != nil {
		return "", err
	}
	return joinTexts(pairs, "&", func(pair py.Value) (string, error) {
		both, _ := py.Sequence(pair)
		if len(both) != 2 {
			return "", diag.Problemf("'urlencode' needs a string, a dict or pairs")
		}
		return url.QueryEscape(py.Str(both[0])) + "=" + url.QueryEscape(py.Str(both[1])), nil
	})
}

func xmlAttrFilter(in invocation, value py.Value) (py.Value, error) {
	leadingSpace := true
	if err := in.unpack("autospace?", &leadingSpace); err != nil {
		return nil, err
	}
	mapping, err := mappingOf(in.name, value)
	if err != nil {
		return nil, err
	}
	text, err := joinTexts(pairsOf(mapping), "", func(pair py.Value) (string, error) {
		name, item := py.Str(pair.(py.Tuple)[0]), pair.(py.Tuple)[1]
		switch {
		case item == nil || py.IsUndefined(item):
			return "", nil
		case strings.ContainsAny(name, " \t\n\r\f\v/>="):
			return "", diag.Problemf("%s cannot be the name of an attribute", py.Repr(name))
		}
		return htmlAttribute(name, py.Str(item)), nil
	})
	if !leadingSpace {
		text = strings.TrimPrefix(text, " ")
	}
	return text, err
}

func htmlAttribute(name, value string) string {
	return " " + html.EscapeString(name) + `="` + html.EscapeString(value) + `"`
}

type linkPatterns struct{ word, web, email *regexp.Regexp }

var links = sync.OnceValue(func() linkPatterns {
	const (
		label   = `[\pL\pN_%-]`
		named   = `(https?://|www\.)(` + label + `+\.)*([a-z]{2,63}|xn--[\w%]{2,59})`
		common  = `(` + label + `{2,63}\.)+(com|net|int|edu|gov|org|info|mil)`
		numeric = `https?://(\d{1,3}(\.\d{1,3}){3}|\[[\da-f:]+\])`
	)
	return linkPatterns{
		word:  regexp.MustCompile(`\S+`),
		web:   regexp.MustCompile(`(?i)^(` + named + `|` + common + `|` + numeric + `)(:\d{1,5})?([/?#]\S*)?$`),
		email: regexp.MustCompile(`^[^\s:@][^\s:]*@\w[\w.-]*\.\w+$`),
	}
})

// linker turns addresses into HTML links.
type linker struct {
	shownLength int
	attributes  string
	schemes     []string
}

func urlizeFilter(in invocation, value py.Value) (py.Value, error) {
	l := linker{shownLength: -1}
	var noFollow bool
	var target, rel string
	err := in.unpack("trim_url_limit?", &l.shownLength, "nofollow?", &noFollow, "target?", &target, "rel?", &rel, "extra_schemes?", &l.schemes)
	if err != nil {
		return nil, err
	}
	relations := append(strings.Fields(rel), "noopener")
	if noFollow {
		relations = append(relations, "nofollow")
	}
	slices.Sort(relations)
	l.attributes = htmlAttribute("rel", strings.Join(slices.Compact(relations), " "))
	if target != "" {
		l.attributes += htmlAttribute("target", target)
	}
	text := html.EscapeString(py.Str(value))
	if err := checkRepeat(strings.Count(text, ".")+strings.Count(text, ":"), len(l.attributes)); err != nil {
		return nil, err
	}
	return links().word.ReplaceAllStringFunc(text, func(word string) string {
		start, end := withoutPunctuation(word)
		return word[:start] + l.link(word[start:end]) + word[end:]
	}), nil
}

// withoutPunctuation returns the part of an escaped word that is left without the brackets
// and stops around it. A closing bracket stays if the part opens it.
func withoutPunctuation(word string) (start, end int) {
	middle := trimAll(word, strings.CutPrefix, "(", "&lt;")
	start = len(word) - len(middle)
	end = start + len(trimAll(middle, strings.CutSuffix, ")", "&gt;", ".", ","))
	for _, pair := range [][2]string{{"(", ")"}, {"&lt;", "&gt;"}} {
		opened := strings.Count(word[start:end], pair[0])
		if opened <= strings.Count(word[start:end], pair[1]) {
			continue
		}
		for range min(opened, strings.Count(word[end:], pair[1])) {
			end += strings.Index(word[end:], pair[1]) + len(pair[1])
		}
	}
	return start, end
}

func trimAll(text string, cut func(text, affix string) (string, bool), affixes ...string) string {
	for length := -1; length != len(text); {
		length = len(text)
		for _, affix := range affixes {
			text, _ = cut(text, affix)
		}
	}
	return text
}

func (l linker) link(word string) string {
	anchor := func(href, attributes, shown string) string {
		return `<a href="` + href + `"` + attributes + ">" + shown + "</a>"
	}
	address := strings.TrimPrefix(word, "mailto:")
	switch {
	case links().web.MatchString(word):
		shown := word
		if runes := []rune(word); l.shownLength >= 0 && len(runes) > l.shownLength {
			shown = string(runes[:l.shownLength]) + "..."
		}
		if !strings.HasPrefix(word, "http://") && !strings.HasPrefix(word, "https://") {
			word = "https://" + word
		}
		return anchor(word, l.attributes, shown)
	case links().email.MatchString(address) && !strings.HasPrefix(word, "www."):
		return anchor("mailto:"+address, "", address)
	case slices.ContainsFunc(l.schemes, func(scheme string) bool { return word != scheme && strings.HasPrefix(word, scheme) }):
		return anchor(word, l.attributes, word)
	}
	return word
}
