package py_test

import (
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"purlin/compiler/py"
)

func callMethod(v py.Value, name string, args ...py.Value) (py.Value, error) {
	method, _, _ := py.GetAttr(v, name)
	return py.Call(method, py.Positional(args...))
}

func TestUnpack(t *testing.T) {
	named := func(name string, value py.Value, positional ...py.Value) py.Args {
		return py.Args{Positional: positional, Keywords: []py.Keyword{{Name: name, Value: value}}}
	}
	for _, test := range []struct {
		args py.Args
		want string
	}{
		{py.Positional("a"), "('a', 7, [])"},
		{py.Positional("a", nil, py.Undefined{}), "('a', 7, [])"},
		{py.Positional("a", true, "one"), "('a', 1, ['one'])"},
		{named("tags", py.Tuple{"x", "y"}, "a"), "('a', 7, ['x', 'y'])"},
		{py.Positional(), "f() is missing the required argument 'name'"},
		{py.Positional(nil), "f() argument 'name': must be str, not NoneType"},
		{py.Positional("a", nil, nil, nil), "f() takes at most 3 argument(s) (4 given)"},
		{named("name", "b", "a"), "f() was given 'name' twice"},
		{named("other", "b", "a"), "f() has no parameter 'other'"},
	} {
		name, size, tags := "", int64(7), []string(nil)
		err := test.args.Unpack("f", "name", &name, "size?", &size, "tags?", &tags)
		got := py.Repr(py.Tuple{name, size, py.ListOf(tags)})
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%v: got %s, want %s", test.args, got, test.want)
		}
	}
}

func TestDictFields(t *testing.T) {
	d := py.DictOf("none", nil, "n", int64(3), "tags", py.NewList("a", int64(1)), "meta", py.DictOf("k", "v"))
	n, isInt := d.Int("n")
	got := []any{
		d.Has("none"), d.Text("none"), d.Text("n"), d.Bool("absent"), n, isInt, d.Strings("tags"), d.Strings("n"),
		d.Strings("none"), d.Dict("meta").Text("k"), d.Dict("n").Text("k"), d.Dict("absent").Len(),
	}
	want := []any{true, "", "3", false, int64(3), true, []string{"a", "1"}, []string{"3"}, []string(nil), "v", "", 0}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFreezeReachesInsideAndCopiesThaw(t *testing.T) {
	list := py.NewList()
	frozen := py.Freeze(py.DictOf("items", py.Tuple{list}))
	if _, err := callMethod(list, "append", "x"); err == nil {
		t.Error("a list inside a frozen dict was changed")
	}
	thawed := py.DeepCopy(frozen).(*py.Dict).List("items")[0]
	if _, err := callMethod(thawed, "append", "x"); err != nil || len(list.Items) != 0 {
		t.Errorf("changing a copy: error %v, original %s", err, py.Repr(list))
	}
}

func TestLenientUndefinedAbsorbsAccessButNotArithmetic(t *testing.T) {
	lenient := py.Undefined{Name: "u", Lenient: true}
	if got, err := callMethod(lenient, "anything"); err != nil || !py.IsUndefined(got) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := py.Binary(py.Add, lenient, int64(1)); err == nil {
		t.Error("adding to an undefined value succeeded")
	}
	if _, _, err := py.GetAttr(py.Undefined{Name: "u"}, "x"); err == nil || err.Error() != "'u' is undefined" {
		t.Errorf("got %v", err)
	}
}

func nested(depth, width int) py.Value {
	var v py.Value = "leaf"
	for range depth {
		v, _ = py.Binary(py.Mul, py.NewList(v), int64(width))
	}
	return v
}

func TestWalksEndOnEndlessValues(t *testing.T) {
	cyclic := py.NewList()
	cyclic.Items = []py.Value{cyclic, py.DictOf("again", cyclic)}
	for name, v := range map[string]py.Value{"cyclic": cyclic, "deep": nested(100*py.MaxDepth, 1)} {
		if !strings.Contains(py.Repr(py.Freeze(py.DeepCopy(v))), "[...]") {
			t.Errorf("%s: the repr of a copy leaves nothing out", name)
		}
		if _, err := py.ToJSON(v, py.JSONOptions{}); err == nil {
			t.Errorf("%s: ToJSON succeeded", name)
		}
		if !json.Valid(py.AppendJSON(nil, v)) {
			t.Errorf("%s: AppendJSON is not valid JSON", name)
		}
	}
	if shared := nested(100, 2); !py.Equal(shared, py.DeepCopy(shared)) {
		t.Error("a value of 2**100 leaves differs from its copy")
	}
}

func TestToJSONOptions(t *testing.T) {
	value := py.DictOf("b", py.NewList("é", py.NewDict()), "a", nil)
	for options, want := range map[py.JSONOptions]string{
		{SortKeys: true, Unicode: true}:         `{"a": null, "b": ["é", {}]}`,
		{ItemSeparator: ",", KeySeparator: ":"}: `{"b":["\u00e9",{}],"a":null}`,
		{Indent: 1}:                             "{\n \"b\": [\n  \"\\u00e9\",\n  {}\n ],\n \"a\": null\n}",
	} {
		if got, err := py.ToJSON(value, options); err != nil || got != want {
			t.Errorf("%+v: got %s, %v", options, got, err)
		}
	}
}

func TestAppendJSONWritesAnything(t *testing.T) {
	moment := time.Date(2024, 1, 2, 3, 4, 5, 0, time.FixedZone("", 3600))
	value := py.Tuple{
		py.NewDate(moment), py.NewDateTime(moment, true), py.NewTime(moment, false), py.NewDecimal(big.NewInt(150), 2),
		math.NaN(), py.Undefined{}, py.Range{Stop: 2, Step: 1}, "é\xff", py.DictOf(py.NewDate(moment), true),
	}
	want := `["2024-01-02","2024-01-02T03:04:05+01:00","03:04:05",1.5,null,null,[0,1],"é\ufffd",{"2024-01-02":true}]`
	if got := string(py.AppendJSON(nil, value)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
