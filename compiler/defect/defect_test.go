package defect

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func outOfRange() { panic("out of range") }

func inGroup(work func()) func() {
	return func() {
		var g Group
		g.Go(func() {})
		g.Go(work)
		g.Join()
	}
}

func TestAPanicIsReportedWithThePlaceWhereItBegan(t *testing.T) {
	for name, steps := range map[string]func(){
		"here":                  outOfRange,
		"in a group":            inGroup(outOfRange),
		"in a group in a group": inGroup(inGroup(outOfRange)),
	} {
		err := Survive(func() error {
			steps()
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), "bug: out of range") || !strings.Contains(err.Error(), "defect.outOfRange") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnErrorIsPassedOn(t *testing.T) {
	var g Group
	g.Try(func() error { return io.EOF })
	if err := Survive(g.Wait); !errors.Is(err, io.EOF) {
		t.Errorf("got %v, want %v", err, io.EOF)
	}
}
