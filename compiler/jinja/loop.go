package jinja

import (
	"errors"
	"fmt"

	"github.com/nikolalohinski/gonja/v2/nodes"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

type forStatement struct {
	tag
	source expr
	// scope is around the pass, the filter and the else. It has its own frame if the loop is recursive.
	scope *scope

	pass   scopedBody
	target target
	loop   *symbol

	filterTarget target
	filter       expr

	otherwise scopedBody
}

func (s *forStatement) run(f *frame) error {
	source, err := f.eval(s.source)
	if err != nil {
		return err
	}
	return s.runOver(f, source, 0)
}

func (s *forStatement) runOver(f *frame, source py.Value, depth int) (err error) {
	if s.scope.ownFrame {
		f = f.th.newFrame(f.document, s.scope, f)
	}
	l := &loop{statement: s, frame: f, depth: depth, index: -1}
	if err := l.open(source); err != nil {
		return err
	}
	// As in Jinja2, else runs unless some pass reached the end of the body.
	finishedPass := false
	for err == nil || errors.Is(err, continueLoop) {
		var more bool
		if more, err = l.advance(); !more {
			break
		}
		err = s.runPass(l)
		finishedPass = finishedPass || err == nil
	}
	if err != nil && !errors.Is(err, breakLoop) {
		return err
	}
	if s.otherwise.body != nil && !finishedPass {
		return s.otherwise.run(f)
	}
	return nil
}

func (s *forStatement) runPass(l *loop) error {
	f := l.frame
	f.enter(s.pass.scope)
	*f.slot(s.loop) = l
	if err := s.target.assign(f, l.current); err != nil {
		return err
	}
	return nodes.Walk(f, s.pass.body)
}

// loop is a running for loop, and its `loop` variable. It takes items no sooner than it must,
// since the body may change the list, or what the loop's condition reads.
type loop struct {
	statement *forStatement
	frame     *frame
	depth     int

	// The source is a list, of which taken items are behind, or else a generator.
	list      *py.List
	taken     int
	generator *py.Generator
	// ahead are the items that a look at loop.last or loop.length took early.
	ahead []py.Value

	index             int
	previous, current py.Value
	lastChanged       py.Value
}

func (l *loop) open(source py.Value) (err error) {
	switch source := source.(type) {
	case *py.List:
		l.list = source
	case *py.Generator, py.Range:
		l.generator, err = py.Iter(source)
	default:
		l.list = py.NewList()
		l.list.Items, err = py.Collect(source)
	}
	return err
}

// take returns the source's next item that meets the loop's condition.
func (l *loop) take() (item py.Value, more bool, err error) {
	for {
		if l.list == nil {
			item, more, err = l.generator.Next()
		} else if more = l.taken < len(l.list.Items); more {
			item = l.list.Items[l.taken]
			l.taken++
		}
		if err != nil || !more {
			return nil, false, err
		}
		if kept, err := l.keeps(item); kept || err != nil {
			return item, err == nil, err
		}
	}
}

func (l *loop) keeps(item py.Value) (bool, error) {
	s, f := l.statement, l.frame
	if err := f.th.step(); err != nil || s.filter == nil {
		return true, err
	}
	if err := s.filterTarget.assign(f, item); err != nil {
		return false, err
	}
	kept, err := f.eval(s.filter)
	return py.Truth(kept), err
}

func (l *loop) advance() (more bool, err error) {
	var item py.Value
	if more = len(l.ahead) > 0; more {
		item, l.ahead = l.ahead[0], l.ahead[1:]
	} else if item, more, err = l.take(); !more {
		return false, err
	}
	l.index++
	l.previous, l.current = l.current, item
	return true, nil
}

// lookAhead takes items until count are waiting or there are no more.
func (l *loop) lookAhead(count int) error {
	for len(l.ahead) < count {
		item, more, err := l.take()
		if !more {
			return err
		}
		l.ahead = append(l.ahead, item)
	}
	return nil
}

// remaining counts the items after the current one, though perhaps no further than enough.
func (l *loop) remaining(enough int) (int64, error) {
	if l.list != nil && l.statement.filter == nil {
		return int64(len(l.ahead) + max(len(l.list.Items)-l.taken, 0)), nil
	}
	err := l.lookAhead(enough)
	return int64(len(l.ahead)), err
}

func (*loop) TypeName() string { return "LoopContext" }

func (l *loop) String() string { return fmt.Sprintf("<LoopContext %d>", l.index+1) }

func (l *loop) Attr(name string) (py.Value, bool, error) {
	switch index := int64(l.index); name {
	case "index":
		return index + 1, true, nil
	case "index0":
		return index, true, nil
	case "first":
		return index == 0, true, nil
	case "last":
		left, err := l.remaining(1)
		return left == 0, true, err
	case "length":
		left, err := l.remaining(py.MaxItems)
		return index + 1 + left, true, err
	case "revindex":
		left, err := l.remaining(py.MaxItems)
		return left + 1, true, err
	case "revindex0":
		left, err := l.remaining(py.MaxItems)
		return left, true, err
	case "depth":
		return int64(l.depth + 1), true, nil
	case "depth0":
		return int64(l.depth), true, nil
	case "previtem":
		return l.previous, index > 0, nil
	case "nextitem":
		if err := l.lookAhead(1); len(l.ahead) == 0 {
			return nil, false, err
		}
		return l.ahead[0], true, nil
	case "cycle":
		return py.Func(l.cycle), true, nil
	case "changed":
		return py.Func(l.changed), true, nil
	}
	return nil, false, nil
}

func (l *loop) cycle(args py.Args) (py.Value, error) {
	if len(args.Positional) == 0 {
		return nil, diag.Problemf("loop.cycle() needs the values to cycle through")
	}
	return args.Positional[l.index%len(args.Positional)], nil
}

func (l *loop) changed(args py.Args) (py.Value, error) {
	values := py.Tuple(args.Positional)
	changed := !py.Equal(l.lastChanged, values)
	l.lastChanged = values
	return changed, nil
}

// Call runs a recursive loop over other items, and returns its text.
func (l *loop) Call(args py.Args) (py.Value, error) {
	if !l.statement.scope.ownFrame {
		return nil, diag.Problemf("loop() can only be called in a loop marked 'recursive'")
	}
	var source py.Value
	if err := args.Unpack("loop", "iterable", &source); err != nil {
		return nil, err
	}
	th := l.frame.th
	if err := th.push(activeCall{macro: "loop"}); err != nil {
		return nil, err
	}
	text, err := th.capture(nil, func() error { return l.statement.runOver(l.frame.parent, source, l.depth+1) })
	return text, th.pop(err)
}
