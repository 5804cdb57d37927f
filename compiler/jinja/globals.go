package jinja

import (
	"math/rand/v2"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

func builtinGlobals() map[string]py.Value {
	return map[string]py.Value{
		"return":    py.Func(returnValue),
		"range":     py.Func(newRange),
		"dict":      py.Func(func(args py.Args) (py.Value, error) { return py.DictFrom(args) }),
		"namespace": py.Func(newNamespace),
		"cycler":    py.Func(newCycler),
		"joiner":    py.Func(newJoiner),
		"lipsum":    py.Func(lipsum),
	}
}

func returnValue(args py.Args) (py.Value, error) {
	result := &returned{}
	if err := args.Unpack("return", "data", &result.value); err != nil {
		return nil, err
	}
	return nil, result
}

func newRange(args py.Args) (py.Value, error) {
	numbers, err := py.NewRange(args)
	if err == nil && numbers.Len() > maxRange {
		err = diag.Problemf("a range may not have more than %d numbers", maxRange)
	}
	return numbers, err
}

// namespace holds attributes that a set can change from an inner scope.
type namespace struct{ attributes *py.Dict }

func newNamespace(args py.Args) (py.Value, error) {
	attributes, err := py.DictFrom(args)
	return &namespace{attributes}, err
}

func (*namespace) TypeName() string { return "Namespace" }

func (n *namespace) Attr(name string) (py.Value, bool, error) {
	value, found := n.attributes.Get(name)
	return value, found, nil
}

// Repr leaves out the attributes, which may hold the namespace itself.
func (*namespace) Repr() string { return "<Namespace>" }

func (n *namespace) String() string { return "<Namespace " + py.Repr(n.attributes) + ">" }

// cycler gives its items in turn, again and again.
type cycler struct {
	items    []py.Value
	position int
}

func newCycler(args py.Args) (py.Value, error) {
	if len(args.Positional) == 0 || len(args.Keywords) > 0 {
		return nil, diag.Problemf("cycler() needs the values to cycle through")
	}
	return &cycler{items: args.Positional}, nil
}

func (*cycler) TypeName() string { return "Cycler" }

func (c *cycler) Attr(name string) (py.Value, bool, error) {
	switch name {
	case "current":
		return c.items[c.position], true, nil
	case "items":
		return py.Tuple(c.items), true, nil
	case "pos":
		return int64(c.position), true, nil
	case "next":
		return py.Func(func(args py.Args) (py.Value, error) {
			item := c.items[c.position]
			c.position = (c.position + 1) % len(c.items)
			return item, args.Unpack(name)
		}), true, nil
	case "reset":
		return py.Func(func(args py.Args) (py.Value, error) {
			c.position = 0
			return nil, args.Unpack(name)
		}), true, nil
	}
	return nil, false, nil
}

// newJoiner returns a function that gives nothing the first time, and a separator after that.
func newJoiner(args py.Args) (py.Value, error) {
	var separator, next py.Value = ", ", ""
	err := args.Unpack("joiner", "sep?", &separator)
	return py.Func(func(args py.Args) (py.Value, error) {
		given := next
		next = separator
		return given, args.Unpack("joiner")
	}), err
}

// lipsum makes paragraphs of random filler.
func lipsum(args py.Args) (py.Value, error) {
	paragraphs, html, fewest, most := 5, true, 20, 100
	if err := args.Unpack("lipsum", "n?", &paragraphs, "html?", &html, "min?", &fewest, "max?", &most); err != nil {
		return nil, err
	}
	if fewest < 0 || most <= fewest {
		return nil, diag.Problemf("lipsum() needs a min that is not negative, and a max above it")
	}
	const longestWord = 12
	if err := checkRepeat(paragraphs, min(most, py.MaxTextBytes)*longestWord); err != nil {
		return nil, err
	}
	texts := make([]string, max(paragraphs, 0))
	for i := range texts {
		if texts[i] = fillerSentence(fewest + rand.IntN(most-fewest)); html {
			texts[i] = "<p>" + texts[i] + "</p>"
		}
	}
	if html {
		return strings.Join(texts, "\n"), nil
	}
	return strings.Join(texts, "\n\n"), nil
}

func fillerSentence(length int) string {
	vocabulary := strings.Fields("lorem ipsum dolor sit amet elit sed tempor labore magna aliqua enim minim veniam quis nisi")
	words := make([]string, length)
	for i := range words {
		words[i] = vocabulary[rand.IntN(len(vocabulary))]
	}
	sentence := strings.Join(words, " ") + "."
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}
