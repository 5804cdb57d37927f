package yamldoc_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

func TestDump(t *testing.T) {
	words := strings.Repeat("word ", 16)
	for _, tc := range []struct{ text, want string }{
		{"{b: [1, {c: ~, d: []}, [x, y]], a: {e: {}}}", "a:\n  e: {}\nb:\n- 1\n- c: null\n  d: []\n- - x\n  - y\n"},
		{`['no', '1.5', '', "it's", 'a: b', "x\ny", 1.0e+20, 2024-03-01]`, "- 'no'\n- '1.5'\n- ''\n- it's\n- 'a: b'\n- 'x\n\n  y'\n- 1.0e+20\n- 2024-03-01\n"},
		{"text", "text\n...\n"},
		{"k: " + words + "end", "k: " + strings.TrimSpace(words) + "\n  end\n"},
	} {
		if got, _ := yamldoc.Dump(parse(t, tc.text).Value(), true); got != tc.want {
			t.Errorf("%s gives\n%s\nwant\n%s", tc.text, got, tc.want)
		}
	}
}

func TestDumpRefusesAValueThatContainsItself(t *testing.T) {
	list := py.NewList(nil)
	list.Items[0] = list
	if text, ok := yamldoc.Dump(list, false); ok {
		t.Errorf("got %q", text)
	}
}

func anyValue(t *rapid.T, depth int) py.Value {
	text := rapid.OneOf(rapid.StringN(0, 8, -1), rapid.StringOfN(rapid.RuneFrom([]rune("ab01  \n'\"-:#.~[")), 0, 120, -1))
	switch kind := rapid.IntRange(0, 3+min(depth, 2)).Draw(t, "kind"); kind {
	case 0:
		return rapid.Int64().Draw(t, "int")
	case 1:
		return rapid.Float64().Draw(t, "float")
	case 4:
		return py.NewList(anyValue(t, depth-1), anyValue(t, depth-1))
	case 5:
		return py.DictOf(text.Draw(t, "key"), anyValue(t, depth-1), "other", anyValue(t, depth-1))
	}
	return text.Draw(t, "text")
}

func TestDumpReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := anyValue(t, 4)
		text, _ := yamldoc.Dump(value, false)
		if node, err := yamldoc.Parse("", text); err != nil || !py.Equal(node.Value(), value) {
			t.Fatalf("%s was written as\n%s\nand read as %s, %v", py.Repr(value), text, py.Repr(node.Value()), err)
		}
	})
}
